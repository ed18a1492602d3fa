//! Measuring a bot by the pieces that it needs to reach the goal of the rules.

use super::objective::Measurement;
use super::play::GameResult;
use super::result::Assessment;
use crate::engine::Goal;
use crate::stats::{Estimate, Moments, PerSuccess, SampleMean};

/// The default cap on a game, per line or row of the goal. A sprint needs 2.5, and a poor digger about 10.
const PIECES_PER_TARGET: u64 = 20;
const MIN_DEFAULT_CAP: u64 = 200;
/// Far more pieces per finish than any bot that finishes a game can need.
const NEVER_FINISHES: f64 = 1e100;

/// A bot can stay alive forever without reaching a goal, so its games need a cap.
pub(super) fn default_max_pieces(goal: Goal) -> u64 {
    goal.target().saturating_mul(PIECES_PER_TARGET).max(MIN_DEFAULT_CAP)
}

/// The pieces per finish that a fitness stands for. They are infinite for a bot that never finished.
pub(super) fn pieces_per_finish(fitness: f64) -> f64 {
    if fitness > -NEVER_FINISHES { -fitness } else { f64::INFINITY }
}

/// One bot's games under rules with a goal.
#[derive(Clone, Copy, Default)]
pub(super) struct Finishes {
    /// The pieces of each game that reached the goal.
    pieces: Moments,
    most_pieces: u64,
    /// The share of the goal that each other game reached.
    progress: Moments,
}

impl Finishes {
    pub fn add(&mut self, game: &GameResult) {
        if game.progress < 1.0 {
            self.progress.add(game.progress);
        } else {
            self.pieces.add(game.pieces as f64);
            self.most_pieces = self.most_pieces.max(game.pieces);
        }
    }

    /// Bots that never finished rank last, by how far they got. That lets a search start from such bots.
    pub fn into_measurement(self, pieces: u64) -> Measurement {
        let cost = self
            .pieces_per_finish()
            .map_or(NEVER_FINISHES * (2.0 - self.progress.mean()), |cost| cost.centre());
        Measurement { unfinished: self.progress.count(), ..Measurement::new(-cost, pieces) }
    }

    pub fn into_assessment(self, pieces: u64) -> Assessment {
        let estimate = self.pieces_per_finish().map_or(Estimate::default(), |cost| cost.estimate());
        Assessment { unfinished: Some(self.progress.count()), ..Assessment::new(estimate, pieces) }
    }

    /// The mean pieces of the finished games, divided by the share of games that finished.
    fn pieces_per_finish(&self) -> Option<PerSuccess> {
        let (finished, games) = (self.pieces.count(), self.pieces.count() + self.progress.count());
        let pieces = SampleMean::new(&self.pieces, self.most_pieces as f64, None);
        (finished > 0).then(|| PerSuccess::new(pieces, finished, games))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitness(games: &[(u64, f64)]) -> f64 {
        let mut finishes = Finishes::default();
        for &(pieces, progress) in games {
            finishes.add(&GameResult { pieces, progress, ..GameResult::default() });
        }
        finishes.into_measurement(0).fitness.unwrap()
    }

    #[test]
    fn an_early_loss_never_counts_as_a_quick_game() {
        let best_first = [
            fitness(&[(100, 1.0), (102, 1.0)]),
            fitness(&[(150, 1.0), (150, 1.0)]),
            fitness(&[(100, 1.0), (5, 0.0)]),
            fitness(&[(800, 0.9), (800, 0.5)]),
            fitness(&[(5, 0.1), (5, 0.0)]),
        ];
        assert!(best_first.is_sorted_by(|a, b| a > b), "{best_first:?}");
        assert_eq!(best_first.map(pieces_per_finish), [101.0, 150.0, 200.0, f64::INFINITY, f64::INFINITY]);
    }
}
