//! Weighing the changes of each drop, and keeping the best drop of each lane.

use super::MAX_DROPS;
use super::changes::Changes;
use super::weights::{LaneWeights, by_lane};
use crate::engine::{Rules, TopOut};
use crate::eval::kernel::drops::KEY_OFFSETS;
use crate::eval::kernel::vector::{Bytes, Words};
use crate::eval::scores::SLOTS;

/// The drops of a group that have been weighed so far. Their keys are those of the
/// [one-game kernel](crate::eval::kernel::drops).
pub(super) struct Ranking<const N: usize, V: Bytes<N>> {
    pub(super) weights: LaneWeights<N>,
    /// 255, unless some weights are so large that a change could overflow its key.
    keys_fit: V,
    board_height: V,
    /// The highest top of a drop that may be legal, if it clears lines.
    highest_top: V,
    best_keys: [V::Words; 4],
    drops: usize,
    /// By slot and lane: one more than the drop's highest row.
    pub(super) tops: [[u8; N]; SLOTS],
    /// A bit for each lane that has a game.
    lanes_in_use: u64,
    pub(super) unscored: Unscored<N>,
}

impl<const N: usize, V: Bytes<N>> Ranking<N, V> {
    pub(super) fn new(rules: &Rules, weights: LaneWeights<N>, keys_fit: bool) -> Self {
        let excess = if rules.top_out() == TopOut::AfterClear { 4 } else { 0 };
        Self {
            weights,
            keys_fit: V::splat(if keys_fit { u8::MAX } else { 0 }),
            board_height: V::splat(rules.height() as u8),
            highest_top: V::splat(rules.height() as u8 + excess),
            best_keys: [V::Words::splat(0); 4],
            drops: 0,
            tops: [[0; N]; SLOTS],
            lanes_in_use: 0,
            unscored: Unscored { lanes: [0; SLOTS], slots: [0; SLOTS], entries: 0, count: 0 },
        }
    }

    /// Starts on a group of this many games.
    #[inline(always)]
    pub(super) fn start(&mut self, games: usize) {
        (self.best_keys, self.drops) = ([V::Words::splat(0); 4], 0);
        self.lanes_in_use = u64::MAX >> (64 - games);
        (self.unscored.entries, self.unscored.count) = (0, 0);
    }

    /// Adds the next drops, in the order that breaks ties.
    pub(super) fn add(&mut self, drops: &[Changes<V>]) {
        V::out_of_line(
            #[inline(always)]
            move || {
                let (mut best_keys, first) = (self.best_keys, self.drops);
                let (basic, optional) =
                    self.weights.of_lanes.split_first_chunk::<3>().expect("three or more");
                for (slot, drop) in (first..MAX_DROPS).zip(drops) {
                    let mut keys = [V::Words::splat(KEY_OFFSETS[slot]); 4];
                    for i in 0..basic.len() {
                        basic[i].weigh(V::widen_pairs(drop.pairs[i][0], drop.pairs[i][1]), &mut keys);
                    }
                    for (weights, pair) in optional.iter().zip(&drop.pairs[basic.len()..]) {
                        weights.weigh(V::widen_pairs(pair[0], pair[1]), &mut keys);
                    }
                    let exact = drop.exact.and(self.keys_fit);
                    let counts = exact.without(drop.top.greater_signed(self.board_height)).widen();
                    for i in 0..4 {
                        best_keys[i] = best_keys[i].max_unsigned(keys[i].and(counts[i]));
                    }
                    let settled = exact.or(drop.top.greater_signed(self.highest_top)).signs();
                    self.unscored.push(slot, self.lanes_in_use & !settled);
                    self.tops[slot] = drop.top.to_array();
                }
                (self.best_keys, self.drops) = (best_keys, first + drops.len());
            },
        );
    }

    /// The key of each lane's best drop among those that were scored, or 0 if it has none.
    #[inline(always)]
    pub(super) fn best_keys(&self) -> [i32; N] {
        by_lane(self.best_keys)
    }
}

/// The drops that must be measured on the whole board.
pub(super) struct Unscored<const N: usize> {
    /// Each entry is a slot, and a bit for each of one or more lanes.
    slots: [u8; SLOTS],
    lanes: [u64; SLOTS],
    entries: usize,
    /// The number of bits in all entries.
    pub(super) count: usize,
}

impl<const N: usize> Unscored<N> {
    #[inline(always)]
    fn push(&mut self, slot: usize, lanes: u64) {
        (self.slots[self.entries % SLOTS], self.lanes[self.entries % SLOTS]) = (slot as u8, lanes);
        self.entries += usize::from(lanes != 0);
        self.count += lanes.count_ones() as usize;
    }

    /// Takes out the slot and the lane of each drop. This is one flat loop, because the branches of a
    /// loop per entry could not be predicted.
    #[inline(always)]
    pub(super) fn drain(&mut self) -> impl Iterator<Item = (usize, usize)> {
        let mut entry = 0;
        (0..self.count).map(move |_| {
            let (slot, lanes) = (self.slots[entry % SLOTS], &mut self.lanes[entry % SLOTS]);
            let lane = lanes.trailing_zeros() as usize;
            *lanes &= lanes.wrapping_sub(1);
            entry += usize::from(*lanes == 0);
            (usize::from(slot) % SLOTS, lane % N)
        })
    }
}
