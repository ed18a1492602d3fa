//! Weighing the changes of each drop, and keeping the best drop of each lane.

use super::MAX_DROPS;
use super::changes::Changes;
use super::weights::{LaneWeights, by_lane};
use crate::engine::{Rules, TopOut};
use crate::eval::kernel::drops::KEY_OFFSETS;
use crate::eval::kernel::vector::{Bytes, PerLane, Words};
use crate::eval::scores::SLOTS;

/// The drops of a group that have been weighed so far. Their keys are those of the
/// [one-game kernel](crate::eval::kernel::drops).
pub(super) struct Ranking<const N: usize, V: Bytes<N>> {
    pub(super) weights: LaneWeights<N>,
    board_height: V,
    /// The highest top of a drop that may be legal, if it clears lines.
    highest_top: V,
    best_keys: [V::Words; 4],
    drops: usize,
    /// By slot and lane: one more than the drop's highest row.
    tops: [PerLane<N>; SLOTS],
    /// By slot: a bit for each lane in which the drop need not be measured on the whole board.
    settled: [u64; SLOTS],
}

/// The best drop of each lane, among those that were scored.
pub(super) struct Best<const N: usize, V> {
    /// 0 in a lane where no legal drop was scored. So is the top.
    pub(super) keys: [i32; N],
    pub(super) slots: [u8; N],
    pub(super) tops: V,
}

impl<const N: usize, V: Bytes<N>> Ranking<N, V> {
    pub(super) fn new(rules: &Rules, weights: LaneWeights<N>) -> Self {
        let excess = if rules.top_out() == TopOut::AfterClear { 4 } else { 0 };
        Self {
            weights,
            board_height: V::splat(rules.height() as u8),
            highest_top: V::splat(rules.height() as u8 + excess),
            best_keys: [V::Words::splat(0); 4],
            drops: 0,
            tops: [PerLane([0; N]); SLOTS],
            settled: [0; SLOTS],
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.drops = 0;
    }

    /// Adds the next drops, in the order that breaks ties.
    pub(super) fn add(&mut self, drops: &[Changes<V>]) {
        V::out_of_line(
            #[inline(always)]
            // The usual sets of features get a loop with no inner loop.
            move || match self.weights.of_lanes.len() {
                3 => self.add_with(drops, Some(3)),
                4 => self.add_with(drops, Some(4)),
                _ => self.add_with(drops, None),
            },
        );
    }

    #[inline(always)]
    fn add_with(&mut self, drops: &[Changes<V>], pairs: Option<usize>) {
        let weights = &self.weights.of_lanes[..pairs.unwrap_or(self.weights.of_lanes.len())];
        let first = self.drops;
        let mut best_keys = if first == 0 { [V::Words::splat(0); 4] } else { self.best_keys };
        self.drops += drops.len();
        for (slot, drop) in (first..self.drops.min(MAX_DROPS)).zip(drops) {
            let mut keys = [V::Words::splat(KEY_OFFSETS[slot]); 4];
            for (weights, pair) in weights.iter().zip(&drop.pairs) {
                weights.weigh(V::widen_pairs(pair[0], pair[1]), &mut keys);
            }
            let (top, exact) = (drop.top, drop.exact);
            let counts = exact.without(top.greater_signed(self.board_height)).widen();
            for i in 0..4 {
                best_keys[i] = best_keys[i].max_unsigned(keys[i].and(counts[i]));
            }
            self.settled[slot] = exact.or(top.greater_signed(self.highest_top)).signs();
            self.tops[slot] = PerLane(top.to_array());
        }
        self.best_keys = best_keys;
    }

    #[inline(always)]
    pub(super) fn best(&self) -> Best<N, V> {
        let (keys, mut slots) = (by_lane(self.best_keys), PerLane([0; N]));
        for lane in 0..N {
            slots.0[lane] = !keys[lane] as u8 % SLOTS as u8;
        }
        let (mut tops, mut distance) = (V::splat(0), V::load(&slots));
        for tops_of_slot in &self.tops[..self.drops] {
            tops = tops.or(V::load(tops_of_slot).and(distance.equals(V::splat(0))));
            distance = distance.sub(V::splat(1));
        }
        Best { keys, slots: slots.0, tops }
    }

    #[inline(always)]
    pub(super) fn top(&self, slot: usize, lane: usize) -> u8 {
        self.tops[slot].0[lane]
    }

    /// Lists the drops that were not scored, in the first `lanes` lanes.
    #[inline(always)]
    pub(super) fn list_unscored(&self, lanes: usize, unscored: &mut Unscored<N>) {
        let (in_use, mut entries, mut count) = (u64::MAX >> (64 - lanes), 0, 0);
        for (slot, &settled) in self.settled[..self.drops].iter().enumerate() {
            let lanes = in_use & !settled;
            (unscored.slots[entries % SLOTS], unscored.lanes[entries % SLOTS]) = (slot as u8, lanes);
            entries += usize::from(lanes != 0);
            count += lanes.count_ones() as usize;
        }
        unscored.count = count;
    }
}

/// The drops that must be measured on the whole board.
pub(super) struct Unscored<const N: usize> {
    /// Each entry is a slot, and a bit for each of one or more lanes.
    slots: [u8; SLOTS],
    lanes: [u64; SLOTS],
    /// The number of bits in all entries.
    pub(super) count: usize,
}

impl<const N: usize> Unscored<N> {
    pub(super) fn new() -> Self {
        Self { slots: [0; SLOTS], lanes: [0; SLOTS], count: 0 }
    }

    /// Takes out the slot and the lane of the next drop. `entry` starts at 0.
    ///
    /// This has no branch, because the branches of a loop per entry could not be predicted.
    #[inline(always)]
    pub(super) fn take(&mut self, entry: &mut usize) -> (usize, usize) {
        let (slot, lanes) = (self.slots[*entry], &mut self.lanes[*entry]);
        let lane = lanes.trailing_zeros() as usize;
        *lanes &= lanes.wrapping_sub(1);
        *entry = (*entry + usize::from(*lanes == 0)) % SLOTS;
        (usize::from(slot) % SLOTS, lane % N)
    }
}
