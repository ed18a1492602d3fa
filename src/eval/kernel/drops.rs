//! Scoring every drop of a piece, and picking the best.

use super::changes;
use super::lanes::{LaneCache, Pass, PieceLanes, is_small};
use super::stack::Stack;
use super::surface::Surface;
use super::vector::{Bytes, Words};
use super::weights::{KernelWeights, Needs};
use crate::engine::{Piece, Placement, Position};
use crate::eval::scores::SLOTS;
use crate::eval::{Scored, Scores};

/// A drop's *key* is unsigned, and the greatest is the best drop that comes first.
///
/// ```text
/// | change in value + NO_CHANGE (24 bits) | 63 - slot (8 bits) |
/// ```
pub(super) const NO_CHANGE: i32 = 1 << 23;

/// For each slot, what turns 256 times a change into a key.
pub(super) static KEY_OFFSETS: [i32; SLOTS] = {
    let (mut offsets, mut slot) = ([0; SLOTS], 0);
    while slot < SLOTS {
        offsets[slot] = NO_CHANGE << 8 | (SLOTS - 1 - slot) as i32;
        slot += 1;
    }
    offsets
};

/// The best legal drop of `piece`, on a stack that fits in `BANDS` bands with a piece on top.
#[inline(always)]
pub(in crate::eval) fn best_drop<const N: usize, V: Bytes<N>, const BANDS: usize>(
    cache: &LaneCache<N>,
    position: &Position<'_>,
    piece: Piece,
    weights: &KernelWeights,
    needs: Needs,
    value: Option<&mut i32>,
) -> Option<Placement> {
    let mut placements = [Placement::new(0, 0, 0); SLOTS];
    let mut drops = Drops::<N, V, BANDS>::new(cache, position, piece, weights, needs, &mut placements);
    let key = drops.score_lanes(piece, None);
    if drops.whole_board == 0 && value.is_none() {
        return (key != 0).then(|| drops.placements[!key as usize % SLOTS]);
    }
    let best = drops.finish(key, drops.key_to_value(), None)?;
    if let Some(value) = value {
        *value = best.value;
    }
    Some(best.placement)
}

/// Every legal drop of `piece` with its value, on such a stack.
#[inline(always)]
pub(in crate::eval) fn score_drops<const N: usize, V: Bytes<N>, const BANDS: usize>(
    cache: &LaneCache<N>,
    position: &Position<'_>,
    piece: Piece,
    weights: &KernelWeights,
    needs: Needs,
    scores: &mut Scores,
) {
    let (placements, values) = scores.slots();
    let mut drops = Drops::<N, V, BANDS>::new(cache, position, piece, weights, needs, placements);
    let key_to_value = drops.key_to_value();
    let key = drops.score_lanes(piece, Some((values, key_to_value)));
    let best = drops.finish(key, key_to_value, Some(values));
    let (count, illegal) = (drops.lanes.count, drops.lanes.slots_of(drops.too_high));
    scores.keep(count, illegal, best);
}

/// Where the lanes' keys go.
struct Sink<'a, W> {
    /// The greatest exact key is in one of these lanes.
    greatest: W,
    /// If every value is wanted: where to put them, and what turns a key into one. The values of drops
    /// that the lanes cannot score are replaced or dropped later.
    values: Option<(&'a mut [i32; SLOTS], i32)>,
}

/// The drops of one piece on one board, while they are being scored.
struct Drops<'a, const N: usize, V: Bytes<N>, const BANDS: usize> {
    lanes: &'a PieceLanes<N>,
    position: &'a Position<'a>,
    weights: &'a KernelWeights,
    needs: Needs,
    stack: Stack<V::Columns, BANDS>,
    /// By slot, once the lanes have landed them.
    placements: &'a mut [Placement; SLOTS],
    /// A bit for each lane that has yet to be scored on the whole board.
    whole_board: u64,
    /// A bit for each lane that sticks out above the top, until it is found to clear enough lines.
    too_high: u64,
}

impl<'a, const N: usize, V: Bytes<N>, const BANDS: usize> Drops<'a, N, V, BANDS> {
    #[inline(always)]
    fn new(
        cache: &'a LaneCache<N>,
        position: &'a Position<'a>,
        piece: Piece,
        weights: &'a KernelWeights,
        needs: Needs,
        placements: &'a mut [Placement; SLOTS],
    ) -> Self {
        let (lanes, stack) = (cache.get(position.board().width(), piece), Stack::of(position.board()));
        Self { lanes, position, weights, needs, stack, placements, whole_board: 0, too_high: 0 }
    }

    /// Scores every lane, and returns the greatest exact key, or 0.
    #[inline(always)]
    fn score_lanes(&mut self, piece: Piece, values: Option<(&mut [i32; SLOTS], i32)>) -> u32 {
        let sink = &mut Sink { greatest: V::Words::splat(0), values };
        let surface = Surface::<V, BANDS>::new(self.position.board(), self.stack, self.needs);
        let (first, rest) = (&self.lanes.first_pass, &self.lanes.later_passes[..]);
        if !is_small(piece, self.lanes.count) {
            for index in 0..=rest.len() {
                self.score_pass::<4, 4>(
                    if index == 0 { first } else { &rest[index - 1] },
                    index,
                    &surface,
                    sink,
                );
            }
        } else if N == 64 {
            self.score_pass::<3, 3>(first, 0, &surface, sink);
        } else {
            // Up to 32 drops fill whole passes, and what is left of the 34 fills one widened vector.
            self.score_pass::<3, 4>(first, 0, &surface, sink);
            if let (16, Some(second)) = (N, rest.first()) {
                self.score_pass::<3, 4>(second, 1, &surface, sink);
            }
            if let Some(remainder) = rest.get(32usize.div_ceil(N) - 1) {
                self.score_pass::<3, 1>(remainder, 32 / N, &surface, sink);
            }
        }
        sink.greatest.greatest()
    }

    /// Scores a pass whose piece spans `SIZE` columns and rows at most, and whose drops fill `VECTORS` widened vectors.
    #[inline(always)]
    fn score_pass<const SIZE: usize, const VECTORS: usize>(
        &mut self,
        pass: &Pass<N>,
        index: usize,
        surface: &Surface<V, BANDS>,
        sink: &mut Sink<'_, V::Words>,
    ) {
        let (board, first) = (self.position.board(), index * N % SLOTS);
        let changes =
            changes::score::<N, V, BANDS, SIZE>(pass, surface, board, &self.weights.changes, self.needs);

        let used = V::load(&pass.used);
        let too_high = changes.y.add(V::load(&pass.height)).greater_signed(V::splat(board.height() as u8));

        self.whole_board |= changes.needs_whole_board.and(used).signs() << first;
        self.too_high |= too_high.and(used).signs() << first;

        let (rows, exact) = (changes.y.widen(), used.without(changes.needs_whole_board.or(too_high)).widen());
        for i in 0..VECTORS {
            let slot = first + i * N / 4;
            rows[i].store_as_rows(&self.lanes.drops[slot..], &mut self.placements[slot..]);
            let keys = changes.scaled[i].add(V::Words::load(&KEY_OFFSETS[slot..]));
            sink.greatest = sink.greatest.max_unsigned(keys.and(exact[i]));
            if let Some((values, key_to_value)) = &mut sink.values {
                keys.drop_low_byte().add(V::Words::splat(*key_to_value)).store(&mut values[slot..]);
            }
        }
    }

    /// What turns a key's upper 24 bits into the drop's value.
    #[inline(always)]
    fn key_to_value(&self) -> i32 {
        self.stack.value(self.position.board(), &self.weights.baseline, self.needs) + self.weights.per_piece
            - NO_CHANGE
    }

    /// Scores the drops that the lanes could not, and returns the best of all. `key` is the lanes' best.
    #[inline(always)]
    fn finish(
        &mut self,
        key: u32,
        key_to_value: i32,
        mut values: Option<&mut [i32; SLOTS]>,
    ) -> Option<Scored> {
        // Each gets a key too, with room for any change.
        let mut best = if key == 0 { i64::MIN } else { key.into() };
        while let Some(slot) = self.next_for_whole_board() {
            let value = self.stack.value_after(
                self.position.board(),
                self.placements[slot],
                self.weights,
                self.needs,
            );
            best = best.max(i64::from(value - key_to_value) << 8 | (SLOTS - 1 - slot) as i64);
            if let Some(values) = &mut values {
                values[slot] = value;
            }
        }
        let placement = self.placements[!best as usize % SLOTS];
        (best != i64::MIN)
            .then_some(Scored { placement, value: ((best >> 8) as i32).wrapping_add(key_to_value) })
    }

    /// The slot of one more legal drop that the lanes could not score.
    #[inline(always)]
    fn next_for_whole_board(&mut self) -> Option<usize> {
        while self.whole_board != 0 {
            let lane = self.whole_board.trailing_zeros();
            self.whole_board &= self.whole_board - 1;
            let slot = usize::from(self.lanes.slot_of_lane[lane as usize]) % SLOTS;
            if self.too_high >> lane & 1 == 0 || self.position.survives(self.placements[slot]) {
                self.too_high &= !(1 << lane);
                return Some(slot);
            }
        }
        None
    }
}
