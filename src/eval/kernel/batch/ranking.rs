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
    /// Bit `slot * N + lane` is set unless the drop must be measured on the whole board.
    settled: [u8; 8 * SLOTS],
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
            settled: [0; 8 * SLOTS],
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
        for slot in first..self.drops.min(MAX_DROPS) {
            let drop = &drops[slot - first];
            let mut keys = [V::Words::splat(KEY_OFFSETS[slot]); 4];
            for i in 0..weights.len().min(drop.pairs.len()) {
                weights[i].weigh(V::widen_pairs(drop.pairs[i][0], drop.pairs[i][1]), &mut keys);
            }
            let (top, exact) = (drop.top, drop.exact);
            let counts = exact.without(top.greater_signed(self.board_height)).widen();
            for i in 0..4 {
                best_keys[i] = best_keys[i].max_unsigned(keys[i].and(counts[i]));
            }
            // This also sets the bits of the next slots, in case this is the last.
            let settled =
                exact.or(top.greater_signed(self.highest_top)).signs() | u64::MAX.unbounded_shl(N as u32);
            let bytes = self.settled[slot * N / 8..].first_chunk_mut();
            *bytes.expect("there are spare slots") = settled.to_le_bytes();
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
        let (mut in_use, mut entries, mut count) = (0, 0, 0);
        for slot in 0..64 / N {
            in_use |= u64::MAX >> (64 - lanes) << (slot * N);
        }
        for (word, &settled) in self.settled.as_chunks().0[..(self.drops * N).div_ceil(64)].iter().enumerate()
        {
            let bits = in_use & !u64::from_le_bytes(settled);
            (unscored.starts[entries % SLOTS], unscored.bits[entries % SLOTS]) = (64 * word, bits);
            entries += usize::from(bits != 0);
            count += bits.count_ones() as usize;
        }
        unscored.count = count;
    }
}

/// The drops that must be measured on the whole board.
pub(super) struct Unscored<const N: usize> {
    /// Each entry has one or more bits. A bit's index plus the entry's start is `slot * N + lane`.
    starts: [usize; SLOTS],
    bits: [u64; SLOTS],
    /// The number of bits in all entries.
    pub(super) count: usize,
}

impl<const N: usize> Unscored<N> {
    pub(super) fn new() -> Self {
        Self { starts: [0; SLOTS], bits: [0; SLOTS], count: 0 }
    }

    /// Takes out the slot and the lane of the next drop. `entry` starts at 0.
    ///
    /// This has no branch, because the branches of a loop per entry could not be predicted.
    #[inline(always)]
    pub(super) fn take(&mut self, entry: &mut usize) -> (usize, usize) {
        let bits = self.bits[*entry];
        let (index, rest) =
            (self.starts[*entry] + bits.trailing_zeros() as usize, bits & bits.wrapping_sub(1));
        self.bits[*entry] = rest;
        *entry = (*entry + usize::from(rest == 0)) % SLOTS;
        (index / N % SLOTS, index % N)
    }
}
