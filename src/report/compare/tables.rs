//! The tables of a comparison. No column repeats another.

use super::wording::PairSummary;
use super::{Pairs, format_of, is_many, quantity};
use crate::compare::{BotSummary, Comparison, Metric, on_different_machines};
use crate::report::numbers::{self, UNKNOWN, amount};
use crate::report::table::{Columns, INTERVAL, Table};
use crate::report::timing;
use crate::stats::Estimate;
use crate::text::{capitalized, grouped};

pub(super) fn ranking(comparison: &Comparison, pairs: &[PairSummary<'_>], shown: Pairs) -> Table {
    let (metric, show) = (comparison.metric(), format_of(comparison.metric()));
    let mut columns = Columns::new(comparison.ranking());
    columns.numbers("#", &|bot| bot.rank.to_string());
    columns.text("Bot", &|bot| bot.name.clone());
    columns.numbers("Games", &|bot| grouped(bot.games));
    if comparison.has_goal() {
        columns.numbers("Finished", &|bot| grouped(bot.finished));
    }
    columns.numbers("Deaths", &|bot| grouped(bot.deaths));
    columns.numbers("Capped", &|bot| grouped(bot.capped));
    columns.numbers("Failures", &|bot| grouped(bot.failures));
    columns.numbers(&capitalized(&quantity(comparison)), &|bot| {
        marked(bot.ranked_by, show, !metric.is_survival() && bot.as_played(metric).mean_is_lower_bound)
    });
    columns.numbers(INTERVAL, &|bot| interval(bot.ranked_by, show));
    if is_many(comparison) && shown == Pairs::WithTheBest {
        let first = comparison.order()[0];
        columns.text("Against the best", &|bot| {
            let pair = pairs.iter().find(|pair| pair.bots[0] == first && std::ptr::eq(pair.other, bot));
            pair.map_or(String::new(), PairSummary::brief_on_other)
        });
    }
    columns.into_table()
}

/// The other results of the games as they were played, and the times per move.
pub(super) fn as_played(comparison: &Comparison) -> Table {
    let (bots, ranked) = (comparison.bots(), comparison.metric());
    let mut columns = Columns::new(comparison.ranking());
    columns.text("Bot", &|bot| bot.name.clone());
    let median = |bot: &BotSummary| {
        let summary = if comparison.criterion.is_race() { &bot.finishes } else { bot.as_played(ranked) };
        marked(summary.median, amount, summary.median_is_lower_bound)
    };
    if ranked != Metric::TetrisRate {
        let unit = if comparison.criterion.is_race() { "finish" } else { ranked.in_words() };
        columns.numbers(&format!("Median {unit}"), &median);
    }
    if adds_expected_lines(comparison) {
        columns.numbers("Expected lines", &|bot| numbers::value(bot.expected_lines, amount));
    }
    for (metric, heading) in [
        (Metric::Lines, "Mean lines"),
        (Metric::Score, "Mean score"),
        (Metric::Pieces, "Mean pieces"),
        (Metric::TetrisRate, "Tetris rate"),
        (Metric::PeakHeight, "Peak height"),
    ] {
        if adds_mean(comparison, metric) {
            columns.numbers(heading, &|bot| {
                let summary = bot.as_played(metric);
                marked(summary.mean, format_of(metric), summary.mean_is_lower_bound)
            });
        }
    }
    if bots.iter().any(|bot| bot.time_per_move.is_some()) {
        let unknown = || UNKNOWN.to_owned();
        columns.numbers("Time per move", &|bot| {
            bot.time_per_move.map_or_else(unknown, |time| timing::duration(time.mean_seconds))
        });
        columns.numbers("Worst", &|bot| bot.time_per_move.as_ref().map_or_else(unknown, timing::worst));
    }
    columns.into_table()
}

/// Whether the mean of a metric tells anything that the ranking does not.
fn adds_mean(comparison: &Comparison, metric: Metric) -> bool {
    let any = |holds: &dyn Fn(&BotSummary) -> bool| comparison.bots().iter().any(holds);
    let applies = match metric {
        Metric::TetrisRate => !comparison.has_no_tetrises && any(&|bot| bot.lines.mean.value > Some(0.0)),
        // Every lost game reaches the top.
        Metric::PeakHeight => any(&|bot| bot.deaths < bot.games),
        Metric::Pieces => !comparison.criterion.is_race(),
        _ => true,
    };
    let is_ranked = |bot: &BotSummary| {
        metric == comparison.metric() && bot.as_played(metric).mean.value == bot.ranked_by.value
    };
    applies && any(&|bot| bot.as_played(metric).mean.value.is_some() && !is_ranked(bot))
}

/// The expected lines are also shown beside other metrics, if some games were lost and others were capped.
fn adds_expected_lines(comparison: &Comparison) -> bool {
    let bots = comparison.bots();
    comparison.metric() != Metric::Lines
        && !comparison.was_ended_by_rules
        && !comparison.has_goal()
        && bots.iter().any(|bot| bot.deaths > 0)
        && bots.iter().any(|bot| bot.capped > 0)
}

pub(super) fn pairs(pairs: &[PairSummary<'_>]) -> Table {
    let headings = ["Bot", "Against", "Ratio", INTERVAL, "Corrected p", "Verdict"];
    let rows = pairs.iter().map(|summary| {
        vec![
            summary.leader.name.clone(),
            summary.other.name.clone(),
            numbers::value(summary.ratio, numbers::ratio),
            interval(summary.ratio, numbers::ratio),
            summary.pair.p_corrected.map_or(UNKNOWN.to_owned(), numbers::p_value),
            summary.brief(),
        ]
    });
    Table::new(&headings, &[0, 1, 5], rows)
}

/// The meanings of the terms and the marks that occur in the tables.
pub(super) fn legend(comparison: &Comparison) -> Vec<String> {
    let (bots, mut lines) = (comparison.bots(), Vec::new());
    if comparison.criterion.is_race() {
        lines.push(crate::report::run::PIECES_PER_FINISH.to_owned());
    }
    if bots.iter().any(|bot| bot.pieces.mean_is_lower_bound) {
        lines.push("≥ marks a lower bound: capped games count only as far as they went.".to_owned());
    }
    let is_bound = |estimate: Estimate| estimate.value.is_none() && estimate.low > Some(0.0);
    let adds_expected_lines = adds_expected_lines(comparison);
    if bots.iter().any(|bot| is_bound(bot.ranked_by) || adds_expected_lines && is_bound(bot.expected_lines)) {
        lines.push(
            "> marks the low end of a 95% interval, where the games cannot support an estimate.".to_owned(),
        );
    }
    let times: Vec<_> = bots.iter().filter_map(|bot| bot.time_per_move).collect();
    if !times.is_empty() {
        lines.push(format!("Time per move is {}.", timing::kind(&times)));
    }
    // A check of speed has its own warning.
    if comparison.speed_check().is_none() && bots.iter().any(|bot| on_different_machines(&bots[0], bot)) {
        lines.push("The times are from different machines, so they cannot be compared.".to_owned());
    }
    lines
}

fn marked(estimate: Estimate, show: fn(f64) -> String, is_lower_bound: bool) -> String {
    let mark = if is_lower_bound { "≥ " } else { "" };
    format!("{mark}{}", numbers::value(estimate, show))
}

fn interval(estimate: Estimate, show: fn(f64) -> String) -> String {
    numbers::interval(estimate, show).unwrap_or_else(|| UNKNOWN.to_owned())
}
