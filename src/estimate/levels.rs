//! The danger levels, and the pilot run that chooses them.

use super::ensemble::{Ensemble, advance, burn_in_steps};
use super::simulator::{Setup, Simulator};
use crate::bot::Factory;
use crate::cancel::Cancel;
use crate::engine::Rules;
use crate::run::play::Stop;

/// The pilot aims for this many levels each time that the tail probability halves.
const LEVELS_PER_HALVING: f32 = 1.5;
const MIN_LEVELS_PER_ROW: f32 = 2.0;
/// One piece can raise the danger by two rows, so finer levels gain nothing.
const MAX_LEVELS_PER_ROW: f32 = 5.0;

/// Evenly spaced levels of danger, and how rare each one is.
///
/// The danger of a board, in rows, is the mean of its stack height and its filled cells per column. The
/// height shows how soon the game could be lost, and the cells show how long the board will take to clear.
/// Danger only directs the effort: a poor measure of it widens the interval, but does not bias the mean.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Levels {
    per_row: f32,
    width: f32,
    /// About how many copies an ensemble has on average.
    pub(super) mean_copies: usize,
    /// For each level, the fraction of turns that the pilot spent on it or above it. All 0 without a pilot.
    pub(super) tail_probabilities: Vec<f64>,
}

impl Levels {
    /// Runs a pilot of a few hundred thousand pieces on this thread. The same arguments give the same
    /// levels, which suit any bot of about the same strength under the same rules.
    pub(crate) fn choose(
        setup: Setup<'_>,
        factory: &Factory,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Self, Stop> {
        Self::from_pilot(&mut Simulator::new(setup, factory, seed, cancel))
    }

    /// The levels to use without a pilot.
    pub(crate) fn coarse(rules: &Rules) -> Self {
        Self::new(MIN_LEVELS_PER_ROW, rules)
    }

    fn new(per_row: f32, rules: &Rules) -> Self {
        let count = (per_row * (rules.height() + 1) as f32) as usize;
        // Until it is measured, assume one copy per level.
        Self {
            per_row,
            width: rules.width() as f32,
            mean_copies: count,
            tail_probabilities: vec![0.0; count],
        }
    }

    /// Measures how quickly danger becomes rare for this bot, spaces the levels to match, and then
    /// measures how rare each level is.
    pub(super) fn from_pilot(simulator: &mut Simulator<'_>) -> Result<Self, Stop> {
        let rules = simulator.setup.rules;
        let coarse = Self::coarse(rules).measured(2 * burn_in_steps(rules), simulator)?;
        let per_row = LEVELS_PER_HALVING * coarse.halvings_per_row();
        let fine = Self::new(per_row.clamp(MIN_LEVELS_PER_ROW, MAX_LEVELS_PER_ROW), rules);
        fine.measured(4 * burn_in_steps(rules), simulator)
    }

    fn measured(self, steps: u64, simulator: &mut Simulator<'_>) -> Result<Self, Stop> {
        let mut ensemble = Ensemble::new(simulator.setup.rules, &self, simulator.random.next_u64(), false);
        let earlier_pieces = simulator.pieces;
        advance(&mut [(&mut ensemble, simulator)], &|ensemble, _| ensemble.steps < steps)?;
        let mean_copies = ((simulator.pieces - earlier_pieces) / steps) as usize;
        Ok(Self { mean_copies, tail_probabilities: ensemble.tail_probabilities(), ..self })
    }

    /// Measured from the median board to the most dangerous one that was seen.
    fn halvings_per_row(&self) -> f32 {
        let tails: Vec<f64> =
            self.tail_probabilities.iter().copied().filter(|&tail| tail > 0.0 && tail < 0.5).collect();
        let rarest = tails.last().copied().unwrap_or(1.0);
        // They are counted, because a logarithm may round differently on another machine.
        let halvings =
            std::iter::successors(Some(0.5), |tail| Some(tail / 2.0)).take_while(|&tail| tail > rarest);
        halvings.count() as f32 * self.per_row / tails.len().max(1) as f32
    }

    pub(super) fn count(&self) -> usize {
        self.tail_probabilities.len()
    }

    /// The level of a board with this stack height and this many filled cells.
    #[inline]
    pub(super) fn of(&self, height: u8, cells: u16) -> usize {
        let danger = (f32::from(height) + f32::from(cells) / self.width) / 2.0;
        usize::from((danger * self.per_row) as u16).min(self.count() - 1)
    }
}
