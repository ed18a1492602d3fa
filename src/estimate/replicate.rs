//! One of the independent simulations that an estimate is computed from.

use super::counts::WeightedCounts;
use super::ensemble::{self, Ensemble};
use super::levels::Levels;
use super::simulator::{Setup, Simulator};
use crate::bot::Factory;
use crate::cancel::Cancel;
use crate::engine::Random;
use crate::run::play::Stop;

/// A replicate has its own random stream, so its result does not depend on the thread that plays it.
pub(super) struct Replicate<'r> {
    seeds: Random,
    simulation: Simulation<'r>,
    /// The moves played in all its games and copies.
    pub pieces: u64,
}

enum Simulation<'r> {
    WholeGames(WeightedCounts),
    Splitting(Box<Ensemble<'r>>),
}

impl<'r> Replicate<'r> {
    /// A replicate that splits at `levels`, or plays whole games if there are none.
    pub fn new(setup: Setup<'r>, levels: Option<&Levels>, seed: u64, packed: bool) -> Self {
        let mut seeds = Random::new(seed);
        let simulation = match levels {
            Some(levels) => {
                Simulation::Splitting(Box::new(Ensemble::new(setup.rules, levels, seeds.next_u64(), packed)))
            }
            None => Simulation::WholeGames(WeightedCounts::new(setup.rules.height())),
        };
        Self { seeds, simulation, pieces: 0 }
    }

    pub fn counts(&self) -> &WeightedCounts {
        match &self.simulation {
            Simulation::WholeGames(counts) => counts,
            Simulation::Splitting(ensemble) => &ensemble.counts,
        }
    }
}

/// Continues each replicate until it is `steps` pieces from its start. A whole game is never stopped
/// early, so replicates of whole games go a little further.
pub(super) fn advance<'r>(
    replicates: &mut [Replicate<'r>],
    setup: Setup<'r>,
    factory: &'r Factory,
    steps: u64,
    cancel: &Cancel,
) -> Result<(), Stop> {
    let mut simulators: Vec<_> = replicates
        .iter_mut()
        .map(|replicate| Simulator::new(setup, factory, replicate.seeds.next_u64(), cancel))
        .collect();
    let mut splitting = Vec::new();
    for (replicate, simulator) in replicates.iter_mut().zip(&mut simulators) {
        match &mut replicate.simulation {
            Simulation::WholeGames(counts) => {
                // Deaths count too, so that the loop ends even if games are lost before their first move.
                while (replicate.pieces + simulator.pieces).max(counts.deaths() as u64) < steps {
                    simulator.play_whole_game(counts, u64::MAX)?;
                }
            }
            Simulation::Splitting(ensemble) => splitting.push((&mut **ensemble, simulator)),
        }
    }
    ensemble::advance(&mut splitting, &|ensemble, _| ensemble.steps < steps)?;
    for (replicate, simulator) in replicates.iter_mut().zip(&simulators) {
        replicate.pieces += simulator.pieces;
    }
    Ok(())
}
