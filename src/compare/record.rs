//! The running sums of one bot's games.

use super::Metric;
use super::game::Game;
use super::identity::Identity;
use crate::results::{End, LevelCounts};
use crate::stats::{Counter, Moments, Pairs, SampleMean};

/// The sums of one metric, over the games in which it is known.
#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    pub moments: Moments,
    /// Every game that ended alive counts as censored here, also at the rules' line limit.
    /// It is empty unless the metric is a basic one, or the bots are ranked by it.
    pub counter: Counter,
    pub censored_sum: f64,
    pub highest: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    pub identity: Identity,
    /// Indexed by metric.
    pub columns: [Column; Metric::ALL.len()],
    pub extent: Extent,
    /// The pieces and lines of each death.
    pub deaths: Pairs,
    /// The lines that each game cleared in tetrises, and all its lines.
    tetris_lines: Pairs,
    /// The pieces of the games that reached the goal.
    pub finishes: Column,
    pub levels: LevelCounts,
    pub failures: u64,
    /// The games that were stopped before their end.
    pub censored: u64,
}

impl Column {
    fn add(&mut self, value: f64) {
        self.moments.add(value);
        self.highest = self.highest.max(value);
    }
}

impl Record {
    pub fn new(identity: Identity) -> Self {
        Self { identity, ..Self::default() }
    }

    pub fn add(&mut self, game: &Game, ranking_metric: Metric) {
        for metric in Metric::ALL {
            let Some((count, value)) = game.count(metric).zip(game.value(metric)) else { continue };
            let column = &mut self.columns[metric as usize];
            column.add(value);
            if metric.is_basic() {
                column.counter.add(count, game.end.is_capped());
            } else if metric == ranking_metric {
                column.counter.add(value.round() as u64, game.end.is_capped());
            }
            if game.is_censored() {
                column.censored_sum += value;
            }
        }
        if let Some(tetrises) = game.count(Metric::TetrisRate) {
            self.tetris_lines.add(4.0 * tetrises as f64, game.lines as f64);
        }
        if game.end == End::Goal {
            self.finishes.add(game.pieces as f64);
            self.finishes.counter.add(game.pieces, false);
        } else if !game.end.is_capped() {
            self.deaths.add(game.pieces as f64, game.lines as f64);
        }
        if let Some(scores) = game.extras.level_scores() {
            self.levels.add(scores);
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

    /// The games that reached the goal.
    pub fn finished(&self) -> u64 {
        self.finishes.moments.count()
    }

    pub fn tetris_rate(&self) -> SampleMean {
        SampleMean::ratio_of_sums(&self.tetris_lines, 4.0)
    }

    /// Whether the rules ended any game with the bot alive, at a line limit or at a goal.
    pub fn was_ended_by_rules(&self) -> bool {
        self.deaths.count() + self.censored < self.games()
    }
}

/// How far some games went, and where the first of them was stopped. The arrays are indexed by basic metric.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    highest: [u64; 3],
    lowest_censored: Option<[u64; 3]>,
}

impl Extent {
    fn add(&mut self, game: &Game) {
        let values = [game.lines, game.score, game.pieces];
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
