//! A set of places on the board, moved and combined all at once.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use super::lanes::Lanes;
use crate::engine::rotation::Offset;

/// A bit for each `(x, y)` in the lowest `L::BITS` rows. It marks cells, or the places of a shape by
/// the bottom left corner of its bounding box.
///
/// A lane is a column, stored upside down. The floor is the highest bit, so that a carry runs downwards.
#[derive(Clone, Copy)]
pub(super) struct Map<L>(L);

impl<L: Lanes> Map<L> {
    /// The map of `columns`, which have bit `y` for row `y`.
    #[inline(always)]
    pub(super) fn of(columns: L) -> Self {
        Map(columns.reverse_bits())
    }

    #[inline(always)]
    pub(super) fn empty(self) -> Self {
        Map(L::splat(self.0.cpu(), 0))
    }

    /// The part in the rows below `y`.
    #[inline(always)]
    pub(super) fn below(self, y: usize) -> Self {
        let rows = u64::MAX.unbounded_shl(L::BITS.saturating_sub(y) as u32);
        self & Map(L::splat(self.0.cpu(), rows))
    }

    /// The part in row `y`.
    #[inline(always)]
    pub(super) fn in_row(self, y: usize) -> Self {
        self & Map(L::splat(self.0.cpu(), (1u64 << (L::BITS - 1)).unbounded_shr(y as u32)))
    }

    /// The part in the columns left of `x`.
    #[inline(always)]
    pub(super) fn left_of(self, x: usize) -> Self {
        self & Map(L::first(self.0.cpu(), x))
    }

    /// The part in column `x`.
    #[inline(always)]
    pub(super) fn in_column(self, x: usize) -> Self {
        self.left_of(x + 1) & !self.left_of(x)
    }

    /// Moved to the right, or to the left if `columns` is negative.
    #[inline(always)]
    pub(super) fn right(self, columns: i8) -> Self {
        Map(self.0.slide(columns))
    }

    /// Moved up, or down if `rows` is negative.
    #[inline(always)]
    pub(super) fn up(self, rows: i8) -> Self {
        Map(self.0.shr(rows.max(0) as u32).shl((-rows).max(0) as u32))
    }

    /// Given the free cells: the places from which the cell at this offset is filled, wall or floor.
    /// A cell above the map's rows counts as free, even in a wall.
    #[inline(always)]
    pub(super) fn solid_at(self, (x, y): Offset) -> Self {
        // A shift brings in zeros, which must mean free from above and solid from anywhere else.
        let free = self.right(-x);
        if y >= 0 { (!free).up(-y) } else { !free.up(-y) }
    }

    /// These places, which must lie within `fits`, and every place that they can fall to. Adding the two
    /// maps sends a carry down each run of `fits`, and the carry clears the bits that it passes.
    ///
    /// ```text
    ///            top          floor
    ///   fits     1 1 1 1 0 1 1 0
    ///   self     0 1 0 0 0 0 0 0
    ///   sum      1 0 0 0 1 1 1 0
    ///   fallen   0 1 1 1 0 0 0 0
    /// ```
    #[inline(always)]
    pub(super) fn fall(self, fits: Self) -> Self {
        self | fits & !Map(fits.0.wrapping_add(self.0))
    }

    /// The places that fall from the top row: [`fall`](Self::fall) with a carry into every column.
    #[inline(always)]
    pub(super) fn open_to_the_sky(self) -> Self {
        self & !Map(self.0.wrapping_add(L::splat(self.0.cpu(), 1)))
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0.is_zero()
    }

    /// How many places the four hold in all.
    #[inline(always)]
    pub(super) fn count([a, b, c, d]: [Self; 4]) -> usize {
        L::count_ones([a.0, b.0, c.0, d.0])
    }

    /// Bit `x * L::BITS + y` for each place, so that the bits are in the order of placements.
    #[inline(always)]
    pub(super) fn words(self) -> [u64; 16] {
        self.0.reverse_bits().words()
    }
}

impl<L: Lanes> BitAnd for Map<L> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Map(self.0.and(other.0))
    }
}

impl<L: Lanes> BitOr for Map<L> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Map(self.0.or(other.0))
    }
}

impl<L: Lanes> BitOrAssign for Map<L> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<L: Lanes> Not for Map<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Map(self.0.not())
    }
}
