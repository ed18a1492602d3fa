//! `tetris-sim watch`.
