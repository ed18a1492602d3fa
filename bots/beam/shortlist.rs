//! The best lines of one turn. Many orders of moves lead to one position, and only the best of them is kept.

use std::cmp::Reverse;

use super::line::State;
use crate::Move;

/// A line that has been judged, but not played out.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) value: i32,
    /// A hash of all that its future depends on.
    pub(super) key: u64,
    /// The line that it extends, by its place in the turn before.
    pub(super) parent: u32,
    pub(super) last: Move,
    pub(super) state: State,
}

impl Candidate {
    /// Best first. No two are equal, so the order does not depend on how they are sorted.
    fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.value), self.parent, self.last.holds(), self.last.placement())
    }
}

#[derive(Default)]
pub(super) struct Shortlist {
    candidates: Vec<Candidate>,
    room: usize,
    /// A candidate must beat this to have a chance.
    bar: i32,
    /// The best value for each key. A key may push another out, which only lets a twin through.
    best: Vec<(u64, i32)>,
}

impl Shortlist {
    /// Empties the list, to keep the best `room` of those to come.
    pub(super) fn start(&mut self, room: usize) {
        self.candidates.clear();
        self.best.clear();
        self.best.resize((8 * room).next_power_of_two(), (0, i32::MIN));
        (self.room, self.bar) = (room, i32::MIN);
    }

    #[inline(always)]
    pub(super) fn has_room_for(&self, value: i32) -> bool {
        value > self.bar
    }

    pub(super) fn offer(&mut self, candidate: Candidate) {
        let slot = slot(candidate.key, &self.best);
        if self.best[slot].0 == candidate.key && self.best[slot].1 >= candidate.value {
            return;
        }
        self.best[slot] = (candidate.key, candidate.value);
        self.candidates.push(candidate);
        if self.candidates.len() >= 2 * self.room {
            self.trim();
        }
    }

    /// The list, best first.
    pub(super) fn finish(&mut self) -> &[Candidate] {
        self.trim();
        self.candidates.sort_unstable_by_key(Candidate::rank);
        &self.candidates
    }

    fn trim(&mut self) {
        let best = &self.best;
        self.candidates.retain(|candidate| {
            let (key, value) = best[slot(candidate.key, best)];
            key != candidate.key || value == candidate.value
        });
        if self.candidates.len() > self.room {
            self.bar = self.candidates.select_nth_unstable_by_key(self.room - 1, Candidate::rank).1.value;
            self.candidates.truncate(self.room);
        }
    }
}

/// The table's length is a power of two.
fn slot(key: u64, table: &[(u64, i32)]) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & (table.len() - 1)
}
