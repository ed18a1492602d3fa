//! The settings of a job, and how its budget and its noise are scheduled over the generations.

use super::objective::Objective;
use super::optimizer::Method;
use crate::engine::{Board, GarbageRate, Random};

/// The valid values of each setting.
pub(crate) mod limits {
    use std::ops::RangeInclusive;

    pub(crate) const GARBAGE_RATE: RangeInclusive<f64> = super::GarbageRate::RANGE;
    pub(crate) const BUDGET: RangeInclusive<u64> = 1..=1_000_000_000_000_000;
    pub(crate) const GENERATIONS: RangeInclusive<u64> = 1..=2000;
    pub(crate) const POPULATION: RangeInclusive<u64> = 4..=10_000;
    pub(crate) const FINAL_GAMES: RangeInclusive<u64> = 2..=10_000_000;
    pub(crate) const STEP_SIZE: RangeInclusive<f64> = 1e-6..=1e3;
    pub(crate) const UNIT: RangeInclusive<f64> = 1e-9..=1e9;
}

/// The last generation gets this many times the pieces of the first. Early candidates differ a lot, so
/// few pieces rank them, but late ones are close together.
const BUDGET_GROWTH: f64 = 30.0;
/// The minimum step size in the first generation, unless the search starts with a smaller one.
const INITIAL_NOISE: f64 = 0.3;
const MIN_PIECES_PER_CANDIDATE: u64 = 100;

/// Every setting that affects the result, with the defaults filled in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub method: Method,
    pub objective: Objective,
    pub max_pieces: Option<u64>,
    pub garbage_rate: GarbageRate,
    /// The board that each game starts on, unless it is empty.
    pub board: Option<Board>,
    pub generations: usize,
    pub population: usize,
    /// The pieces for all generations together.
    pub budget: u64,
    /// The initial step size, in units.
    pub spread: f64,
    /// The minimum step size in the last generation.
    pub noise: f64,
    pub seed: u64,
    pub final_games: u64,
}

impl Settings {
    /// The pieces for each candidate of a generation, if the earlier ones have played `spent` in total.
    ///
    /// Whatever those have played too little or too much is made up for here.
    pub(super) fn pieces_per_candidate(&self, generation: usize, spent: u64) -> u64 {
        let available = self.planned_pieces(generation + 1).saturating_sub(spent);
        (available / self.bots_per_generation()).max(MIN_PIECES_PER_CANDIDATE)
    }

    /// The part of the budget that is planned for the first `generations` generations.
    pub fn planned_pieces(&self, generations: usize) -> u64 {
        let effort = |generation| libm::pow(BUDGET_GROWTH, self.fraction_done(generation));
        let total_effort: f64 = (0..self.generations).map(effort).sum();
        let bots = self.bots_per_generation();
        let per_candidate = |generation| {
            let pieces = self.budget as f64 * (effort(generation) / total_effort) / bots as f64;
            (pieces as u64).max(MIN_PIECES_PER_CANDIDATE)
        };
        bots * (0..generations).map(per_candidate).sum::<u64>()
    }

    /// The pieces that one final assessment may play, in addition to the budget.
    pub(super) fn assessment_budget(&self) -> u64 {
        (self.budget / 2).max(1_000_000)
    }

    pub(super) fn noise_after(&self, generation: usize) -> f64 {
        let (first, done) = (INITIAL_NOISE.min(self.spread).max(self.noise), self.fraction_done(generation));
        libm::pow(first, 1.0 - done) * libm::pow(self.noise, done)
    }

    /// Each generation has its own stream, so a checkpoint does not need to store one.
    pub(super) fn random(&self, generation: usize) -> Random {
        Random::new(Random::new(self.seed).next_u64().wrapping_add(generation as u64))
    }

    /// The `board_id` of the games.
    pub fn board_id(&self) -> Option<String> {
        self.board.as_ref().map(Board::id)
    }

    /// The candidates and the centre.
    pub(super) fn bots_per_generation(&self) -> u64 {
        self.population as u64 + 1
    }

    fn fraction_done(&self, generation: usize) -> f64 {
        generation as f64 / (self.generations - 1).max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static SETTINGS: std::sync::LazyLock<Settings> = std::sync::LazyLock::new(|| Settings {
        method: Method::CmaEs,
        objective: Objective::Survival,
        max_pieces: None,
        garbage_rate: GarbageRate::default(),
        board: None,
        generations: 50,
        population: 40,
        budget: 1_000_000_000,
        spread: 1.0,
        noise: 0.1,
        seed: 0,
        final_games: 1,
    });

    #[test]
    fn effort_grows_within_the_budget_while_the_noise_falls() {
        let pieces =
            |generation| SETTINGS.pieces_per_candidate(generation, SETTINGS.planned_pieces(generation));
        assert!((999_990_000..=SETTINGS.budget).contains(&SETTINGS.planned_pieces(50)));
        assert_eq!((pieces(49) + 100) / pieces(0), 30);
        assert_eq!([0, 49].map(|generation| SETTINGS.noise_after(generation)), [0.3, 0.1]);
    }

    #[test]
    fn unspent_pieces_go_to_the_next_generation() {
        let planned = SETTINGS.planned_pieces(10);
        let [on_plan, behind] =
            [planned, planned - 41_000].map(|spent| SETTINGS.pieces_per_candidate(10, spent));
        assert_eq!(behind, on_plan + 1000);
        assert_eq!(SETTINGS.pieces_per_candidate(10, u64::MAX), MIN_PIECES_PER_CANDIDATE);
    }
}
