//! The share of each bot's games still alive, piece by piece.

use super::distributions::axis_for;
use super::svg::{colour, escape, scale, vertical_grid};
use crate::cli::compare::comparison::Comparison;
use crate::cli::compare::game::Metric;
use crate::report::axis::{Axis, tick_label};
use crate::stats::{Counts, Estimate, kaplan_meier};

/// Steps closer than this, in percent of the width, are drawn as one. It bounds the page's size.
const RESOLUTION: f64 = 0.2;

/// With more bots than this, a band shows only while its bot is pointed at.
const BANDS_AT_ONCE: usize = 4;

pub(super) fn render(comparison: &Comparison) -> String {
    let across = axis_for(comparison, Metric::Pieces);
    let curves: Vec<_> =
        comparison.bots.iter().map(|bot| curve(&bot.series(Metric::Pieces).counts, &across)).collect();
    // Where few games are lost, the top of the chart is all that there is to see.
    let lowest = curves.iter().flatten().filter_map(|(_, alive)| alive.low).fold(100.0, f64::min);
    let up = Axis::linear(if lowest > 50.0 { lowest - 0.1 * (100.0 - lowest).max(1.0) } else { 0.0 }, 100.0);

    let mut drawing = vertical_grid(&across);
    for tick in up.ticks() {
        let (y, label) = (100.0 - up.at(tick), tick_label(tick));
        drawing += &format!(
            r#"<line class="grid" x2="100%" y1="{y:.2}%" y2="{y:.2}%"/><text class="up" x="-8" y="{y:.2}%">{label}%</text>"#
        );
    }
    drawing += r#"<svg viewBox="0 0 100 100" preserveAspectRatio="none">"#;
    let (mut legend, mut highlights) = (String::new(), String::new());
    for bot in comparison.order() {
        let (name, colour, curve) = (escape(comparison.bots[bot].name()), colour(bot), &curves[bot]);
        let y = |part: Option<f64>| 100.0 - up.at(part.unwrap_or(0.0));
        let forwards = |part: fn(&Estimate) -> Option<f64>| -> String {
            curve.iter().map(|(x, alive)| format!("H{x:.2}V{:.2}", y(part(alive)))).collect()
        };
        let backwards: String =
            curve.iter().rev().map(|(x, alive)| format!("V{:.2}H{x:.2}", y(alive.low))).collect();
        drawing += &format!(
            "\n<g class=\"{colour} b{bot}\"><title>{name}</title><path class=\"band\" d=\"M0 0{}{backwards}V0Z\"/>\
             <path class=\"curve\" d=\"M0 0{}\"/></g>",
            forwards(|alive| alive.high),
            forwards(|alive| alive.value),
        );
        legend += &format!(
            r#"<li class="{colour} b{bot}" tabindex="0"><svg width="24" height="10"><path class="curve" d="M0 5H24"/></svg>{name}</li>"#
        );
        highlights += &format!(".survival:has(li.b{bot}:is(:hover,:focus)) g.b{bot}{{opacity:1;--band:.2}}");
    }
    let band = if curves.len() <= BANDS_AT_ONCE { ".16" } else { "0" };
    format!(
        "<div class=\"survival\" style=\"--band:{band}\"><style>{highlights}</style><ul>{legend}</ul>\n\
         <div><svg height=\"340\" role=\"img\" aria-label=\"Survival curves\">{drawing}</svg></svg>{}</div></div>\n",
        scale(&across, "pieces")
    )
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
