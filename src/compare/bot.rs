//! The summary of one bot's games.

use serde::Serialize;

use super::game::Metric;
use super::keys;
use super::record::{Column, Record};
use super::sample::Sample;
use crate::stats::{Counts, Estimate};

/// One bot's results in a [`Comparison`](super::Comparison).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BotSummary {
    /// Its name, which is unique in the comparison and has no control characters.
    #[serde(rename = "bot")]
    pub name: String,
    /// Its `bot_id`, if the files have one.
    #[serde(rename = "bot_id")]
    pub id: Option<String>,
    /// Its place, counted from 1. Bots that tie share a place.
    pub rank: usize,
    /// The games that it played.
    pub games: u64,
    /// The games that it lost, failures included.
    pub deaths: u64,
    /// The games that ended with the bot alive: at the cap, the line limit or the end of a sequence.
    pub capped: u64,
    /// The games that it lost by a crash, a timeout, an illegal move or giving up.
    pub failures: u64,
    /// All pieces over all deaths, if it died at all.
    pub pieces_per_death: Option<f64>,
    /// The mean lines of a game with no cap and no line limit. If the games cannot support an estimate,
    /// only the ends of the interval are known, or only its lower end.
    #[serde(flatten, serialize_with = "keys::expected_lines")]
    pub expected_lines: Estimate,
    /// The same for pieces.
    #[serde(flatten, serialize_with = "keys::expected_pieces")]
    pub expected_pieces: Estimate,
    /// The lines of the games as they were played.
    #[serde(flatten, serialize_with = "keys::lines")]
    pub lines: MetricSummary,
    /// The score of the games as they were played.
    #[serde(flatten, serialize_with = "keys::score")]
    pub score: MetricSummary,
    /// The pieces of the games as they were played.
    #[serde(flatten, serialize_with = "keys::pieces")]
    pub pieces: MetricSummary,
    /// The quantity that it is ranked and judged by.
    #[serde(skip)]
    pub ranked_by: Estimate,
}

/// The mean and the median of one metric, over the games as they were played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MetricSummary {
    /// The mean.
    pub mean: Estimate,
    /// Whether playing the capped games to their end could raise the mean.
    pub mean_is_lower_bound: bool,
    /// The median.
    pub median: Estimate,
    /// Whether playing the capped games to their end could raise the median.
    pub median_is_lower_bound: bool,
    #[serde(skip)]
    pub(crate) counts: Counts,
}

impl BotSummary {
    pub(super) fn new(mut record: Record, ranking_metric: Metric, rank: usize) -> Self {
        let estimates = Metric::ALL.map(|metric| {
            let as_played = record.moments(metric).estimate();
            Sample::new(&mut record, metric).estimate(as_played)
        });
        // A line limit often stands where the game changes, so nothing is known about play after it.
        let without_limit = |metric: Metric| match estimates[metric as usize] {
            estimate if record.reached_line_limit() => Estimate::at_least(estimate.low.unwrap_or(0.0)),
            estimate => estimate,
        };
        let (expected_lines, expected_pieces) = (without_limit(Metric::Lines), without_limit(Metric::Pieces));
        let (games, deaths) = (record.games(), record.deaths.count());
        let pieces_per_death = (deaths > 0).then(|| record.moments(Metric::Pieces).sum() / deaths as f64);
        let [lines, score, pieces] =
            record.columns.map(|column| MetricSummary::new(column, record.censored > 0));
        Self {
            name: record.identity.name,
            id: (!record.identity.id.is_empty()).then_some(record.identity.id),
            rank,
            games,
            deaths,
            capped: games - deaths,
            failures: record.failures,
            pieces_per_death,
            expected_lines,
            expected_pieces,
            lines,
            score,
            pieces,
            ranked_by: estimates[ranking_metric as usize],
        }
    }

    /// The summary of one metric.
    pub fn as_played(&self, metric: Metric) -> &MetricSummary {
        match metric {
            Metric::Lines => &self.lines,
            Metric::Score => &self.score,
            Metric::Pieces => &self.pieces,
        }
    }
}

impl MetricSummary {
    fn new(column: Column, is_censored: bool) -> Self {
        let counts = column.counter.finish();
        let middle = counts.nth(counts.count() / 2 + 1);
        let censored_by_middle = counts.first_censored().is_some_and(|value| Some(value) <= middle);
        Self {
            mean: column.moments.estimate(),
            mean_is_lower_bound: is_censored,
            median: counts.median(),
            median_is_lower_bound: is_censored && censored_by_middle,
            counts,
        }
    }
}
