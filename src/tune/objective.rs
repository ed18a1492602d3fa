//! The quantity that is maximized.

use std::str::FromStr;

use serde::Serialize;

use crate::bot::Player;
use crate::engine::{Rules, Totals};
use crate::estimate::{check_bot, check_rules};
use crate::input::printable::quoted;
use crate::input::{InputError, name};

/// The quantity that tuning maximizes.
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
}

/// A quick measurement of a candidate, which is only precise enough to rank it.
#[derive(Clone, Debug)]
pub(super) struct Measurement {
    /// The value of the objective, or why the candidate failed.
    pub fitness: Result<f64, String>,
    pub pieces: u64,
    /// Whether its first uncapped game used all its pieces.
    pub never_died: bool,
}

impl Measurement {
    pub fn failed(reason: String) -> Self {
        Self { fitness: Err(reason), pieces: 0, never_died: false }
    }
}

impl Objective {
    pub(crate) const ALL: [Self; 4] = [Self::Survival, Self::Lines, Self::Score, Self::Attack];

    /// Its name on the command line and in files, such as `survival`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Survival => "survival",
            Self::Lines => "lines",
            Self::Score => "score",
            Self::Attack => "attack",
        }
    }

    /// Score and attack grow with the length of a game, so without a cap they would only reward survival.
    pub(super) fn default_max_pieces(self) -> Option<u64> {
        match self {
            Self::Survival | Self::Lines => None,
            Self::Score | Self::Attack => Some(1000),
        }
    }

    /// Its value in one game.
    pub(super) fn of(self, totals: &Totals) -> u64 {
        match self {
            Self::Survival | Self::Lines => totals.lines,
            Self::Score => totals.score,
            Self::Attack => totals.attack,
        }
    }

    /// Fails if it cannot be measured for this bot under these rules.
    pub(super) fn check(self, rules: &Rules, player: &Player) -> Result<(), InputError> {
        match self {
            Self::Survival => check_rules(rules).and_then(|()| check_bot(player)),
            Self::Attack if !rules.has_attack() => Err(InputError::new(format!(
                "the rules {} have no attack; choose rules that do, such as guideline",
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
