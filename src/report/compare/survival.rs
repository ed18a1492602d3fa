//! The share of each bot's games still alive, piece by piece.

use maud::{Markup, html};

use super::distributions::axis_for;
use crate::compare::Comparison;
use crate::report::axis::{Axis, tick_label};
use crate::report::chart::{colour, horizontal_grid, scale, vertical_grid};
use crate::stats::{Counts, Estimate, kaplan_meier};

/// Steps closer than this, in percent of the width, are drawn as one. It bounds the page's size.
const RESOLUTION: f64 = 0.2;

/// With more bots than this, a band shows only while its bot is pointed at.
const BANDS_AT_ONCE: usize = 4;

pub(super) fn render(comparison: &Comparison) -> Markup {
    let across = axis_for(&comparison.bots().iter().map(|bot| &bot.pieces).collect::<Vec<_>>(), true);
    let curves: Vec<_> = comparison.bots().iter().map(|bot| curve(&bot.pieces.counts, &across)).collect();
    // Where few games are lost, the top of the chart is all that there is to see.
    let lowest = curves.iter().flatten().filter_map(|(_, alive)| alive.low).fold(100.0, f64::min);
    let up = Axis::linear(if lowest > 50.0 { lowest - 0.1 * (100.0 - lowest).max(1.0) } else { 0.0 }, 100.0);

    let order = comparison.order();
    let class = |bot: usize| format!("{} b{bot}", colour(bot));
    let name = |bot: usize| &comparison.bots()[bot].name;
    html! {
        div.survival style={ "--band:" @if curves.len() <= BANDS_AT_ONCE { ".16" } @else { "0" } } {
            style {
                @for bot in &order {
                    ".survival:has(li.b" (bot) ":is(:hover,:focus)) g.b" (bot) "{opacity:1;--band:.2}"
                }
            }
            ul {
                @for &bot in &order {
                    li class=(class(bot)) tabindex="0" {
                        svg width="24" height="10" { path.curve d="M0 5H24" {} }
                        (name(bot))
                    }
                }
            }
            div {
                svg height="340" role="img" aria-label="Survival curves" {
                    (vertical_grid(&across))
                    (horizontal_grid(&up, &|tick| tick_label(tick) + "%"))
                    svg viewBox="0 0 100 100" preserveAspectRatio="none" {
                        @for &bot in &order {
                            "\n"
                            g class=(class(bot)) { title { (name(bot)) } (curve_with_band(&curves[bot], &up)) }
                        }
                    }
                }
                (scale(&across, "pieces"))
            }
        }
    }
}

fn curve_with_band(corners: &[(f64, Estimate)], up: &Axis) -> Markup {
    let y = |part: Option<f64>| 100.0 - up.at(part.unwrap_or(0.0));
    let forwards = |part: fn(&Estimate) -> Option<f64>| -> String {
        corners.iter().map(|(x, alive)| format!("H{x:.2}V{:.2}", y(part(alive)))).collect()
    };
    let backwards: String =
        corners.iter().rev().map(|(x, alive)| format!("V{:.2}H{x:.2}", y(alive.low))).collect();
    html! {
        path.band d={ "M0 0" (forwards(|alive| alive.high)) (backwards) "V0Z" } {}
        path.curve d={ "M0 0" (forwards(|alive| alive.value)) } {}
    }
}

/// The corners of a curve: a position across, and the percentage alive from there on.
fn curve(pieces: &Counts, across: &Axis) -> Vec<(f64, Estimate)> {
    let mut corners: Vec<(f64, Estimate)> = Vec::new();
    for step in kaplan_meier(pieces) {
        let (x, alive) = (across.at(step.time as f64), step.estimate().map(|share| 100.0 * share));
        match corners.last_mut() {
            Some(last) if x - last.0 < RESOLUTION => last.1 = alive,
            _ => corners.push((x, alive)),
        }
        if step.time as f64 > across.high {
            break;
        }
    }
    corners
}
