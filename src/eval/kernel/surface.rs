//! Tables about the board before the move, built once per move for the lanes to look up.

use super::stack::{Cells, Stack};
use super::vector::{Bytes, Columns, NIBBLE_COUNTS, NOWHERE};
use super::weights::Needs;
use crate::engine::{Band, Board};

/// A table with an entry for each of `16 * BANDS` rows.
#[derive(Clone, Copy)]
pub(super) struct ByRow<V, const BANDS: usize>([V; BANDS]);

impl<V, const BANDS: usize> ByRow<V, BANDS> {
    #[inline(always)]
    pub(super) fn at<const N: usize>(self, y: V) -> V
    where
        V: Bytes<N>,
    {
        if BANDS == 1 { self.0[0].lookup(y) } else { self.0[0].lookup_wide(self.0[BANDS - 1], y) }
    }
}

/// The tables. Those that the weights do not need are 0.
pub(super) struct Surface<V, const BANDS: usize> {
    pub(super) heights: V,
    /// Added to a [`level`], this gives the depth of a well cell at that row above the column's top.
    /// In a column with an exposed deep hole it gives [`TOO_DEEP`] or more instead.
    pub(super) floors: V,
    /// The low and the high byte of each row.
    pub(super) rows: [ByRow<V, BANDS>; 2],
    /// 255 for a column that has no hole.
    pub(super) solid: V,
    /// How many rows below this one have no hole.
    pub(super) clean_rows_below: ByRow<V, BANDS>,
    /// The steps, as bits `step + 2`, that occur to the left and to the right of each column.
    pub(super) steps_beyond: [V; 2],
    /// The bumpiness to the left of each column, modulo 256.
    pub(super) bumpiness_before: V,
    /// One more than the `y` of each column's highest hole, or 0.
    pub(super) hole_tops: Band,
}

/// A well depth from here up sends the drop to be scored on the whole board.
pub(super) const TOO_DEEP: u8 = 96;

/// Rows are offset by this much, so that a floor that is looked up as 0 counts as very high.
const LEVEL_OFFSET: u8 = 64;

/// Row `y + up`, ready to be added to a floor.
#[inline(always)]
pub(super) fn level<const N: usize, V: Bytes<N>>(y: V, up: u8) -> V {
    y.add(V::splat(up.wrapping_sub(LEVEL_OFFSET)))
}

/// The true floors of columns with these heights.
#[inline(always)]
pub(super) fn floors<const N: usize, V: Bytes<N>>(heights: V) -> V {
    V::splat(LEVEL_OFFSET + 1).sub(heights)
}

/// `1 << (step + 2)` for the steps from -2 to 2, and 0 for the others.
#[inline(always)]
pub(super) fn step_bit<const N: usize, V: Bytes<N>>(step: V) -> V {
    let index = step.add(V::splat(2)).min_unsigned(V::splat(5));
    V::table(&[1, 2, 4, 8, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]).lookup(index)
}

/// The number of distinct steps in a union of [`step_bit`]s.
#[inline(always)]
pub(super) fn count_steps<const N: usize, V: Bytes<N>>(bits: V) -> V {
    V::table(&NIBBLE_COUNTS).lookup(bits.and(V::splat(15))).sub(bits.greater_signed(V::splat(15)))
}

/// A table in which column `x` has what `x + offset` had, or 0.
#[inline(always)]
fn shifted<const N: usize, V: Bytes<N>>(table: V, offset: isize) -> V {
    static WINDOW: [[u8; 16]; 3] =
        [[NOWHERE; 16], [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], [NOWHERE; 16]];
    table
        .lookup(V::table(WINDOW.as_flattened()[(16 + offset) as usize..].first_chunk().expect("16 are left")))
}

impl<V, const BANDS: usize> Surface<V, BANDS> {
    #[inline(always)]
    pub(super) fn new<const N: usize>(board: &Board, stack: Stack<V::Columns, BANDS>, needs: Needs) -> Self
    where
        V: Bytes<N>,
    {
        let (zero, heights) = (V::splat(0), V::table(board.padded_heights()));
        let mut surface = Self {
            heights,
            floors: floors(heights),
            rows: [ByRow([zero; BANDS]); 2],
            solid: zero,
            clean_rows_below: ByRow([zero; BANDS]),
            steps_beyond: [zero; 2],
            bumpiness_before: zero,
            hole_tops: if needs.terrain { stack.hole_tops() } else { Band::default() },
        };
        for (band, rows) in board.rows().as_chunks().0[..BANDS].iter().enumerate() {
            [surface.rows[0].0[band], surface.rows[1].0[band]] = V::split_tables(rows);
        }

        let deep_holes = exposed_deep_holes(stack);
        if deep_holes.any() {
            keep_as_a_branch();
            let safe = V::narrow_table(deep_holes.equals(V::Columns::splat(0)));
            surface.floors = surface.floors.and(safe).or(V::splat(LEVEL_OFFSET + TOO_DEEP).without(safe));
        }

        // The step from each column to the next, where there is a next.
        let columns = V::table(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]);
        let has_next = V::splat(board.width() as u8).greater_signed(columns);
        let steps = shifted(surface.heights, 1).sub(surface.heights);

        if needs.detail {
            let holes = stack.covered().without(stack.filled);
            surface.solid = V::narrow_table(holes.overlaid().equals(V::Columns::splat(0)));
            surface.clean_rows_below = clean_rows_below(holes);
            let bits = step_bit(steps).and(has_next);
            let (mut left, mut right) = (shifted(bits, -1), bits);
            for reach in [1, 2, 4, 8] {
                (left, right) = (left.or(shifted(left, -reach)), right.or(shifted(right, reach)));
            }
            surface.steps_beyond = [left, right];
        }
        if needs.outline {
            let mut sums = shifted(steps.abs(), -1);
            for reach in [1, 2, 4, 8] {
                sums = sums.add(shifted(sums, -reach));
            }
            surface.bumpiness_before = sums;
        }
        surface
    }
}

/// A predicted branch lets the lanes start before its condition is known. A select would not.
#[cold]
fn keep_as_a_branch() {}

/// Lane `y` masks the rows below `y` out of the set of rows without a hole, and counts them.
#[inline(always)]
fn clean_rows_below<const N: usize, V: Bytes<N>, const BANDS: usize>(
    holes: Cells<V::Columns, BANDS>,
) -> ByRow<V, BANDS> {
    const BELOW: [u16; 16] =
        [0, 1, 3, 7, 0xf, 0x1f, 0x3f, 0x7f, 0xff, 0x1ff, 0x3ff, 0x7ff, 0xfff, 0x1fff, 0x3fff, 0x7fff];
    let (mut table, mut in_lower_bands) = ([V::splat(0); BANDS], V::Columns::splat(0));
    for (table, holes) in table.iter_mut().zip(holes.0) {
        let hole_rows = holes.union();
        *table = V::narrow_table(V::Columns::load(&BELOW).without(hole_rows).count().add(in_lower_bands));
        in_lower_bands = V::Columns::splat(u16::MAX).without(hole_rows).count();
    }
    ByRow(table)
}

/// The columns with a hole, two or more cells deep, that a drop beside it could turn into a well.
///
/// The lanes take a hole to be one cell deep, so they cannot score a drop that makes a well in these.
///
/// ```text
/// # # .
/// # h .     h has a hole below it, and one side open to the sky
/// # . #
/// ```
#[inline(always)]
fn exposed_deep_holes<C: Columns, const BANDS: usize>(stack: Stack<C, BANDS>) -> C {
    let (empty, covered) = (stack.empty(), stack.covered());
    let sky = empty.without(covered);
    covered.and(empty).and(sky.on_the_left().or(sky.on_the_right())).down(1).and(empty).overlaid()
}
