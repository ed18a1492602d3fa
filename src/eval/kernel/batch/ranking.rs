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
    /// By slot: a bit for each lane in which the drop must be measured on the whole board.
    unscored: [u64; MAX_DROPS],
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
            unscored: [0; MAX_DROPS],
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        (self.best_keys, self.drops) = ([V::Words::splat(0); 4], 0);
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
                    self.unscored[slot] = !exact.or(drop.top.greater_signed(self.highest_top)).signs();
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

    /// Calls `visit` with the slot and the lane of each drop that was not scored, in the first `lanes` lanes.
    #[inline(always)]
    pub(super) fn for_each_unscored(&self, lanes: usize, mut visit: impl FnMut(usize, usize)) {
        // The branches of a loop per slot could not be predicted, so this makes one loop over all the bits.
        let (mut words, mut slots) = ([0; SLOTS], [0; SLOTS]);
        let (mut count, mut total) = (0, 0);
        for (slot, &word) in self.unscored[..self.drops].iter().enumerate() {
            let word = word & u64::MAX >> (64 - lanes);
            (words[count % SLOTS], slots[count % SLOTS]) = (word, slot as u8);
            count += usize::from(word != 0);
            total += word.count_ones();
        }
        let mut next = 0;
        for _ in 0..total {
            let word = &mut words[next % SLOTS];
            visit(usize::from(slots[next % SLOTS]) % SLOTS, word.trailing_zeros() as usize % N);
            *word &= word.wrapping_sub(1);
            next += usize::from(*word == 0);
        }
    }
}
