//! Splitting and merging the copies of an ensemble.
//!
//! What happens to a copy is unpredictable, so the passes avoid branches where they can.

use std::hint::select_unpredictable;
use std::mem;

use crate::engine::Random;

/// Targets are raised to keep the number of copies near this at most, which limits the memory.
pub(super) const MAX_COPIES: f64 = 2000.0;
/// A copy with less than this multiple of its target weight is merged.
const MERGE_BELOW: f64 = 0.6;
/// A copy with more than this multiple of its target weight is split.
const SPLIT_ABOVE: f64 = 1.5;
/// Nearly all copies are split into at most this many parts.
const USUAL_PARTS: usize = 4;

/// One copy of the game.
#[derive(Clone, Copy, Default)]
pub(super) struct Walker {
    /// Where its game is stored. The parts of a split share a slot until their next move.
    pub slot: usize,
    pub level: usize,
    pub weight: f64,
}

/// It has only buffers, which are reused from step to step.
#[derive(Default)]
pub(super) struct Resampler {
    /// For each walker, how many walkers it becomes. That is 0 if it is merged into another.
    parts: Vec<u32>,
    /// The indices of the walkers that are light enough to be merged.
    light: Vec<usize>,
    /// For each level, the index of a light walker that is waiting for another.
    waiting: Vec<Option<usize>>,
    new_walkers: Vec<Walker>,
}

impl Resampler {
    /// `density` has the reciprocal of the target weight of each level.
    pub fn split_and_merge(&mut self, walkers: &mut Vec<Walker>, density: &[f64], random: &mut Random) {
        let wanted: f64 = walkers.iter().map(|walker| walker.weight * density[walker.level]).sum();
        let thinning = (MAX_COPIES / wanted).min(1.0);
        // The weight of a walker as a multiple of its target.
        let size = |walker: &Walker| walker.weight * (density[walker.level] * thinning);
        self.waiting.clear();
        self.waiting.resize(density.len(), None);
        self.split(walkers, size);
        self.merge(walkers, size, random);
        self.repeat_parts(walkers);
    }

    /// Divides the weights of heavy walkers, and lists the light ones.
    fn split(&mut self, walkers: &mut [Walker], size: impl Fn(&Walker) -> f64) {
        self.parts.resize(walkers.len(), 0);
        self.light.resize(walkers.len(), 0);
        let (light, mut light_count) = (&mut self.light[..], 0);
        for (index, (walker, parts)) in walkers.iter_mut().zip(&mut self.parts).enumerate() {
            let size = size(walker);
            *parts = select_unpredictable(size > SPLIT_ABOVE, (size + 0.5) as u32, 1);
            walker.weight /= f64::from(*parts);
            light[light_count] = index;
            light_count += usize::from(size < MERGE_BELOW);
        }
        self.light.truncate(light_count);
    }

    /// Merges each light walker into the one that is waiting on its level, if there is one.
    fn merge(&mut self, walkers: &mut [Walker], size: impl Fn(&Walker) -> f64, random: &mut Random) {
        for &index in &self.light {
            let walker = walkers[index];
            let waiting = &mut self.waiting[walker.level];
            let Some(earlier) = *waiting else {
                *waiting = Some(index);
                continue;
            };
            let merged = &mut walkers[earlier];
            merged.weight += walker.weight;
            let takes_over = random.fraction() * merged.weight < walker.weight;
            merged.slot = select_unpredictable(takes_over, walker.slot, merged.slot);
            *waiting = select_unpredictable(size(merged) < MERGE_BELOW, Some(earlier), None);
            self.parts[index] = 0;
        }
    }

    /// Replaces each walker with its parts.
    fn repeat_parts(&mut self, walkers: &mut Vec<Walker>) {
        let count = self.parts.iter().sum::<u32>() as usize;
        self.new_walkers.resize(count + USUAL_PARTS, Walker::default());
        let (new_walkers, mut next) = (&mut self.new_walkers[..], 0);
        for (&walker, &parts) in walkers.iter().zip(&self.parts) {
            // Any surplus is overwritten by the next walker.
            new_walkers[next..][..USUAL_PARTS].fill(walker);
            let parts = parts as usize;
            if parts > USUAL_PARTS {
                new_walkers[next..][..parts].fill(walker);
            }
            next += parts;
        }
        self.new_walkers.truncate(count);
        mem::swap(walkers, &mut self.new_walkers);
    }
}
