//! What one bot's games say about the mean of one metric, with the capped games played to their end.

use super::metric::{Criterion, Metric};
use super::record::{Extent, Record};
use crate::stats::{
    ALPHA, Estimate, Limits, Lognormal, Mean, PerSuccess, PowerTail, SampleMean, SteadyRate, Z_95,
    exposure_after,
};

/// Without a model, a mean still has a point estimate if the capped games can add at most this share to it.
const NEGLIGIBLE_TAIL: f64 = 0.05;

#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub games: u64,
    pub deaths: u64,
    /// The games that reached the goal.
    pub finished: u64,
    pub extent: Extent,
    /// Whether some games were stopped early and the metric would have grown after that.
    pub is_censored: bool,
    /// Whether neither the deaths nor the rules speak against a steady death rate.
    pub is_steady: bool,
    /// Whether most games were lost before enough pieces were dealt to fill the board twice.
    pub dies_early: bool,
    /// The mean of the games as they were played.
    pub observed: SampleMean,
    /// The fit of a steady death rate, in pieces, whether or not it is used.
    pub model: Option<SteadyRate>,
    /// The mean that the report shows.
    pub mean: Mean,
    /// The limits of that mean if no steady rate is assumed, nor that every game would reach the goal.
    bounds: Limits,
    from_pieces: Conversion,
}

impl Sample {
    /// The sample of each bot.
    pub fn all(records: &mut [Record], criterion: Criterion) -> Vec<Self> {
        if !criterion.is_race() {
            return records.iter_mut().map(|record| Self::new(record, criterion.metric)).collect();
        }
        let costs: Vec<_> = records.iter().map(pieces_per_finish).collect();
        // A bot that never finished is assumed to need at least as many pieces as the shortest finish of any
        // bot. Such bots share the last place.
        let shortest = records.iter_mut().filter_map(|record| record.finishes.counter.counts().nth(1)).min();
        let shortest = shortest.unwrap_or(0) as f64;
        let keys = records
            .iter()
            .zip(&costs)
            .map(|(record, cost)| cost.map_or(shortest * record.games() as f64, |cost| cost.centre()));
        let last = 2.0 * keys.fold(1.0, f64::max);
        let sample = |(record, cost): (&mut Record, Option<PerSuccess>)| {
            let cost = cost.unwrap_or_else(|| PerSuccess::without_success(shortest, record.games(), last));
            Self::of_race(record, cost)
        };
        records.iter_mut().zip(costs).map(sample).collect()
    }

    fn of_race(record: &mut Record, cost: PerSuccess) -> Self {
        let (observed, bounds) = (pieces_of_finishes(record), Limits::PerSuccess(cost));
        let limits = if record.finished() == record.games() { Limits::Complete(observed) } else { bounds };
        let value = (record.finished() > 0).then(|| cost.centre());
        let mean = Mean { value, rank_key: cost.centre(), limits };
        Self { is_censored: false, model: None, observed, mean, bounds, ..Self::new(record, Metric::Pieces) }
    }

    pub fn new(record: &mut Record, metric: Metric) -> Self {
        let (games, deaths, extent) = (record.games(), record.deaths.count(), record.extent);
        let (moments, opening) = (*record.moments(metric), record.identity.setting.assumed_opening());
        let censored_part = record.columns[metric as usize].censored_sum / games as f64;
        let is_censored = metric.is_survival() && record.censored > 0;
        let ended_by_rules = record.was_ended_by_rules();
        let (highest, tetris_rate) = (record.columns[metric as usize].highest, record.tetris_rate());
        let rules_allow_model = !record.identity.rules.gravity_rises && !ended_by_rules;
        let from_pieces = Conversion::new(record, metric);
        let mean_pieces = record.moments(Metric::Pieces).mean();

        let pieces = record.columns[Metric::Pieces as usize].counter.counts();
        let observed = match metric {
            Metric::TetrisRate => tetris_rate,
            Metric::PeakHeight => SampleMean::new(&moments, highest, None),
            _ => SampleMean::new(&moments, highest, Lognormal::fit(pieces)),
        };
        let model = SteadyRate::fit(pieces, opening);
        let is_steady = rules_allow_model && model.is_none_or(|model| model.check.is_steady);
        let bounds = match (is_censored, ended_by_rules) {
            (false, _) => Limits::Complete(observed),
            (true, false) => Limits::Bounded { observed, censored_part, tail: PowerTail::fit(pieces) },
            (true, true) => Limits::Bounded { observed, censored_part, tail: PowerTail::default() },
        };
        let mean = match model {
            _ if !is_censored => Mean::known(observed.mean, bounds),
            Some(model) if is_steady && from_pieces.apply(model.mean) > 0.0 => {
                let mean = from_pieces.apply(model.mean);
                let elasticity = (from_pieces.slope * model.mean / mean).max(1.0);
                Mean::known(mean, Limits::steady(mean, elasticity, &model, &observed))
            }
            None if is_steady => never_died(exposure_after(pieces, opening), mean_pieces, from_pieces.slope),
            _ => within(bounds),
        };
        let median_death = pieces.nth_event(games.div_ceil(2));
        let dies_early = median_death.is_some_and(|pieces| pieces < opening / 2);
        Self {
            games,
            deaths,
            finished: record.finished(),
            extent,
            is_censored,
            is_steady,
            dies_early,
            observed,
            model,
            mean,
            bounds,
            from_pieces,
        }
    }

    /// The same mean, with limits that assume no steady death rate, nor that every game would reach the goal.
    pub fn without_model(&self) -> Mean {
        Mean { limits: self.bounds, ..self.mean }
    }

    /// The mean with its 95% interval. `as_played` is that of the games as they were played.
    pub fn estimate(&self, as_played: Estimate) -> Estimate {
        match (self.mean.limits, self.model) {
            (Limits::Steady { .. }, Some(model)) => {
                model.estimate().map(|pieces| self.from_pieces.apply(pieces))
            }
            (Limits::NoEvents { exposure, observed, .. }, _) => {
                Estimate::at_least(observed.max(exposure / -(ALPHA / 2.0).ln()))
            }
            (limits @ Limits::PerSuccess(_), _) => {
                Estimate::new(self.mean.value.unwrap_or(f64::NAN), limits.low(Z_95), limits.high(Z_95))
            }
            (Limits::Complete(observed), _) if !observed.is_heavy_tailed() => as_played,
            (limits, _) => {
                let high = limits.high(Z_95).max(as_played.high.unwrap_or(f64::INFINITY));
                Estimate::new(self.mean.value.unwrap_or(f64::NAN), as_played.low.unwrap_or(0.0), high)
            }
        }
    }
}

fn pieces_of_finishes(record: &Record) -> SampleMean {
    SampleMean::new(&record.finishes.moments, record.finishes.highest, None)
}

fn pieces_per_finish(record: &Record) -> Option<PerSuccess> {
    (record.finished() > 0)
        .then(|| PerSuccess::new(pieces_of_finishes(record), record.finished(), record.games()))
}

/// A bot that never died is ranked as if it had died half a time. `pace` is the metric per piece.
fn never_died(exposure: f64, mean_pieces: f64, pace: f64) -> Mean {
    // The pace is rounded, so that what happens to be left on the board at the cap does not rank such bots.
    let nominal = (2.0 * exposure).max(mean_pieces) * (10.0 * pace).round() / 10.0;
    let limits = Limits::NoEvents { nominal, exposure: exposure * pace, observed: mean_pieces * pace };
    Mean { value: None, rank_key: nominal, limits }
}

/// A mean of which only bounds are known. It is ranked by the lower one, unless they are close.
fn within(bounds: Limits) -> Mean {
    let (low, high) = (bounds.low(0.0), bounds.high(0.0));
    if high <= (1.0 + NEGLIGIBLE_TAIL) * low {
        Mean::known(low.midpoint(high), bounds)
    } else {
        Mean { value: None, rank_key: low, limits: bounds }
    }
}

/// Survival is modelled in pieces, where the cap is exact. This turns pieces into the metric.
#[derive(Clone, Copy, Debug)]
struct Conversion {
    slope: f64,
    intercept: f64,
}

impl Conversion {
    fn new(record: &Record, metric: Metric) -> Self {
        if metric != Metric::Lines {
            return Self { slope: 1.0, intercept: 0.0 };
        }
        let censored_sum = |metric: Metric| record.columns[metric as usize].censored_sum;
        let pace = censored_sum(Metric::Lines) / censored_sum(Metric::Pieces).max(1.0);
        // The capped games' pace is a little low, since they end with cells that are not yet cleared. The
        // regression line through the deaths has no such bias, but it needs deaths at different times.
        let deaths = &record.deaths;
        let slope = deaths.slope().unwrap_or(pace).clamp(pace, 1.25 * pace);
        Self { slope, intercept: deaths.second.mean() - slope * deaths.first.mean() }
    }

    fn apply(&self, pieces: f64) -> f64 {
        self.intercept + self.slope * pieces
    }
}
