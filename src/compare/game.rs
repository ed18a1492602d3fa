//! What a comparison needs to know about one game.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::input::{InputError, name};
use crate::results::{End, Outcome};

/// The quantity by which bots are ranked and judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Metric {
    /// The mean lines of a game with no cap.
    #[default]
    Lines,
    /// The mean score of the games as they were played, up to the cap.
    Score,
    /// The mean pieces of a game with no cap.
    Pieces,
}

impl Metric {
    pub(crate) const ALL: [Self; 3] = [Self::Lines, Self::Score, Self::Pieces];

    /// `lines`, `score` or `pieces`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Score => "score",
            Self::Pieces => "pieces",
        }
    }

    /// Whether it measures how long a bot lives, so that a capped game says only "longer than this".
    pub(crate) fn is_survival(self) -> bool {
        self != Self::Score
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Metric {
    type Err = InputError;

    /// Reads a metric's name, in any letter case.
    fn from_str(text: &str) -> Result<Self, InputError> {
        name::choose("metric", text, Self::ALL.into_iter().map(|metric| (metric.name(), metric)))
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

    /// Whether the game was stopped before its end. A game that the rules end is complete.
    pub fn is_censored(&self) -> bool {
        self.end.is_capped() && self.end != End::LineLimit
    }
}

impl From<&Outcome> for Game {
    fn from(outcome: &Outcome) -> Self {
        let Outcome { seed, totals, end, .. } = *outcome;
        Self { seed, lines: totals.lines, score: totals.score, pieces: totals.pieces, end }
    }
}
