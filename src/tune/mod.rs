//! Tuning a bot's numbers.
//!
//! A [`Space`] turns numbers into a bot, an [`Objective`] measures a bot, and a search proposes the
//! next numbers. Each generation draws from a stream of its own, so its [`State`] is all that
//! resuming needs. Transcendental functions come from `libm`, to give one result on every machine.

pub(crate) mod checkpoint;
mod close_calls;
mod cma;
mod cross_entropy;
mod games;
mod garbage_game;
mod gaussian;
mod objective;
mod plan;
mod scales;
mod search;
mod space;
mod survival;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::garbage_game::MAX_GARBAGE;
pub(crate) use self::objective::{Assessment, Objective, Total};
use self::objective::{Judge, Reading};
pub(crate) use self::plan::Plan;
pub(crate) use self::search::Method;
use self::search::Search;
use self::space::tidy;
pub(crate) use self::space::{Choice, Space};
use crate::engine::Rules;

/// Tuning plays seeds from here up. The final figure plays those from 0, as `run` does.
const FIRST_TUNING_SEED: u64 = 1 << 63;

/// A tuning job. Its work runs on the current rayon pool, whose size does not change any result.
pub(crate) struct Tuning<'a> {
    pub rules: &'a Rules,
    pub space: Space<'a>,
    pub plan: Plan,
}

/// Everything that a job has learnt.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct State {
    search: Search,
    pub generations: Vec<Generation>,
}

/// What one generation saw. Its figures are in the objective's units.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Generation {
    pub pieces: u64,
    /// Of the board that its figures are from, which survival lowers while pieces are few.
    pub height: usize,
    /// The centre that its candidates were drawn around.
    pub values: Vec<f64>,
    pub spread: f64,
    /// The centre's own figure, which takes no part in selection.
    pub centre: Option<f64>,
    pub best: f64,
    pub median: f64,
    /// Candidates that never died, where the objective needs deaths.
    pub deathless: u64,
    /// Candidates whose numbers the bot refused, or with which it failed.
    pub failed: u64,
    pub first_failure: Option<String>,
}

/// How another thread follows the work, and stops it.
#[derive(Default)]
pub(crate) struct Watch {
    pub stop: AtomicBool,
    /// The part of the plan's budget that has been worked through.
    pub budget_done: AtomicU64,
}

/// Why work ended early.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped,
    /// The bot refused or failed with every candidate of a generation, for this reason among others.
    Failed(String),
}

impl Tuning<'_> {
    pub fn start(&self) -> State {
        let centre = self.space.dimensions().iter().map(|number| number.start / number.unit).collect();
        let mut search = Search::new(self.plan.method, centre, self.plan.spread, self.space.is_scale_free());
        if let Some(covariance) =
            self.space.covariance(self.rules).filter(|_| self.plan.method == Method::Cma)
        {
            search.shape(covariance);
        }
        State { search, generations: Vec::new() }
    }

    /// Plays the next generation. If it halts, `state` is as it was.
    pub fn advance(&self, state: &mut State, watch: &Watch) -> Result<(), Halt> {
        let index = state.generations.len();
        let mut random = self.plan.random(index);
        // The second bit is clear so that counting up from it cannot wrap round.
        let seed = FIRST_TUNING_SEED | random.next_u64() >> 2;
        let draws = state.search.draw(self.plan.population, &mut random);
        let values = self.space.values(state.search.centre());
        let mut candidates: Vec<_> =
            draws.iter().map(|draw| self.space.values(&state.search.point(draw))).collect();
        candidates.push(values.clone());

        let pieces = self.plan.pieces_a_candidate(index);
        let centre = self.space.player(&values).or_else(|_| self.space.player(&self.space.start()));
        let centre = centre.map_err(|error| Halt::Failed(error.to_string()))?;
        let judge = Judge::new(&self.plan, self.rules, &centre, seed, pieces, &watch.stop)?;
        let measure = |values: &Vec<f64>| {
            let reading = match self.space.player(values) {
                Ok(player) => judge.measure(&player, &watch.stop)?,
                Err(refusal) => Reading::failed(refusal.to_string()),
            };
            watch.budget_done.fetch_add(pieces, Relaxed);
            Ok::<_, Halt>(reading)
        };
        let mut readings =
            candidates.par_iter().with_max_len(1).map(measure).collect::<Result<Vec<_>, _>>()?;
        let pieces = readings.iter().map(|reading| reading.pieces).sum::<u64>();
        let centre = readings.pop().and_then(|reading| reading.figure);

        let first_failure = readings.iter().find_map(|reading| reading.failure.clone());
        let mut figures: Vec<f64> = readings.iter().filter_map(|reading| reading.figure).collect();
        figures.sort_by(f64::total_cmp);
        let best = *figures.last().ok_or_else(|| Halt::Failed(first_failure.clone().unwrap_or_default()))?;
        state.generations.push(Generation {
            pieces,
            height: judge.height(),
            values,
            spread: tidy(state.search.spread()),
            centre: centre.map(tidy),
            best: tidy(best),
            median: tidy(figures[figures.len() / 2]),
            deathless: readings.iter().filter(|reading| reading.deathless).count() as u64,
            failed: (readings.len() - figures.len()) as u64,
            first_failure,
        });
        let merits: Vec<f64> = readings.iter().map(|reading| reading.figure.unwrap_or(f64::MIN)).collect();
        state.search.learn(&draws, &merits, self.plan.noise_after(index));
        Ok(())
    }

    /// The mean of the centres of the last third of the generations, which averages out their noise.
    pub fn result(&self, state: &State) -> Vec<f64> {
        let latest = self.space.values(state.search.centre());
        let late = state.generations.iter().rev().take(state.generations.len() / 3);
        let centres: Vec<&Vec<f64>> = late.map(|generation| &generation.values).chain([&latest]).collect();
        let share = 1.0 / centres.len() as f64;
        gaussian::blend(latest.len(), centres.iter().map(|&centre| (share, centre)))
            .into_iter()
            .map(tidy)
            .collect()
    }

    /// Measures the bot with these numbers on seeds that tuning never plays.
    pub fn assess(&self, values: &[f64], watch: &Watch) -> Result<Assessment, Halt> {
        let player = self.space.player(values).map_err(|error| Halt::Failed(error.to_string()))?;
        objective::assess(&self.plan, self.rules, &player, &watch.stop)
    }
}
