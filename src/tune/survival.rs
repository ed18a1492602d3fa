//! Measuring a bot by multilevel splitting.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::objective::Reading;
use super::{Assessment, Halt};
use crate::bot::Player;
use crate::engine::Rules;
use crate::estimate::{EstimateError, Levels, check_bot, check_rules, quick};
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::stats::Moments;

/// A pilot costs as much as several candidates with this many pieces for each cell of the board.
/// Below that, the levels that need no pilot serve.
const WORTH_A_PILOT: u64 = 500;
/// Independent runs behind the final figure.
const RUNS: u64 = 32;

pub(super) struct Splitter<'r> {
    rules: &'r Rules,
    /// Fitted to the centre, and shared by the generation.
    levels: Option<Levels>,
    seed: u64,
    pieces: u64,
}

impl<'r> Splitter<'r> {
    pub fn new(
        rules: &'r Rules,
        centre: &Player,
        seed: u64,
        pieces: u64,
        stop: &AtomicBool,
    ) -> Result<Self, Halt> {
        let worth_it = pieces >= WORTH_A_PILOT * (rules.width() * rules.height()) as u64;
        let levels = worth_it.then(|| Levels::choose(rules, centre.factory(), seed + 1, stop)).transpose()?;
        Ok(Self { rules, levels, seed, pieces })
    }

    pub fn measure(&self, player: &Player, stop: &AtomicBool) -> Result<Reading, Halt> {
        match self.lines(player, 0, stop) {
            Ok(lines) => Ok(Reading { figure: Some(lines), pieces: self.pieces, ..Reading::default() }),
            Err(Halt::Failed(reason)) => Ok(Reading::failed(reason)),
            Err(stopped) => Err(stopped),
        }
    }

    fn lines(&self, player: &Player, run: u64, stop: &AtomicBool) -> Result<f64, Halt> {
        Ok(quick(self.rules, player.factory(), self.seed + 2 * run, self.levels.as_ref(), self.pieces, stop)?)
    }
}

pub(super) fn check(rules: &Rules, player: &Player) -> Result<(), InputError> {
    check_rules(rules)?;
    check_bot(player.factory())
        .map_err(|error| InputError::new(format!("bot {}: {error}", quoted(player.name()))))
}

/// Deaths a line are averaged, since a run measures them without bias.
pub(super) fn assess(
    rules: &Rules,
    player: &Player,
    pieces: u64,
    stop: &AtomicBool,
) -> Result<Assessment, Halt> {
    let splitter = Splitter::new(rules, player, 0, pieces / 4 / RUNS, stop)?;
    let runs: Vec<_> = (0..RUNS).into_par_iter().map(|run| splitter.lines(player, run, stop)).collect();
    let mut rates = Moments::default();
    for lines in runs {
        rates.add(lines?.recip());
    }
    Ok(Assessment { figure: rates.estimate().inverse(), pieces: splitter.pieces * RUNS, stopped: None })
}

impl From<EstimateError> for Halt {
    fn from(error: EstimateError) -> Self {
        match error {
            EstimateError::Stopped => Halt::Stopped,
            error => Halt::Failed(error.to_string()),
        }
    }
}
