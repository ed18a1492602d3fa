//! `tetris-sim scores`.
