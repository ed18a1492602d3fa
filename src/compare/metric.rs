//! The quantities that bots can be ranked by.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::input::{InputError, name};

/// The quantity by which bots are ranked and judged.
///
/// Under rules that have a [`Goal`](crate::Goal), nobody tries to live long. `Lines` and `Pieces` then both
/// rank by the fewest pieces per finish: the mean pieces of the games that reached the goal, divided by the
/// share of games that did.
///
/// ```
/// use tetris_sim::compare::Metric;
///
/// let metric: Metric = "peak_height".parse()?;
/// assert!(!metric.higher_is_better() && Metric::Attack.higher_is_better());
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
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
    /// The mean lines of attack per game.
    Attack,
    /// The share of all lines that were cleared four at a time, from 0 to 1.
    TetrisRate,
    /// The mean of each game's greatest stack height. Lower is better.
    PeakHeight,
    /// The mean T-spins per game.
    TSpins,
    /// The mean perfect clears per game.
    PerfectClears,
    /// The mean rows of garbage cleared per game.
    GarbageCleared,
}

impl Metric {
    pub(crate) const ALL: [Self; 9] = [
        Self::Lines,
        Self::Score,
        Self::Pieces,
        Self::Attack,
        Self::TetrisRate,
        Self::PeakHeight,
        Self::TSpins,
        Self::PerfectClears,
        Self::GarbageCleared,
    ];

    /// The metrics that every game has. They come first in [`ALL`](Self::ALL).
    pub(crate) const BASIC: [Self; 3] = [Self::Lines, Self::Score, Self::Pieces];

    /// Its name in `--metric` and in JSON, such as `lines` or `tetris_rate`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Score => "score",
            Self::Pieces => "pieces",
            Self::Attack => "attack",
            Self::TetrisRate => "tetris_rate",
            Self::PeakHeight => "peak_height",
            Self::TSpins => "t_spins",
            Self::PerfectClears => "perfect_clears",
            Self::GarbageCleared => "garbage_cleared",
        }
    }

    /// Whether more is better, under rules with no goal. For any rules, see
    /// [`Comparison::higher_is_better`](super::Comparison::higher_is_better).
    pub fn higher_is_better(self) -> bool {
        self != Self::PeakHeight
    }

    /// Its name in a sentence.
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::TetrisRate => "tetris rate",
            Self::PeakHeight => "peak height",
            Self::TSpins => "T-spins",
            Self::PerfectClears => "perfect clears",
            Self::GarbageCleared => "garbage cleared",
            _ => self.name(),
        }
    }

    /// The CSV column that it needs.
    pub(super) fn column(self) -> &'static str {
        if self == Self::TetrisRate { "tetrises" } else { self.name() }
    }

    pub(crate) fn is_basic(self) -> bool {
        Self::BASIC.contains(&self)
    }

    /// Whether it measures how long a bot lives, so that a capped game says only "longer than this".
    pub(crate) fn is_survival(self) -> bool {
        matches!(self, Self::Lines | Self::Pieces)
    }

    /// Whether it is a total that keeps growing for as long as a game lasts.
    pub(crate) fn is_total(self) -> bool {
        !matches!(self, Self::TetrisRate | Self::PeakHeight)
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

/// A metric, as the rules of the games make it apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Criterion {
    pub metric: Metric,
    pub has_goal: bool,
}

impl Criterion {
    pub fn new(metric: Metric, has_goal: bool) -> Self {
        Self { metric: if has_goal && metric.is_survival() { Metric::Pieces } else { metric }, has_goal }
    }

    /// Whether the bots are ranked by their pieces per finish.
    pub fn is_race(self) -> bool {
        self.has_goal && self.metric == Metric::Pieces
    }

    /// Whether the bots are ranked by how long they live.
    pub fn is_survival(self) -> bool {
        !self.has_goal && self.metric.is_survival()
    }

    pub fn higher_is_better(self) -> bool {
        !self.is_race() && self.metric.higher_is_better()
    }
}
