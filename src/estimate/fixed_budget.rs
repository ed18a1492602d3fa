//! An estimate from a fixed number of pieces, with no interval. Tuning uses it to rank candidates.

use super::counts::WeightedCounts;
use super::ensemble::{Ensemble, advance, burn_in_steps};
use super::levels::Levels;
use super::simulator::{Setup, Simulator};
use crate::bot::Factory;
use crate::cancel::Cancel;
use crate::run::play::Stop;

/// The mean lines per game of each bot, from about `pieces` moves each, played on this thread. A bot's
/// result does not depend on the other bots. There may be as many of them as [`Setup::group_size`] allows.
/// `progress` is given the moves that each has played so far.
///
/// A result is finite and not negative. Its noise is multiplicative, so average its logarithm. Any `levels`
/// for these rules work, but those of a similar bot give the least noise. If no copy of the game died,
/// the result is the lines per upcrossing of the greatest height reached, which is too low.
pub(crate) fn estimate_with_budget(
    setup: Setup<'_>,
    bots: &[&Factory],
    seed: u64,
    levels: &Levels,
    pieces: u64,
    cancel: &Cancel,
    progress: &dyn Fn(u64),
) -> Result<Vec<f64>, Stop> {
    let mut simulators: Vec<_> = bots.iter().map(|bot| Simulator::new(setup, bot, seed, cancel)).collect();
    let mut ensembles: Vec<_> = simulators
        .iter_mut()
        .map(|simulator| Ensemble::new(setup.rules, levels, simulator.random.next_u64(), bots.len() > 1))
        .collect();
    let mut pairs: Vec<_> = ensembles.iter_mut().zip(&mut simulators).collect();

    let burn_in = burn_in_steps(setup.rules);
    advance(&mut pairs, &|ensemble, simulator| ensemble.steps < burn_in && simulator.pieces < pieces / 4)?;
    let after_burn_in: Vec<_> = pairs.iter().map(|(ensemble, _)| ensemble.counts.clone()).collect();
    advance(&mut pairs, &|_, simulator| {
        progress(simulator.pieces);
        simulator.pieces < pieces
    })?;

    let kept = ensembles.iter().zip(&after_burn_in).map(|(ensemble, start)| ensemble.counts.since(start));
    Ok(kept.map(lines_per_highest_upcrossing).collect())
}

fn lines_per_highest_upcrossing(counts: WeightedCounts) -> f64 {
    counts.lines / counts.upcrossings.iter().copied().rfind(|&count| count > 0.0).unwrap_or(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Registry, Rules};

    #[test]
    fn a_small_budget_finds_the_mean_of_whole_games() {
        let rules = &Rules::preset("research").unwrap().with_size(10, 8).unwrap();
        let (bot, levels) = (Registry::builtin().find("dellacherie").unwrap(), Levels::coarse(rules));
        let lines = estimate_with_budget(
            Setup::new(rules),
            &[bot.factory()],
            1,
            &levels,
            200_000,
            &Cancel::new(),
            &|_| {},
        );
        assert!((380.0..540.0).contains(&lines.unwrap()[0]), "whole games average 454 lines");
    }
}
