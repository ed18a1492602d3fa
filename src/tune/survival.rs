//! Measuring bots by multilevel splitting.

use std::cell::Cell;

use super::executor::Executor;
use super::objective::{Measurement, Objective};
use super::play::Games;
use super::result::Assessment;
use crate::bot::{Factory, Player};
use crate::cancel::Cancel;
use crate::engine::{Rules, Scenario};
use crate::error::Error;
use crate::estimate::{Estimator, Levels, Setup, estimate_with_budget, separate_failure};
use crate::run::play::Stop;

/// The board is never lowered below this height.
const MIN_HEIGHT: usize = 6;
/// Below this height deaths are common, so the levels need no pilot run.
const MIN_HEIGHT_WITH_PILOT: usize = 8;
const FINAL_PRECISION: f64 = 0.03;
/// However small the budget is, the final assessment may play this multiple of [`pieces_needed`].
const MIN_FINAL_EFFORT: u64 = 100;

/// The fewest pieces that measure a bot on a board. A taller board needs more copies of the game, and
/// each copy must play for longer to reach the slow ways of losing.
fn pieces_needed(width: usize, height: usize) -> u64 {
    (4 * width * height.pow(3)) as u64
}

/// The rules with the tallest board, up to their own height, on which `pieces` can measure a bot.
///
/// A simulation that is too short overrates bots whose stacks get worse slowly, by orders of magnitude, and
/// the search would select those. A lower board is a slightly different problem, but is measured correctly.
pub(super) fn affordable_rules(rules: &Rules, pieces: u64) -> Rules {
    let width = rules.width();
    let height = (MIN_HEIGHT..=rules.height()).rfind(|&height| pieces_needed(width, height) <= pieces);
    let lowered = |height| rules.clone().with_size(width, height).ok();
    (height.unwrap_or(MIN_HEIGHT)..rules.height()).find_map(lowered).unwrap_or_else(|| rules.clone())
}

/// Measures each bot with `pieces` pieces. All use the levels from one pilot run of `centre`.
pub(super) fn measure(
    setup: Setup<'_>,
    centre: &Player,
    bots: &[Player],
    seed: u64,
    pieces: u64,
    executor: &mut Executor<'_>,
) -> Result<Vec<Measurement>, Error> {
    if pieces < pieces_needed(setup.rules.width(), setup.rules.height()) {
        // There are too few even for the lowest board. Whole games are noisier, but overrate no kind of bot.
        let games = Games {
            opponent: None,
            setup,
            objective: Objective::Lines,
            max_pieces: None,
            scenario: Scenario::default(),
            first_seed: seed,
        };
        return games.measure(bots, pieces, executor);
    }
    let levels = choose_levels(setup, centre, seed + 1, executor)?;
    let bots: Vec<&Factory> = bots.iter().map(Player::factory).collect();
    let group_size = setup.group_size(&bots, &levels, executor.threads_for(bots.len()));
    let groups = executor.map(bots.chunks(group_size), |group, worker| {
        let (count, furthest) = (group.len() as u64, Cell::new(0));
        let progress = |played: u64| {
            furthest.set(played.clamp(furthest.get(), pieces));
            worker.should_continue(count * furthest.get());
        };
        let lines = estimate_with_budget(setup, group, seed, &levels, pieces, worker.stop(), &progress);
        worker.add_finished(count * pieces);
        let measurement = |lines| Measurement::new(lines, pieces);
        Ok(match separate_failure(lines)? {
            Ok(lines) => lines.into_iter().map(measurement).collect(),
            // Only a group of one can fail, because a larger one runs no code of the bots.
            Err(reason) => vec![Measurement::failed(reason); group.len()],
        })
    })?;
    Ok(groups.concat())
}

fn choose_levels(
    setup: Setup<'_>,
    centre: &Player,
    seed: u64,
    executor: &mut Executor<'_>,
) -> Result<Levels, Error> {
    if setup.rules.height() < MIN_HEIGHT_WITH_PILOT {
        return Ok(Levels::coarse(setup.rules));
    }
    let mut levels = executor.map([centre], |centre, worker| {
        Levels::choose(setup, centre.factory(), seed, worker.stop()).map_err(Stop::into_error)
    })?;
    Ok(levels.remove(0))
}

/// The result of `estimate` with its default seed, on the full board.
pub(super) fn assess(
    setup: Setup<'_>,
    bot: &Player,
    budget: u64,
    threads: Option<usize>,
    cancel: &Cancel,
    tick: &mut dyn FnMut(),
) -> Result<Assessment, Error> {
    let budget = budget.max(MIN_FINAL_EFFORT * pieces_needed(setup.rules.width(), setup.rules.height()));
    let estimator = Estimator::with_setup(setup, bot, threads).precision(FINAL_PRECISION).budget(budget);
    let estimate = estimator.give_up_within_budget().run_with_progress(cancel, &mut |_| tick())?;
    Ok(Assessment::new(estimate.interval(), estimate.pieces_simulated))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_pieces_allow_a_taller_board_up_to_the_full_height() {
        let rules = Rules::preset("research").unwrap();
        let heights =
            [100, 40_000, 319_999, 320_000, u64::MAX].map(|pieces| affordable_rules(&rules, pieces).height());
        assert_eq!(heights, [6, 10, 19, 20, 20]);
        assert_eq!(affordable_rules(&rules.with_size(10, 4).unwrap(), 100).height(), 4);
    }
}
