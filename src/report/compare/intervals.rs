//! Charts of estimates with their intervals.

use maud::{Markup, html};

use super::on_axis;
use crate::compare::Comparison;
use crate::report::axis::Axis;
use crate::report::chart::{Strip, colour, parity, strips, whisker};
use crate::report::numbers;
use crate::stats::Estimate;

/// The quantity that each bot is ranked by. The table above it has the values.
pub(super) fn of_bots(comparison: &Comparison) -> Markup {
    let metric = comparison.metric();
    let bots: Vec<_> = comparison.order().into_iter().filter(|&bot| is_drawn(comparison, bot)).collect();
    let estimates: Vec<_> =
        bots.iter().map(|&bot| on_axis(metric, comparison.bots()[bot].ranked_by)).collect();
    // Lifetimes differ by factors, and the other metrics often by only a few percent.
    let axis = axis_for(&estimates, comparison.criterion.is_survival().then_some(0.0));
    let rows = bots.iter().zip(&estimates).map(|(&bot, &estimate)| Strip {
        class: colour(bot),
        label: comparison.bots()[bot].name.clone(),
        note: String::new(),
        drawing: whisker(estimate, &axis),
    });
    strips(rows, 30, &axis, &super::axis_title(comparison))
}

/// Each bot's ratio to one of them, or `None` if no such ratio is known.
pub(super) fn against(comparison: &Comparison, reference: usize) -> Option<Markup> {
    let with_reference = comparison.pairs().iter().filter(|pair| pair.bots.contains(&reference));
    let mut pairs: Vec<_> = with_reference
        .map(|pair| match pair.bots {
            [a, b] if a == reference => (b, pair.ratio.inverse(), pair),
            [a, _] => (a, pair.ratio, pair),
        })
        .collect();
    pairs.retain(|&(bot, ..)| is_drawn(comparison, bot));
    pairs.sort_by_key(|&(bot, ..)| (comparison.bots()[bot].rank, bot));
    let ratios: Vec<_> = pairs.iter().map(|&(_, ratio, _)| ratio).collect();
    if ratios.iter().all(|ratio| ratio.value.is_none() && ratio.high.is_none() && ratio.low <= Some(0.0)) {
        return None;
    }
    let axis = axis_for(&ratios, Some(1.0));
    let rows = pairs.iter().map(|&(bot, ratio, pair)| {
        let name = &comparison.bots()[bot].name;
        let verdict = match pair.winner() {
            Some(winner) if winner == name => "better",
            Some(_) => "worse",
            None => "inconclusive",
        };
        Strip {
            class: colour(bot),
            label: name.clone(),
            note: match numbers::value(ratio, numbers::ratio) {
                value if value == numbers::UNKNOWN => verdict.to_owned(),
                value => format!("{value}, {verdict}"),
            },
            drawing: html! { (parity(&axis, 1.0)) (whisker(ratio, &axis)) },
        }
    });
    Some(strips(rows, 30, &axis, &format!("ratio to {}", comparison.bots()[reference].name)))
}

/// The bound of a bot that never reached the goal would squash the small differences between the others.
fn is_drawn(comparison: &Comparison, bot: usize) -> bool {
    !comparison.criterion.is_race() || comparison.bots()[bot].finished > 0
}

/// An axis that holds every estimate and `anchor`, with room for the arrow of an open interval.
fn axis_for(estimates: &[Estimate], anchor: Option<f64>) -> Axis {
    let parts = estimates
        .iter()
        .flat_map(|estimate| [estimate.low, estimate.value, estimate.high])
        .flatten()
        .chain(anchor);
    let (low, high) = (parts.clone().fold(f64::MAX, f64::min), parts.clone().fold(0.0, f64::max));
    let low = low.min(high);
    let smallest = parts.filter(|&part| part > 0.0).fold(f64::MAX, f64::min);
    let centres = estimates
        .iter()
        .filter_map(|estimate| estimate.value.or(estimate.low).or(estimate.high))
        .chain(anchor);
    if Axis::is_wide(centres.filter(|&centre| centre > 0.0).map(|centre| centre / smallest)) {
        return Axis::logarithmic(smallest, 2.0 * high);
    }
    let margin = 0.15 * (high - low);
    Axis::linear((low - margin).max(0.0), high + margin)
}
