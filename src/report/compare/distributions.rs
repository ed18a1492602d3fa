//! A histogram for each bot, over one axis.

use maud::{Markup, html};

use crate::compare::{Comparison, Metric};
use crate::report::axis::Axis;
use crate::report::chart::{Strip, colour, percent, strips};
use crate::stats::Counts;
use crate::text::grouped;

const BARS: u32 = 40;

/// Capped games pile up in one bar. Up to this factor it is cut off, so that the deaths stay legible.
const MAX_CUT: f64 = 8.0;

/// An axis for the games of every bot. The longest 0.5% of each bot's may lie past its end.
pub(super) fn axis_for(comparison: &Comparison, metric: Metric) -> Axis {
    let series = || comparison.bots().iter().map(|bot| bot.as_played(metric));
    let near_end =
        series().filter_map(|series| series.counts.nth(series.counts.count() - series.counts.count() / 200));
    let high = near_end.max().unwrap_or(0) as f64;
    if Axis::is_wide(series().filter_map(|series| series.median.value)) {
        let low = series().filter_map(|series| series.counts.nth(1)).min().unwrap_or(0);
        Axis::logarithmic(low.max(1) as f64, high)
    } else {
        Axis::linear(0.0, high.max(5.0))
    }
}

pub(super) fn render(comparison: &Comparison) -> Markup {
    let metric = comparison.metric();
    let axis = axis_for(comparison, metric);
    let axis = Axis { high: axis.high + 1.0, ..axis };
    // Whole-number edges, so that a bar's width says how many values it can hold.
    let mut edges: Vec<_> =
        (0..=BARS).map(|bar| axis.value_at(f64::from(100 * bar) / f64::from(BARS)).round()).collect();
    edges.dedup();
    let rows = comparison.order().into_iter().map(|index| {
        let bot = &comparison.bots()[index];
        Strip {
            class: colour(index),
            label: bot.name.clone(),
            note: format!("{} of {} capped", grouped(bot.capped), grouped(bot.games)),
            drawing: bars(&bot.as_played(metric).counts, &edges, &axis),
        }
    });
    let height = if comparison.bots().len() <= 3 { 96 } else { 48 };
    let has_zeros = comparison.bots().iter().any(|bot| bot.as_played(metric).counts.nth(1) == Some(0));
    let zeros = if axis.logarithmic && has_zeros { ", with 0 drawn as 1" } else { "" };
    strips(rows, height, &axis, &format!("{metric} per game{zeros}"))
}

/// Bars whose areas are in proportion to their games, with the capped games stacked on the deaths.
fn bars(counts: &Counts, edges: &[f64], axis: &Axis) -> Markup {
    let mut games = vec![[0, 0]; edges.len().saturating_sub(1).max(1)];
    for bin in counts.bins() {
        let bar = edges.partition_point(|&edge| edge <= bin.value as f64).clamp(1, games.len()) - 1;
        games[bar] = [games[bar][0] + bin.events, games[bar][1] + bin.censored];
    }
    let bars = || {
        edges.windows(2).zip(&games).map(|(edge, games)| (edge, axis.at(edge[1]) - axis.at(edge[0]), games))
    };
    let tallest = bars()
        .map(|(_, width, games)| (games[0] as f64 + games[1] as f64 / MAX_CUT) / width)
        .fold(0.0, f64::max);
    let mut drawing = Vec::new();
    for (edge, width, games) in bars() {
        let mut top = 100.0_f64;
        for (&count, kind) in games.iter().zip(["died", "capped"]).filter(|(count, _)| **count > 0) {
            // Even one game must be visible.
            let height = (80.0 * count as f64 / width / tallest).max(2.0).min(top - 10.0);
            top -= height;
            drawing.push(html! {
                rect class=(kind) x=(percent(axis.at(edge[0]))) y=(percent(top))
                    width=(percent(width)) height=(percent(height)) {
                    title { "From " (grouped(edge[0] as u64)) ": " (grouped(count)) " " (kind) }
                }
            });
        }
    }
    html! {
        line.grid x2="100%" y1="100%" y2="100%" {}
        @for bar in drawing { (bar) }
    }
}
