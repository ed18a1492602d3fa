//! The NEON back end: 16 byte lanes, and a board's columns in two registers.

use std::arch::aarch64::*;

use crate::engine::{Band, Board, Piece, Placement, Position};
use crate::eval::Scores;
use crate::eval::kernel::{self, Bytes, Columns, KernelWeights, Needs, PerLane, Words};

/// Proof that the CPU can run this back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::eval) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        (cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon"))
            .then_some(Self(()))
    }

    pub(super) fn name(self) -> &'static str {
        "neon"
    }
}

entry_points!(Neon, "neon", Bytes16, 16);

#[derive(Clone, Copy)]
struct Bytes16(uint8x16_t);

#[derive(Clone, Copy)]
struct Words4(uint32x4_t);

/// Columns 0 to 7, and 8 to 15.
#[derive(Clone, Copy)]
struct NeonColumns(uint16x8_t, uint16x8_t);

impl Bytes<16> for Bytes16 {
    type Words = Words4;
    type Columns = NeonColumns;

    operations! {
        lookup(index) = vqtbl1q_u8;
        add(other) = vaddq_u8;
        saturating_add(other) = vqaddq_u8;
        sub(other) = vsubq_u8;
        saturating_sub(other) = vqsubq_u8;
        and(other) = vandq_u8;
        or(other) = vorrq_u8;
        xor(other) = veorq_u8;
        without(other) = vbicq_u8;
        min_unsigned(other) = vminq_u8;
        equals(other) = vceqq_u8;
        count_ones() = vcntq_u8;
    }

    out_of_line!("neon");

    #[inline(always)]
    fn load_blocks<'a>(block: impl Fn(usize) -> &'a [u8; 16]) -> Self {
        Self::table(block(0))
    }

    #[inline(always)]
    fn load(lanes: &PerLane<16>) -> Self {
        // SAFETY: the load reads one byte per lane, which is the size of the array.
        unsafe { Self(vld1q_u8(lanes.0.as_ptr())) }
    }

    #[inline(always)]
    fn table(entries: &[u8; 16]) -> Self {
        // SAFETY: the load reads 16 bytes, which is the size of `entries`.
        unsafe { Self(vld1q_u8(entries.as_ptr())) }
    }

    #[inline(always)]
    fn split_tables(entries: &[u16; 16]) -> [Self; 2] {
        // SAFETY: the load reads 32 bytes, which is the size of `entries`.
        unsafe {
            let bytes = vld2q_u8(entries.as_ptr().cast());
            [Self(bytes.0), Self(bytes.1)]
        }
    }

    #[inline(always)]
    fn to_array(self) -> [u8; 16] {
        let mut lanes = [0; 16];
        // SAFETY: the store writes exactly the bytes of the local array.
        unsafe { vst1q_u8(lanes.as_mut_ptr(), self.0) };
        lanes
    }

    composites! {
        fn splat(value: u8) -> Self {
            Self(vdupq_n_u8(value))
        }
        fn narrow_table(entries: NeonColumns) -> Self {
            Self(vuzp1q_u8(vreinterpretq_u8_u16(entries.0), vreinterpretq_u8_u16(entries.1)))
        }
        fn lookup_wide(self, upper: Self, index: Self) -> Self {
            Self(vqtbl2q_u8(uint8x16x2_t(self.0, upper.0), index.0))
        }
        fn abs(self) -> Self {
            Self(vreinterpretq_u8_s8(vabsq_s8(vreinterpretq_s8_u8(self.0))))
        }
        fn high_nibble(self) -> Self {
            Self(vshrq_n_u8::<4>(self.0))
        }
        fn max_signed(self, other: Self) -> Self {
            Self(vreinterpretq_u8_s8(vmaxq_s8(vreinterpretq_s8_u8(self.0), vreinterpretq_s8_u8(other.0))))
        }
        fn greater_signed(self, other: Self) -> Self {
            Self(vcgtq_s8(vreinterpretq_s8_u8(self.0), vreinterpretq_s8_u8(other.0)))
        }
        fn signs(self) -> u64 {
            let places = Self::table(&[1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
            let bits = Self::splat(0).greater_signed(self).and(places).0;
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
        fn zip(self, other: Self) -> [Self; 2] {
            [Self(vzip1q_u8(self.0, other.0)), Self(vzip2q_u8(self.0, other.0))]
        }
        fn half(self) -> Self {
            Self(vshrq_n_u8::<1>(self.0))
        }
        fn into_words(self) -> Words4 {
            Words4(vreinterpretq_u32_u8(self.0))
        }
    }
}

impl Words for Words4 {
    operations! {
        add(other) = vaddq_u32;
        and(other) = vandq_u32;
        max_unsigned(other) = vmaxq_u32;
    }

    #[inline(always)]
    fn load(lanes: &[i32]) -> Self {
        // SAFETY: the slice is cut to 4 words, which is one vector.
        unsafe { Self(vld1q_u32(lanes[..4].as_ptr().cast())) }
    }

    #[inline(always)]
    fn store(self, lanes: &mut [i32]) {
        // SAFETY: the slice is cut to 4 words, which is one vector.
        unsafe { vst1q_u32(lanes[..4].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn store_as_rows(self, drops: &[Placement], out: &mut [Placement]) {
        let rows = self.and(Self::splat(0xff_0000)).0;
        // SAFETY: both slices are cut to 4 placements, which is one vector. Only the `y` byte changes, and
        // any value of it is valid. The `simd` module asserts that layout.
        unsafe {
            vst1q_u32(out[..4].as_mut_ptr().cast(), vorrq_u32(vld1q_u32(drops[..4].as_ptr().cast()), rows))
        }
    }

    composites! {
        fn splat(value: i32) -> Self {
            Self(vdupq_n_u32(value as u32))
        }
        fn drop_low_byte(self) -> Self {
            Self(vshrq_n_u32::<8>(self.0))
        }
        fn greatest(self) -> u32 {
            vmaxvq_u32(self.0)
        }
        fn multiply_halves(self, other: Self) -> Self {
            let (a, b) = (vreinterpretq_s16_u32(self.0), vreinterpretq_s16_u32(other.0));
            let products = (vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
            Self(vreinterpretq_u32_s32(vpaddq_s32(products.0, products.1)))
        }
    }
}

/// Implements operations that are one intrinsic on each half.
macro_rules! on_both_halves {
    ($($name:ident = $intrinsic:ident;)*) => {
        composites! {$(
            fn $name(self, other: Self) -> Self {
                Self($intrinsic(self.0, other.0), $intrinsic(self.1, other.1))
            }
        )*}
    };
}

impl NeonColumns {
    composites! {
        fn shifted(self, up: int16x8_t) -> Self {
            Self(vshlq_u16(self.0, up), vshlq_u16(self.1, up))
        }
    }
}

impl Columns for NeonColumns {
    type Sums = int32x4_t;
    const WELL_STEPS: usize = 4;

    on_both_halves! {
        add = vaddq_u16;
        sub = vsubq_u16;
        and = vandq_u16;
        or = vorrq_u16;
        without = vbicq_u16;
        equals = vceqq_u16;
    }

    #[inline(always)]
    fn load(band: &Band) -> Self {
        // SAFETY: the two loads read the first and the last 8 of the 16 entries.
        unsafe { Self(vld1q_u16(band.as_ptr()), vld1q_u16(band[8..].as_ptr())) }
    }

    #[inline(always)]
    fn to_array(self) -> Band {
        let mut band = [0; 16];
        // SAFETY: the store writes exactly the bytes of the local array.
        unsafe { vst1q_u16_x2(band.as_mut_ptr(), uint16x8x2_t(self.0, self.1)) };
        band
    }

    composites! {
        fn splat(value: u16) -> Self {
            Self(vdupq_n_u16(value), vdupq_n_u16(value))
        }
        fn abs(self) -> Self {
            let (low, high) = (vreinterpretq_s16_u16(self.0), vreinterpretq_s16_u16(self.1));
            Self(vreinterpretq_u16_s16(vabsq_s16(low)), vreinterpretq_u16_s16(vabsq_s16(high)))
        }
        fn up(self, rows: u32) -> Self {
            self.shifted(vdupq_n_s16(rows.min(16) as i16))
        }
        fn down(self, rows: u32) -> Self {
            self.shifted(vdupq_n_s16(-(rows.min(16) as i16)))
        }
        fn left_neighbours(self) -> Self {
            Self(vextq_u16::<7>(vdupq_n_u16(0), self.0), vextq_u16::<7>(self.0, self.1))
        }
        fn right_neighbours(self) -> Self {
            Self(vextq_u16::<1>(self.0, self.1), vextq_u16::<1>(self.1, vdupq_n_u16(0)))
        }
        fn count(self) -> Self {
            let (low, high) = (vreinterpretq_u8_u16(self.0), vreinterpretq_u8_u16(self.1));
            Self(vpaddlq_u8(vcntq_u8(low)), vpaddlq_u8(vcntq_u8(high)))
        }
        fn one_hot(self) -> Self {
            // A lane that wrapped below 0 shifts right, and so gives 0 too.
            let one = vdupq_n_u16(1);
            Self(vshlq_u16(one, vreinterpretq_s16_u16(self.0)), vshlq_u16(one, vreinterpretq_s16_u16(self.1)))
        }
        fn any(self) -> bool {
            vmaxvq_u16(vorrq_u16(self.0, self.1)) != 0
        }
        fn union(self) -> Self {
            let eight = vorrq_u16(self.0, self.1);
            let four = vorrq_u16(eight, vextq_u16::<4>(eight, eight));
            let two = vorrq_u16(four, vextq_u16::<2>(four, four));
            let all = vorrq_u16(two, vextq_u16::<1>(two, two));
            Self(all, all)
        }
        fn first(self) -> u16 {
            vgetq_lane_u16::<0>(self.0)
        }
        fn no_sums() -> int32x4_t {
            vdupq_n_s32(0)
        }
        fn weigh(self, weight: i32, sums: int32x4_t) -> int32x4_t {
            let counts = vreinterpretq_s32_u32(vpaddlq_u16(vaddq_u16(self.0, self.1)));
            vmlaq_n_s32(sums, counts, weight >> 16)
        }
        fn total(sums: int32x4_t) -> i32 {
            vaddvq_s32(sums)
        }
    }
}
