//! The features of [`terrain`](crate::eval::terrain), with a byte lane for each drop that clears nothing.
//!
//! The lanes walk their new surfaces together, a column at a time. The steps into and out of a column
//! each look up a byte, and where both have a bit, a pattern is counted. A byte counts two patterns,
//! one in each nibble.

use super::lanes::Pass;
use super::vector::Bytes;
use crate::engine::Board;
use crate::eval::terrain::FEATURES;

/// Steps are indexed from -3 (or less) to 3 (or more), and then comes the wall.
const WALL: u8 = 7;
const LOW: u8 = 0x01;
const HIGH: u8 = 0x10;
const BOTH: u8 = LOW | HIGH;

/// For the step into a column, if it matters, and for the step out of it.
type Patterns = (Option<[u8; 8]>, [u8; 8]);

#[rustfmt::skip]
const PATTERNS: [Patterns; 5] = [
    //       -3    -2   -1    0    1  2  3  wall      -3    -2    -1   0     1     2    3     wall     low, high
    (None,                                           [HIGH, 0,    0,   LOW,  0,    0,   HIGH, 0]),    // flat, cliff
    (None,                                           [0,    HIGH, 0,   0,    0,    LOW, 0,    0]),    // up 2, down 2
    (None,                                           [0,    0,    LOW, 0,    HIGH, 0,   0,    0]),    // upright S, Z
    (Some([0,    0,   HIGH, LOW, 0, 0, 0, 0]),       [0,    0,    0,   HIGH, LOW,  0,   0,    0]),    // lying S, Z
    (Some([BOTH, LOW, 0,    0,   0, 0, 0, BOTH]),    [0,    0,    0,   0,    0,    LOW, BOTH, BOTH]), // open, deep well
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

/// The features once each drop has landed on its row `y`.
#[inline(always)]
pub(super) fn measure<const N: usize, V: Bytes<N>>(
    pass: &Pass<N>,
    board: &Board,
    y: V,
) -> [V; FEATURES.len()] {
    let (zero, fourth_row) = (V::splat(0), y.add(V::splat(4)));
    let (mut counts, mut step_in) = ([zero; PATTERNS.len()], V::splat(WALL));
    let (mut first, mut previous) = (zero, zero);
    for (x, (&old, headroom)) in board.heights().iter().zip(&pass.headroom).enumerate() {
        let height = V::splat(old).max_signed(fourth_row.saturating_sub(V::load(headroom)));
        if x == 0 {
            first = height;
        } else {
            let step_out = height.add(V::splat(3)).saturating_sub(previous).min_unsigned(V::splat(6));
            count_patterns(&mut counts, step_in, step_out);
            step_in = step_out;
        }
        previous = height;
    }
    count_patterns(&mut counts, step_in, V::splat(WALL));

    let [(flat, cliffs), (up_2, down_2), (s_spots, z_spots), (open_wells, deep_wells)] =
        [nibbles(counts[0]), nibbles(counts[1]), nibbles(counts[2].add(counts[3])), nibbles(counts[4])];
    [
        flat,
        up_2.add(down_2),
        cliffs,
        open_wells,
        deep_wells,
        lacks(flat, 1),
        lacks(s_spots, 1).add(lacks(z_spots, 1)),
        lacks(flat.or(up_2), 1).add(lacks(flat.or(down_2), 1)),
        lacks(s_spots, 2).add(lacks(z_spots, 2)),
        first.add(previous),
    ]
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
