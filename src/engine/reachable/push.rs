//! The turn of the `push` system, for a whole map of pieces at once.

use super::lanes::Lanes;
use super::map::Map;
use crate::engine::rotation::Offset;

/// Where `pieces` are after a turn and its push. The caller checks that they fit there.
///
/// `from` and `to` lead from the top left cell of the box to the corners of the old and the new shape,
/// and `cells` are those of the new one.
///
/// ```text
///   X X | # #    two collide in one row of the left half: two columns to the right
///   X # | # .    one does: one column
///   X # | # X    both halves collide: no turn
/// ```
#[inline(always)]
pub(super) fn pushed<L: Lanes>(
    free: Map<L>,
    pieces: Map<L>,
    from: Offset,
    to: Offset,
    cells: &[Offset; 4],
) -> Map<L> {
    let (across, up) = (to.0 - from.0, to.1 - from.1);
    // For each half of the box: a cell collides in this row, one does in any row, two do in one row.
    let mut in_row = [[free.empty(); 4]; 2];
    let (mut one, mut two) = ([free.empty(); 2], [free.empty(); 2]);
    for &(x, y) in cells {
        let (half, collides) = (usize::from(to.0 + x >= 2), free.solid_at((across + x, up + y)));
        two[half] |= collides & in_row[half][y as usize];
        one[half] |= collides;
        in_row[half][y as usize] |= collides;
    }
    let (left, right) = (one[0] & !one[1], one[1] & !one[0]);
    let pushes = [right & two[1], right & !two[1], !(one[0] | one[1]), left & !two[0], left & two[0]];
    let mut turned = free.empty();
    for (columns, pushed) in (-2..).zip(pushes) {
        turned |= (pieces & pushed).right(across + columns);
    }
    turned.up(up)
}
