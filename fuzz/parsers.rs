//! Hands libFuzzer's inputs to the target in `src/cli/fuzz/` that `FUZZ_TARGET` names.
#![no_main]

libfuzzer_sys::fuzz_target!(init: tetris_sim::write_samples(), |bytes: &[u8]| tetris_sim::fuzz(bytes));
