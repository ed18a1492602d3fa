//! What a game must achieve under rules that have a goal.

use std::fmt;

use serde::Serialize;

use super::Totals;
use crate::text::counted;

/// The goal of a rule set. A game ends when it is reached, and fewer pieces are better.
///
/// ```
/// use tetris_sim::{Game, Goal, Rules};
///
/// let rules = Rules::preset("cheese")?;
/// let (goal, game) = (rules.goal().unwrap(), Game::new(&rules, 7));
/// assert_eq!(goal, Goal::Garbage(100));
/// assert_eq!((goal.progress(game.totals()), goal.target()), (0, 100));
/// assert!(!game.reached_goal());
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Goal {
    /// Clear this many lines.
    Lines(u64),
    /// Clear this many rows of garbage, which the rules supply.
    Garbage(u64),
}

impl Goal {
    /// The lines or rows to clear.
    pub fn target(self) -> u64 {
        match self {
            Self::Lines(target) | Self::Garbage(target) => target,
        }
    }

    /// How many of them a game has cleared, from 0 to the [`target`](Self::target).
    pub fn progress(self, totals: &Totals) -> u64 {
        self.target().min(match self {
            Self::Lines(_) => totals.lines,
            Self::Garbage(_) => totals.garbage_cleared().unwrap_or(0),
        })
    }

    /// How many of them a game has yet to clear.
    pub fn remaining(self, totals: &Totals) -> u64 {
        self.target() - self.progress(totals)
    }
}

/// As in `40 lines` or `100 garbage rows`.
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Lines(lines) => counted(lines, "line"),
            Self::Garbage(rows) => counted(rows, "garbage row"),
        })
    }
}
