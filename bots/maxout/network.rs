//! The value network: the points that the rest of a game will score, for each piece that may come first.
//!
//! Every sum has a fixed order, and no multiplication is fused with an addition. So the result is the same
//! on every CPU, whichever vector instructions the compiler uses.

use std::array::from_fn;

use super::inputs::{self, Inputs};
use super::stage::Stage;

/// The number of units in a [`Block`].
pub(super) const UNITS: usize = 16;
/// The blocks in each hidden layer. The output layer has one, of which seven units are used.
pub(super) const FIRST: usize = 12;
pub(super) const SECOND: usize = 2;
pub(super) const THIRD: usize = 2;

/// The first layer has a row for each input, and then a row of biases.
pub(super) const FIRST_ROWS: usize = inputs::COUNT + 1;
// Where each dense layer begins among their blocks. They have the same rows as the first layer.
pub(super) const THIRD_LAYER: usize = (FIRST * UNITS + 1) * SECOND;
pub(super) const OUTPUT_LAYER: usize = THIRD_LAYER + (SECOND * UNITS + 1) * THIRD;
pub(super) const DENSE_BLOCKS: usize = OUTPUT_LAYER + THIRD * UNITS + 1;

/// Every weight is a multiple of this.
pub(super) const WEIGHT_STEP: f32 = 1.0 / 2048.0;
const POINTS_PER_OUTPUT: f32 = 8000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Block(pub(super) [f32; UNITS]);

impl Block {
    #[inline(always)]
    pub(super) fn add_scaled(&mut self, other: &Block, factor: f32) {
        for (unit, other) in self.0.iter_mut().zip(other.0) {
            *unit += other * factor;
        }
    }

    #[inline(always)]
    fn rectified(self) -> Block {
        Block(from_fn(|i| if self.0[i] > 0.0 { self.0[i] } else { 0.0 }))
    }
}

/// The weights of one input, in steps. As integers, the rows in common use fit the CPU's cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row(pub(super) [i16; FIRST * UNITS]);

pub(super) struct Network {
    pub(super) first: Vec<Row>,
    pub(super) dense: Vec<Block>,
    /// For each band of [`Stage`], what a line adds to the usual value. The outputs are relative to that value.
    pub(super) points_per_line: [f32; Stage::BANDS],
}

pub(super) struct Activations {
    pub(super) first: [Block; FIRST],
    pub(super) second: [Block; SECOND],
    pub(super) third: [Block; THIRD],
    pub(super) outputs: Block,
}

impl Network {
    /// Reads little-endian `i16` values: the points per line, and then the weights.
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let count = Stage::BANDS + (FIRST_ROWS * FIRST + DENSE_BLOCKS) * UNITS;
        assert_eq!(bytes.len(), 2 * count, "the file is for another network");
        let mut values = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
        let mut next = || values.next().expect("the length was checked");
        Self {
            points_per_line: from_fn(|_| next().into()),
            first: (0..FIRST_ROWS).map(|_| Row(from_fn(|_| next()))).collect(),
            dense: (0..DENSE_BLOCKS).map(|_| Block(from_fn(|_| f32::from(next()) * WEIGHT_STEP))).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn forward(&self, inputs: &Inputs) -> Activations {
        let Row(mut sums) = self.first[inputs::COUNT];
        for &input in inputs.active() {
            let Row(weights) = &self.first[usize::from(input)];
            for unit in 0..FIRST * UNITS {
                sums[unit] = sums[unit].saturating_add(weights[unit]);
            }
        }
        let mut first = [Block::default(); FIRST];
        for (block, sums) in first.iter_mut().zip(sums.as_chunks::<UNITS>().0) {
            for (unit, sum) in block.0.iter_mut().zip(sums) {
                *unit = f32::from((*sum).max(0)) * WEIGHT_STEP;
            }
        }
        let second = rectified(dense(&self.dense[..THIRD_LAYER], &first));
        let third = rectified(dense(&self.dense[THIRD_LAYER..OUTPUT_LAYER], &second));
        let [outputs] = dense(&self.dense[OUTPUT_LAYER..], &third);
        Activations { first, second, third, outputs }
    }

    /// The points that the rest of the game scores from a usual board.
    pub(super) fn usual_value(&self, stage: Stage) -> f32 {
        let later_bands = usize::from(stage.end() / 10 - stage.lines / 10 - 1);
        let later: f32 = self.points_per_line[stage.band() + 1..][..later_bands].iter().sum();
        10.0 * later + f32::from(10 - stage.lines % 10) * self.points_per_line[stage.band()]
    }
}

/// What an output adds to the usual value. The curve is fine among good boards, and still reaches a lost game.
#[inline(always)]
pub(super) fn points(output: f32) -> f32 {
    POINTS_PER_OUTPUT * output * (output.abs() + 2.0)
}

#[inline(always)]
fn rectified<const N: usize>(mut blocks: [Block; N]) -> [Block; N] {
    for block in &mut blocks {
        *block = block.rectified();
    }
    blocks
}

#[inline(always)]
fn dense<const IN: usize, const OUT: usize>(weights: &[Block], inputs: &[Block; IN]) -> [Block; OUT] {
    let rows = &weights.as_chunks::<OUT>().0[..=IN * UNITS];
    // Each fourth input has its own sums, so that one addition need not wait for the previous one.
    let mut sums = [[Block::default(); OUT]; 4];
    for (block, rows) in inputs.iter().zip(rows.as_chunks::<UNITS>().0) {
        for (values, rows) in block.0.as_chunks::<4>().0.iter().zip(rows.as_chunks::<4>().0) {
            for part in 0..4 {
                for out in 0..OUT {
                    sums[part][out].add_scaled(&rows[part][out], values[part]);
                }
            }
        }
    }
    let mut total = rows[IN * UNITS];
    for part in &sums {
        for out in 0..OUT {
            total[out].add_scaled(&part[out], 1.0);
        }
    }
    total
}
