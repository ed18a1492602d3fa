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

use super::mover::Mover;
use super::tally::Tally;
use super::{EstimateError, Levels};
use crate::engine::{Game, Random};

const COPIES_A_LEVEL: f64 = 8.0;
const MOST_COPIES: f64 = 2000.0;
/// How many steps of its own an ensemble needs to trust them as much as the pilot.
const PILOT_STEPS: f64 = 500.0;
const DEATH_FLOOR: f64 = 2.0;
/// The multiples of the target weight between which a copy is left alone.
const LIGHT: f64 = 0.6;
const HEAVY: f64 = 1.5;

/// A copy of the game. The game itself stays in its slot, as it is too large to move about.
#[derive(Clone, Copy)]
struct Walker {
    slot: usize,
    level: usize,
    weight: f64,
}

#[derive(Clone)]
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
    pub fn new(levels: &Levels, mover: &mut Mover<'r>) -> Self {
        let game = mover.new_game();
        Self {
            walkers: vec![Walker { slot: 0, level: levels.of(&game), weight: 1.0 }],
            games: vec![game],
            free_slots: Vec::new(),
            visits: vec![0.0; levels.count()],
            density: vec![0.0; levels.count()],
            levels: levels.clone(),
            steps: 0,
            tally: Tally::new(mover.rules().height()),
        }
    }

    /// Plays one piece in every copy.
    pub fn step(&mut self, mover: &mut Mover<'r>) -> Result<(), EstimateError> {
        self.steps += 1;
        self.walkers.iter().for_each(|walker| self.visits[walker.level] += walker.weight);
        if self.steps % 4 == 1 {
            self.set_targets();
        }
        self.split_and_merge(&mut mover.random);
        for walker in &mut self.walkers {
            let game = &mut self.games[walker.slot];
            let height = game.board().stack_height();
            match mover.step(game)? {
                Some(lines) => self.tally.add_move(walker.weight, lines, height, game.board().stack_height()),
                None => {
                    self.tally.add_death(walker.weight, height);
                    *game = mover.new_game();
                }
            }
            walker.level = self.levels.of(game);
        }
        Ok(())
    }

    /// For each level, the share of turns spent there or higher, by the pilot and this game together.
    pub fn rarity(&self) -> Vec<f64> {
        let (mut rarity, mut visits) = (self.levels.rarity.clone(), 0.0);
        let prior = if rarity[0] > 0.0 { PILOT_STEPS } else { 0.0 };
        for (share, here) in rarity.iter_mut().zip(&self.visits).rev() {
            visits += here;
            *share = (*share * prior + visits) / (prior + self.steps as f64);
        }
        rarity
    }

    fn set_targets(&mut self) {
        // Levels that are rarer than death itself deserve no more effort than it does.
        let mut floor = DEATH_FLOOR * self.tally.deaths() / self.steps as f64;
        let rarity = self.rarity();
        // A level that has not been reached yet counts as the highest that has.
        floor = floor.max(rarity.iter().copied().rfind(|&share| share > 0.0).unwrap_or(1.0));
        self.density = rarity.iter().map(|share| COPIES_A_LEVEL / share.max(floor)).collect();
    }

    fn split_and_merge(&mut self, random: &mut Random) {
        let wanted: f64 = self.walkers.iter().map(|walker| walker.weight * self.density[walker.level]).sum();
        let thinning = (MOST_COPIES / wanted).min(1.0);
        let mut light: Vec<Option<usize>> = vec![None; self.density.len()];
        let mut next: Vec<Walker> = Vec::with_capacity(2 * self.walkers.len());
        for &walker in &self.walkers {
            let density = self.density[walker.level] * thinning;
            let size = walker.weight * density;
            if size > HEAVY {
                let parts = (size + 0.5) as usize;
                let part = Walker { weight: walker.weight / parts as f64, ..walker };
                next.push(part);
                for _ in 1..parts {
                    let game = self.games[walker.slot].clone();
                    let slot = self.free_slots.pop().unwrap_or(self.games.len());
                    match self.games.get_mut(slot) {
                        Some(free) => *free = game,
                        None => self.games.push(game),
                    }
                    next.push(Walker { slot, ..part });
                }
            } else if size >= LIGHT {
                next.push(walker);
            } else if let Some(index) = light[walker.level] {
                let other = &mut next[index];
                other.weight += walker.weight;
                let wins = random.fraction() * other.weight < walker.weight;
                self.free_slots.push(if wins {
                    std::mem::replace(&mut other.slot, walker.slot)
                } else {
                    walker.slot
                });
                light[walker.level] = (other.weight * density < LIGHT).then_some(index);
            } else {
                light[walker.level] = Some(next.len());
                next.push(walker);
            }
        }
        self.walkers = next;
    }

    pub fn len(&self) -> usize {
        self.walkers.len()
    }

    /// One of the copies, whatever its weight.
    pub fn any_game(&self, random: &mut Random) -> &Game<'r> {
        &self.games[random.choose(&self.walkers).map_or(0, |walker| walker.slot)]
    }
}
