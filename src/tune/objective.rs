//! What is maximised.

use std::sync::atomic::AtomicBool;

use super::games::Games;
use super::survival::{self, Splitter};
use super::{Halt, Plan};
use crate::bot::Player;
use crate::engine::{Rules, Totals};
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::stats::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objective {
    /// The mean total of a game that is stopped at this many pieces.
    Games(Total, Option<u64>),
    /// The mean lines of an uncapped game, by splitting.
    Survival,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Total {
    Lines,
    Score,
    Attack,
}

impl Total {
    pub(super) fn of(self, totals: &Totals) -> u64 {
        match self {
            Total::Lines => totals.lines,
            Total::Score => totals.score,
            Total::Attack => totals.attack,
        }
    }
}

/// A quick measurement of a candidate, good only for ranking it.
#[derive(Default)]
pub(super) struct Reading {
    /// `None` if it failed, which ranks it last.
    pub figure: Option<f64>,
    pub pieces: u64,
    pub deathless: bool,
    pub failure: Option<String>,
}

impl Reading {
    pub fn failed(reason: String) -> Self {
        Self { failure: Some(reason), ..Self::default() }
    }
}

/// A careful measurement, on fresh seeds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assessment {
    pub figure: Estimate,
    pub pieces: u64,
    /// The games that were meant to be uncapped but outlived this many pieces, and were stopped.
    pub stopped: Option<(u64, u64)>,
}

impl Objective {
    pub fn name(self) -> &'static str {
        match self {
            Objective::Games(Total::Lines, _) => "lines",
            Objective::Games(Total::Score, _) => "score",
            Objective::Games(Total::Attack, _) => "attack",
            Objective::Survival => "survival",
        }
    }

    pub fn max_pieces(self) -> Option<u64> {
        match self {
            Objective::Games(_, cap) => cap,
            Objective::Survival => None,
        }
    }

    pub fn check(self, rules: &Rules, player: &Player) -> Result<(), InputError> {
        match self {
            Objective::Survival => survival::check(rules, player),
            Objective::Games(Total::Attack, _) if !rules.has_attack() => Err(InputError::new(format!(
                "the rules {} have no attack; try --rules guideline",
                quoted(rules.name())
            ))),
            Objective::Games(..) => Ok(()),
        }
    }
}

/// The final figure of a bot.
pub(super) fn assess(
    plan: &Plan,
    rules: &Rules,
    player: &Player,
    stop: &AtomicBool,
) -> Result<Assessment, Halt> {
    let (garbage, pieces) = (plan.garbage, plan.final_budget());
    match plan.objective {
        Objective::Games(total, cap) => {
            Games { rules, total, cap, garbage, seed: 0, pieces }.assess(player, plan.final_games, stop)
        }
        Objective::Survival => survival::assess(rules, player, pieces, stop),
    }
}

/// Measures all the candidates of one generation alike: on the same seeds, with the same effort.
pub(super) enum Judge<'r> {
    Games(Games<'r>),
    Survival(Box<Splitter>),
}

impl<'r> Judge<'r> {
    pub fn new(
        plan: &Plan,
        rules: &'r Rules,
        centre: &Player,
        seed: u64,
        pieces: u64,
        stop: &AtomicBool,
    ) -> Result<Self, Halt> {
        Ok(match plan.objective {
            Objective::Games(total, cap) => {
                Judge::Games(Games { rules, total, cap, garbage: plan.garbage, seed, pieces })
            }
            Objective::Survival => {
                Judge::Survival(Box::new(Splitter::new(rules, centre, seed, pieces, stop)?))
            }
        })
    }

    /// Of the board that it measures on.
    pub fn height(&self) -> usize {
        match self {
            Judge::Games(games) => games.rules.height(),
            Judge::Survival(splitter) => splitter.rules.height(),
        }
    }

    pub fn measure(&self, player: &Player, stop: &AtomicBool) -> Result<Reading, Halt> {
        match self {
            Judge::Games(games) => games.measure(player, stop),
            Judge::Survival(splitter) => splitter.measure(player, stop),
        }
    }
}
