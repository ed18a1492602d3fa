//! The summary of one bot's games.

use serde::Serialize;

use super::keys;
use super::metric::{Criterion, Metric};
use super::record::{Column, Record};
use super::sample::Sample;
use crate::results::manifest::Host;
use crate::results::{LevelSummary, TimePerMove};
use crate::stats::{Counts, Estimate, Z_95};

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
    /// The games that reached the rules' goal.
    pub finished: u64,
    /// The other games that ended with the bot alive: at the cap, the line limit or the end of a sequence.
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
    /// The other metrics, in the order of [`Metric::ALL`].
    #[serde(flatten, serialize_with = "keys::extras")]
    extras: Vec<MetricSummary>,
    /// The quantity that it is ranked and judged by.
    #[serde(flatten, serialize_with = "keys::ranked_by")]
    pub ranked_by: Estimate,
    /// How its games stood at levels 19 and 29. It is empty unless the rules have NES levels, and every row says.
    pub levels: Vec<LevelSummary>,
    /// How long its moves took, if that is known from a manifest or from the run itself.
    pub time_per_move: Option<TimePerMove>,
    /// Where that was measured.
    #[serde(skip)]
    pub(super) machines: Vec<Host>,
    /// The pieces of the games that reached the goal.
    #[serde(skip)]
    pub(crate) finishes: MetricSummary,
}

/// The mean and the median of one metric, over the games as they were played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MetricSummary {
    /// The mean, or for the tetris rate that of all lines. It is unknown if some games lack the metric.
    pub mean: Estimate,
    /// Whether playing the capped games to their end could raise the mean.
    pub mean_is_lower_bound: bool,
    /// The median. It is known for lines, score and pieces, and for a count that the bots are ranked by.
    pub median: Estimate,
    /// Whether playing the capped games to their end could raise the median.
    pub median_is_lower_bound: bool,
    #[serde(skip)]
    pub(crate) counts: Counts,
}

impl BotSummary {
    /// `sample` is the one that it is ranked by.
    pub(super) fn new(mut record: Record, criterion: Criterion, sample: &Sample, rank: usize) -> Self {
        let [expected_lines, expected_pieces] = [Metric::Lines, Metric::Pieces].map(|metric| {
            let as_played = record.moments(metric).estimate();
            let estimate = Sample::new(&mut record, metric).estimate(as_played);
            // A line limit often stands where the game changes, so nothing is known about play after it.
            if record.was_ended_by_rules() {
                Estimate::at_least(estimate.low.unwrap_or(0.0))
            } else {
                estimate
            }
        });
        let (games, deaths, finished) = (record.games(), record.deaths.count(), record.finished());
        let pieces_per_death = (deaths > 0).then(|| record.moments(Metric::Pieces).sum() / deaths as f64);
        let means = Metric::ALL.map(|metric| mean_as_played(&record, metric));
        let ranked_by = match criterion.metric {
            Metric::TetrisRate => means[Metric::TetrisRate as usize],
            metric => sample.estimate(means[metric as usize]),
        };
        let summarize = |(metric, column): (Metric, Column)| {
            let summary = MetricSummary::new(column, record.censored > 0 && metric.is_total());
            let median = if metric == Metric::TetrisRate { Estimate::default() } else { summary.median };
            MetricSummary { mean: means[metric as usize], median, ..summary }
        };
        let mut summaries = Metric::ALL.into_iter().zip(record.columns).map(summarize);
        let [lines, score, pieces] =
            Metric::BASIC.map(|_| summaries.next().expect("each metric has a column"));
        let levels =
            if record.identity.rules.has_nes_levels { record.levels.summaries(games) } else { Vec::new() };
        let timing = record.identity.timing;
        Self {
            name: record.identity.name,
            id: (!record.identity.id.is_empty()).then_some(record.identity.id),
            rank,
            games,
            deaths,
            finished,
            capped: games - deaths - finished,
            failures: record.failures,
            pieces_per_death,
            expected_lines,
            expected_pieces,
            lines,
            score,
            pieces,
            extras: summaries.collect(),
            ranked_by,
            levels,
            time_per_move: timing.as_ref().map(|timing| timing.time),
            machines: timing.map_or(Vec::new(), |timing| timing.machines),
            finishes: MetricSummary::new(record.finishes, false),
        }
    }

    /// The summary of one metric.
    pub fn as_played(&self, metric: Metric) -> &MetricSummary {
        match metric {
            Metric::Lines => &self.lines,
            Metric::Score => &self.score,
            Metric::Pieces => &self.pieces,
            _ => &self.extras[metric as usize - Metric::BASIC.len()],
        }
    }
}

fn mean_as_played(record: &Record, metric: Metric) -> Estimate {
    let moments = record.moments(metric);
    if moments.count() < record.games() {
        return Estimate::default();
    }
    if metric != Metric::TetrisRate {
        return moments.estimate();
    }
    let rate = record.tetris_rate();
    if record.games() < 2 {
        return Estimate::point(rate.mean);
    }
    Estimate::new(rate.mean, rate.low(Z_95), rate.high(Z_95).min(rate.mean.max(1.0)))
}

impl MetricSummary {
    fn new(column: Column, is_censored: bool) -> Self {
        let counts = column.counter.finish();
        let middle = counts.nth(counts.count() / 2 + 1);
        let censored_by_middle = counts.first_censored().is_some_and(|value| Some(value) <= middle);
        Self {
            mean: if column.moments.count() > 0 { column.moments.estimate() } else { Estimate::default() },
            mean_is_lower_bound: is_censored,
            median: counts.median(),
            median_is_lower_bound: is_censored && censored_by_middle,
            counts,
        }
    }
}
