//! The features of [`terrain`](crate::eval::terrain), with a byte lane for each drop that clears nothing.
//!
//! The lanes walk their new surfaces together, a column at a time. The steps into and out of a column
//! each look up a byte, and where both have a bit, a pattern is counted. A byte counts two patterns,
//! one in each nibble.

use super::lanes::Pass;
use super::vector::Bytes;
use crate::engine::{Band, Board};
use crate::eval::terrain::{FEATURES, TALL_CLIFF};

/// Steps are indexed from -3 (or less) to 3 (or more), and then comes the wall.
const WALL: u8 = 7;
const LOW: u8 = 0x01;
const HIGH: u8 = 0x10;
const BOTH: u8 = LOW | HIGH;

/// For the step into a column, if it matters, and for the step out of it.
type Patterns = (Option<[u8; 8]>, [u8; 8]);

#[rustfmt::skip]
const PATTERNS: [Patterns; 5] = [
    //      -3   -2  -1    0    1  2  3  wall     -3    -2    -1   0     1     2    3     wall    low, high
    (None,                                       [HIGH, 0,    0,   LOW,  0,    0,   HIGH, 0]),   // flat, cliff
    (None,                                       [0,    HIGH, 0,   BOTH, 0,    LOW, 0,    0]),   // upright J, L
    (None,                                       [0,    0,    LOW, 0,    HIGH, 0,   0,    0]),   // upright S, Z
    (Some([0,   0,  HIGH, LOW, 0, 0, 0, 0]),     [0,    0,    0,   HIGH, LOW,  0,   0,    0]),   // lying S, Z
    (Some([LOW, 0,  0,    0,   0, 0, 0, LOW]),   [0,    0,    0,   0,    0,    0,   LOW,  LOW]), // deep well
];

#[inline(always)]
fn find<const N: usize, V: Bytes<N>>(table: [u8; 8], step: V) -> V {
    V::table(&u128::from(u64::from_le_bytes(table)).to_le_bytes()).lookup(step)
}

#[inline(always)]
fn count_patterns<const N: usize, V: Bytes<N>>(counts: &mut [V; PATTERNS.len()], step_in: V, step_out: V) {
    for (count, (before, after)) in counts.iter_mut().zip(PATTERNS) {
        let found = find(after, step_out);
        *count = count.add(if let Some(before) = before { found.and(find(before, step_in)) } else { found });
    }
}

/// The features once each drop of a pass has landed on its row `y`, on a board with these `hole_tops`.
#[inline(always)]
pub(super) fn measure<const N: usize, V: Bytes<N>>(
    pass: &Pass<N>,
    board: &Board,
    hole_tops: &Band,
    y: V,
) -> [V; FEATURES.len()] {
    let (zero, fourth_row, mut scan) = (V::splat(0), y.add(V::splat(4)), Scan::new());
    let mut columns = [Column { height: zero, hole_top: zero }; Board::MAX_WIDTH];
    for (x, (column, &height)) in columns.iter_mut().zip(board.heights()).enumerate() {
        let old = Column { height: V::splat(height), hole_top: V::splat(hole_tops[x] as u8) };
        let underside = fourth_row.saturating_sub(V::load(&pass.legroom[x]));
        *column = old.under_piece(underside, fourth_row.saturating_sub(V::load(&pass.headroom[x])));
        scan.add(x, *column);
    }
    scan.finish(&columns[..board.width()])
}

/// What these features need to know about a column.
#[derive(Clone, Copy)]
pub(super) struct Column<V> {
    pub(super) height: V,
    /// One more than the `y` of its highest hole, or 0.
    pub(super) hole_top: V,
}

impl<V> Column<V> {
    /// The column once a piece fills its rows `underside..top`. Both are 0 if the piece misses it.
    #[inline(always)]
    pub(super) fn under_piece<const N: usize>(self, underside: V, top: V) -> Self
    where
        V: Bytes<N>,
    {
        let new_hole = underside.and(underside.greater_signed(self.height));
        Self { height: self.height.max_signed(top), hole_top: new_hole.max_signed(self.hole_top) }
    }
}

/// A scan over the columns, from left to right.
pub(super) struct Scan<const N: usize, V> {
    counts: [V; PATTERNS.len()],
    step_in: V,
    previous_height: V,
    min_height: V,
    cliff_excess: V,
    top_hole: V,
}

impl<const N: usize, V: Bytes<N>> Scan<N, V> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let zero = V::splat(0);
        Self {
            counts: [zero; PATTERNS.len()],
            step_in: V::splat(WALL),
            previous_height: zero,
            min_height: V::splat(255),
            cliff_excess: zero,
            top_hole: zero,
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, x: usize, Column { height, hole_top }: Column<V>) {
        if x > 0 {
            let step_out =
                height.add(V::splat(3)).saturating_sub(self.previous_height).min_unsigned(V::splat(6));
            count_patterns(&mut self.counts, self.step_in, step_out);
            self.step_in = step_out;
            let excess = height.sub(self.previous_height).abs().saturating_sub(V::splat(TALL_CLIFF));
            self.cliff_excess = self.cliff_excess.saturating_add(excess);
        }
        self.previous_height = height;
        self.min_height = self.min_height.min_unsigned(height);
        self.top_hole = self.top_hole.max_signed(hole_top);
    }

    /// The features, in the order of [`FEATURES`]. `columns` are all those that were added.
    #[inline(always)]
    pub(super) fn finish(mut self, columns: &[Column<V>]) -> [V; FEATURES.len()] {
        count_patterns(&mut self.counts, self.step_in, V::splat(WALL));
        let counts = self.counts;
        let [(flat, cliffs), (j_spots, l_spots), (s_spots, z_spots)] =
            [nibbles(counts[0]), nibbles(counts[1]), nibbles(counts[2].add(counts[3]))];
        let (hole_lids, dig_cells) = digging(columns, self.top_hole);
        [
            flat,
            cliffs,
            self.cliff_excess.min_unsigned(V::splat(127)),
            counts[4],
            lacks(s_spots, 1).add(lacks(z_spots, 1)),
            lacks(j_spots, 1).add(lacks(l_spots, 1)),
            lacks(s_spots, 2).add(lacks(z_spots, 2)),
            V::splat(3).saturating_sub(j_spots).add(V::splat(3).saturating_sub(l_spots)),
            columns[0].height.add(self.previous_height),
            self.min_height,
            self.top_hole.min_unsigned(V::splat(1)),
            self.top_hole,
            hole_lids,
            dig_cells,
        ]
    }
}

/// `hole_lids` and `dig_cells`.
#[inline(always)]
fn digging<const N: usize, V: Bytes<N>>(columns: &[Column<V>], top_hole: V) -> (V, V) {
    let zero = V::splat(0);
    let (mut lids, mut roof, mut cells) = (zero, zero, zero);
    for &Column { height, hole_top } in columns {
        let over_a_hole = height.without(hole_top.equals(zero));
        lids = lids.add(over_a_hole.sub(hole_top).min_unsigned(V::splat(2)));
        roof = roof.max_signed(over_a_hole.and(hole_top.equals(top_hole)));
    }
    for column in columns {
        cells = cells.saturating_add(roof.saturating_sub(column.height.max_signed(top_hole)));
    }
    (lids, cells.min_unsigned(V::splat(127)))
}

#[inline(always)]
fn nibbles<const N: usize, V: Bytes<N>>(counts: V) -> (V, V) {
    (counts.and(V::splat(15)), counts.high_nibble())
}

/// 1 where a count is less than `wanted`, and 0 elsewhere.
#[inline(always)]
fn lacks<const N: usize, V: Bytes<N>>(count: V, wanted: u8) -> V {
    V::splat(wanted).saturating_sub(count).min_unsigned(V::splat(1))
}
