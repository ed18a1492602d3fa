//! The danger levels, and the pilot run that chooses them.

use std::sync::atomic::AtomicBool;

use super::EstimateError;
use super::ensemble::{Ensemble, opening};
use super::error::{check_bot, check_rules};
use super::mover::{Mover, Subject};
use crate::bot::Factory;
use crate::engine::{Game, Rules};
use crate::eval::Evaluator;

/// The pilot aims for this many levels to each halving of the time spent there or higher.
const LEVELS_A_HALVING: f32 = 1.5;
/// One piece can raise the danger by two rows, so levels finer than the last gain nothing.
const MIN_PER_ROW: f32 = 2.0;
const MAX_PER_ROW: f32 = 5.0;

/// Danger cut into even levels, and how rare each level is.
///
/// The danger of a board, in rows, is the mean of its stack's height and its cells a column. The
/// height says how soon it could be lost, and the cells how long it will take to clear. Danger only
/// steers the effort: a poor measure of it widens the interval, and does not move the mean.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Levels {
    a_row: f32,
    /// For each level, the share of turns that the pilot spent there or higher. All 0 without a pilot.
    pub(super) rarity: Vec<f64>,
}

impl Levels {
    /// Runs a pilot of a few hundred thousand pieces on this thread. The same arguments give the same
    /// levels, and they serve for any bot of about the same strength under the same rules.
    pub(crate) fn choose(
        rules: &Rules,
        factory: &Factory,
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<Self, EstimateError> {
        check_rules(rules)?;
        check_bot(factory)?;
        Subject { rules, factory, evaluator: Evaluator::default(), stop }.with_mover(seed, Self::from_pilot)
    }

    /// What serves without a pilot.
    pub(super) fn coarse(rules: &Rules) -> Self {
        Self::new(MIN_PER_ROW, rules)
    }

    fn new(a_row: f32, rules: &Rules) -> Self {
        Self { a_row, rarity: vec![0.0; (a_row * (rules.height() + 1) as f32) as usize] }
    }

    /// Finds how steeply danger thins out for this bot, spaces the levels to suit, and finds how rare each is.
    pub(super) fn from_pilot(mover: &mut Mover<'_>) -> Result<Self, EstimateError> {
        let rules = mover.rules();
        let coarse = Self::coarse(rules).with_rarity(2 * opening(rules), mover)?;
        let a_row = (LEVELS_A_HALVING * coarse.halvings_a_row()).clamp(MIN_PER_ROW, MAX_PER_ROW);
        Self::new(a_row, rules).with_rarity(4 * opening(rules), mover)
    }

    fn with_rarity(self, steps: u64, mover: &mut Mover<'_>) -> Result<Self, EstimateError> {
        let mut ensemble = Ensemble::new(mover.rules(), &self, mover.random.next_u64());
        while ensemble.steps < steps {
            ensemble.step(mover)?;
        }
        Ok(Self { rarity: ensemble.rarity(), ..self })
    }

    /// From the median board to the most dangerous one seen.
    fn halvings_a_row(&self) -> f32 {
        let tail: Vec<f64> =
            self.rarity.iter().copied().filter(|&share| share > 0.0 && share < 0.5).collect();
        let rarest = tail.last().copied().unwrap_or(1.0);
        // Counted, because a logarithm may round differently on another machine.
        let halvings =
            std::iter::successors(Some(0.5), |share| Some(share / 2.0)).take_while(|&share| share > rarest);
        halvings.count() as f32 * self.a_row / tail.len().max(1) as f32
    }

    pub(super) fn count(&self) -> usize {
        self.rarity.len()
    }

    /// The level of a game that began on an empty board.
    #[inline]
    pub(super) fn of(&self, game: &Game<'_>) -> usize {
        let (board, totals) = (game.board(), game.totals());
        let cells = (4 * totals.pieces).saturating_sub(board.width() as u64 * totals.lines);
        let danger = (board.stack_height() as f32 + cells as f32 / board.width() as f32) / 2.0;
        ((danger * self.a_row) as usize).min(self.count() - 1)
    }
}
