//! The parts that charts share.
//!
//! Positions are percentages, so a chart stretches to any screen while its text keeps its size.

use maud::{Markup, html};

use super::axis::{Axis, tick_label};
use crate::input::printable::printable;
use crate::stats::Estimate;

/// The class that gives a bot its colour and, from the eleventh bot on, its dashes.
pub(crate) fn colour(bot: usize) -> String {
    format!("c{} d{}", bot % 10, bot / 10 % 3)
}

/// A position as an attribute's value.
pub(crate) fn percent(position: f64) -> String {
    format!("{position:.2}%")
}

pub(crate) fn vertical_grid(axis: &Axis) -> Markup {
    html! { @for tick in axis.ticks() { (vertical_line("grid", axis.at(tick))) } }
}

/// The lines across a chart, with their labels at the left.
pub(crate) fn horizontal_grid(up: &Axis, label: &dyn Fn(f64) -> String) -> Markup {
    html! {
        @for tick in up.ticks() {
            @let y = percent(100.0 - up.at(tick));
            line.grid x2="100%" y1=(y) y2=(y) {}
            text.up x="-8" y=(y) { (label(tick)) }
        }
    }
}

/// The line at the value for which two bots are equal.
pub(crate) fn parity(axis: &Axis, value: f64) -> Markup {
    vertical_line("parity", axis.at(value))
}

fn vertical_line(class: &str, position: f64) -> Markup {
    html! { line class=(class) x1=(percent(position)) x2=(percent(position)) y2="100%" {} }
}

/// The labels under a chart.
pub(crate) fn scale(axis: &Axis, caption: &str) -> Markup {
    html! {
        svg.scale height="42" {
            @for tick in axis.ticks() { text x=(percent(axis.at(tick))) y="16" { (tick_label(tick)) } }
            text x="50%" y="36" { (caption) @if axis.logarithmic { " (log scale)" } }
        }
    }
}

/// An estimate as a dot on its interval. An interval with only one end is dashed, and runs to the edge.
pub(crate) fn whisker(estimate: Estimate, axis: &Axis) -> Markup {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(|part| Some(axis.at(part?)));
    html! {
        @if low.is_some() || high.is_some() {
            line.whisker.open[low.is_none() || high.is_none()]
                x1=(percent(low.unwrap_or(0.0))) x2=(percent(high.unwrap_or(100.0))) y1="50%" y2="50%" {}
        }
        @for end in low.into_iter().chain(high) {
            line.whisker x1=(percent(end)) x2=(percent(end)) y1="30%" y2="70%" {}
        }
        @if let Some(value) = value { circle cx=(percent(value)) cy="50%" r="4.5" {} }
    }
}

/// One row of a chart that has a row per bot or per pair.
pub(crate) struct Strip {
    pub(crate) class: String,
    /// Shown at the left.
    pub(crate) label: String,
    /// Shown at the right.
    pub(crate) note: String,
    /// SVG elements.
    pub(crate) drawing: Markup,
}

/// Strips of `height` pixels over one shared axis.
pub(crate) fn strips(strips: impl Iterator<Item = Strip>, height: u32, axis: &Axis, caption: &str) -> Markup {
    let grid = vertical_grid(axis);
    html! {
        div.strips {
            @for strip in strips {
                @let label = printable(&strip.label);
                // A long spec may wrap after each comma.
                span { @for part in label.split_inclusive(',') { (part) @if part.ends_with(',') { wbr; } } }
                svg class=(strip.class) height=(height) role="img" aria-label={ (label) @if !strip.note.is_empty() { ": " (strip.note) } } {
                    (grid) (strip.drawing)
                }
                small { (strip.note) }
                "\n"
            }
            span {}
            (scale(axis, caption))
        }
    }
}
