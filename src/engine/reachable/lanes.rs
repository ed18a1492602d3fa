//! Sixteen columns of 16, 32 or 64 rows each, and the few operations on them that the flood fill needs.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u16x16, u32x16};

use crate::engine::{Board, Placement};

/// One lane for each column of the widest board. Every operation except `slide` works lane by lane.
pub(super) trait Lanes: Copy {
    /// The proof that the CPU has the instructions.
    type Cpu: Copy;
    /// The bits of a lane.
    const BITS: usize;

    /// The board's lowest rows, with bit `y` for row `y`.
    fn load(cpu: Self::Cpu, board: &Board) -> Self;
    /// The low bits of `lane` in every lane.
    fn splat(cpu: Self::Cpu, lane: u64) -> Self;
    /// Ones in this many lanes, and zeros in the rest.
    fn first(cpu: Self::Cpu, lanes: usize) -> Self;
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
    /// The number of set bits in all four.
    fn count_ones(all: [Self; 4]) -> usize;
    /// The lanes end to end, in the first `BITS / 4` words.
    fn words(self) -> [u64; 16];
}

/// Lanes in a SIMD vector. If `RING` is set, lanes that slide off one end come back in at the other, which
/// takes half the instructions. The result is the same as with zeros if the last [`RING_GAP`] lanes are in
/// the wall.
#[derive(Clone, Copy)]
pub(super) struct Vector<V, const RING: bool>(V);

/// The most columns by which a turn's test moves the left edge of a piece.
pub(super) const RING_GAP: usize = 3;

impl<S: Simd, const RING: bool> Vector<u16x16<S>, RING> {
    /// The columns of a placement that lies in the lowest 16 rows.
    #[inline(always)]
    pub(super) fn of_placement(cpu: S, placement: Placement) -> Self {
        Self(u16x16::simd_from(cpu, *placement.shape().columns_at(placement.x)) << u32::from(placement.y))
    }
}

macro_rules! vector_lanes {
    ($vector:ident, $lane:ty, $bytes:ident) => {
        impl<S: Simd, const RING: bool> Lanes for Vector<$vector<S>, RING> {
            type Cpu = S;
            const BITS: usize = <$lane>::BITS as usize;

            #[inline(always)]
            fn load(cpu: S, board: &Board) -> Self {
                let ([low, high, ..], mut lanes) = (board.bands(), [0; 16]);
                for x in 0..16 {
                    lanes[x] = (u32::from(high[x]) << 16 | u32::from(low[x])) as $lane;
                }
                Self(lanes.simd_into(cpu))
            }
            #[inline(always)]
            fn splat(cpu: S, lane: u64) -> Self {
                Self($vector::splat(cpu, lane as $lane))
            }
            #[inline(always)]
            fn first(cpu: S, lanes: usize) -> Self {
                static ONES_THEN_ZEROS: [[$lane; 16]; 2] = [[<$lane>::MAX; 16], [0; 16]];
                Self($vector::from_slice(cpu, &ONES_THEN_ZEROS.as_flattened()[16 - lanes.min(16)..][..16]))
            }
            #[inline(always)]
            fn cpu(self) -> S {
                self.0.simd
            }
            #[inline(always)]
            fn and(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
            #[inline(always)]
            fn or(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
            #[inline(always)]
            fn not(self) -> Self {
                Self(!self.0)
            }
            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
            #[inline(always)]
            fn shl(self, bits: u32) -> Self {
                Self(self.0 << bits)
            }
            #[inline(always)]
            fn shr(self, bits: u32) -> Self {
                Self(self.0 >> bits)
            }
            #[inline(always)]
            fn reverse_bits(self) -> Self {
                Self(self.0.reverse_bits())
            }
            #[inline(always)]
            fn slide(self, lanes: i8) -> Self {
                // An index out of range gives zero. A known distance compiles to a fixed shuffle.
                let bytes = $bytes::simd_from(self.cpu(), const { counting() });
                let sources = bytes - (lanes * size_of::<$lane>() as i8) as u8;
                let in_ring = sources & (16 * size_of::<$lane>() - 1) as u8;
                Self(self.0.swizzle_dyn_precise(if RING { in_ring } else { sources }))
            }
            #[inline(always)]
            fn is_zero(self) -> bool {
                self.0.simd_eq(0).all_true()
            }
            #[inline(always)]
            fn count_ones([a, b, c, d]: [Self; 4]) -> usize {
                let sum = a.0.count_ones() + b.0.count_ones() + c.0.count_ones() + d.0.count_ones();
                sum.reduce_sum() as usize
            }
            #[inline(always)]
            fn words(self) -> [u64; 16] {
                let mut words = [0; 16];
                for (x, lane) in self.0.to_array().into_iter().enumerate() {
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

/// The scalar version. It also handles the tallest stacks, which are too rare to need vectors.
impl Lanes for [u64; 16] {
    type Cpu = ();
    const BITS: usize = 64;

    fn load((): (), board: &Board) -> Self {
        from_fn(|x| board.column(x))
    }
    fn splat((): (), lane: u64) -> Self {
        [lane; 16]
    }
    fn first((): (), lanes: usize) -> Self {
        from_fn(|x| if x < lanes { u64::MAX } else { 0 })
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
