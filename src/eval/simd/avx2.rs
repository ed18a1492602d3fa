//! The AVX2 back end: 32 byte lanes.

use std::arch::x86_64::*;

use super::x86_columns::{X86Columns, has_bit_instructions};
use crate::engine::{Board, Piece, Placement, Position};
use crate::eval::Scores;
use crate::eval::kernel::{self, Bytes, KernelWeights, Needs, PerLane, Words};

/// Proof that the CPU can run this back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::eval) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && has_bit_instructions()).then_some(Self(()))
    }

    pub(super) fn name(self) -> &'static str {
        "avx2"
    }
}

entry_points!(Avx2, "avx2,popcnt,lzcnt,bmi1,bmi2", Bytes32, 32);

#[derive(Clone, Copy)]
struct Bytes32(__m256i);

#[derive(Clone, Copy)]
struct Words8(__m256i);

impl Bytes<32> for Bytes32 {
    type Words = Words8;
    type Columns = X86Columns<false>;

    operations! {
        lookup(index) = _mm256_shuffle_epi8;
        add(other) = _mm256_add_epi8;
        saturating_add(other) = _mm256_adds_epu8;
        sub(other) = _mm256_sub_epi8;
        saturating_sub(other) = _mm256_subs_epu8;
        and(other) = _mm256_and_si256;
        or(other) = _mm256_or_si256;
        xor(other) = _mm256_xor_si256;
        abs() = _mm256_abs_epi8;
        max_signed(other) = _mm256_max_epi8;
        min_unsigned(other) = _mm256_min_epu8;
        equals(other) = _mm256_cmpeq_epi8;
        greater_signed(other) = _mm256_cmpgt_epi8;
    }

    #[inline(always)]
    fn lookup_wide(self, upper: Self, index: Self) -> Self {
        // Each half sees the other's indices with their top bit set.
        self.lookup(index.saturating_add(Self::splat(0x70))).or(upper.lookup(index.sub(Self::splat(16))))
    }

    out_of_line!("avx2,popcnt,lzcnt,bmi1,bmi2");

    #[inline(always)]
    fn load_blocks<'a>(block: impl Fn(usize) -> &'a [u8; 16]) -> Self {
        let (low, high) = (block(0), block(1));
        // SAFETY: each load reads one 16-byte array.
        Self(unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) })
    }

    #[inline(always)]
    fn into_words(self) -> Words8 {
        Words8(self.0)
    }

    #[inline(always)]
    fn load(lanes: &PerLane<32>) -> Self {
        // SAFETY: the load reads one byte per lane, which is the size of the array.
        unsafe { Self(_mm256_loadu_si256(lanes.0.as_ptr().cast())) }
    }

    #[inline(always)]
    fn table(entries: &[u8; 16]) -> Self {
        // SAFETY: the load reads 16 bytes, which is the size of `entries`.
        unsafe { Self(_mm256_broadcastsi128_si256(_mm_loadu_si128(entries.as_ptr().cast()))) }
    }

    #[inline(always)]
    fn split_tables(entries: &[u16; 16]) -> [Self; 2] {
        // SAFETY: the load reads 32 bytes, which is the size of `entries`.
        unsafe {
            let evens_then_odds = Self::table(&[0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15]);
            let sorted = _mm256_shuffle_epi8(_mm256_loadu_si256(entries.as_ptr().cast()), evens_then_odds.0);
            [
                Self(_mm256_permute4x64_epi64::<0b10_00_10_00>(sorted)),
                Self(_mm256_permute4x64_epi64::<0b11_01_11_01>(sorted)),
            ]
        }
    }

    #[inline(always)]
    fn to_array(self) -> [u8; 32] {
        let mut lanes = [0; 32];
        // SAFETY: the store writes exactly the bytes of the local array.
        unsafe { _mm256_storeu_si256(lanes.as_mut_ptr().cast(), self.0) };
        lanes
    }

    composites! {
        fn high_nibble(self) -> Self {
            Self(_mm256_srli_epi16::<4>(self.0)).and(Self::splat(15))
        }
        fn splat(value: u8) -> Self {
            Self(_mm256_set1_epi8(value as i8))
        }
        fn without(self, other: Self) -> Self {
            Self(_mm256_andnot_si256(other.0, self.0))
        }
        fn narrow_table(entries: Self::Columns) -> Self {
            Self(_mm256_permute4x64_epi64::<0b10_00_10_00>(_mm256_packs_epi16(entries.0, entries.0)))
        }
        fn signs(self) -> u64 {
            u64::from(_mm256_movemask_epi8(self.0) as u32)
        }
        fn zip(self, other: Self) -> [Self; 2] {
            [Self(_mm256_unpacklo_epi8(self.0, other.0)), Self(_mm256_unpackhi_epi8(self.0, other.0))]
        }
        fn half(self) -> Self {
            Self(_mm256_srli_epi16::<1>(self.0)).and(Self::splat(127))
        }
    }
}

impl Words for Words8 {
    operations! {
        add(other) = _mm256_add_epi32;
        and(other) = _mm256_and_si256;
        max_unsigned(other) = _mm256_max_epu32;
        multiply_halves(other) = _mm256_madd_epi16;
    }

    #[inline(always)]
    fn load(lanes: &[i32]) -> Self {
        // SAFETY: the slice is cut to 8 words, which is one vector.
        unsafe { Self(_mm256_loadu_si256(lanes[..8].as_ptr().cast())) }
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i32]) {
        // SAFETY: the slice is cut to 8 words, which is one vector.
        unsafe { _mm256_storeu_si256(lanes[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn store_as_rows(self, drops: &[Placement], out: &mut [Placement]) {
        let rows = self.and(Self::splat(0xff_0000)).0;
        // SAFETY: both slices are cut to 8 placements, which is one vector. Only the `y` byte changes, and
        // any value of it is valid. The `simd` module asserts that layout.
        unsafe {
            let placements = _mm256_or_si256(_mm256_loadu_si256(drops[..8].as_ptr().cast()), rows);
            _mm256_storeu_si256(out[..8].as_mut_ptr().cast(), placements)
        }
    }

    composites! {
        fn splat(value: i32) -> Self {
            Self(_mm256_set1_epi32(value))
        }
        fn drop_low_byte(self) -> Self {
            Self(_mm256_srli_epi32::<8>(self.0))
        }
        fn greatest(self) -> u32 {
            let four = _mm_max_epu32(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            let two = _mm_max_epu32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
            _mm_cvtsi128_si32(_mm_max_epu32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two))) as u32
        }
    }
}
