//! Charts of estimates with their intervals.

use maud::{Markup, html};

use crate::compare::{Comparison, Verdict};
use crate::report::axis::Axis;
use crate::report::chart::{Strip, colour, parity, strips, whisker};
use crate::report::numbers::{self, amount};
use crate::stats::Estimate;

/// The quantity that each bot is ranked by.
pub(super) fn of_bots(comparison: &Comparison) -> Markup {
    let estimates: Vec<_> = comparison.bots().iter().map(|bot| bot.ranked_by).collect();
    let axis = axis_for(&estimates, 0.0);
    let rows = comparison.order().into_iter().map(|bot| Strip {
        class: colour(bot),
        label: comparison.bots()[bot].name.clone(),
        note: numbers::value(estimates[bot], amount),
        drawing: whisker(estimates[bot], &axis),
    });
    strips(rows, 30, &axis, &super::quantity(comparison))
}

/// Each bot's ratio to the baseline, or `None` if no such ratio is known.
pub(super) fn against_baseline(comparison: &Comparison) -> Option<Markup> {
    let mut pairs: Vec<_> = comparison.pairs().iter().filter(|pair| pair.bots[0] == 0).collect();
    pairs.sort_by_key(|pair| comparison.bots()[pair.bots[1]].rank);
    let ratios: Vec<_> = pairs.iter().map(|pair| pair.ratio.inverse()).collect();
    if ratios.iter().all(|ratio| *ratio == Estimate::default()) {
        return None;
    }
    let axis = axis_for(&ratios, 1.0);
    let rows = pairs.iter().zip(&ratios).map(|(pair, &ratio)| {
        let verdict = match pair.verdict {
            Verdict::A => "worse",
            Verdict::B => "better",
            Verdict::Inconclusive(_) => "inconclusive",
        };
        Strip {
            class: colour(pair.bots[1]),
            label: pair.b.clone(),
            note: match numbers::value(ratio, numbers::ratio) {
                value if value == numbers::UNKNOWN => verdict.to_owned(),
                value => format!("{value}, {verdict}"),
            },
            drawing: html! { (parity(&axis, 1.0)) (whisker(ratio, &axis)) },
        }
    });
    Some(strips(rows, 30, &axis, "ratio to the baseline"))
}

/// An axis that holds every estimate and `anchor`, with room for the arrow of an open interval.
fn axis_for(estimates: &[Estimate], anchor: f64) -> Axis {
    let parts = estimates
        .iter()
        .flat_map(|estimate| [estimate.low, estimate.value, estimate.high])
        .flatten()
        .chain([anchor]);
    let (low, high) = (parts.clone().fold(f64::MAX, f64::min), parts.clone().fold(0.0, f64::max));
    let smallest = parts.filter(|&part| part > 0.0).fold(f64::MAX, f64::min);
    let centres = estimates
        .iter()
        .filter_map(|estimate| estimate.value.or(estimate.low).or(estimate.high))
        .chain([anchor]);
    if Axis::is_wide(centres.filter(|&centre| centre > 0.0).map(|centre| centre / smallest)) {
        return Axis::logarithmic(smallest, 2.0 * high);
    }
    let margin = 0.15 * (high - low);
    Axis::linear((low - margin).max(0.0), high + margin)
}
