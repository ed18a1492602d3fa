//! The vector operations that the kernel is written in. Each back end supplies them.
//!
//! The kernel must be inlined whole into a function that enables the CPU's features. So everything
//! in it is `#[inline(always)]`, and it uses `for` loops, because a closure would be compiled without them.

use crate::engine::{Band, Placement};

/// One byte for each of `N` lanes, aligned for a vector load.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(in crate::eval) struct PerLane<const N: usize>(pub(in crate::eval) [u8; N]);

/// [`Bytes::lookup`] gives 0 for this index.
pub(super) const NOWHERE: u8 = 0x80;

/// The number of bits set in each number below 16.
pub(super) const NIBBLE_COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// `N` lanes of one byte. Arithmetic wraps, and a comparison gives 255 for true and 0 for false.
///
/// A *table* is a vector whose every 16 lanes hold the same 16 entries. A lookup stays within its 16.
pub(in crate::eval) trait Bytes<const N: usize>: Copy + Send + 'static {
    type Words: Words;
    type Columns: Columns;

    /// Runs `work` in a function of its own, which has this back end's CPU features enabled.
    /// Mark the closure `#[inline(always)]`.
    fn out_of_line<R>(work: impl FnOnce() -> R) -> R;

    fn load(lanes: &PerLane<N>) -> Self;
    /// Lanes `16 * i` to `16 * i + 15` come from `block(i)`.
    fn load_blocks<'a>(block: impl Fn(usize) -> &'a [u8; 16]) -> Self;
    fn to_array(self) -> [u8; N];
    fn splat(value: u8) -> Self;
    fn table(entries: &[u8; 16]) -> Self;
    /// Two tables: the low bytes of 16 values, and their high bytes.
    fn split_tables(entries: &[u16; 16]) -> [Self; 2];
    /// A table of 16 values that are all below 128, or 255 for those that are all ones.
    fn narrow_table(entries: Self::Columns) -> Self;

    /// Each lane's entry of this table. An index is below 16, or from 128 up to find 0.
    fn lookup(self, index: Self) -> Self;
    /// The same for a table of 32 entries, whose second half is `upper`.
    fn lookup_wide(self, upper: Self, index: Self) -> Self;

    fn add(self, other: Self) -> Self;
    /// Unsigned, and stopping at 255.
    fn saturating_add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// Unsigned, and stopping at 0.
    fn saturating_sub(self, other: Self) -> Self;
    /// Shifts right by one bit, filling with zero.
    fn half(self) -> Self;
    fn high_nibble(self) -> Self;
    /// The number of bits set in each lane.
    #[inline(always)]
    fn count_ones(self) -> Self {
        let counts = Self::table(&NIBBLE_COUNTS);
        counts.lookup(self.and(Self::splat(15))).add(counts.lookup(self.high_nibble()))
    }
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn max_signed(self, other: Self) -> Self;
    fn min_unsigned(self, other: Self) -> Self;
    fn equals(self, other: Self) -> Self;
    fn greater_signed(self, other: Self) -> Self;
    /// The top bit of each lane.
    fn signs(self) -> u64;
    /// Whether any lane is not 0.
    #[inline(always)]
    fn any(self) -> bool {
        self.equals(Self::splat(0)).signs() != u64::MAX >> (64 - N)
    }

    /// Interleaves the lanes of two vectors. Of every 16 lanes, the first eight go to the first result.
    fn zip(self, other: Self) -> [Self; 2];

    /// Widens to four vectors, in which a lane has the bytes `[0, first, 0, second]`, the lowest first.
    ///
    /// Of every 16 lanes, the first four go to the first vector, the next four to the second, and so on.
    #[inline(always)]
    fn widen_pairs(first: Self, second: Self) -> [Self::Words; 4] {
        let (zero, [low, high]) = (Self::splat(0), first.zip(second));
        let ([a, b], [c, d]) = (zero.zip(low), zero.zip(high));
        [a.into_words(), b.into_words(), c.into_words(), d.into_words()]
    }
    /// Widens in the same order, to the bytes `[first, 0, second, 0]`.
    #[inline(always)]
    fn widen_unsigned_pairs(first: Self, second: Self) -> [Self::Words; 4] {
        let (zero, [low, high]) = (Self::splat(0), first.zip(second));
        let ([a, b], [c, d]) = (low.zip(zero), high.zip(zero));
        [a.into_words(), b.into_words(), c.into_words(), d.into_words()]
    }
    /// Widens in the same order, with a lane's byte in all four places.
    #[inline(always)]
    fn widen(self) -> [Self::Words; 4] {
        let index = Self::table(&[0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]);
        let mut words = [Self::Words::splat(0); 4];
        for (i, words) in words.iter_mut().enumerate() {
            *words = self.lookup(index.add(Self::splat(4 * i as u8))).into_words();
        }
        words
    }
    /// The same bits, four lanes to a word.
    fn into_words(self) -> Self::Words;
}

/// `N / 4` lanes of 32 bits.
pub(in crate::eval) trait Words: Copy + Send {
    fn load(lanes: &[i32]) -> Self;
    fn store(self, lanes: &mut [i32]);
    /// Stores `drops` with bits 16 to 23 of this vector's lanes as their `y`.
    fn store_as_rows(self, drops: &[Placement], out: &mut [Placement]);
    fn splat(value: i32) -> Self;
    fn add(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    /// Shifts right by 8, filling with zeros.
    fn drop_low_byte(self) -> Self;
    fn max_unsigned(self, other: Self) -> Self;
    /// The greatest lane, unsigned.
    fn greatest(self) -> u32;
    /// Multiplies the signed 16-bit halves of each lane with those of `other`, and adds the two products.
    fn multiply_halves(self, other: Self) -> Self;
}

/// Sixteen rows of the board: 16 lanes of 16 bits, one lane per column.
pub(in crate::eval) trait Columns: Copy {
    /// Running sums of 32 bits.
    type Sums: Copy;
    /// How many rows of a well to count between tests for its end: more where counting is cheap.
    const WELL_STEPS: usize;

    fn load(band: &Band) -> Self;
    fn to_array(self) -> Band;
    fn splat(value: u16) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn equals(self, other: Self) -> Self;
    /// Shifts left. From 16 rows on, that gives 0.
    fn up(self, rows: u32) -> Self;
    /// Shifts right. From 16 rows on, that gives 0.
    fn down(self, rows: u32) -> Self;
    /// What each column's left neighbour has, and 0 for the first.
    fn left_neighbours(self) -> Self;
    /// What each column's right neighbour has, and 0 for the last.
    fn right_neighbours(self) -> Self;
    /// The bits set in each lane.
    fn count(self) -> Self;
    /// The low byte of `1 << lane`. The high byte is arbitrary.
    fn one_hot(self) -> Self;
    fn any(self) -> bool;
    /// The bitwise or of the lanes, in every lane.
    fn union(self) -> Self;
    fn first(self) -> u16;

    fn no_sums() -> Self::Sums;
    /// Adds these lanes times a weight, which is given in both halves of `weight`.
    fn weigh(self, weight: i32, sums: Self::Sums) -> Self::Sums;
    fn total(sums: Self::Sums) -> i32;
}
