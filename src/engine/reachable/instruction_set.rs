//! Which CPU instructions the move generator uses.

use fearless_simd::Level;

/// An instruction set that this CPU can run. Every one of them generates the same moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InstructionSet(pub(super) Option<Level>);

impl InstructionSet {
    /// Plain 64-bit integers.
    pub(crate) const SCALAR: Self = Self(None);

    /// The widest vectors that this CPU has.
    pub(crate) fn best() -> Self {
        Self(Some(Level::new()))
    }

    /// The same as [`best`](Self::best), but never AVX-512.
    pub(crate) fn without_avx512() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = Level::new().as_avx2() {
            return Self(Some(Level::Avx2(cpu)));
        }
        Self::best()
    }
}

/// The choice changes no result, so two rule sets that differ only in it are equal.
impl PartialEq for InstructionSet {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for InstructionSet {}
