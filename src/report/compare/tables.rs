//! The tables of a comparison.

use super::wording::PairSummary;
use crate::compare::{BotSummary, Comparison, Metric};
use crate::report::numbers::{self, UNKNOWN, amount};
use crate::report::table::{INTERVAL, Table};
use crate::stats::Estimate;
use crate::text::{capitalized, grouped};

pub(super) fn ranking(comparison: &Comparison) -> Table {
    let metric = comparison.metric();
    let quantity = capitalized(&super::quantity(comparison));
    let mut headings = vec!["#", "Bot", "Games", "Deaths", "Capped", "Failures", &quantity, INTERVAL];
    if adds_expected_lines(comparison) {
        headings.extend(["Expected lines", INTERVAL]);
    }
    let row = |bot: &BotSummary| {
        let mut row = vec![bot.rank.to_string(), bot.name.clone()];
        row.extend([bot.games, bot.deaths, bot.capped, bot.failures].map(grouped));
        let is_lower_bound = !metric.is_survival() && bot.as_played(metric).mean_is_lower_bound;
        row.extend(with_interval(bot.ranked_by, amount, is_lower_bound));
        if adds_expected_lines(comparison) {
            row.extend(with_interval(bot.expected_lines, amount, false));
        }
        row
    };
    Table::new(&headings, &[1], comparison.ranking().into_iter().map(row))
}

/// The expected lines are also shown beside other metrics, unless the rules end the games.
fn adds_expected_lines(comparison: &Comparison) -> bool {
    comparison.metric() != Metric::Lines && !comparison.reached_line_limit
}

/// The means and medians of one metric.
pub(super) fn as_played(comparison: &Comparison, metric: Metric) -> Table {
    let headings = ["Bot", &format!("Mean {metric}"), INTERVAL, &format!("Median {metric}"), INTERVAL];
    let row = |bot: &BotSummary| {
        let summary = bot.as_played(metric);
        let mut row = vec![bot.name.clone()];
        row.extend(with_interval(summary.mean, amount, summary.mean_is_lower_bound));
        row.extend(with_interval(summary.median, amount, summary.median_is_lower_bound));
        row
    };
    Table::new(&headings, &[0], comparison.ranking().into_iter().map(row))
}

pub(super) fn pairs(pairs: &[PairSummary<'_>]) -> Table {
    let headings = ["Bot", "Against", "Ratio", INTERVAL, "Corrected p", "Verdict"];
    let rows = pairs.iter().map(|summary| {
        let mut row = vec![summary.leader.name.clone(), summary.other.name.clone()];
        row.extend(with_interval(summary.ratio, numbers::ratio, false));
        row.push(summary.pair.p_corrected.map_or(UNKNOWN.to_owned(), numbers::p_value));
        row.push(summary.brief());
        row
    });
    Table::new(&headings, &[0, 1, 5], rows)
}

/// The meanings of the marks that occur in the tables.
pub(super) fn legend(comparison: &Comparison) -> Vec<String> {
    let (bots, mut lines) = (comparison.bots(), Vec::new());
    if bots.iter().any(|bot| bot.pieces.mean_is_lower_bound) {
        lines.push("≥ marks a lower bound: capped games count only as far as they went.".to_owned());
    }
    let has_only_a_bound = |bot: &BotSummary| {
        bot.ranked_by.value.is_none() || adds_expected_lines(comparison) && bot.expected_lines.value.is_none()
    };
    if bots.iter().any(has_only_a_bound) {
        lines.push(
            "> marks the low end of a 95% interval, where the games cannot support an estimate.".to_owned(),
        );
    }
    lines
}

fn with_interval(estimate: Estimate, show: fn(f64) -> String, is_lower_bound: bool) -> [String; 2] {
    let mark = if is_lower_bound { "≥ " } else { "" };
    let interval = numbers::interval(estimate, show).unwrap_or_else(|| UNKNOWN.to_owned());
    [format!("{mark}{}", numbers::value(estimate, show)), interval]
}
