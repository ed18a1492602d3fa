//! The quantity that is optimized.

use std::str::FromStr;

use serde::Serialize;

use super::goal;
use crate::bot::Player;
use crate::engine::{Rules, Totals};
use crate::estimate::{check_bot, check_rules};
use crate::input::printable::quoted;
use crate::input::{InputError, name};

/// The quantity that tuning optimizes. More is better, except for [`Pieces`](Self::Pieces).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Objective {
    /// The mean lines of an uncapped game, [estimated](crate::estimate) by multilevel splitting.
    Survival,
    /// The mean lines per game, from whole games.
    Lines,
    /// The mean score per game.
    Score,
    /// The mean lines of garbage sent per game.
    Attack,
    /// The pieces per finish under rules with a [`Goal`](crate::Goal): the mean pieces of the games that reach
    /// it, divided by the share of games that do. Fewer are better.
    Pieces,
    /// The win rate in percent, in versus games with garbage against an [opponent](super::Tuner::opponent).
    /// A draw counts as half a win.
    Wins,
}

/// A quick measurement of a candidate, which is only precise enough to rank it.
#[derive(Clone, Debug)]
pub(super) struct Measurement {
    /// Greater is better: see [`Objective::value`]. The error says why the candidate failed.
    pub fitness: Result<f64, String>,
    pub pieces: u64,
    /// Whether its first uncapped game used all its pieces.
    pub never_died: bool,
    /// The games that did not reach the goal, if the objective is pieces.
    pub unfinished: u64,
}

impl Measurement {
    pub fn new(fitness: f64, pieces: u64) -> Self {
        Self { fitness: Ok(fitness), pieces, never_died: false, unfinished: 0 }
    }

    pub fn failed(reason: String) -> Self {
        Self { fitness: Err(reason), ..Self::new(0.0, 0) }
    }
}

impl Objective {
    pub(crate) const ALL: [Self; 6] =
        [Self::Survival, Self::Lines, Self::Score, Self::Attack, Self::Pieces, Self::Wins];

    /// Its name on the command line and in files, such as `survival`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Survival => "survival",
            Self::Lines => "lines",
            Self::Score => "score",
            Self::Attack => "attack",
            Self::Pieces => "pieces",
            Self::Wins => "wins",
        }
    }

    /// Score and attack grow with the length of a game, so without a cap they would only reward survival.
    pub(super) fn default_max_pieces(self, rules: &Rules) -> Option<u64> {
        match self {
            Self::Survival | Self::Lines => None,
            Self::Score | Self::Attack | Self::Wins => Some(1000),
            Self::Pieces => rules.goal().map(goal::default_max_pieces),
        }
    }

    /// Its value in one game.
    pub(super) fn of(self, totals: &Totals) -> u64 {
        match self {
            Self::Survival | Self::Lines => totals.lines,
            Self::Score => totals.score,
            Self::Attack => totals.attack,
            Self::Pieces => totals.pieces,
            Self::Wins => unreachable!("a win depends on both boards"),
        }
    }

    /// Its value for a bot with this fitness.
    pub(super) fn value(self, fitness: f64) -> f64 {
        if self == Self::Pieces { goal::pieces_per_finish(fitness) } else { fitness }
    }

    /// Fails if it cannot be measured for this bot under these rules.
    pub(super) fn check(self, rules: &Rules, player: &Player) -> Result<(), InputError> {
        match self {
            Self::Survival => check_rules(rules).and_then(|()| check_bot(player)),
            Self::Attack | Self::Wins if !rules.has_attack() => Err(InputError::new(format!(
                "the rules {} have no attack; choose rules that do, such as guideline",
                quoted(rules.name())
            ))),
            Self::Pieces if rules.goal().is_none() => Err(InputError::new(format!(
                "the pieces objective needs a goal, and the rules {} have none; choose rules that do, such as \
                 sprint or cheese, or set goal_lines in the rules",
                quoted(rules.name())
            ))),
            _ => Ok(()),
        }
    }
}

/// Reads a [`name`](Objective::name), in any letter case.
impl FromStr for Objective {
    type Err = InputError;

    fn from_str(typed: &str) -> Result<Self, InputError> {
        name::choose("objective", typed, Self::ALL.map(|objective| (objective.name(), objective)))
    }
}
