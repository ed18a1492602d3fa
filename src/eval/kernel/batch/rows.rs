//! A set of rows in each lane, such as the filled cells of one column.

use std::ops::{BitAnd, BitOr, Not};

use super::PLANES;
use crate::eval::kernel::vector::Bytes;

/// A subset of the lowest `8 * P` rows. Row `y` is bit `y % 8` of plane `y / 8`.
#[derive(Clone, Copy)]
pub(super) struct Rows<const N: usize, V, const P: usize>(pub(super) [V; P]);

/// A lookup table has only 16 entries, so each plane's starts at this shift. Smaller and larger shifts
/// give the same byte as the first and the last entry.
const FIRST_SHIFT: [u8; PLANES] = [0, 4, 12];

/// For each pattern from -16 to 15 and each plane: that plane of the pattern, shifted up by each amount.
static SHIFTED: [[[u8; 16]; PLANES]; 32] = {
    let (mut tables, mut i) = ([[[0; 16]; PLANES]; 32], 0);
    while i < 32 * PLANES * 16 {
        let (pattern, plane, entry) = (i / 16 / PLANES, i / 16 % PLANES, i % 16);
        let rows = (pattern as i64 - 16) << (FIRST_SHIFT[plane] as usize + entry);
        tables[pattern][plane][entry] = (rows >> (8 * plane)) as u8;
        i += 1;
    }
    tables
};

/// For each nibble of a column and each value of it: one more than its highest row, or 0.
static HEIGHTS: [[u8; 16]; 2 * PLANES] = {
    let (mut tables, mut i) = ([[0; 16]; 2 * PLANES], 0usize);
    while i < 2 * PLANES * 16 {
        let rows = (i % 16) << (i / 16 * 4);
        tables[i / 16][i % 16] = (usize::BITS - rows.leading_zeros()) as u8;
        i += 1;
    }
    tables
};

/// For each nibble of a column and each value of it: the lowest row that it lacks, or 255.
static LOWEST_MISSING: [[u8; 16]; 2 * PLANES] = {
    let (mut tables, mut i) = ([[u8::MAX; 16]; 2 * PLANES], 0usize);
    while i < 2 * PLANES * 16 {
        if i % 16 < 15 {
            tables[i / 16][i % 16] = (i / 16 * 4) as u8 + (i % 16).trailing_ones() as u8;
        }
        i += 1;
    }
    tables
};

impl<const N: usize, V: Bytes<N>, const P: usize> Rows<N, V, P> {
    #[inline(always)]
    pub(super) fn none() -> Self {
        Self([V::splat(0); P])
    }

    #[inline(always)]
    pub(super) fn all() -> Self {
        Self([V::splat(u8::MAX); P])
    }

    /// The rows of `pattern << y`, for a pattern from -16 to 15 and a `y` of at most `8 * P`.
    #[inline(always)]
    pub(super) fn shifted(pattern: i8, y: V) -> Self {
        let (tables, mut rows) = (&SHIFTED[(pattern + 16) as usize], Self::none());
        for p in 0..P {
            let shift = y.saturating_sub(V::splat(FIRST_SHIFT[p]));
            let index = if p + 1 < P { shift.min_unsigned(V::splat(15)) } else { shift };
            rows.0[p] = V::table(&tables[p]).lookup(index);
        }
        rows
    }

    /// Row `y + offset` and all above it, for an offset of at most 4.
    #[inline(always)]
    pub(super) fn upwards_of(y: V, offset: u8) -> Self {
        Self::shifted(-1 << offset, y)
    }

    /// `self & !other`.
    #[inline(always)]
    pub(super) fn without(mut self, other: Self) -> Self {
        for p in 0..P {
            self.0[p] = self.0[p].without(other.0[p]);
        }
        self
    }

    /// Moves each row up by one.
    #[inline(always)]
    pub(super) fn up(self) -> Self {
        let (mut rows, mut carry) = (self, V::splat(0));
        for p in 0..P {
            rows.0[p] = self.0[p].add(self.0[p]).sub(carry);
            carry = V::splat(0).greater_signed(self.0[p]);
        }
        rows
    }

    /// Moves each row down by one.
    #[inline(always)]
    pub(super) fn down(self) -> Self {
        let (mut rows, mut carry) = (self, V::splat(0));
        for p in (0..P).rev() {
            rows.0[p] = self.0[p].half().or(carry);
            carry = V::splat(128).without(self.0[p].and(V::splat(1)).equals(V::splat(0)));
        }
        rows
    }

    /// The rows below the lowest one, or all rows if there is none.
    #[inline(always)]
    pub(super) fn below_lowest(self) -> Self {
        let (mut rows, mut borrow) = (self, V::splat(u8::MAX));
        for p in 0..P {
            rows.0[p] = self.0[p].add(borrow).without(self.0[p]);
            borrow = borrow.and(self.0[p].equals(V::splat(0)));
        }
        rows
    }

    /// The planes laid over each other, so that row `y` is bit `y % 8`.
    #[inline(always)]
    pub(super) fn overlaid(self) -> V {
        let mut bits = self.0[0];
        for p in 1..P {
            bits = bits.or(self.0[p]);
        }
        bits
    }

    /// 255 in the lanes that have no row.
    #[inline(always)]
    pub(super) fn is_empty(self) -> V {
        self.overlaid().equals(V::splat(0))
    }

    #[inline(always)]
    pub(super) fn count(self) -> V {
        let mut count = self.0[0].count_ones();
        for p in 1..P {
            count = count.add(self.0[p].count_ones());
        }
        count
    }

    /// One more than the highest row, or 0.
    #[inline(always)]
    pub(super) fn height(self) -> V {
        let mut height = self.look_up_nibble(&HEIGHTS, 0);
        for nibble in 1..2 * P {
            height = height.max_signed(self.look_up_nibble(&HEIGHTS, nibble));
        }
        height
    }

    /// The lowest row that is not in the set.
    #[inline(always)]
    pub(super) fn lowest_missing(self) -> V {
        let mut row = V::splat(8 * P as u8);
        for nibble in 0..2 * P {
            row = row.min_unsigned(self.look_up_nibble(&LOWEST_MISSING, nibble));
        }
        row
    }

    #[inline(always)]
    fn look_up_nibble(self, tables: &[[u8; 16]; 2 * PLANES], nibble: usize) -> V {
        let plane = self.0[nibble / 2];
        let bits = if nibble.is_multiple_of(2) { plane.and(V::splat(15)) } else { plane.high_nibble() };
        V::table(&tables[nibble]).lookup(bits)
    }
}

impl<const N: usize, V: Bytes<N>, const P: usize> BitAnd for Rows<N, V, P> {
    type Output = Self;

    #[inline(always)]
    fn bitand(mut self, other: Self) -> Self {
        for p in 0..P {
            self.0[p] = self.0[p].and(other.0[p]);
        }
        self
    }
}

impl<const N: usize, V: Bytes<N>, const P: usize> BitOr for Rows<N, V, P> {
    type Output = Self;

    #[inline(always)]
    fn bitor(mut self, other: Self) -> Self {
        for p in 0..P {
            self.0[p] = self.0[p].or(other.0[p]);
        }
        self
    }
}

impl<const N: usize, V: Bytes<N>, const P: usize> Not for Rows<N, V, P> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::all().without(self)
    }
}
