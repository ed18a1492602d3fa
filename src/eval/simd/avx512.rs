//! The AVX-512 back end: 64 byte lanes. It needs Ice Lake, Zen 4 or later.

use std::arch::x86_64::*;

use super::x86_columns::{X86Columns, has_bit_instructions};
use crate::engine::{Board, Piece, Placement, Position};
use crate::eval::Scores;
use crate::eval::kernel::{self, Bytes, KernelWeights, Needs, PerLane, Words};

/// Proof that the CPU can run this back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::eval) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512bitalg")
            && has_bit_instructions())
        .then_some(Self(()))
    }

    pub(super) fn name(self) -> &'static str {
        "avx512"
    }
}

entry_points!(
    Avx512,
    "avx512f,avx512bw,avx512vl,avx512vbmi,avx512bitalg,popcnt,lzcnt,bmi1,bmi2",
    Bytes64,
    64
);

const EVENS: [u8; 16] = [0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30];

#[derive(Clone, Copy)]
struct Bytes64(__m512i);

#[derive(Clone, Copy)]
struct Words16(__m512i);

impl Bytes<64> for Bytes64 {
    type Words = Words16;
    type Columns = X86Columns<true>;

    operations! {
        lookup(index) = _mm512_shuffle_epi8;
        add(other) = _mm512_add_epi8;
        saturating_add(other) = _mm512_adds_epu8;
        sub(other) = _mm512_sub_epi8;
        saturating_sub(other) = _mm512_subs_epu8;
        and(other) = _mm512_and_si512;
        or(other) = _mm512_or_si512;
        xor(other) = _mm512_xor_si512;
        abs() = _mm512_abs_epi8;
        count_ones() = _mm512_popcnt_epi8;
        max_signed(other) = _mm512_max_epi8;
        min_unsigned(other) = _mm512_min_epu8;
    }

    out_of_line!("avx512f,avx512bw,avx512vl,avx512vbmi,avx512bitalg,popcnt,lzcnt,bmi1,bmi2");

    #[inline(always)]
    fn load_blocks<'a>(block: impl Fn(usize) -> &'a [u8; 16]) -> Self {
        let blocks = [block(0), block(1), block(2), block(3)];
        // SAFETY: each load reads one 16-byte array.
        unsafe {
            let low = _mm256_loadu2_m128i(blocks[1].as_ptr().cast(), blocks[0].as_ptr().cast());
            let high = _mm256_loadu2_m128i(blocks[3].as_ptr().cast(), blocks[2].as_ptr().cast());
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high))
        }
    }

    #[inline(always)]
    fn into_words(self) -> Words16 {
        Words16(self.0)
    }

    #[inline(always)]
    fn load(lanes: &PerLane<64>) -> Self {
        // SAFETY: the load reads one byte per lane, which is the size of the array.
        unsafe { Self(_mm512_loadu_si512(lanes.0.as_ptr().cast())) }
    }

    #[inline(always)]
    fn table(entries: &[u8; 16]) -> Self {
        // SAFETY: the load reads 16 bytes, which is the size of `entries`.
        unsafe { Self(_mm512_broadcast_i32x4(_mm_loadu_si128(entries.as_ptr().cast()))) }
    }

    #[inline(always)]
    fn split_tables(entries: &[u16; 16]) -> [Self; 2] {
        // SAFETY: the load reads 32 bytes, which is the size of `entries`.
        unsafe {
            let bytes = _mm512_zextsi256_si512(_mm256_loadu_si256(entries.as_ptr().cast()));
            let evens = Self::table(&EVENS);
            let odds = evens.add(Self::splat(1));
            [Self(_mm512_permutexvar_epi8(evens.0, bytes)), Self(_mm512_permutexvar_epi8(odds.0, bytes))]
        }
    }

    #[inline(always)]
    fn to_array(self) -> [u8; 64] {
        let mut lanes = [0; 64];
        // SAFETY: the store writes exactly the bytes of the local array.
        unsafe { _mm512_storeu_si512(lanes.as_mut_ptr().cast(), self.0) };
        lanes
    }

    composites! {
        fn high_nibble(self) -> Self {
            Self(_mm512_srli_epi16::<4>(self.0)).and(Self::splat(15))
        }
        fn splat(value: u8) -> Self {
            Self(_mm512_set1_epi8(value as i8))
        }
        fn without(self, other: Self) -> Self {
            Self(_mm512_andnot_si512(other.0, self.0))
        }
        fn equals(self, other: Self) -> Self {
            Self(_mm512_movm_epi8(_mm512_cmpeq_epi8_mask(self.0, other.0)))
        }
        fn greater_signed(self, other: Self) -> Self {
            Self(_mm512_movm_epi8(_mm512_cmpgt_epi8_mask(self.0, other.0)))
        }
        fn narrow_table(entries: Self::Columns) -> Self {
            Self(_mm512_permutexvar_epi8(Self::table(&EVENS).0, _mm512_zextsi256_si512(entries.0)))
        }
        fn lookup_wide(self, upper: Self, index: Self) -> Self {
            let both = _mm512_mask_blend_epi64(0b1100, self.0, upper.0);
            Self(_mm512_maskz_permutexvar_epi8(!index.signs(), index.0, both))
        }
        fn signs(self) -> u64 {
            _mm512_movepi8_mask(self.0)
        }
        fn zip(self, other: Self) -> [Self; 2] {
            [Self(_mm512_unpacklo_epi8(self.0, other.0)), Self(_mm512_unpackhi_epi8(self.0, other.0))]
        }
        fn half(self) -> Self {
            Self(_mm512_srli_epi16::<1>(self.0)).and(Self::splat(127))
        }
    }
}

impl Words for Words16 {
    operations! {
        add(other) = _mm512_add_epi32;
        and(other) = _mm512_and_si512;
        max_unsigned(other) = _mm512_max_epu32;
        multiply_halves(other) = _mm512_madd_epi16;
    }

    #[inline(always)]
    fn load(lanes: &[i32]) -> Self {
        // SAFETY: the slice is cut to 16 words, which is one vector.
        unsafe { Self(_mm512_loadu_si512(lanes[..16].as_ptr().cast())) }
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i32]) {
        // SAFETY: the slice is cut to 16 words, which is one vector.
        unsafe { _mm512_storeu_si512(lanes[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn store_as_rows(self, drops: &[Placement], out: &mut [Placement]) {
        let rows = self.and(Self::splat(0xff_0000)).0;
        // SAFETY: both slices are cut to 16 placements, which is one vector. Only the `y` byte changes, and
        // any value of it is valid. The `simd` module asserts that layout.
        unsafe {
            let placements = _mm512_or_si512(_mm512_loadu_si512(drops[..16].as_ptr().cast()), rows);
            _mm512_storeu_si512(out[..16].as_mut_ptr().cast(), placements)
        }
    }

    composites! {
        fn splat(value: i32) -> Self {
            Self(_mm512_set1_epi32(value))
        }
        fn drop_low_byte(self) -> Self {
            Self(_mm512_srli_epi32::<8>(self.0))
        }
        fn greatest(self) -> u32 {
            _mm512_reduce_max_epu32(self.0)
        }
    }
}
