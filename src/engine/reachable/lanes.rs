//! Sixteen columns side by side, of 16, 32 or 64 rows each: all that the flood fill asks of a CPU.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u16x16, u32x16};

use crate::engine::Board;

/// A lane for each column of the widest board. Every operation works lane by lane, but `slide`.
pub(super) trait Lanes: Copy {
    /// The proof that the CPU has the instructions.
    type Cpu: Copy;
    /// The bits of a lane.
    const BITS: usize;

    /// The board's lowest rows, with bit `y` for row `y`.
    fn load(cpu: Self::Cpu, board: &Board) -> Self;
    /// The low bits of `lane` in every lane.
    fn splat(cpu: Self::Cpu, lane: u64) -> Self;
    fn cpu(self) -> Self::Cpu;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn not(self) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn shl(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;
    fn reverse_bits(self) -> Self;
    /// Lane `i` moves to lane `i + lanes`, and zeros come in.
    fn slide(self, lanes: i8) -> Self;
    fn is_zero(self) -> bool;
    /// The ones in all of `all`.
    fn count_ones(all: [Self; 4]) -> usize;
    /// The lanes end to end, in the first `BITS / 4` words.
    fn words(self) -> [u64; 16];
}

macro_rules! vector_lanes {
    ($vector:ident, $lane:ty, $bytes:ident) => {
        impl<S: Simd> Lanes for $vector<S> {
            type Cpu = S;
            const BITS: usize = <$lane>::BITS as usize;

            #[inline(always)]
            fn load(cpu: S, board: &Board) -> Self {
                let [low, high, ..] = board.bands();
                from_fn(|x| (u32::from(high[x]) << 16 | u32::from(low[x])) as $lane).simd_into(cpu)
            }
            #[inline(always)]
            fn splat(cpu: S, lane: u64) -> Self {
                SimdBase::splat(cpu, lane as $lane)
            }
            #[inline(always)]
            fn cpu(self) -> S {
                self.simd
            }
            #[inline(always)]
            fn and(self, other: Self) -> Self {
                self & other
            }
            #[inline(always)]
            fn or(self, other: Self) -> Self {
                self | other
            }
            #[inline(always)]
            fn not(self) -> Self {
                !self
            }
            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                self + other
            }
            #[inline(always)]
            fn shl(self, bits: u32) -> Self {
                self << bits
            }
            #[inline(always)]
            fn shr(self, bits: u32) -> Self {
                self >> bits
            }
            #[inline(always)]
            fn reverse_bits(self) -> Self {
                SimdInt::reverse_bits(self)
            }
            #[inline(always)]
            fn slide(self, lanes: i8) -> Self {
                // An index out of range gives zero. A known distance compiles to a fixed shuffle.
                let places = $bytes::simd_from(self.simd, const { counting() });
                self.swizzle_dyn_precise(places - (lanes * size_of::<$lane>() as i8) as u8)
            }
            #[inline(always)]
            fn is_zero(self) -> bool {
                self.simd_eq(0).all_true()
            }
            #[inline(always)]
            fn count_ones([a, b, c, d]: [Self; 4]) -> usize {
                (a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()).reduce_sum() as usize
            }
            #[inline(always)]
            fn words(self) -> [u64; 16] {
                let mut words = [0; 16];
                for (x, lane) in self.to_array().into_iter().enumerate() {
                    words[x * Self::BITS / 64] |= u64::from(lane) << (x * Self::BITS % 64);
                }
                words
            }
        }
    };
}

vector_lanes!(u16x16, u16, u8x32);
vector_lanes!(u32x16, u32, u8x64);

const fn counting<const N: usize>() -> [u8; N] {
    let (mut numbers, mut i) = ([0; N], 0);
    while i < N {
        numbers[i] = i as u8;
        i += 1;
    }
    numbers
}

/// The tallest stacks are rare, and do without vectors of their own.
impl Lanes for [u64; 16] {
    type Cpu = ();
    const BITS: usize = 64;

    fn load((): (), board: &Board) -> Self {
        from_fn(|x| board.column(x))
    }
    fn splat((): (), lane: u64) -> Self {
        [lane; 16]
    }
    fn cpu(self) {}
    fn and(self, other: Self) -> Self {
        from_fn(|x| self[x] & other[x])
    }
    fn or(self, other: Self) -> Self {
        from_fn(|x| self[x] | other[x])
    }
    fn not(self) -> Self {
        self.map(|lane| !lane)
    }
    fn wrapping_add(self, other: Self) -> Self {
        from_fn(|x| self[x].wrapping_add(other[x]))
    }
    fn shl(self, bits: u32) -> Self {
        self.map(|lane| lane << bits)
    }
    fn shr(self, bits: u32) -> Self {
        self.map(|lane| lane >> bits)
    }
    fn reverse_bits(self) -> Self {
        self.map(u64::reverse_bits)
    }
    fn slide(self, lanes: i8) -> Self {
        let padded = [[0; 16], self, [0; 16]];
        *padded.as_flattened()[(16 - lanes) as usize..].first_chunk().expect("a slide is at most 16 lanes")
    }
    fn is_zero(self) -> bool {
        self == [0; 16]
    }
    fn count_ones(all: [Self; 4]) -> usize {
        all.as_flattened().iter().map(|lane| lane.count_ones() as usize).sum()
    }
    fn words(self) -> [u64; 16] {
        self
    }
}
