//! One bot's games, summed up.

use super::game::{Game, Metric};
use super::setting::Setting;
use crate::results::End;
use crate::stats::{Counter, Counts, Estimate, Lifetime, Moments, Pairs};

/// A bot in a comparison.
#[derive(Clone, Debug, Default)]
pub(super) struct Entrant {
    /// Unique in the comparison, and safe to print.
    pub name: String,
    /// Empty if unknown.
    pub id: String,
    pub setting: Setting,
}

/// The running sums behind a [`Standing`]. The arrays are indexed by metric.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    moments: [Moments; 3],
    counters: [Counter; 3],
    highest: [u64; 3],
    lowest_capped: [Option<u64>; 3],
    /// The pieces and lines of each death.
    deaths: Pairs,
    failures: u64,
    met_line_limit: bool,
}

impl Record {
    pub fn add(&mut self, game: &Game) {
        let capped = game.end.is_capped();
        for metric in Metric::ALL {
            let (index, value) = (metric as usize, game.get(metric));
            self.moments[index].add(value as f64);
            self.counters[index].add(value, capped);
            self.highest[index] = self.highest[index].max(value);
            if capped {
                self.lowest_capped[index] = Some(self.lowest_capped[index].unwrap_or(value).min(value));
            }
        }
        if !capped {
            self.deaths.add(game.pieces as f64, game.lines as f64);
        }
        self.failures += u64::from(game.end.is_failure());
        self.met_line_limit |= game.end == End::LineLimit;
    }

    pub fn finish(self, entrant: Entrant) -> Standing {
        let [lines, score, pieces] = self.counters.map(Counter::finish);
        let series = |metric: Metric, counts: Counts| Series {
            moments: self.moments[metric as usize],
            mean: self.moments[metric as usize].estimate(),
            median: counts.median(),
            highest: self.highest[metric as usize],
            lowest_capped: self.lowest_capped[metric as usize],
            counts,
        };
        let series =
            [series(Metric::Lines, lines), series(Metric::Score, score), series(Metric::Pieces, pieces)];
        let [lines, _, pieces] = &series;
        let (games, deaths) = (pieces.moments.count(), self.deaths.count());
        let opening = entrant.setting.assumed_opening();
        let lifetime = if deaths < games && !self.met_line_limit {
            Lifetime::fit(&pieces.counts, opening)
        } else {
            None
        };

        // Survival is modelled in pieces, where the cap is exact, and then turned into lines.
        let (died_at, died_with) = (&self.deaths.first, &self.deaths.second);
        let pace = (lines.moments.sum() - died_with.sum()) / (pieces.moments.sum() - died_at.sum()).max(1.0);
        let (expected_pieces, expected_lines) = if deaths == games {
            (pieces.mean, lines.mean)
        } else if self.met_line_limit {
            // A line limit often stands where the game changes, so no death rate carries past it.
            let at_least = |series: &Series| Estimate::at_least(series.mean.low.unwrap_or(0.0));
            (at_least(pieces), at_least(lines))
        } else if let Some(Lifetime { mean, .. }) = lifetime {
            // The capped games' pace is a little low, since they end with cells not yet cleared.
            // The slope through the deaths is not, but it needs a spread of deaths to rest on.
            let slope = self.deaths.slope().unwrap_or(pace).clamp(pace.max(0.0), 1.25 * pace.max(0.0));
            (mean, mean.map(|pieces| died_with.mean() + slope * (pieces - died_at.mean())))
        } else {
            let limit = Lifetime::lower_limit(&pieces.counts, opening);
            (Estimate::at_least(limit), Estimate::at_least(limit * pace))
        };
        let failures = self.failures;
        Standing {
            entrant,
            rank: 0,
            games,
            deaths,
            failures,
            met_line_limit: self.met_line_limit,
            lifetime,
            expected_lines,
            expected_pieces,
            series,
        }
    }
}

/// One metric of one bot's games, as they were played.
#[derive(Debug)]
pub(super) struct Series {
    pub moments: Moments,
    pub counts: Counts,
    pub mean: Estimate,
    pub median: Estimate,
    pub highest: u64,
    pub lowest_capped: Option<u64>,
}

impl Series {
    /// Whether playing the capped games out could raise the median.
    pub fn median_is_bound(&self) -> bool {
        let middle = self.counts.nth(self.moments.count() / 2 + 1);
        self.counts.first_censored().is_some_and(|capped| Some(capped) <= middle)
    }
}

#[derive(Debug)]
pub(super) struct Standing {
    pub entrant: Entrant,
    /// From 1, for the best.
    pub rank: usize,
    pub games: u64,
    /// Failures are among them.
    pub deaths: u64,
    pub failures: u64,
    /// Whether any game was stopped by the rules' limit on lines.
    pub met_line_limit: bool,
    /// The model behind the expected figures, if some games were capped and some were not.
    pub lifetime: Option<Lifetime>,
    pub expected_lines: Estimate,
    pub expected_pieces: Estimate,
    series: [Series; 3],
}

impl Standing {
    pub fn name(&self) -> &str {
        &self.entrant.name
    }

    pub fn capped(&self) -> u64 {
        self.games - self.deaths
    }

    pub fn series(&self, metric: Metric) -> &Series {
        &self.series[metric as usize]
    }

    /// The figure that `metric` judges by.
    pub fn headline(&self, metric: Metric) -> Estimate {
        match metric {
            Metric::Lines => self.expected_lines,
            Metric::Pieces => self.expected_pieces,
            Metric::Score => self.series(metric).mean,
        }
    }

    /// What the ranking sorts by. A bot that never died counts as having died half a time.
    pub fn strength(&self, metric: Metric) -> f64 {
        self.headline(metric)
            .value
            .unwrap_or_else(|| 2.0 * self.series(Metric::Pieces).moments.sum() * self.pace(metric))
    }

    /// Lines or pieces for each piece, to one digit, so that what happens to be left on the board
    /// at the cap does not rank bots that never died.
    fn pace(&self, metric: Metric) -> f64 {
        (10.0 * self.series(metric).moments.sum() / self.series(Metric::Pieces).moments.sum().max(1.0))
            .round()
            / 10.0
    }
}

/// Whether every game of these bots was played to its end or to one common cap, without which
/// their means measure different things.
pub(super) fn share_a_cap<'a>(bots: impl IntoIterator<Item = &'a Standing> + Clone) -> bool {
    // The piece that reaches a cap on lines may clear three more.
    [(Metric::Pieces, 0), (Metric::Lines, 3)].into_iter().any(|(metric, overshoot)| {
        let series = || bots.clone().into_iter().map(|bot| bot.series(metric));
        let cap = series().filter_map(|series| series.lowest_capped).min();
        cap.is_none_or(|cap| series().all(|series| series.highest <= cap.saturating_add(overshoot)))
    })
}
