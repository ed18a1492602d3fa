//! Sixteen columns in a 256-bit register, for both x86 back ends.

use std::arch::x86_64::*;

use crate::engine::Band;
use crate::eval::kernel::Columns;

/// Whether the CPU has the scalar bit instructions that came with AVX2.
pub(super) fn has_bit_instructions() -> bool {
    is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
}

/// Only the AVX-512 back end uses this with `AVX512` set.
#[derive(Clone, Copy)]
pub(super) struct X86Columns<const AVX512: bool>(pub(super) __m256i);

impl<const AVX512: bool> Columns for X86Columns<AVX512> {
    type Sums = __m256i;
    const WELL_STEPS: usize = if AVX512 { 6 } else { 4 };

    operations! {
        add(other) = _mm256_add_epi16;
        sub(other) = _mm256_sub_epi16;
        and(other) = _mm256_and_si256;
        or(other) = _mm256_or_si256;
        abs() = _mm256_abs_epi16;
        equals(other) = _mm256_cmpeq_epi16;
    }

    #[inline(always)]
    fn load(band: &Band) -> Self {
        // SAFETY: the load reads 32 bytes, which is the size of a band.
        unsafe { Self(_mm256_loadu_si256(band.as_ptr().cast())) }
    }

    #[inline(always)]
    fn to_array(self) -> Band {
        let mut band = [0; 16];
        // SAFETY: the store writes exactly the bytes of the local array.
        unsafe { _mm256_storeu_si256(band.as_mut_ptr().cast(), self.0) };
        band
    }

    composites! {
        fn splat(value: u16) -> Self {
            Self(_mm256_set1_epi16(value as i16))
        }
        fn without(self, other: Self) -> Self {
            Self(_mm256_andnot_si256(other.0, self.0))
        }
        fn up(self, rows: u32) -> Self {
            Self(_mm256_sll_epi16(self.0, _mm_cvtsi32_si128(rows as i32)))
        }
        fn down(self, rows: u32) -> Self {
            Self(_mm256_srl_epi16(self.0, _mm_cvtsi32_si128(rows as i32)))
        }
        fn left_neighbours(self) -> Self {
            Self(_mm256_alignr_epi8::<14>(self.0, _mm256_permute2x128_si256::<0x08>(self.0, self.0)))
        }
        fn right_neighbours(self) -> Self {
            Self(_mm256_alignr_epi8::<2>(_mm256_permute2x128_si256::<0x81>(self.0, self.0), self.0))
        }
        fn count(self) -> Self {
            if AVX512 {
                return Self(_mm256_popcnt_epi16(self.0));
            }
            let counts = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(counts, _mm256_and_si256(self.0, nibble));
            let high = _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), nibble));
            Self(_mm256_maddubs_epi16(_mm256_add_epi8(low, high), _mm256_set1_epi8(1)))
        }
        fn one_hot(self) -> Self {
            if AVX512 {
                return Self(_mm256_sllv_epi16(_mm256_set1_epi16(1), self.0));
            }
            let bits = _mm256_broadcastsi128_si256(_mm_set_epi64x(0, 0x8040_2010_0804_0201_u64 as i64));
            Self(_mm256_shuffle_epi8(bits, _mm256_min_epu16(self.0, _mm256_set1_epi16(8))))
        }
        fn any(self) -> bool {
            _mm256_testz_si256(self.0, self.0) == 0
        }
        fn union(self) -> Self {
            let halves = _mm256_or_si256(self.0, _mm256_permute2x128_si256::<0x01>(self.0, self.0));
            let quarters = _mm256_or_si256(halves, _mm256_alignr_epi8::<8>(halves, halves));
            let eighths = _mm256_or_si256(quarters, _mm256_alignr_epi8::<4>(quarters, quarters));
            Self(_mm256_or_si256(eighths, _mm256_alignr_epi8::<2>(eighths, eighths)))
        }
        fn first(self) -> u16 {
            _mm256_cvtsi256_si32(self.0) as u16
        }
        fn no_sums() -> __m256i {
            _mm256_setzero_si256()
        }
        fn weigh(self, weight: i32, sums: __m256i) -> __m256i {
            _mm256_add_epi32(sums, _mm256_madd_epi16(self.0, _mm256_set1_epi32(weight)))
        }
        fn total(sums: __m256i) -> i32 {
            let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two)))
        }
    }
}
