//! A histogram for each bot, over one axis.

use maud::{Markup, html};

use crate::compare::{Comparison, Metric, MetricSummary};
use crate::report::axis::Axis;
use crate::report::chart::{Strip, colour, percent, strips};
use crate::stats::Counts;
use crate::text::grouped;

const BARS: u32 = 40;

/// Capped games pile up in one bar. Up to this factor it is cut off, so that the deaths stay legible.
const MAX_CUT: f64 = 8.0;

/// An axis for the games of every bot. The longest 0.5% of each bot's may lie past its end.
pub(super) fn axis_for(series: &[&MetricSummary], starts_at_zero: bool) -> Axis {
    let counts = || series.iter().map(|series| &series.counts);
    let near_end = counts().filter_map(|counts| counts.nth(counts.count() - counts.count() / 200));
    let high = near_end.max().unwrap_or(0) as f64;
    let low = counts().filter_map(|counts| counts.nth(1)).min().unwrap_or(0) as f64;
    if Axis::is_wide(series.iter().filter_map(|series| series.median.value)) {
        Axis::logarithmic(low.max(1.0), high)
    } else if !starts_at_zero && low > high / 2.0 {
        Axis::linear((low - 1.0).min(high - 5.0).max(0.0), high)
    } else {
        Axis::linear(0.0, high.max(5.0))
    }
}

pub(super) fn caption(comparison: &Comparison) -> &'static str {
    if comparison.criterion.is_race() {
        "The games that reached the goal. Each row has its own scale."
    } else if comparison.criterion.is_survival() {
        "Solid bars are deaths, and each row has its own scale. Pale bars are capped games, cut off if too tall."
    } else {
        "Solid bars are deaths, and pale bars are games that ended alive. Each row has its own scale."
    }
}

pub(super) fn render(comparison: &Comparison) -> Markup {
    let (criterion, metric) = (comparison.criterion, comparison.metric());
    let series: Vec<_> = (comparison.bots().iter())
        .map(|bot| if criterion.is_race() { &bot.finishes } else { bot.as_played(metric) })
        .collect();
    let (cut, kinds) = match criterion {
        _ if criterion.is_race() => (1.0, ["finished", ""]),
        _ if criterion.is_survival() => (MAX_CUT, ["died", "capped"]),
        _ => (1.0, ["died", "alive"]),
    };
    let axis = axis_for(&series, criterion.is_survival());
    let axis = Axis { high: axis.high + 1.0, ..axis };
    // Whole-number edges, so that a bar's width says how many values it can hold.
    let mut edges: Vec<_> =
        (0..=BARS).map(|bar| axis.value_at(f64::from(100 * bar) / f64::from(BARS)).round()).collect();
    edges.dedup();
    // A bar that holds one whole number is centred on it.
    let shift = if axis.logarithmic { 0.0 } else { 0.5 };
    edges.iter_mut().for_each(|edge| *edge -= shift);
    let axis = Axis { low: axis.low - shift, high: axis.high - shift, ..axis };
    let rows = comparison.order().into_iter().map(|index| {
        let bot = &comparison.bots()[index];
        Strip {
            class: colour(index),
            label: bot.name.clone(),
            note: if comparison.has_goal() {
                format!("{} of {} finished", grouped(bot.finished), grouped(bot.games))
            } else {
                format!("{} of {} capped", grouped(bot.capped), grouped(bot.games))
            },
            drawing: bars(&series[index].counts, &edges, &axis, cut, kinds),
        }
    });
    let height = if comparison.bots().len() <= 3 { 96 } else { 48 };
    let has_zeros = series.iter().any(|series| series.counts.nth(1) == Some(0));
    let zeros = if axis.logarithmic && has_zeros { ", with 0 drawn as 1" } else { "" };
    let unit = if metric == Metric::TetrisRate { ", in percent" } else { "" };
    strips(rows, height, &axis, &format!("{} per game{unit}{zeros}", metric.in_words()))
}

/// Bars whose areas are in proportion to their games, with the capped games stacked on the deaths.
fn bars(counts: &Counts, edges: &[f64], axis: &Axis, cut: f64, kinds: [&str; 2]) -> Markup {
    let mut games = vec![[0, 0]; edges.len().saturating_sub(1).max(1)];
    for bin in counts.bins() {
        let bar = edges.partition_point(|&edge| edge <= bin.value as f64).clamp(1, games.len()) - 1;
        games[bar] = [games[bar][0] + bin.events, games[bar][1] + bin.censored];
    }
    let bars = || {
        edges.windows(2).zip(&games).map(|(edge, games)| (edge, axis.at(edge[1]) - axis.at(edge[0]), games))
    };
    let tallest =
        bars().map(|(_, width, games)| (games[0] as f64 + games[1] as f64 / cut) / width).fold(0.0, f64::max);
    let mut drawing = Vec::new();
    for (edge, width, games) in bars() {
        let mut top = 100.0_f64;
        for (&count, kind) in games.iter().zip(kinds).filter(|(count, _)| **count > 0) {
            // Even one game must be visible.
            let height = (80.0 * count as f64 / width / tallest).max(2.0).min(top - 10.0);
            top -= height;
            drawing.push(html! {
                rect class=(kind) x=(percent(axis.at(edge[0]))) y=(percent(top))
                    width=(percent(width)) height=(percent(height)) {
                    title { "From " (grouped(edge[0].ceil() as u64)) ": " (grouped(count)) " " (kind) }
                }
            });
        }
    }
    html! {
        line.grid x2="100%" y1="100%" y2="100%" {}
        @for bar in drawing { (bar) }
    }
}
