//! One endless game, followed as a crowd of weighted copies whose weights add up to 1.
//!
//! Each level has a target weight, which is smaller the rarer the level is. Before every piece:
//!
//! 1. A copy well over its level's target is split into equal parts.
//! 2. Two copies of one level that are well under it are merged: one of them, picked by weight,
//!    goes on with the weight of both.
//! 3. Every copy plays a piece, with luck of its own. One that dies starts a new game.
//!
//! Neither 1 nor 2 changes the expected weight on any position. So whatever the levels and targets
//! are, the expected tally is that of one plain game. They only decide its variance.

use std::mem;

use super::mover::Mover;
use super::tally::Tally;
use super::{EstimateError, Levels};
use crate::engine::{Game, Random, Rules};

/// A level's target weight is the share of turns spent there or higher, over this.
const COPIES_A_LEVEL: f64 = 4.0;
/// Targets are raised to keep a burst to about this many copies, which bounds the memory.
const MAX_COPIES: f64 = 2000.0;
/// How many steps of its own an ensemble needs to trust them as much as the pilot.
const PILOT_STEPS: f64 = 1000.0;
const STEPS_BETWEEN_TARGETS: u64 = 4;
/// The multiples of the target weight between which a copy is left alone.
const LIGHT: f64 = 0.6;
const HEAVY: f64 = 1.5;

/// The steps that a game takes to forget its empty board: as many pieces as would fill it 12 times.
pub(super) fn opening(rules: &Rules) -> u64 {
    (3 * rules.width() * rules.height()) as u64
}

/// A copy of the game. The game itself stays in its slot, as it is too large to move about.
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
    /// For each level, one over its target weight.
    density: Vec<f64>,
    pub steps: u64,
    pub tally: Tally,
}

impl<'r> Ensemble<'r> {
    /// One new game, with all the weight.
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
            tally: Tally::new(rules.height()),
        }
    }

    /// Plays one piece in every copy.
    pub fn step(&mut self, mover: &mut Mover<'r>) -> Result<(), EstimateError> {
        self.steps += 1;
        self.walkers.iter().for_each(|walker| self.visits[walker.level] += walker.weight);
        if self.steps % STEPS_BETWEEN_TARGETS == 1 {
            self.set_targets();
        }
        self.split_and_merge(&mut mover.random);
        for walker in &mut self.walkers {
            let game = &mut self.games[walker.slot];
            if !mover.step_and_count(game, walker.weight, &mut self.tally)? {
                *game = mover.new_game();
            }
            walker.level = self.levels.of(game);
        }
        Ok(())
    }

    /// For each level, the share of turns spent there or higher, by the pilot and this game together.
    pub fn rarity(&self) -> Vec<f64> {
        let (mut rarity, mut visits) = (self.levels.rarity.clone(), 0.0);
        let trust = if rarity[0] > 0.0 { PILOT_STEPS } else { 0.0 };
        for (share, here) in rarity.iter_mut().zip(&self.visits).rev() {
            visits += here;
            *share = (*share * trust + visits) / (trust + self.steps as f64);
        }
        rarity
    }

    fn set_targets(&mut self) {
        let rarity = self.rarity();
        // A level that has not been reached counts as the highest that has, and one that is rarer than
        // the last moves before a death deserves no more effort than they do.
        let rarest = rarity.iter().copied().rfind(|&share| share > 0.0).unwrap_or(1.0);
        let floor = rarest.max(2.0 * self.tally.deaths() / self.steps as f64).max(1e-300);
        self.density = rarity.iter().map(|share| COPIES_A_LEVEL / share.max(floor)).collect();
    }

    fn split_and_merge(&mut self, random: &mut Random) {
        let wanted: f64 = self.walkers.iter().map(|walker| walker.weight * self.density[walker.level]).sum();
        let thinning = (MAX_COPIES / wanted).min(1.0);
        // For each level, where in the new list a light copy waits for a partner.
        let mut waiting: Vec<Option<usize>> = vec![None; self.density.len()];
        let room = Vec::with_capacity(2 * self.walkers.len());
        for walker in mem::replace(&mut self.walkers, room) {
            let density = self.density[walker.level] * thinning;
            let size = walker.weight * density;
            if size >= LIGHT {
                self.split(walker, if size > HEAVY { (size + 0.5) as usize } else { 1 });
            } else if let Some(index) = waiting[walker.level] {
                self.merge(index, walker, random);
                waiting[walker.level] = (self.walkers[index].weight * density < LIGHT).then_some(index);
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
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::estimate::Subject;
    use crate::{Evaluator, Registry};

    #[test]
    fn the_weights_add_up_to_one_and_the_copies_stay_few() {
        let rules = &Rules::preset("research").unwrap().with_size(10, 40).unwrap();
        let player = Registry::builtin().find("dt20").unwrap();
        let (evaluator, stop) = (Evaluator::default(), &AtomicBool::new(false));
        let mut ensemble = Ensemble::new(rules, &Levels::coarse(rules), 0);
        let subject = Subject { rules, factory: player.factory(), evaluator, stop };
        subject.with_mover(0, |mover| (0..400).try_for_each(|_| ensemble.step(mover))).unwrap();
        assert!((ensemble.walkers.iter().map(|walker| walker.weight).sum::<f64>() - 1.0).abs() < 1e-12);
        assert!(ensemble.walkers.iter().any(|walker| walker.weight < 1e-7));
        assert!(ensemble.games.len() < 4 * MAX_COPIES as usize);
        assert_eq!(ensemble.games.len(), ensemble.walkers.len() + ensemble.free_slots.len());
    }
}
