//! A weighted ensemble: one endless game, simulated as many copies whose weights sum to 1.
//!
//! Each danger level has a target weight, which is smaller for rarer levels. Each step does three things:
//!
//! 1. A copy that is well above the target of its level is split into equal parts.
//! 2. Two copies on one level that are well below the target are merged. One of them, chosen in
//!    proportion to its weight, continues with the weight of both.
//! 3. Every copy plays its own random piece. A copy that dies starts a new game.
//!
//! Splitting and merging do not change the expected weight on any position. So the expected counts are
//! those of one ordinary game, and the levels and targets affect only the variance.

use std::mem;

use super::counts::WeightedCounts;
use super::levels::Levels;
use super::simulator::Simulator;
use crate::engine::{Game, Random, Rules};
use crate::run::play::Stop;

/// The target weight of a level is its tail probability divided by this.
const COPIES_PER_LEVEL: f64 = 4.0;
/// Targets are raised to keep the number of copies near this at most, which limits the memory.
const MAX_COPIES: f64 = 2000.0;
/// The pilot's tail probabilities count as much as this many steps of the ensemble itself.
const PILOT_STEPS: f64 = 1000.0;
const STEPS_BETWEEN_TARGET_UPDATES: u64 = 4;
/// A copy with less than this multiple of its target weight is merged.
const MERGE_BELOW: f64 = 0.6;
/// A copy with more than this multiple of its target weight is split.
const SPLIT_ABOVE: f64 = 1.5;

/// The steps after which the empty starting board no longer matters: enough pieces to fill it 12 times.
pub(super) fn burn_in_steps(rules: &Rules) -> u64 {
    (3 * rules.width() * rules.height()) as u64
}

/// One copy of the game. The game itself stays in its slot, because it is too large to move cheaply.
#[derive(Clone, Copy)]
struct Walker {
    slot: usize,
    level: usize,
    weight: f64,
}

pub(super) struct Ensemble<'r> {
    levels: Levels,
    walkers: Vec<Walker>,
    games: Vec<Game<'r>>,
    free_slots: Vec<usize>,
    /// For each level, the weight that has been on it, summed over the steps.
    visits: Vec<f64>,
    /// For each level, the reciprocal of its target weight.
    density: Vec<f64>,
    pub steps: u64,
    pub counts: WeightedCounts,
}

/// Steps each ensemble with its simulator for as long as `should_continue` is true of the pair.
pub(super) fn advance<'r>(
    pairs: &mut [(&mut Ensemble<'r>, &mut Simulator<'r>)],
    should_continue: &dyn Fn(&Ensemble<'r>, &Simulator<'r>) -> bool,
) -> Result<(), Stop> {
    for (ensemble, simulator) in pairs {
        while should_continue(ensemble, simulator) {
            ensemble.step(simulator)?;
        }
    }
    Ok(())
}

impl<'r> Ensemble<'r> {
    /// One new game, which has all the weight.
    pub fn new(rules: &'r Rules, levels: &Levels, seed: u64) -> Self {
        let game = Game::new(rules, seed);
        Self {
            walkers: vec![Walker { slot: 0, level: levels.of(&game), weight: 1.0 }],
            games: vec![game],
            free_slots: Vec::new(),
            visits: vec![0.0; levels.count()],
            density: Vec::new(),
            levels: levels.clone(),
            steps: 0,
            counts: WeightedCounts::new(rules.height()),
        }
    }

    /// Plays one piece in every copy.
    fn step(&mut self, simulator: &mut Simulator<'r>) -> Result<(), Stop> {
        self.steps += 1;
        self.walkers.iter().for_each(|walker| self.visits[walker.level] += walker.weight);
        if self.steps % STEPS_BETWEEN_TARGET_UPDATES == 1 {
            self.update_targets();
        }
        self.split_and_merge(&mut simulator.random);
        for walker in &mut self.walkers {
            let game = &mut self.games[walker.slot];
            if !simulator.play_piece(game, walker.weight, &mut self.counts)? {
                *game = simulator.new_game();
            }
            walker.level = self.levels.of(game);
        }
        Ok(())
    }

    /// For each level, the fraction of turns spent on it or above it, in the pilot and this game together.
    pub fn tail_probabilities(&self) -> Vec<f64> {
        let mut tails = self.levels.tail_probabilities.clone();
        let pilot_steps = if tails[0] > 0.0 { PILOT_STEPS } else { 0.0 };
        let mut visits_above = 0.0;
        for (tail, visits) in tails.iter_mut().zip(&self.visits).rev() {
            visits_above += visits;
            *tail = (*tail * pilot_steps + visits_above) / (pilot_steps + self.steps as f64);
        }
        tails
    }

    fn update_targets(&mut self) {
        let tails = self.tail_probabilities();
        // A level that has not been reached is treated like the highest one that has. A level that is
        // rarer than the last moves before a death gets no more effort than those moves do.
        let rarest = tails.iter().copied().rfind(|&tail| tail > 0.0).unwrap_or(1.0);
        let floor = rarest.max(2.0 * self.counts.deaths() / self.steps as f64).max(1e-300);
        self.density = tails.iter().map(|tail| COPIES_PER_LEVEL / tail.max(floor)).collect();
    }

    fn split_and_merge(&mut self, random: &mut Random) {
        let wanted: f64 = self.walkers.iter().map(|walker| walker.weight * self.density[walker.level]).sum();
        let thinning = (MAX_COPIES / wanted).min(1.0);
        // For each level, the index in the new list of a light copy that is waiting to be merged.
        let mut waiting: Vec<Option<usize>> = vec![None; self.density.len()];
        let new_list = Vec::with_capacity(2 * self.walkers.len());
        for walker in mem::replace(&mut self.walkers, new_list) {
            let density = self.density[walker.level] * thinning;
            let size = walker.weight * density;
            if size >= MERGE_BELOW {
                self.split(walker, if size > SPLIT_ABOVE { (size + 0.5) as usize } else { 1 });
            } else if let Some(index) = waiting[walker.level] {
                self.merge(index, walker, random);
                waiting[walker.level] = (self.walkers[index].weight * density < MERGE_BELOW).then_some(index);
            } else {
                waiting[walker.level] = Some(self.walkers.len());
                self.walkers.push(walker);
            }
        }
    }

    fn split(&mut self, walker: Walker, parts: usize) {
        let part = Walker { weight: walker.weight / parts as f64, ..walker };
        self.walkers.push(part);
        for _ in 1..parts {
            let game = self.games[walker.slot].clone();
            let slot = self.free_slots.pop().unwrap_or(self.games.len());
            match self.games.get_mut(slot) {
                Some(free) => *free = game,
                None => self.games.push(game),
            }
            self.walkers.push(Walker { slot, ..part });
        }
    }

    fn merge(&mut self, index: usize, mut other: Walker, random: &mut Random) {
        let kept = &mut self.walkers[index];
        kept.weight += other.weight;
        if random.fraction() * kept.weight < other.weight {
            mem::swap(&mut kept.slot, &mut other.slot);
        }
        self.free_slots.push(other.slot);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::estimate::Setup;
    use crate::{Cancel, Registry};

    #[test]
    fn the_weights_sum_to_one_and_the_number_of_copies_is_limited() {
        let rules = &Rules::preset("research").unwrap().with_size(10, 40).unwrap();
        let player = Registry::builtin().find("dt20").unwrap();
        let setup = Setup::new(rules);
        let mut simulator = Simulator::new(setup, player.factory(), 0, &Cancel::new());
        let mut ensemble = Ensemble::new(rules, &Levels::coarse(rules), 0);
        advance(&mut [(&mut ensemble, &mut simulator)], &|ensemble, _| ensemble.steps < 400).unwrap();
        assert!((ensemble.walkers.iter().map(|walker| walker.weight).sum::<f64>() - 1.0).abs() < 1e-12);
        assert!(ensemble.walkers.iter().any(|walker| walker.weight < 1e-7));
        assert!(ensemble.games.len() < 4 * MAX_COPIES as usize);
        assert_eq!(ensemble.games.len(), ensemble.walkers.len() + ensemble.free_slots.len());
    }
}
