//! Scoring every drop of a piece, and picking the best.

use super::lanes::{LaneCache, Pass, PassKind, PieceLanes};
use super::stack::Stack;
use super::surface::{Surface, exposed_deep_holes};
use super::vector::{Bytes, Columns, PerLane, Words};
use super::weights::{KernelWeights, Needs};
use super::{Wanted, changes};
use crate::engine::{Piece, Placement, Position};
use crate::eval::scores::SLOTS;
use crate::eval::{Scored, Scores};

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

/// Scores the drops of `piece` on a stack that fits in `BANDS` bands with a piece on top.
#[inline(always)]
pub(in crate::eval) fn score_drops<const N: usize, V: Bytes<N>, const BANDS: usize>(
    cache: &LaneCache<N>,
    position: &Position<'_>,
    piece: Piece,
    weights: &KernelWeights,
    needs: Needs,
    wanted: Wanted<'_>,
) -> Option<Scored> {
    let board = position.board();
    let (lanes, stack) = (cache.get(board.width(), piece), Stack::<V::Columns, BANDS>::of(board));
    let surface = Surface::<V, BANDS>::new(board, stack.covered().without(stack.filled), needs);
    let (mut rows, mut keys) = ([0; SLOTS], [0; SLOTS]);
    let mut drops = Drops {
        lanes,
        position,
        weights,
        needs,
        rows: &mut rows,
        keys: &mut keys,
        greatest: V::Words::splat(0),
        whole_board: lanes_beside(lanes, exposed_deep_holes(stack)),
        too_high: 0,
    };
    for pass in &lanes.passes {
        match pass.kind {
            PassKind::ThreeQuarters => drops.score_pass::<BANDS, 3, 3>(pass, &surface),
            PassKind::Remainder => drops.score_pass::<BANDS, 3, 1>(pass, &surface),
            PassKind::Full => drops.score_pass::<BANDS, 3, 4>(pass, &surface),
            PassKind::Long => drops.score_pass::<BANDS, 4, 4>(pass, &surface),
        }
    }
    drops.finish(stack, wanted)
}

/// A bit for each lane that probes one of the `columns` that are not 0.
#[inline(always)]
fn lanes_beside<const N: usize>(lanes: &PieceLanes<N>, columns: impl Columns) -> u64 {
    let mut beside = 0;
    if columns.any() {
        let mut columns = columns.occupied();
        while columns != 0 {
            beside |= lanes.probing[columns.trailing_zeros() as usize];
            columns &= columns - 1;
        }
    }
    beside
}

/// The drops of one piece on one board, while they are being scored.
struct Drops<'a, const N: usize, V: Bytes<N>> {
    lanes: &'a PieceLanes<N>,
    position: &'a Position<'a>,
    weights: &'a KernelWeights,
    needs: Needs,
    /// The row that each lane lands on.
    rows: &'a mut [u8; SLOTS],
    /// By slot. Those of drops that are too high or need the whole board mean nothing.
    keys: &'a mut [i32; SLOTS],
    /// The greatest of the other keys is in one of these lanes.
    greatest: V::Words,
    /// A bit for each lane that must be scored on the whole board.
    whole_board: u64,
    /// A bit for each lane that sticks out above the top, unless it clears lines.
    too_high: u64,
}

impl<const N: usize, V: Bytes<N>> Drops<'_, N, V> {
    /// Scores a pass whose piece spans `SIZE` columns and rows at most, and whose drops fill `VECTORS` widened vectors.
    #[inline(always)]
    fn score_pass<const BANDS: usize, const SIZE: usize, const VECTORS: usize>(
        &mut self,
        pass: &Pass<N>,
        surface: &Surface<V, BANDS>,
    ) {
        let (board, first) = (self.position.board(), usize::from(pass.first) & (SLOTS - N));
        let changes =
            changes::score::<N, V, BANDS, SIZE>(pass, surface, board, &self.weights.changes, self.needs);
        changes.y.store(self.rows[first..].first_chunk_mut().expect("the passes fill the slots"));

        let used = V::load(&pass.used);
        let too_high = changes.y.add(V::load(&pass.height)).greater_signed(V::splat(board.height() as u8));
        let mut exact = used.without(changes.needs_whole_board.or(too_high));
        let set_aside = self.whole_board >> first;
        self.whole_board |= changes.needs_whole_board.and(used).signs() << first;
        self.too_high |= too_high.and(used).signs() << first;

        let mut keys = changes.scaled;
        for (i, keys) in keys[..VECTORS].iter_mut().enumerate() {
            *keys = keys.add(V::Words::load(&KEY_OFFSETS[first + i * N / 4..]));
            keys.store(&mut self.keys[first + i * N / 4..]);
        }
        if set_aside != 0 {
            exact = exact.without(lanes_in::<N, V>(set_aside));
        }
        for (keys, exact) in keys[..VECTORS].iter().zip(exact.widen()) {
            self.greatest = self.greatest.max_unsigned(keys.and(exact));
        }
    }

    /// Scores the drops that the lanes could not, and gives what is wanted.
    #[inline(always)]
    fn finish<const BANDS: usize>(
        self,
        stack: Stack<V::Columns, BANDS>,
        mut wanted: Wanted<'_>,
    ) -> Option<Scored> {
        let key = self.greatest.greatest();
        if self.whole_board == 0 && matches!(wanted, Wanted::Best) {
            return (key != 0).then(|| Scored::new(self.drop_with_key(key.into()), 0));
        }
        // A drop that is scored on the whole board gets a key too, with room for any change.
        let (board, weights) = (self.position.board(), self.weights);
        let key_to_value = stack.value(&weights.baseline, self.needs) + weights.per_piece - NO_CHANGE;
        let (mut best, mut lanes) = (if key == 0 { i64::MIN } else { key.into() }, self.whole_board);
        let mut illegal = self.too_high & !lanes;
        let constant = Stack::<V::Columns, BANDS>::constant(board, weights);
        if let Wanted::All(scores) = &mut wanted {
            self.copy_lanes(key_to_value + constant, scores);
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            let slot = usize::from(self.lanes.slot_of_lane[lane]) % SLOTS;
            let drop = Placement { y: self.rows[lane], ..self.lanes.drops[slot] };
            if self.too_high >> lane & 1 == 1 && !self.position.survives(drop) {
                illegal |= 1 << lane;
                continue;
            }
            let value = stack.value_after(board, drop, weights, self.needs);
            best = best.max(i64::from(value - key_to_value) << 8 | (SLOTS - 1 - slot) as i64);
            if let Wanted::All(scores) = &mut wanted {
                scores.slots().1[slot] = value + constant;
            }
        }
        if let Wanted::All(scores) = wanted {
            scores.keep(self.lanes.count, self.lanes.slots_of(illegal));
            return None;
        }
        (best != i64::MIN)
            .then(|| Scored::new(self.drop_with_key(best), (best >> 8) as i32 + key_to_value + constant))
    }

    /// Writes every slot's drop and value.
    #[inline(always)]
    fn copy_lanes(&self, key_to_value: i32, scores: &mut Scores) {
        let (placements, values) = scores.slots();
        for (pass, (rows, keys)) in
            self.rows.as_chunks::<N>().0.iter().zip(self.keys.as_chunks::<N>().0).enumerate()
        {
            for (i, rows) in V::load(&PerLane(*rows)).widen().into_iter().enumerate() {
                let slot = pass * N + i * N / 4;
                // Stopping only past the longest list of a 10-wide board keeps this branch predictable.
                if slot >= self.lanes.count.max(34) {
                    return;
                }
                let keys = V::Words::load(&keys[i * N / 4..]);
                keys.drop_low_byte().add(V::Words::splat(key_to_value)).store(&mut values[slot..]);
                rows.store_as_rows(&self.lanes.drops[slot..], &mut placements[slot..]);
            }
        }
    }

    #[inline(always)]
    fn drop_with_key(&self, key: i64) -> Placement {
        let slot = !key as usize % SLOTS;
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
