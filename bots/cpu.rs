//! The vector instructions that the bots' own code uses.

use fearless_simd::Level;

use crate::Evaluator;

/// The CPU instructions that match the run's back end.
pub(super) fn simd_level(backend: Evaluator) -> Level {
    match backend.name() {
        "scalar" => Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        "avx2" => Level::new().as_avx2().map_or(Level::baseline(), Level::Avx2),
        _ => Level::new(),
    }
}
