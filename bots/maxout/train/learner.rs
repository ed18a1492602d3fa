//! Gradient descent on the network, with Adam.

use std::array::from_fn;

use tetris_sim::Random;

use crate::games::Example;
use crate::inputs;
use crate::network::{
    Block, DENSE_BLOCKS, FIRST, FIRST_ROWS, Network, OUTPUT_LAYER, Row, SECOND, THIRD, THIRD_LAYER, UNITS,
    WEIGHT_STEP, points,
};
use crate::stage::Stage;

/// The largest error that one example counts with, in units of the output.
const MAX_ERROR: f32 = 3.0;
/// How strongly the outputs of each band are pulled towards a median of 0, where their curve is finest.
const CENTERING: f32 = 0.03;
/// The change in the points per line, for an error of 1 at a learning rate of 1.
const LINE_RATE: f32 = 4000.0;
/// Adam's decay rates for the mean and the mean square of the gradient.
const DECAYS: (f32, f32) = (0.9, 0.998);

/// A block of weights, unrounded, with what Adam keeps for them.
#[derive(Clone, Copy)]
struct Parameters {
    weights: Block,
    gradient: Block,
    mean: Block,
    square: Block,
}

impl Parameters {
    fn random(range: f32, random: &mut Random) -> Self {
        let weights = Block(from_fn(|_| (2.0 * random.fraction() as f32 - 1.0) * range));
        Self { weights, gradient: Block::default(), mean: Block::default(), square: Block([1e-2; _]) }
    }

    #[inline(always)]
    fn update(&mut self, rate: f32) {
        let (Block(gradient), Block(mean), Block(square)) =
            (std::mem::take(&mut self.gradient), &mut self.mean, &mut self.square);
        for i in 0..UNITS {
            // The small constants keep the moments of a dead unit from becoming subnormal, which is slow.
            mean[i] = DECAYS.0 * mean[i] + (1.0 - DECAYS.0) * gradient[i] + 1e-20;
            square[i] = DECAYS.1 * square[i] + (1.0 - DECAYS.1) * gradient[i] * gradient[i] + 1e-12;
            self.weights.0[i] -= rate * mean[i] / square[i].sqrt();
        }
    }
}

/// The nearest number of steps. Adding this constant leaves that integer in the low bits of an `f32`.
#[inline(always)]
fn in_steps(weight: f32) -> i16 {
    ((weight / WEIGHT_STEP).clamp(-32_000.0, 32_000.0) + 12_582_912.0).to_bits() as i16
}

/// How one step learns.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub rate: f32,
    /// The share of an example's lead over the usual value that is learned. Below 1, errors cannot build up.
    pub discount: f32,
    pub learns_usual_values: bool,
}

pub struct Learner {
    pub network: Network,
    first: Vec<[Parameters; FIRST]>,
    dense: Vec<Parameters>,
    /// Which rows of the first layer have a gradient. Only those are updated.
    is_used: Vec<bool>,
    /// A running mean of the clipped output in each band.
    offsets: [f32; Stage::BANDS],
}

impl Learner {
    pub fn new(random: &mut Random) -> Self {
        let range = |block| match block {
            ..THIRD_LAYER => 0.17,
            THIRD_LAYER..OUTPUT_LAYER => 0.4,
            _ => 0.1,
        };
        let first_guess = |band| match 10 * (band % Stage::BANDS_PER_MODE) {
            ..130 => 4500.0,
            130..230 => 5000.0,
            230..330 => 1500.0,
            _ => 0.0,
        };
        Self {
            network: Network {
                first: vec![Row([0; _]); FIRST_ROWS],
                dense: vec![Block::default(); DENSE_BLOCKS],
                points_per_line: from_fn(first_guess),
            },
            first: (0..FIRST_ROWS).map(|_| from_fn(|_| Parameters::random(0.04, random))).collect(),
            dense: (0..DENSE_BLOCKS).map(|block| Parameters::random(range(block), random)).collect(),
            // The first step copies every row into the network.
            is_used: vec![true; FIRST_ROWS],
            offsets: [0.0; _],
        }
    }

    /// Takes one step towards these examples, and returns their mean absolute error.
    #[inline(always)]
    pub fn learn(&mut self, examples: &[Example], schedule: Schedule) -> f32 {
        let mut errors = 0.0;
        for example in examples {
            errors += self.add_gradient(example, schedule).abs();
        }
        for row in 0..FIRST_ROWS {
            if std::mem::take(&mut self.is_used[row]) {
                let rounded = self.network.first[row].0.as_chunks_mut::<UNITS>().0;
                for (block, rounded) in self.first[row].iter_mut().zip(rounded) {
                    block.update(schedule.rate);
                    for (rounded, weight) in rounded.iter_mut().zip(block.weights.0) {
                        *rounded = in_steps(weight);
                    }
                }
            }
        }
        for (block, in_network) in self.dense.iter_mut().zip(&mut self.network.dense) {
            block.update(schedule.rate);
            for (rounded, weight) in in_network.0.iter_mut().zip(block.weights.0) {
                *rounded = f32::from(in_steps(weight)) * WEIGHT_STEP;
            }
        }
        errors / examples.len() as f32
    }

    /// Returns the error.
    #[inline(always)]
    fn add_gradient(&mut self, example: &Example, schedule: Schedule) -> f32 {
        let (units, band) = (self.network.forward(&example.inputs), example.stage.band());
        let output = units.outputs.0[example.piece as usize];
        // An error in points over the slope of the curve makes the value a mean of points. An error in the
        // output would make rare disasters count for too little.
        let slope = points(1.0) / 3.0 * 2.0 * (output.abs() + 1.0);
        let lead = schedule.discount * (example.value - self.network.usual_value(example.stage));
        let error = ((points(output) - lead) / slope).clamp(-MAX_ERROR, MAX_ERROR);
        if schedule.learns_usual_values {
            self.network.points_per_line[band] -= LINE_RATE * schedule.rate * error;
            self.offsets[band] += 0.001 * (output.clamp(-1.0, 1.0) - self.offsets[band]);
        }

        let mut outputs = Block::default();
        outputs.0[example.piece as usize] = error + CENTERING * self.offsets[band];
        let third: [Block; THIRD] = self.back(OUTPUT_LAYER, &units.third, &[outputs]);
        let second: [Block; SECOND] = self.back(THIRD_LAYER, &units.second, &third);
        let first: [Block; FIRST] = self.back(0, &units.first, &second);
        for row in example.inputs.active().iter().map(|&input| input.into()).chain([inputs::COUNT]) {
            self.is_used[row] = true;
            for (block, gradient) in self.first[row].iter_mut().zip(&first) {
                block.gradient.add_scaled(gradient, 1.0);
            }
        }
        error
    }

    /// Adds the gradient of the dense layer at `start`, and returns that of the sums behind its inputs.
    #[inline(always)]
    fn back<const IN: usize, const OUT: usize>(
        &mut self,
        start: usize,
        inputs: &[Block; IN],
        outputs: &[Block; OUT],
    ) -> [Block; IN] {
        let weights = self.network.dense[start..].as_chunks::<OUT>().0;
        let rows = self.dense[start..].as_chunks_mut::<OUT>().0;
        let mut behind = [Block::default(); IN];
        for (i, block) in inputs.iter().enumerate() {
            let mut active =
                block.0.iter().rev().fold(0_u32, |bits, &input| bits << 1 | u32::from(input > 0.0));
            while active != 0 {
                let unit = active.trailing_zeros() as usize % UNITS;
                active &= active - 1;
                let (row, mut product) = (i * UNITS + unit, Block::default());
                for out in 0..OUT {
                    rows[row][out].gradient.add_scaled(&outputs[out], block.0[unit]);
                    product = Block(from_fn(|i| product.0[i] + weights[row][out].0[i] * outputs[out].0[i]));
                }
                behind[i].0[unit] = sum(product);
            }
        }
        for out in 0..OUT {
            rows[IN * UNITS][out].gradient.add_scaled(&outputs[out], 1.0);
        }
        behind
    }

    /// The file that [`Network::from_bytes`] reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Network { first, dense, points_per_line } = &self.network;
        let values = points_per_line.iter().map(|points| points.round() as i16);
        let values = values.chain(first.iter().flat_map(|row| row.0));
        values
            .chain(dense.iter().flat_map(|block| block.0).map(in_steps))
            .flat_map(i16::to_le_bytes)
            .collect()
    }
}

#[inline(always)]
fn sum(Block(units): Block) -> f32 {
    let halves: [f32; 8] = from_fn(|i| units[i] + units[i + 8]);
    let quarters: [f32; 4] = from_fn(|i| halves[i] + halves[i + 4]);
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}
