//! Charts of figures with their 95% intervals.

use super::svg::{Strip, colour, strips};
use crate::cli::compare::comparison::Comparison;
use crate::cli::compare::wording::Reading;
use crate::cli::versus::Report;
use crate::report::axis::Axis;
use crate::report::numbers::{self, amount};
use crate::stats::Estimate;

/// The figure that each bot is ranked by.
pub(super) fn of_bots(comparison: &Comparison) -> String {
    let figures: Vec<_> = comparison.bots.iter().map(|bot| bot.headline(comparison.metric)).collect();
    let axis = axis_for(&figures, 0.0);
    let rows = comparison.order().into_iter().map(|bot| Strip {
        class: colour(bot),
        label: comparison.bots[bot].name().to_owned(),
        note: numbers::value(figures[bot], amount),
        drawing: whisker(figures[bot], &axis),
    });
    strips(rows, 30, &axis, &comparison.headline())
}

/// Each bot's figure over the baseline's. Nothing, if no such ratio is known.
pub(super) fn against_baseline(comparison: &Comparison) -> Option<String> {
    let mut pairs: Vec<_> = comparison.matchups.iter().filter(|pair| pair.bots[0] == 0).collect();
    pairs.sort_by_key(|pair| comparison.bots[pair.bots[1]].rank);
    let ratios: Vec<_> = pairs.iter().map(|pair| pair.ratio.inverse()).collect();
    if ratios.iter().all(|ratio| *ratio == Estimate::default()) {
        return None;
    }
    let axis = axis_for(&ratios, 1.0);
    let rows = pairs.iter().zip(&ratios).map(|(pair, &ratio)| {
        let (bot, reading) = (&comparison.bots[pair.bots[1]], Reading::new(comparison, pair));
        let verdict = match (reading.is_decided(), std::ptr::eq(reading.leader, bot)) {
            (false, _) => "inconclusive",
            (true, true) => "better",
            (true, false) => "worse",
        };
        Strip {
            class: colour(pair.bots[1]),
            label: bot.name().to_owned(),
            note: match numbers::value(ratio, numbers::ratio) {
                figure if figure == numbers::UNKNOWN => verdict.to_owned(),
                figure => format!("{figure}, {verdict}"),
            },
            drawing: parity(&axis, 1.0) + &whisker(ratio, &axis),
        }
    });
    Some(strips(rows, 30, &axis, "ratio to the baseline"))
}

/// The win rate of each pair of a versus report.
pub(super) fn of_pairs(report: &Report) -> String {
    let axis = Axis::linear(0.0, 100.0);
    let rows = report.charted_win_rates().into_iter().map(|rate| {
        let Estimate { value, low, high } = rate.share;
        let [value, low, high] = [value, low, high].map(|share| Some(100.0 * share?));
        let drawing = parity(&axis, 50.0) + &whisker(Estimate { value, low, high }, &axis);
        Strip { class: colour(rate.bot), label: rate.label, note: rate.note, drawing }
    });
    strips(rows, 30, &axis, "win rate, %")
}

/// The line on which two bots are equal.
fn parity(axis: &Axis, figure: f64) -> String {
    format!(r#"<line class="parity" x1="{0:.2}%" x2="{0:.2}%" y2="100%"/>"#, axis.at(figure))
}

/// An axis that holds every figure and `anchor`, with room for the arrow of an open interval.
fn axis_for(figures: &[Estimate], anchor: f64) -> Axis {
    let parts =
        figures.iter().flat_map(|figure| [figure.low, figure.value, figure.high]).flatten().chain([anchor]);
    let (low, high) = (parts.clone().fold(f64::MAX, f64::min), parts.clone().fold(0.0, f64::max));
    let smallest = parts.filter(|&part| part > 0.0).fold(f64::MAX, f64::min);
    let centres =
        figures.iter().filter_map(|figure| figure.value.or(figure.low).or(figure.high)).chain([anchor]);
    if Axis::is_wide(centres.filter(|&centre| centre > 0.0).map(|centre| centre / smallest)) {
        return Axis::logarithmic(smallest, 2.0 * high);
    }
    let margin = 0.15 * (high - low);
    Axis::linear((low - margin).max(0.0), high + margin)
}

/// A dot on a line. An interval with one end runs to the edge, dashed.
fn whisker(figure: Estimate, axis: &Axis) -> String {
    let at = |part: Option<f64>| part.map(|part| axis.at(part));
    let (low, high) = (at(figure.low), at(figure.high));
    let mut drawing = String::new();
    if low.or(high).is_some() {
        let class = if low.and(high).is_some() { "whisker" } else { "whisker open" };
        let (from, to) = (low.unwrap_or(0.0), high.unwrap_or(100.0));
        drawing += &format!(r#"<line class="{class}" x1="{from:.2}%" x2="{to:.2}%" y1="50%" y2="50%"/>"#);
    }
    for end in low.into_iter().chain(high) {
        drawing += &format!(r#"<line class="whisker" x1="{end:.2}%" x2="{end:.2}%" y1="30%" y2="70%"/>"#);
    }
    if let Some(value) = at(figure.value) {
        drawing += &format!(r#"<circle cx="{value:.2}%" cy="50%" r="4.5"/>"#);
    }
    drawing
}
