//! The back ends, and choosing among them at run time.
//!
//! # Why the `unsafe` here is sound
//!
//! Each CPU's module has a token type that only its `detect` makes, after checking the CPU. Its
//! vector types are private to it, and only the token's methods run the kernel on them. So wherever
//! one of their operations runs, the CPU has the instruction.
//!
//! That argument covers every block in the back ends, and it is all that the operations on registers need.
//! Each block that touches memory also says why it stays in bounds. No load or store needs alignment.

/// Implements vector operations that are one intrinsic each.
macro_rules! operations {
    ($($name:ident($($other:ident)?) = $intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)?) -> Self {
            // SAFETY: the CPU has the instruction: see the `simd` module.
            Self(unsafe { $intrinsic(self.0 $(, $other.0)?) })
        }
    )*};
}

/// Implements vector operations that use several intrinsics, but only on registers.
macro_rules! composites {
    ($(fn $name:ident($($parameter:tt)*) $(-> $result:ty)? { $($body:tt)* })*) => {$(
        #[inline(always)]
        fn $name($($parameter)*) $(-> $result)? {
            // SAFETY: the body touches no memory, and the CPU has the instructions: see the `simd` module.
            unsafe { $($body)* }
        }
    )*};
}

/// Implements [`Bytes::out_of_line`](kernel::Bytes::out_of_line) for a back end with these CPU features.
macro_rules! out_of_line {
    ($features:literal) => {
        // The compiler ignores `inline(never)` on the inner function if the caller has the same features.
        #[inline(never)]
        fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = $features)]
            fn compiled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: the CPU has the features: see the `simd` module.
            unsafe { compiled(work) }
        }
    };
}

/// Gives a token the kernel's entry points, compiled for the CPU features that the token proves.
macro_rules! entry_points {
    ($token:ident, $features:literal, $bytes:ty, $lanes:literal) => {
        static LANES: kernel::LaneCache<$lanes> = kernel::LaneCache::new();

        entry_points!(@drops $token, $features, $bytes, $lanes, best_drop(Option<&mut i32>) -> Option<Placement>);
        entry_points!(@drops $token, $features, $bytes, $lanes, score_drops(&mut Scores) -> ());

        #[target_feature(enable = $features)]
        fn score_list(board: &Board, placements: &[Placement], weights: &KernelWeights, values: &mut [i32]) {
            kernel::score_list::<<$bytes as Bytes<$lanes>>::Columns>(board, placements, weights, values);
        }

        impl $token {
            pub(super) fn batch_kernel(self) -> &'static dyn kernel::batch::BatchBackend {
                &kernel::batch::Lanes::<$lanes, $bytes>(std::marker::PhantomData)
            }

            pub(super) fn score_list(
                self,
                board: &Board,
                placements: &[Placement],
                weights: &KernelWeights,
                values: &mut [i32],
            ) {
                // SAFETY: holding the token proves that the CPU has the features.
                unsafe { score_list(board, placements, weights, values) }
            }
        }
    };
    (@drops $token:ident, $features:literal, $bytes:ty, $lanes:literal, $name:ident($out:ty) -> $result:ty) => {
        /// With `FIXED` 6 or 9 it handles only that set of features, and has no branches for others.
        #[target_feature(enable = $features)]
        #[inline(never)]
        fn $name<const BANDS: usize, const FIXED: u8>(
            position: &Position<'_>,
            piece: Piece,
            weights: &KernelWeights,
            out: $out,
        ) -> $result {
            let needs = match FIXED {
                6 => Needs::SIX,
                9 => Needs::NINE,
                _ => weights.needs,
            };
            kernel::$name::<$lanes, $bytes, BANDS>(&LANES, position, piece, weights, needs, out)
        }

        impl $token {
            #[inline(always)]
            pub(super) fn $name(self, position: &Position<'_>, piece: Piece, weights: &KernelWeights, out: $out) -> $result {
                // SAFETY: holding the token proves that the CPU has the features.
                unsafe {
                    if position.board().stack_height() > kernel::LOW_STACK {
                        return $name::<2, 0>(position, piece, weights, out);
                    }
                    match weights.needs {
                        Needs::SIX => $name::<1, 6>(position, piece, weights, out),
                        Needs::NINE => $name::<1, 9>(position, piece, weights, out),
                        _ => $name::<1, 0>(position, piece, weights, out),
                    }
                }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86_columns;

use super::kernel::{self, KernelWeights};
use super::{Scores, Weights, scalar};
use crate::engine::{Board, Piece, Placement, Position};

// `Words::store_as_rows` writes placements as little-endian words, with `y` in bits 16 to 23.
const _: () = assert!(size_of::<Placement>() == 4 && std::mem::offset_of!(Placement, y) == 2);

/// A back end that this CPU can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Backend {
    Scalar,
    Simd(Simd),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Simd {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

macro_rules! on_token {
    ($simd:expr, $token:ident => $call:expr) => {
        match $simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512($token) => $call,
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2($token) => $call,
            #[cfg(target_arch = "aarch64")]
            Simd::Neon($token) => $call,
        }
    };
}

impl Backend {
    /// The fastest first.
    pub(super) fn available() -> impl Iterator<Item = Backend> {
        let found: [Option<Simd>; _] = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Simd::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Simd::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Simd::Neon),
        ];
        found.into_iter().flatten().map(Backend::Simd).chain([Backend::Scalar])
    }

    pub(super) fn name(self) -> &'static str {
        self.simd().map_or("scalar", |simd| on_token!(simd, token => token.name()))
    }

    #[inline]
    pub(super) fn simd(self) -> Option<Simd> {
        match self {
            Backend::Scalar => None,
            Backend::Simd(simd) => Some(simd),
        }
    }

    /// Runs `work`, compiled for this back end's CPU as far as it is inlined.
    #[inline(always)]
    pub(super) fn compiled_for<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self != Backend::Scalar {
            #[target_feature(enable = "avx2,popcnt,lzcnt,bmi1,bmi2")]
            fn compiled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: each x86 token proves that the CPU has these features.
            return unsafe { compiled(work) };
        }
        work()
    }

    /// Writes the value of each of any legal placements.
    pub(super) fn score_list(
        self,
        board: &Board,
        placements: &[Placement],
        weights: &Weights,
        values: &mut [i32],
    ) {
        match self.simd().filter(|_| kernel::can_score_list(board)) {
            Some(simd) => {
                on_token!(simd, token => token.score_list(board, placements, &weights.kernel, values))
            }
            None => score_list_in_scalars(board, placements, weights, values),
        }
    }
}

impl Simd {
    pub(super) fn batch_kernel(self) -> &'static dyn kernel::batch::BatchBackend {
        on_token!(self, token => token.batch_kernel())
    }

    #[inline(always)]
    pub(super) fn best_drop(
        self,
        position: &Position<'_>,
        piece: Piece,
        weights: &KernelWeights,
        value: Option<&mut i32>,
    ) -> Option<Placement> {
        on_token!(self, token => token.best_drop(position, piece, weights, value))
    }

    #[inline(always)]
    pub(super) fn score_drops(
        self,
        position: &Position<'_>,
        piece: Piece,
        weights: &KernelWeights,
        scores: &mut Scores,
    ) {
        on_token!(self, token => token.score_drops(position, piece, weights, scores));
    }
}

/// The scalar back end, with the CPU's own instructions for counting bits where it has them.
fn score_list_in_scalars(board: &Board, placements: &[Placement], weights: &Weights, values: &mut [i32]) {
    #[cfg(target_arch = "x86_64")]
    if x86_columns::has_bit_instructions() {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
        fn compiled(board: &Board, placements: &[Placement], weights: &Weights, values: &mut [i32]) {
            scalar::score_list(board, placements, weights, values);
        }
        // SAFETY: these are the features that were just detected.
        return unsafe { compiled(board, placements, weights, values) };
    }
    scalar::score_list(board, placements, weights, values);
}
