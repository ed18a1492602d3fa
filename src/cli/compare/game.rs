//! What a comparison needs to know of one game.

use clap::ValueEnum;

use crate::results::{End, Outcome};

/// The figure by which bots are ranked and judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Metric {
    /// Lines cleared, had no game been capped
    #[default]
    Lines,
    /// Points scored, up to the cap
    Score,
    /// Pieces placed, had no game been capped
    Pieces,
}

impl Metric {
    pub(super) const ALL: [Self; 3] = [Self::Lines, Self::Score, Self::Pieces];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Score => "score",
            Self::Pieces => "pieces",
        }
    }

    /// Whether it measures how long a bot lives, so that a capped game says only "longer than this".
    pub(super) fn is_survival(self) -> bool {
        self != Self::Score
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Game {
    pub seed: u64,
    pub lines: u64,
    pub score: u64,
    pub pieces: u64,
    pub end: End,
}

impl Game {
    pub fn get(&self, metric: Metric) -> u64 {
        match metric {
            Metric::Lines => self.lines,
            Metric::Score => self.score,
            Metric::Pieces => self.pieces,
        }
    }
}

impl From<&Outcome> for Game {
    fn from(outcome: &Outcome) -> Self {
        let Outcome { seed, totals, end, .. } = *outcome;
        Self { seed, lines: totals.lines, score: totals.score, pieces: totals.pieces, end }
    }
}
