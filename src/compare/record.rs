//! The running sums of one bot's games.

use super::game::{Game, Metric};
use super::setting::Setting;
use crate::stats::{Counter, Moments, Pairs};

/// Who played, and under which conditions.
#[derive(Clone, Debug, Default)]
pub(super) struct Identity {
    /// Unique in the comparison, and safe to print.
    pub name: String,
    /// Empty if unknown.
    pub id: String,
    pub setting: Setting,
    /// Whether the rules make the game harder as it goes on, so that no death rate can be extrapolated.
    pub gravity_rises: bool,
}

/// The sums of one metric.
#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    pub moments: Moments,
    /// Every game that ended alive counts as censored here, also at the rules' line limit.
    pub counter: Counter,
    pub censored_sum: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    pub identity: Identity,
    /// Indexed by metric.
    pub columns: [Column; 3],
    pub extent: Extent,
    /// The pieces and lines of each death.
    pub deaths: Pairs,
    pub failures: u64,
    /// The games that were stopped before their end.
    pub censored: u64,
}

impl Record {
    pub fn new(identity: Identity) -> Self {
        Self { identity, ..Self::default() }
    }

    pub fn add(&mut self, game: &Game) {
        for metric in Metric::ALL {
            let (column, value) = (&mut self.columns[metric as usize], game.get(metric));
            column.moments.add(value as f64);
            column.counter.add(value, game.end.is_capped());
            if game.is_censored() {
                column.censored_sum += value as f64;
            }
        }
        if !game.end.is_capped() {
            self.deaths.add(game.pieces as f64, game.lines as f64);
        }
        self.extent.add(game);
        self.failures += u64::from(game.end.is_failure());
        self.censored += u64::from(game.is_censored());
    }

    pub fn moments(&self, metric: Metric) -> &Moments {
        &self.columns[metric as usize].moments
    }

    pub fn games(&self) -> u64 {
        self.moments(Metric::Pieces).count()
    }

    pub fn reached_line_limit(&self) -> bool {
        self.deaths.count() + self.censored < self.games()
    }
}

/// How far some games went, and where the first of them was stopped. The arrays are indexed by metric.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    highest: [u64; 3],
    lowest_censored: Option<[u64; 3]>,
}

impl Extent {
    fn add(&mut self, game: &Game) {
        let values = Metric::ALL.map(|metric| game.get(metric));
        *self = self.join(Self { highest: values, lowest_censored: game.is_censored().then_some(values) });
    }

    /// The extent of both sets of games together.
    pub(super) fn join(self, other: Self) -> Self {
        let lowest_censored = match (self.lowest_censored, other.lowest_censored) {
            (Some(a), Some(b)) => Some([0, 1, 2].map(|index| a[index].min(b[index]))),
            (a, b) => a.or(b),
        };
        Self {
            highest: [0, 1, 2].map(|index| self.highest[index].max(other.highest[index])),
            lowest_censored,
        }
    }

    pub(super) fn highest(&self, metric: Metric) -> u64 {
        self.highest[metric as usize]
    }

    /// The one cap at which the games were stopped, and its unit.
    pub(crate) fn common_cap(&self) -> Option<(u64, Metric)> {
        let lowest = self.lowest_censored?;
        // The piece that reaches a cap on lines may clear three more.
        [(Metric::Pieces, 0), (Metric::Lines, 3)].into_iter().find_map(|(metric, overshoot)| {
            let cap = lowest[metric as usize];
            (self.highest(metric) <= cap.saturating_add(overshoot)).then_some((cap, metric))
        })
    }

    /// Whether some games went further than others were allowed to, so that their means are not comparable.
    pub(crate) fn has_different_caps(&self) -> bool {
        self.lowest_censored.is_some() && self.common_cap().is_none()
    }
}
