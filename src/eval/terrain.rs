//! The features of the top of the stack: how well it takes the next pieces, and how far down its holes
//! start. They need only two numbers per column.

use super::Feature::{self, *};

/// In the order that [`measure`] gives them.
pub(super) const FEATURES: [Feature; 14] = [
    FlatSteps,
    Cliffs,
    CliffExcess,
    DeepWells,
    BlockedSz,
    BlockedJl,
    ScarceSz,
    ScarceJl,
    EdgeHeight,
    MinHeight,
    HasHoles,
    TopHole,
    HoleLids,
    DigCells,
];

/// The maximum of each, on a stack of 32 rows.
pub(super) const MAX_VALUES: [i32; FEATURES.len()] = [15, 15, 127, 8, 2, 2, 2, 6, 64, 32, 1, 31, 32, 127];

/// `cliff_excess` counts what a step has beyond this.
pub(super) const TALL_CLIFF: u8 = 5;

/// The features of columns with these heights. `hole_tops` has one more than the `y` of each column's
/// highest hole, or 0.
#[inline(always)]
pub(super) fn measure(heights: &[u16], hole_tops: &[u16]) -> [i32; FEATURES.len()] {
    // For each step from -3 (or less) to 3 (or more), a bit for each column that it leads out of.
    let (mut columns, mut cliff_excess) = ([0u32; 7], 0);
    for (x, pair) in heights.windows(2).enumerate() {
        columns[((i32::from(pair[1]) - i32::from(pair[0])).clamp(-3, 3) + 3) as usize] |= 1 << x;
        cliff_excess += pair[0].abs_diff(pair[1]).saturating_sub(TALL_CLIFF.into());
    }
    let [down_far, down_2, down_1, flat, up_1, up_2, up_far] = columns;
    let count = |columns: u32| columns.count_ones() as i32;

    // Where S and Z rest with nothing empty under them: upright, or lying.
    //
    //   S                          Z
    //   S S       S S            Z Z     Z Z
    //   # S     S S #            Z #     # Z Z
    let s_spots = count(down_1) + count(flat << 1 & up_1);
    let z_spots = count(up_1) + count(down_1 << 1 & flat);
    let both_with = |most: i32| i32::from(s_spots <= most) + i32::from(z_spots <= most);
    // Each way that J or L rests flush has a flat step, except the one that hooks over a step of two.
    let (j_spots, l_spots) = (count(flat | up_2), count(flat | down_2));
    let [top_hole, hole_lids, dig_cells] = digging(heights, hole_tops);
    [
        count(flat),
        count(down_far | up_far),
        cliff_excess.min(127).into(),
        count((down_far << 1 | 1) & (up_far | 1 << (heights.len() - 1))),
        both_with(0),
        i32::from(j_spots == 0) + i32::from(l_spots == 0),
        both_with(1),
        (3 - j_spots).max(0) + (3 - l_spots).max(0),
        i32::from(heights[0] + heights[heights.len() - 1]),
        heights.iter().fold(u16::MAX, |least, &height| least.min(height)).into(),
        (top_hole > 0).into(),
        top_hole.into(),
        hole_lids.into(),
        dig_cells.into(),
    ]
}

/// `top_hole`, `hole_lids` and `dig_cells`.
///
/// ```text
/// d # d d #     The rows from the highest hole (h) to the top of its column must clear before it is
/// d # # d #     open. They hold no hole, so the heights give their empty cells (d).
/// # h # . #
/// ```
#[inline(always)]
fn digging(heights: &[u16], hole_tops: &[u16]) -> [u16; 3] {
    let columns = || heights.iter().copied().zip(hole_tops.iter().copied());
    let top_hole = columns().fold(0, |top, (_, hole)| top.max(hole));
    let (mut lids, mut roof) = (0, 0);
    for (height, hole) in columns().filter(|&(_, hole)| hole > 0) {
        lids += (height - hole).min(2);
        roof = roof.max(if hole == top_hole { height } else { 0 });
    }
    let cells: u16 = heights.iter().map(|&height| roof.saturating_sub(height.max(top_hole))).sum();
    [top_hole, lids, cells.min(127)]
}
