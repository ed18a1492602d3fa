//! The tables of a comparison, as cells of text that each kind of report lays out in its own way.

use super::comparison::Comparison;
use super::game::Metric;
use super::wording::Reading;
use crate::report::numbers::{self, UNKNOWN, amount};
use crate::report::table;
use crate::stats::Estimate;
use crate::text::{capitalized, grouped};

/// With more pairs than this, a table replaces the paragraph on each.
pub(super) const PAIRS_IN_PROSE: usize = 3;

pub(crate) const INTERVAL: &str = "95% interval";

pub(crate) struct Table {
    pub headings: Vec<String>,
    /// The columns that hold words. The others hold numbers, and align to the right.
    pub words: &'static [usize],
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: &[&str], words: &'static [usize], rows: impl Iterator<Item = Vec<String>>) -> Self {
        Self {
            headings: headings.iter().map(|&heading| heading.to_owned()).collect(),
            words,
            rows: rows.collect(),
        }
    }

    /// As plain text.
    pub fn aligned(self) -> String {
        let headings: Vec<_> = self.headings.iter().map(String::as_str).collect();
        table::render(&headings, self.rows, |column| !self.words.contains(&column))
    }
}

pub(super) fn ranking(comparison: &Comparison) -> Table {
    // The expected lines are shown under any metric.
    let mut figures = vec![(capitalized(&comparison.headline()), comparison.metric)];
    figures
        .extend((comparison.metric != Metric::Lines).then(|| ("Expected lines".to_owned(), Metric::Lines)));

    let mut headings = ["#", "Bot", "Games", "Deaths", "Capped", "Failures"].map(String::from).to_vec();
    headings.extend(figures.iter().flat_map(|(name, _)| [name.clone(), INTERVAL.to_owned()]));
    let rows = comparison.ranked().map(|bot| {
        let mut row = vec![bot.rank.to_string(), bot.name().to_owned()];
        row.extend([bot.games, bot.deaths, bot.capped(), bot.failures].map(grouped));
        for &(_, metric) in &figures {
            row.extend(with_interval(
                bot.headline(metric),
                amount,
                !metric.is_survival() && bot.capped() > 0,
            ));
        }
        row
    });
    Table { headings, words: &[1], rows: rows.collect() }
}

/// The means and medians of one metric.
pub(super) fn as_played(comparison: &Comparison, metric: Metric) -> Table {
    let name = metric.name();
    let headings = ["Bot", &format!("Mean {name}"), INTERVAL, &format!("Median {name}"), INTERVAL];
    let rows = comparison.ranked().map(|bot| {
        let series = bot.series(metric);
        let mut row = vec![bot.name().to_owned()];
        row.extend(with_interval(series.mean, amount, bot.capped() > 0));
        row.extend(with_interval(series.median, amount, series.median_is_bound()));
        row
    });
    Table::new(&headings, &[0], rows)
}

pub(super) fn pairs(readings: &[Reading]) -> Table {
    let headings = ["Bot", "Against", "Ratio", INTERVAL, "Corrected p", "Verdict"];
    let rows = readings.iter().map(|pair| {
        let mut row = vec![pair.leader.name().to_owned(), pair.other.name().to_owned()];
        row.extend(with_interval(pair.ratio, numbers::ratio, false));
        row.push(pair.matchup.p.map_or(UNKNOWN.to_owned(), |(_, corrected)| numbers::p_value(corrected)));
        row.push(pair.brief());
        row
    });
    Table::new(&headings, &[0, 1, 5], rows)
}

/// What the marks in the tables mean, for those that occur.
pub(super) fn legend(comparison: &Comparison) -> Vec<&'static str> {
    let marks = [
        (
            comparison.bots.iter().any(|bot| bot.capped() > 0),
            "≥ marks a lower bound: capped games count only as far as they went.",
        ),
        (
            comparison.bots.iter().any(|bot| bot.deaths == 0),
            "> marks the low end of a 95% interval, all that is known of a bot that never died.",
        ),
    ];
    marks.into_iter().filter_map(|(occurs, meaning)| occurs.then_some(meaning)).collect()
}

fn with_interval(estimate: Estimate, show: fn(f64) -> String, lower_bound: bool) -> [String; 2] {
    let mark = if lower_bound { "≥ " } else { "" };
    let interval = numbers::interval(estimate, show).unwrap_or_else(|| UNKNOWN.to_owned());
    [format!("{mark}{}", numbers::value(estimate, show)), interval]
}
