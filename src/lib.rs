//! A headless Tetris simulator and bot harness.
