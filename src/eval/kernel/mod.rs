//! The SIMD kernel, written once for every vector width.
//!
//! A move is scored in four steps:
//!
//! 1. [`surface`] makes small tables of the board: heights by column, and cells by row.
//! 2. [`changes`] gives each drop a byte lane, lands it, probes the cells beside it, and works out
//!    how it changes the board's value. That is exact for a drop that clears nothing.
//! 3. The few other drops are each played out and scored on the whole board, by [`stack`].
//! 4. One maximum picks the move and breaks ties, since a lane's key ends in its place in the order.

mod changes;
mod lanes;
mod stack;
mod surface;
mod vector;
mod weights;

pub(super) use lanes::LaneCache;
pub(super) use vector::{Bytes, Columns, PerLane, Words};
pub(super) use weights::KernelWeights;

use self::lanes::PieceLanes;
use self::stack::Stack;
use self::surface::{Surface, exposed_deep_holes};
use super::scores::SLOTS;
use super::{Scored, Scores, Weights};
use crate::engine::{Board, Piece, Placement, Position};

/// The tallest stacks that one band of 16 rows and two bands can hold with a piece on top.
const LOW_STACK: usize = 12;
const TALL_STACK: usize = 28;

/// For each slot, what turns 256 times a signed change into an unsigned key in which earlier slots win ties.
static KEY_OFFSETS: [u32; SLOTS] = {
    let (mut offsets, mut slot) = ([0; SLOTS], 0);
    while slot < SLOTS {
        offsets[slot] = 1 << 31 | (SLOTS - 1 - slot) as u32;
        slot += 1;
    }
    offsets
};
/// What a key's upper 24 bits hold for a change of 0.
const NO_CHANGE: i32 = 1 << 23;

/// Whether [`best_drop`] and [`score_drops`] can be used.
#[inline]
pub(super) fn serves(position: &Position<'_>, weights: &Weights) -> bool {
    position.rules().drops_to_the_top() && holds(position.board()) && weights.kernel.fit
}

/// Whether [`score_list`] can be used.
#[inline]
pub(super) fn holds(board: &Board) -> bool {
    board.stack_height() <= TALL_STACK
}

/// The best legal drop. Its value is only right `with_value`.
#[inline(always)]
pub(super) fn best_drop<const N: usize, V: Bytes<N>>(
    cache: &LaneCache<N>,
    position: &Position<'_>,
    piece: Piece,
    weights: &KernelWeights,
    with_value: bool,
) -> Option<Scored> {
    let lanes = cache.get(position.board().width(), piece);
    if position.board().stack_height() <= LOW_STACK {
        Drops::<N, V, 1>::new(lanes, position, weights).best(piece, with_value)
    } else {
        Drops::<N, V, 2>::new(lanes, position, weights).best(piece, with_value)
    }
}

/// Every legal drop with its value.
#[inline(always)]
pub(super) fn score_drops<const N: usize, V: Bytes<N>>(
    cache: &LaneCache<N>,
    position: &Position<'_>,
    piece: Piece,
    weights: &KernelWeights,
    scores: &mut Scores,
) {
    let lanes = cache.get(position.board().width(), piece);
    if position.board().stack_height() <= LOW_STACK {
        Drops::<N, V, 1>::new(lanes, position, weights).score_all(piece, scores);
    } else {
        Drops::<N, V, 2>::new(lanes, position, weights).score_all(piece, scores);
    }
}

/// The value of each of any placements that rest on the stack.
#[inline(always)]
pub(super) fn score_list<C: Columns>(
    board: &Board,
    placements: &[Placement],
    weights: &KernelWeights,
    values: &mut [i32],
) {
    for (&placement, value) in placements.iter().zip(values) {
        let filled = board.rows_filled_by(placement);
        *value = if board.stack_height().max(placement.y()) <= LOW_STACK {
            Stack::<C, 1>::of(board).value_after(board, placement, filled, weights)
        } else {
            Stack::<C, 2>::of(board).value_after(board, placement, filled, weights)
        };
    }
}

/// The drops of one piece on one board, while they are being scored.
struct Drops<'a, const N: usize, V: Bytes<N>, const BANDS: usize> {
    lanes: &'a PieceLanes<N>,
    position: &'a Position<'a>,
    weights: &'a KernelWeights,
    stack: Stack<V::Columns, BANDS>,
    surface: Surface<V, BANDS>,
    /// The row that each lane lands on.
    rows: [u8; SLOTS],
    /// A bit for each lane that must be scored on the whole board.
    whole_board: u64,
    /// A bit for each lane that sticks out above the top, unless it clears lines.
    too_high: u64,
}

/// The lanes of one pass, widened to slot order.
struct Keys<W> {
    /// The change in value and the slot, packed so that the greatest is the best.
    keys: [W; 4],
    /// All ones where the key is that of a legal drop, and exact.
    valid: [W; 4],
    /// The landing row, in bits 16 to 23.
    rows: [W; 4],
}

impl<'a, const N: usize, V: Bytes<N>, const BANDS: usize> Drops<'a, N, V, BANDS> {
    #[inline(always)]
    fn new(lanes: &'a PieceLanes<N>, position: &'a Position<'a>, weights: &'a KernelWeights) -> Self {
        let stack = Stack::<V::Columns, BANDS>::of(position.board());
        let surface = Surface::new(position.board(), stack.covered().without(stack.filled), &weights.changes);
        let mut whole_board = 0;
        let deep_holes = exposed_deep_holes(stack);
        if deep_holes.any() {
            let mut columns = deep_holes.occupied();
            while columns != 0 {
                whole_board |= lanes.probing[columns.trailing_zeros() as usize];
                columns &= columns - 1;
            }
        }
        Self { lanes, position, weights, stack, surface, rows: [0; SLOTS], whole_board, too_high: 0 }
    }

    #[inline(always)]
    fn best(mut self, piece: Piece, with_value: bool) -> Option<Scored> {
        let mut greatest = V::Words::splat(0);
        for pass in 0..self.lanes.passes.len() {
            let Keys { keys, valid, .. } = self.score_pass(pass, piece);
            let lower = keys[0].and(valid[0]).max_unsigned(keys[1].and(valid[1]));
            let upper = keys[2].and(valid[2]).max_unsigned(keys[3].and(valid[3]));
            greatest = greatest.max_unsigned(lower.max_unsigned(upper));
        }
        let key = greatest.greatest();
        let slot = SLOTS - 1 - key as usize % SLOTS;
        if self.whole_board == 0 && !with_value {
            return (key != 0).then(|| Scored { placement: self.drop_in(slot), value: 0 });
        }

        // From here on a key has the whole value above its low byte.
        let mut best =
            if key == 0 { i64::MIN } else { i64::from(key) + (i64::from(self.key_to_value()) << 8) };
        while let Some((slot, value)) = self.next_on_whole_board() {
            best =
                best.max(value.map_or(i64::MIN, |value| i64::from(value) << 8 | (SLOTS - 1 - slot) as i64));
        }
        let slot = SLOTS - 1 - best as usize % SLOTS;
        (best != i64::MIN).then(|| Scored { placement: self.drop_in(slot), value: (best >> 8) as i32 })
    }

    #[inline(always)]
    fn score_all(mut self, piece: Piece, scores: &mut Scores) {
        let (placements, values) = scores.slots();
        let key_to_value = V::Words::splat(self.key_to_value());
        for pass in 0..self.lanes.passes.len().min(SLOTS / N) {
            let Keys { keys, rows, .. } = self.score_pass(pass, piece);
            for i in 0..4 {
                let slot = pass * N + i * N / 4;
                keys[i].drop_low_byte().add(key_to_value).store(&mut values[slot..]);
                rows[i].store_as_rows(&self.lanes.drops[slot..], &mut placements[slot..]);
            }
        }
        let (mut illegal, mut too_high) = (0, self.too_high & !self.whole_board);
        while too_high != 0 {
            illegal |= 1 << self.lanes.slot_of_lane[too_high.trailing_zeros() as usize];
            too_high &= too_high - 1;
        }
        while let Some((slot, value)) = self.next_on_whole_board() {
            values[slot] = value.unwrap_or(0);
            illegal |= u64::from(value.is_none()) << slot;
        }
        scores.keep(self.lanes.count, illegal);
    }

    #[inline(always)]
    fn score_pass(&mut self, index: usize, piece: Piece) -> Keys<V::Words> {
        let (pass, board, weights) =
            (&self.lanes.passes[index], self.position.board(), &self.weights.changes);
        let (first, top) = (index * N % SLOTS, board.stack_height() as u8);
        let changes = if piece == Piece::I {
            changes::score::<N, V, BANDS, 4>(pass, &self.surface, top, weights)
        } else {
            changes::score::<N, V, BANDS, 3>(pass, &self.surface, top, weights)
        };
        changes.y.store(self.rows[first..].first_chunk_mut().expect("the passes fill the slots"));

        let used = V::load(&pass.used);
        let too_high = changes.y.add(V::load(&pass.height)).greater_signed(V::splat(board.height() as u8));
        let mut valid = used.without(changes.needs_whole_board.or(too_high));
        if self.whole_board >> first != 0 {
            valid = valid.without(lanes_in::<N, V>(self.whole_board >> first));
        }
        self.whole_board |= changes.needs_whole_board.and(used).signs() << first;
        self.too_high |= too_high.and(used).signs() << first;

        let mut keys = changes.scaled;
        for (i, keys) in keys.iter_mut().enumerate() {
            *keys = keys.add(V::Words::load(&KEY_OFFSETS[first + i * N / 4..]));
        }
        let zero = V::splat(0);
        Keys {
            keys,
            valid: V::widen(valid, valid, valid, valid),
            rows: V::widen(zero, zero, changes.y, zero),
        }
    }

    /// What to add to a key's upper 24 bits to get the drop's value.
    #[inline(always)]
    fn key_to_value(&self) -> i32 {
        self.stack.value(self.position.board(), &self.weights.baseline) + self.weights.per_piece - NO_CHANGE
    }

    /// Scores one more of the drops that need the whole board: its slot, and its value if it is legal.
    #[inline(always)]
    fn next_on_whole_board(&mut self) -> Option<(usize, Option<i32>)> {
        if self.whole_board == 0 {
            return None;
        }
        let lane = self.whole_board.trailing_zeros() as usize;
        self.whole_board &= self.whole_board - 1;
        let slot = usize::from(self.lanes.slot_of_lane[lane]) % SLOTS;
        let (drop, board) =
            (Placement { y: self.rows[lane], ..self.lanes.drops[slot] }, self.position.board());
        if !self.position.survives(drop) {
            return Some((slot, None));
        }
        Some((slot, Some(self.stack.value_after(board, drop, board.rows_filled_by(drop), self.weights))))
    }

    #[inline(always)]
    fn drop_in(&self, slot: usize) -> Placement {
        Placement {
            y: self.rows[usize::from(self.lanes.lane_of_slot[slot]) % SLOTS],
            ..self.lanes.drops[slot]
        }
    }
}

/// 255 in each lane whose bit is set.
#[inline(always)]
fn lanes_in<const N: usize, V: Bytes<N>>(lanes: u64) -> V {
    let (mut byte, mut bit) = (PerLane([0; N]), PerLane([0; N]));
    for lane in 0..N {
        (byte.0[lane], bit.0[lane]) = (lane as u8 / 8, 1 << (lane % 8));
    }
    let bytes = V::table(&u128::from(lanes).to_le_bytes()).lookup(V::load(&byte));
    bytes.and(V::load(&bit)).equals(V::load(&bit))
}
