//! `tetris-sim play`.
