//! The best candidates of one turn. Many orders of moves lead to the same position, and only the best of
//! them is kept.

use std::cmp::Reverse;

use super::node::NodeState;
use crate::Move;

/// A move that has been evaluated, but not played.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) value: i32,
    /// A hash of everything that its future depends on.
    pub(super) key: u64,
    /// The index of its parent among the nodes of the turn before.
    pub(super) parent: u32,
    pub(super) last: Move,
    pub(super) state: NodeState,
}

impl Candidate {
    /// Best first. No two candidates have the same rank, so an unstable sort always gives the same order.
    fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.value), self.parent, self.last.holds(), self.last.placement())
    }
}

#[derive(Default)]
pub(super) struct Candidates {
    list: Vec<Candidate>,
    capacity: usize,
    /// A candidate needs a value above this to be kept.
    threshold: i32,
    /// The best value for each key. A collision replaces the older key, which at worst keeps a duplicate.
    best: Vec<(u64, i32)>,
}

impl Candidates {
    /// Empties the list. It will keep the best `capacity` of the candidates that are offered next.
    pub(super) fn start(&mut self, capacity: usize) {
        self.list.clear();
        self.best.clear();
        self.best.resize((8 * capacity).next_power_of_two(), (0, i32::MIN));
        (self.capacity, self.threshold) = (capacity, i32::MIN);
    }

    #[inline(always)]
    pub(super) fn would_keep(&self, value: i32) -> bool {
        value > self.threshold
    }

    pub(super) fn offer(&mut self, candidate: Candidate) {
        let slot = slot(candidate.key, &self.best);
        if self.best[slot].0 == candidate.key && self.best[slot].1 >= candidate.value {
            return;
        }
        self.best[slot] = (candidate.key, candidate.value);
        self.list.push(candidate);
        if self.list.len() >= 2 * self.capacity {
            self.trim();
        }
    }

    /// The list, best first.
    pub(super) fn finish(&mut self) -> &[Candidate] {
        self.trim();
        self.list.sort_unstable_by_key(Candidate::rank);
        &self.list
    }

    fn trim(&mut self) {
        let best = &self.best;
        self.list.retain(|candidate| {
            let (key, value) = best[slot(candidate.key, best)];
            key != candidate.key || value == candidate.value
        });
        if self.list.len() > self.capacity {
            self.threshold = self.list.select_nth_unstable_by_key(self.capacity - 1, Candidate::rank).1.value;
            self.list.truncate(self.capacity);
        }
    }
}

/// The table's length is a power of two.
fn slot(key: u64, table: &[(u64, i32)]) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & (table.len() - 1)
}
