//! The features that say how well the top of the stack takes the next pieces. They need only the heights.

use super::Feature::{self, *};

/// In the order that [`measure`] gives them.
pub(super) const FEATURES: [Feature; 10] = [
    FlatSteps,
    DoubleSteps,
    Cliffs,
    OpenWells,
    DeepWells,
    BlockedO,
    BlockedSz,
    BlockedJl,
    ScarceSz,
    EdgeHeight,
];

/// The most that each can be, on a stack of 32 rows.
pub(super) const MOST: [i32; FEATURES.len()] = [15, 15, 15, 8, 8, 1, 2, 2, 2, 64];

/// The features of columns with these heights.
#[inline(always)]
pub(super) fn measure(heights: &[u16]) -> [i32; FEATURES.len()] {
    // For each step from -3 (or less) to 3 (or more), a bit for each column that it leads out of.
    let mut columns = [0u32; 7];
    for (x, pair) in heights.windows(2).enumerate() {
        columns[((i32::from(pair[1]) - i32::from(pair[0])).clamp(-3, 3) + 3) as usize] |= 1 << x;
    }
    let [down_far, down_2, down_1, flat, up_1, up_2, up_far] = columns;
    let count = |columns: u32| columns.count_ones() as i32;
    let wells = |down: u32, up: u32| count((down << 1 | 1) & (up | 1 << (heights.len() - 1)));

    // Where S and Z rest with nothing empty under them: upright, or lying.
    //
    //   S                          Z
    //   S S       S S            Z Z     Z Z
    //   # S     S S #            Z #     # Z Z
    let s_spots = count(down_1) + count(flat << 1 & up_1);
    let z_spots = count(up_1) + count(down_1 << 1 & flat);
    let both_with = |most: i32| i32::from(s_spots <= most) + i32::from(z_spots <= most);
    [
        count(flat),
        count(down_2 | up_2),
        count(down_far | up_far),
        wells(down_2 | down_far, up_2 | up_far),
        wells(down_far, up_far),
        i32::from(flat == 0),
        both_with(0),
        // Each way that J or L rests flush has a flat step, but for the one that hooks over a step of two.
        i32::from(flat | up_2 == 0) + i32::from(flat | down_2 == 0),
        both_with(1),
        i32::from(heights[0] + heights[heights.len() - 1]),
    ]
}
