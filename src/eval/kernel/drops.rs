//! Scoring every drop of a piece, and picking the best.

use super::changes;
use super::lanes::{LaneCache, Pass, PieceLanes, is_small};
use super::stack::Stack;
use super::surface::Surface;
use super::vector::{Bytes, Words};
use super::weights::{KernelWeights, Needs};
use crate::engine::{Piece, Placement, Position};
use crate::eval::Scores;
use crate::eval::scores::SLOTS;

/// A drop's *key* is unsigned, and the greatest is the best drop that comes first.
///
/// ```text
/// | change in value + NO_CHANGE (24 bits) | 63 - slot (8 bits) |
/// ```
const NO_CHANGE: i32 = 1 << 23;

/// For each slot, what turns 256 times a change into a key.
static KEY_OFFSETS: [i32; SLOTS] = {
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
    let mut greatest = Greatest(V::Words::splat(0));
    drops.score_lanes(piece, &mut greatest);
    let key = greatest.0.greatest();
    if drops.whole_board == 0 && value.is_none() {
        return (key != 0).then(|| drops.placements[!key as usize % SLOTS]);
    }

    // A drop that is scored on the whole board gets a key too, with room for any change.
    let (key_to_value, mut best) = (drops.key_to_value(), if key == 0 { i64::MIN } else { key.into() });
    while let Some(slot) = drops.next_for_whole_board() {
        let change = drops.value_on_whole_board(slot) - key_to_value;
        best = best.max(i64::from(change) << 8 | (SLOTS - 1 - slot) as i64);
    }
    if let Some(value) = value {
        *value = (best >> 8) as i32 + key_to_value + drops.constant();
    }
    (best != i64::MIN).then(|| drops.placements[!best as usize % SLOTS])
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
    let constant = drops.constant();
    let key_to_value = V::Words::splat(drops.key_to_value() + constant);
    drops.score_lanes(piece, &mut Values { values, key_to_value });
    while let Some(slot) = drops.next_for_whole_board() {
        values[slot] = drops.value_on_whole_board(slot) + constant;
    }
    let (count, illegal) = (drops.lanes.count, drops.lanes.slots_of(drops.too_high));
    scores.keep(count, illegal);
}

/// Where the lanes' keys go, a vector at a time. `exact` is all ones for the keys that can be trusted.
trait Sink<W> {
    fn take(&mut self, first_slot: usize, keys: W, exact: W);
}

struct Greatest<W>(W);

impl<W: Words> Sink<W> for Greatest<W> {
    #[inline(always)]
    fn take(&mut self, _: usize, keys: W, exact: W) {
        self.0 = self.0.max_unsigned(keys.and(exact));
    }
}

/// The values of the other keys are replaced or dropped later.
struct Values<'a, W> {
    values: &'a mut [i32; SLOTS],
    key_to_value: W,
}

impl<W: Words> Sink<W> for Values<'_, W> {
    #[inline(always)]
    fn take(&mut self, first_slot: usize, keys: W, _: W) {
        keys.drop_low_byte().add(self.key_to_value).store(&mut self.values[first_slot..]);
    }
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

    #[inline(always)]
    fn score_lanes(&mut self, piece: Piece, sink: &mut impl Sink<V::Words>) {
        let surface = Surface::<V, BANDS>::new(self.position.board(), self.stack, self.needs);
        let (first, rest) = (&self.lanes.first_pass, &self.lanes.later_passes[..]);
        if is_small(piece, self.lanes.count) {
            // Up to 32 drops fill whole passes, and what is left of the 34 fills one widened vector.
            if N == 64 {
                return self.score_pass::<3, 3>(first, 0, &surface, sink);
            }
            self.score_pass::<3, 4>(first, 0, &surface, sink);
            if let (16, Some(second)) = (N, rest.first()) {
                self.score_pass::<3, 4>(second, 1, &surface, sink);
            }
            if let Some(remainder) = rest.get(32usize.div_ceil(N) - 1) {
                self.score_pass::<3, 1>(remainder, 32 / N, &surface, sink);
            }
        } else {
            let mut index = 0;
            while let Some(pass) = if index == 0 { Some(first) } else { rest.get(index - 1) } {
                self.score_pass::<4, 4>(pass, index, &surface, sink);
                index += 1;
            }
        }
    }

    /// Scores a pass whose piece spans `SIZE` columns and rows at most, and whose drops fill `VECTORS` widened vectors.
    #[inline(always)]
    fn score_pass<const SIZE: usize, const VECTORS: usize>(
        &mut self,
        pass: &Pass<N>,
        index: usize,
        surface: &Surface<V, BANDS>,
        sink: &mut impl Sink<V::Words>,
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
            sink.take(slot, changes.scaled[i].add(V::Words::load(&KEY_OFFSETS[slot..])), exact[i]);
        }
    }

    /// What turns a key's upper 24 bits into the drop's value, less the [constant](Self::constant).
    #[inline(always)]
    fn key_to_value(&self) -> i32 {
        self.stack.value(&self.weights.baseline, self.needs) + self.weights.per_piece - NO_CHANGE
    }

    #[inline(always)]
    fn constant(&self) -> i32 {
        Stack::<V::Columns, BANDS>::constant(self.position.board(), self.weights)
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

    #[inline(always)]
    fn value_on_whole_board(&self, slot: usize) -> i32 {
        self.stack.value_after(self.position.board(), self.placements[slot], self.weights, self.needs)
    }
}
