//! Measuring a bot by multilevel splitting.

use std::sync::atomic::AtomicBool;

use super::games::Games;
use super::objective::Reading;
use super::{Assessment, Halt, Total};
use crate::bot::Player;
use crate::engine::Rules;
use crate::estimate::{EstimateError, Finding, Goal, Levels, Subject, check_bot, check_rules, quick, survey};
use crate::eval::Evaluator;
use crate::input::InputError;
use crate::input::printable::quoted;

/// Boards are never made lower than this.
const LOWEST: usize = 6;
/// Below this height deaths are common, and the levels that need no pilot serve.
const LOWEST_WITH_PILOT: usize = 8;
const FINAL_PRECISION: f64 = 0.03;
/// However small the budget, the final figure may take this many times the pieces that one run needs.
const FINAL_EFFORT: u64 = 100;

pub(super) struct Splitter {
    pub rules: Rules,
    /// Fitted to the centre, and shared by the generation.
    levels: Option<Levels>,
    seed: u64,
    pieces: u64,
}

/// The fewest pieces that measure a bot on a board. A taller board takes more copies of the game,
/// and each must play for longer to meet the slow ways to lose.
fn pieces_needed(width: usize, height: usize) -> u64 {
    (4 * width * height.pow(3)) as u64
}

/// The tallest board, up to that of `rules`, on which `pieces` measure a bot.
///
/// Too short a run overrates the bots that choke slowly, by orders of magnitude, and the search would
/// breed those. A lower board asks a slightly different question, but gets a true answer.
fn affordable(rules: &Rules, pieces: u64) -> Rules {
    let width = rules.width();
    let height = (LOWEST..=rules.height()).rfind(|&height| pieces_needed(width, height) <= pieces);
    let lowered = |height| rules.clone().with_size(width, height).ok();
    (height.unwrap_or(LOWEST)..rules.height()).find_map(lowered).unwrap_or_else(|| rules.clone())
}

impl Splitter {
    pub fn new(
        rules: &Rules,
        centre: &Player,
        seed: u64,
        pieces: u64,
        stop: &AtomicBool,
    ) -> Result<Self, Halt> {
        let rules = affordable(rules, pieces);
        let pilot = || Levels::choose(&rules, centre.factory(), seed + 1, stop);
        let levels = (rules.height() >= LOWEST_WITH_PILOT).then(pilot).transpose()?;
        Ok(Self { rules, levels, seed, pieces })
    }

    pub fn measure(&self, player: &Player, stop: &AtomicBool) -> Result<Reading, Halt> {
        let Self { ref rules, seed, pieces, .. } = *self;
        // Too few even for the lowest board. Plain games are noisier, but overrate no kind of bot.
        if pieces < pieces_needed(rules.width(), rules.height()) {
            return Games { rules, total: Total::Lines, cap: None, garbage: 0.0, seed, pieces }
                .measure(player, stop);
        }
        match quick(rules, player.factory(), seed, self.levels.as_ref(), pieces, stop).map_err(Halt::from) {
            Ok(lines) => Ok(Reading { figure: Some(lines), pieces, ..Reading::default() }),
            Err(Halt::Failed(reason)) => Ok(Reading::failed(reason)),
            Err(stopped) => Err(stopped),
        }
    }
}

pub(super) fn check(rules: &Rules, player: &Player) -> Result<(), InputError> {
    check_rules(rules)?;
    check_bot(player.factory())
        .map_err(|error| InputError::new(format!("bot {}: {error}", quoted(player.name()))))
}

/// What `estimate` gives with its default seed, on the full board.
pub(super) fn assess(
    rules: &Rules,
    player: &Player,
    pieces: u64,
    stop: &AtomicBool,
) -> Result<Assessment, Halt> {
    let subject = Subject { rules, factory: player.factory(), evaluator: Evaluator::default(), stop };
    let pieces = pieces.max(FINAL_EFFORT * pieces_needed(rules.width(), rules.height()));
    let goal = Goal { precision: Some(FINAL_PRECISION), pieces: Some(pieces), ..Goal::default() };
    let mut last = Finding::default();
    survey(subject, 0, goal, |finding| last = finding)?;
    Ok(Assessment { figure: last.lines, pieces: last.pieces, stopped: None })
}

impl From<EstimateError> for Halt {
    fn from(error: EstimateError) -> Self {
        match error {
            EstimateError::Stopped => Halt::Stopped,
            error => Halt::Failed(error.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_board_rises_with_the_pieces_up_to_its_own_height() {
        let rules = Rules::preset("research").unwrap();
        let heights =
            [100, 40_000, 319_999, 320_000, u64::MAX].map(|pieces| affordable(&rules, pieces).height());
        assert_eq!(heights, [6, 10, 19, 20, 20]);
        assert_eq!(affordable(&rules.with_size(10, 4).unwrap(), 100).height(), 4);
    }
}
