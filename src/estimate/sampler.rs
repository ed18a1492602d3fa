//! The simulation of one bot: a pilot run, and then rounds in which all replicates advance in parallel.

use super::counts::WeightedCounts;
use super::ensemble::burn_in_steps;
use super::history::History;
use super::levels::Levels;
use super::replicate::{self, Replicate};
use super::result::Method;
use super::simulator::{Setup, Simulator};
use crate::bot::Factory;
use crate::engine::Random;
use crate::run::driver::{Driver, Worker};
use crate::run::play::Stop;

/// The number is fixed, so that the result does not depend on the number of threads.
pub(super) const REPLICATES: usize = 32;
/// Whole games are cheaper than splitting for a bot that dies this often in `TRIAL_PIECES`.
const TRIAL_DEATHS: f64 = 40.0;
const TRIAL_PIECES: u64 = 100_000;
/// Each round makes the replicates an eighth longer, and adds at least this many steps.
const MIN_STEPS_PER_ROUND: u64 = 32;

/// The history after each round depends only on the rules, the bot and the seed.
pub(super) struct Sampler<'a> {
    setup: Setup<'a>,
    factory: &'a Factory,
    driver: Driver<'a>,
    replicates: Vec<Replicate<'a>>,
    /// How many replicates one job advances.
    group_size: usize,
    pilot_pieces: u64,
    pub method: Method,
    pub history: History,
}

impl<'a> Sampler<'a> {
    /// Runs the pilot, which chooses the method and the levels.
    pub fn new(
        setup: Setup<'a>,
        factory: &'a Factory,
        seed: u64,
        always_split: bool,
        driver: Driver<'a>,
        tick: &mut dyn FnMut(),
    ) -> Result<Self, Stop> {
        let mut seeds = Random::new(seed);
        let pilot = |seed, worker: &Worker| {
            let mut simulator = Simulator::new(setup, factory, seed, worker.stop());
            let splits = always_split || !dies_often(&mut simulator)?;
            let levels = if splits { Some(Levels::from_pilot(&mut simulator)?) } else { None };
            Ok((levels, simulator.pieces))
        };
        let (levels, pilot_pieces) = map(driver, [seeds.next_u64()], tick, pilot)?.remove(0);
        let levels = levels.as_ref();
        let threads = driver.threads_for(REPLICATES as u64);
        let group_size = match levels {
            Some(levels) => setup.group_size(&[factory; REPLICATES], levels, threads),
            None if setup.batch_bot(factory).is_some() => REPLICATES.div_ceil(threads),
            None => 1,
        };
        let new_replicate = |_| Replicate::new(setup, levels, seeds.next_u64(), group_size > 1);
        Ok(Self {
            setup,
            factory,
            driver,
            replicates: (0..REPLICATES).map(new_replicate).collect(),
            group_size,
            pilot_pieces,
            method: if levels.is_some() { Method::Splitting } else { Method::Plain },
            history: History::new(levels.map(|_| burn_in_steps(setup.rules))),
        })
    }

    /// Advances every replicate, and adds their counts to the history.
    pub fn play_round(&mut self, tick: &mut dyn FnMut()) -> Result<(), Stop> {
        let steps = self.history.steps() + (self.history.steps() / 8).max(MIN_STEPS_PER_ROUND);
        let (setup, factory) = (self.setup, self.factory);
        map(self.driver, self.replicates.chunks_mut(self.group_size), tick, |group, worker| {
            replicate::advance(group, setup, factory, steps, worker.stop())
        })?;
        self.history.add(steps, self.replicates.iter().map(|replicate| replicate.counts().clone()).collect());
        Ok(())
    }

    /// The moves played so far, including those of the pilot.
    pub fn pieces(&self) -> u64 {
        self.pilot_pieces + self.replicates.iter().map(|replicate| replicate.pieces).sum::<u64>()
    }
}

/// [`Driver::map`] for jobs in which the bot can fail. The other jobs still finish then, so that the
/// failure that is reported does not depend on the threads.
fn map<I: Send, T: Send>(
    driver: Driver<'_>,
    items: impl IntoIterator<Item = I>,
    tick: &mut dyn FnMut(),
    job: impl Fn(I, &Worker) -> Result<T, Stop> + Sync,
) -> Result<Vec<T>, Stop> {
    let results = driver.map(items, &mut |_| tick(), |item, worker| match job(item, worker) {
        Err(Stop::Aborted(error)) => Err(error),
        result => Ok(result),
    });
    results.map_err(Stop::Aborted)?.into_iter().collect()
}

fn dies_often(simulator: &mut Simulator<'_>) -> Result<bool, Stop> {
    let mut counts = WeightedCounts::new(simulator.setup.rules.height());
    while simulator.pieces < TRIAL_PIECES && counts.deaths() < TRIAL_DEATHS {
        simulator.play_whole_game(&mut counts, TRIAL_PIECES)?;
    }
    Ok(counts.deaths() >= TRIAL_DEATHS)
}
