//! A job's settings, and how its effort and its noise are spread over the generations.

use super::{Method, Objective};
use crate::engine::Random;

/// The last generation gets this many times the pieces of the first. Early candidates differ
/// widely and are ranked by few pieces; late ones are close.
const GROWTH: f64 = 30.0;
/// The least spread starts here, unless the search starts narrower.
const FIRST_NOISE: f64 = 0.3;
const MIN_PIECES: u64 = 100;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub method: Method,
    pub objective: Objective,
    /// The lines of garbage a piece that each game is sent.
    pub garbage: f64,
    pub generations: usize,
    pub population: usize,
    /// Pieces for all the generations together.
    pub budget: u64,
    /// The spread at the start, in units.
    pub spread: f64,
    /// The least spread at the end.
    pub noise: f64,
    pub seed: u64,
    pub final_games: u64,
}

impl Plan {
    pub(super) fn pieces_a_candidate(&self, generation: usize) -> u64 {
        let effort = |generation| libm::pow(GROWTH, self.part_done(generation));
        let share = effort(generation) / (0..self.generations).map(effort).sum::<f64>();
        ((self.budget as f64 * share / self.measured() as f64) as u64).max(MIN_PIECES)
    }

    /// The part of the budget that the first so many generations take.
    pub fn budget_of(&self, generations: usize) -> u64 {
        (0..generations).map(|generation| self.pieces_a_candidate(generation) * self.measured()).sum()
    }

    /// The pieces that a final figure may take, on top of the budget.
    pub(super) fn final_budget(&self) -> u64 {
        (self.budget / 2).max(1_000_000)
    }

    pub(super) fn noise_after(&self, generation: usize) -> f64 {
        let (first, done) = (FIRST_NOISE.min(self.spread).max(self.noise), self.part_done(generation));
        libm::pow(first, 1.0 - done) * libm::pow(self.noise, done)
    }

    pub(super) fn random(&self, generation: usize) -> Random {
        Random::new(Random::new(self.seed).next_u64().wrapping_add(generation as u64))
    }

    /// The candidates and the centre.
    fn measured(&self) -> u64 {
        self.population as u64 + 1
    }

    fn part_done(&self, generation: usize) -> f64 {
        generation as f64 / (self.generations - 1).max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn effort_grows_within_the_budget_while_the_noise_falls() {
        let plan = Plan {
            method: Method::Cma,
            objective: Objective::Survival,
            garbage: 0.0,
            generations: 50,
            population: 40,
            budget: 1_000_000_000,
            spread: 1.0,
            noise: 0.1,
            seed: 0,
            final_games: 1,
        };
        assert!((999_990_000..=plan.budget).contains(&plan.budget_of(50)));
        assert_eq!((plan.pieces_a_candidate(49) + 100) / plan.pieces_a_candidate(0), 30);
        assert_eq!([0, 49].map(|generation| plan.noise_after(generation)), [0.3, 0.1]);
    }
}
