//! How games under NES rules stood on reaching the levels at which they get faster.

use serde::Serialize;

use crate::engine::Totals;

/// How many of a bot's games reached a level, and with what score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LevelSummary {
    /// The level: 19 or 29.
    pub level: u32,
    /// The share of the games that reached it from a lower level.
    pub share: f64,
    /// The mean score of those games just after the clear that reached it, if there are any.
    pub mean_score: Option<f64>,
}

/// The sums that a [`LevelSummary`] of each level is made from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LevelCounts {
    games: u64,
    reached: [u64; 2],
    scores: [f64; 2],
}

impl LevelCounts {
    /// Adds a game, given its [`level_scores`](Totals::level_scores).
    pub(crate) fn add(&mut self, scores: [Option<u64>; 2]) {
        self.games += 1;
        for (i, score) in scores.into_iter().enumerate() {
            self.reached[i] += u64::from(score.is_some());
            self.scores[i] += score.unwrap_or(0) as f64;
        }
    }

    /// A summary for each level, or none if some of the `games` were not added.
    pub(crate) fn summaries(&self, games: u64) -> Vec<LevelSummary> {
        if self.games < games.max(1) {
            return Vec::new();
        }
        let summary = |(i, level): (usize, u32)| LevelSummary {
            level,
            share: self.reached[i] as f64 / games as f64,
            mean_score: (self.reached[i] > 0).then(|| self.scores[i] / self.reached[i] as f64),
        };
        Totals::NES_LEVELS.into_iter().enumerate().map(summary).collect()
    }
}
