//! The ranked quantity against the one parameter in which the bots differ.

use maud::{Markup, html};

use super::{format_of, on_axis, quantity};
use crate::compare::{Comparison, Sweep};
use crate::report::axis::{Axis, tick_label};
use crate::report::chart::{horizontal_grid, percent, scale, vertical_grid};
use crate::report::numbers;
use crate::stats::Estimate;

/// The share of each axis that is left free at either end.
const MARGIN: f64 = 0.06;

pub(super) fn caption(comparison: &Comparison, sweep: &Sweep) -> String {
    let mut caption =
        "The whiskers are 95% intervals. Filled dots are the best bot and those tied with it.".to_owned();
    let others =
        comparison.bots().iter().enumerate().filter(|(bot, _)| sweep.points.iter().all(|p| p.0 != *bot));
    let others: Vec<_> = others.map(|(_, bot)| &bot.name).collect();
    if !others.is_empty() {
        caption += &format!(" Not shown: {}.", crate::text::listed(&others));
    }
    caption
}

pub(super) fn render(comparison: &Comparison, sweep: &Sweep) -> Markup {
    let (bots, metric, best) = (comparison.bots(), comparison.metric(), comparison.best());
    let estimate = |bot: usize| on_axis(metric, bots[bot].ranked_by);
    let across = axis_around(sweep.points.iter().map(|&(_, value)| value).collect());
    let parts = |Estimate { value, low, high }| [value, low, high];
    let up = axis_around(sweep.points.iter().flat_map(|&(bot, _)| parts(estimate(bot))).flatten().collect());
    let height = |value: f64| 100.0 - up.at(value);
    let line: Vec<_> = (sweep.points.iter())
        .filter_map(|&(bot, value)| {
            Some(format!("{:.2},{:.2}", across.at(value), height(estimate(bot).value?)))
        })
        .collect();
    let point = |bot: usize, parameter: f64| {
        let (x, [value, low, high]) =
            (percent(across.at(parameter)), parts(estimate(bot)).map(|part| part.map(height)));
        let is_best = best.iter().any(|&other| std::ptr::eq(other, &bots[bot]));
        html! {
            g {
                title { (bots[bot].name) ": " (numbers::value(bots[bot].ranked_by, format_of(metric))) }
                @if let Some(low) = low {
                    line.whisker.open[high.is_none()] x1=(x) x2=(x) y1=(percent(low)) y2=(percent(high.unwrap_or(0.0))) {}
                }
                @if let Some(value) = value { circle.hollow[!is_best] cx=(x) cy=(percent(value)) r="5" {} }
            }
        }
    };
    let label = format!("{} against {}", quantity(comparison), sweep.parameter);
    html! {
        div.sweep.c0 {
            small { (super::axis_title(comparison)) @if up.logarithmic { " (log scale)" } }
            div {
                svg height="300" role="img" aria-label=(label) {
                    (vertical_grid(&across))
                    (horizontal_grid(&up, &tick_label))
                    svg viewBox="0 0 100 100" preserveAspectRatio="none" { polyline.curve points=(line.join(" ")) {} }
                    @for &(bot, value) in &sweep.points { "\n" (point(bot, value)) }
                }
                (scale(&across, &sweep.parameter))
            }
        }
    }
}

/// An axis with a margin around the values. It is logarithmic if they are positive and span a wide range.
fn axis_around(values: Vec<f64>) -> Axis {
    let low = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
    let high = values.iter().copied().fold(low, f64::max);
    if low > 0.0 && Axis::is_wide([1.0, high / low].into_iter()) {
        let margin = (high / low).powf(MARGIN);
        return Axis { low: low / margin, high: high * margin, logarithmic: true };
    }
    let margin = MARGIN * if high > low { high - low } else { high.abs().max(1.0) };
    Axis::linear(low - margin, high + margin)
}
