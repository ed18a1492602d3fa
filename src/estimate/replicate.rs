//! One of the independent simulations that an estimate is computed from.

use super::counts::WeightedCounts;
use super::ensemble::{self, Ensemble};
use super::levels::Levels;
use super::simulator::{Setup, Simulator};
use crate::bot::Factory;
use crate::cancel::Cancel;
use crate::engine::{Game, Random};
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
    let (mut splitting, mut together) = (Vec::new(), Vec::new());
    for (replicate, simulator) in replicates.iter_mut().zip(&mut simulators) {
        match &mut replicate.simulation {
            Simulation::WholeGames(counts) => {
                let mut games = WholeGames { counts, simulator, earlier_pieces: replicate.pieces, steps };
                if games.simulator.batch_bot.is_some() {
                    together.push(games);
                } else {
                    games.play()?;
                }
            }
            Simulation::Splitting(ensemble) => splitting.push((&mut **ensemble, simulator)),
        }
    }
    WholeGames::play_together(together)?;
    ensemble::advance(&mut splitting, &|ensemble, _| ensemble.steps < steps)?;
    for (replicate, simulator) in replicates.iter_mut().zip(&simulators) {
        replicate.pieces += simulator.pieces;
    }
    Ok(())
}

/// The whole games that one replicate plays in one round.
struct WholeGames<'a, 'r> {
    counts: &'a mut WeightedCounts,
    simulator: &'a mut Simulator<'r>,
    earlier_pieces: u64,
    steps: u64,
}

impl<'r> WholeGames<'_, 'r> {
    fn needs_another(&self) -> bool {
        // Deaths count too, so that the round ends even if games are lost before their first move.
        (self.earlier_pieces + self.simulator.pieces).max(self.counts.deaths() as u64) < self.steps
    }

    fn play(&mut self) -> Result<(), Stop> {
        while self.needs_another() {
            self.simulator.play_whole_game(self.counts, u64::MAX)?;
        }
        Ok(())
    }

    /// The same for several replicates, with one call of a batch bot for a move in each.
    fn play_together(replicates: Vec<Self>) -> Result<(), Stop> {
        let unfinished = replicates.into_iter().filter(Self::needs_another);
        let (mut games, mut replicates): (Vec<Game<'r>>, Vec<Self>) =
            unfinished.map(|replicate| (replicate.simulator.new_game(), replicate)).unzip();
        loop {
            for index in (0..games.len()).rev() {
                if !replicates[index].deal(&mut games[index]) {
                    games.remove(index);
                    replicates.remove(index);
                }
            }
            let Some(first) = replicates.first_mut() else { return Ok(()) };
            let moves = first.simulator.choose_all(games.iter())?;
            for ((replicate, game), chosen) in replicates.iter_mut().zip(&mut games).zip(moves) {
                replicate.simulator.finish_piece(game, chosen, 1.0, replicate.counts)?;
            }
        }
    }

    /// Deals the next piece, in a new game if this one is lost. Returns false once the round is over.
    fn deal(&mut self, game: &mut Game<'r>) -> bool {
        while let Some(height) = self.simulator.begin_piece(game) {
            self.counts.add_death(1.0, height);
            if !self.needs_another() {
                return false;
            }
        }
        true
    }
}
