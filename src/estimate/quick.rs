//! A figure for a fixed number of pieces, with no interval: an objective to tune by.

use std::sync::atomic::AtomicBool;

use super::ensemble::{Ensemble, opening};
use super::error::{check_bot, check_rules};
use super::mover::Subject;
use super::{EstimateError, Levels};
use crate::bot::Factory;
use crate::engine::Rules;
use crate::eval::Evaluator;

/// Mean lines a game, from about `pieces` moves on this thread. The same arguments give the same figure.
///
/// It is finite and not negative, and its noise is a factor, so average its logarithm. Any `levels`
/// for these rules will do, but those of a similar bot give the least noise. If no copy of the game
/// died, it gives the lines for each rise to the greatest height reached, which is too low.
pub(crate) fn quick(
    rules: &Rules,
    factory: &Factory,
    seed: u64,
    levels: Option<&Levels>,
    pieces: u64,
    stop: &AtomicBool,
) -> Result<f64, EstimateError> {
    check_rules(rules)?;
    check_bot(factory)?;
    Subject { rules, factory, evaluator: Evaluator::default(), stop }.with_mover(seed, |mover| {
        let start = mover.random.next_u64();
        let mut ensemble = Ensemble::new(rules, levels.unwrap_or(&Levels::coarse(rules)), start);
        while ensemble.steps < opening(rules) && mover.pieces < pieces / 4 {
            ensemble.step(mover)?;
        }
        let settled = ensemble.tally.clone();
        while mover.pieces < pieces {
            ensemble.step(mover)?;
        }
        let tally = ensemble.tally.since(&settled);
        Ok(tally.lines / tally.rises.iter().copied().rfind(|&count| count > 0.0).unwrap_or(1.0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::Registry;

    #[test]
    fn a_small_budget_finds_the_mean_of_plain_games_and_repeats_itself() {
        let rules = Rules::preset("research").unwrap().with_size(10, 8).unwrap();
        let player = Registry::builtin().find("dellacherie").unwrap();
        let lines = || quick(&rules, player.factory(), 1, None, 200_000, &AtomicBool::new(false)).unwrap();
        assert!((380.0..540.0).contains(&lines()), "plain games average 454 lines");
        assert_eq!(lines(), lines());
    }
}
