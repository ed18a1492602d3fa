//! The danger levels, and the pilot run that chooses them.

use std::sync::atomic::AtomicBool;

use super::EstimateError;
use super::danger::{Danger, measure};
use super::ensemble::{Ensemble, opening};
use super::error::{check_bot, check_rules};
use super::mover::{Mover, Subject};
use crate::bot::Factory;
use crate::engine::{Game, Rules};
use crate::eval::Evaluator;

const LEVELS_A_ROW: usize = 2;
/// The second fit predicts the first one's danger, and so looks twice as far ahead.
const FITS: usize = 2;
/// The danger function is fitted to look as many pieces ahead as fill this many rows.
const HORIZON_ROWS: usize = 8;

/// A danger function cut into levels, and how rare each level is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Levels {
    danger: Danger,
    /// For each level, the share of turns that the pilot spent there or higher. All 0 without a pilot.
    pub(super) rarity: Vec<f64>,
}

impl Levels {
    /// Runs a pilot of a few hundred thousand pieces on this thread. The same arguments give the same
    /// levels, and they serve for any bot of about the same strength under the same rules.
    pub(crate) fn choose(rules: &Rules, factory: &Factory, seed: u64) -> Result<Self, EstimateError> {
        check_rules(rules)?;
        check_bot(factory)?;
        let stop = &AtomicBool::new(false);
        Subject { rules, factory, evaluator: Evaluator::default(), stop }.with_mover(seed, Self::from_pilot)
    }

    pub(super) fn unfitted(rules: &Rules) -> Self {
        Self::new(Danger::UNFITTED, rules)
    }

    fn new(danger: Danger, rules: &Rules) -> Self {
        Self { danger, rarity: vec![0.0; LEVELS_A_ROW * (rules.height() + 4)] }
    }

    /// Fits the danger function to the bot, and then finds how rare each of its levels is.
    pub(super) fn from_pilot(mover: &mut Mover<'_>) -> Result<Self, EstimateError> {
        let rules = mover.rules();
        let mut levels = Self::unfitted(rules);
        for _ in 0..FITS {
            levels = levels.refitted(mover)?;
        }
        let mut ensemble = Ensemble::new(rules, &levels, mover.random.next_u64());
        while ensemble.steps < 2 * opening(rules) {
            ensemble.step(mover)?;
        }
        Ok(Self { rarity: ensemble.rarity(), ..levels })
    }

    /// Takes boards from every level, plays each some pieces on, and fits a danger function to where they end.
    fn refitted(&self, mover: &mut Mover<'_>) -> Result<Self, EstimateError> {
        let rules = mover.rules();
        let horizon = HORIZON_ROWS * rules.width() / 4;
        let (mut ensemble, mut samples) = (Ensemble::new(rules, self, mover.random.next_u64()), Vec::new());
        while ensemble.steps < opening(rules) {
            ensemble.step(mover)?;
            for _ in 0..ensemble.copies().div_ceil(horizon) {
                let game = ensemble.any_game(&mut mover.random).clone();
                samples.push((measure(&game), self.danger_after(horizon, game, mover)?));
            }
        }
        Ok(Self::new(Danger::fit(&samples).unwrap_or(self.danger), rules))
    }

    fn danger_after(
        &self,
        pieces: usize,
        mut game: Game<'_>,
        mover: &mut Mover<'_>,
    ) -> Result<f32, EstimateError> {
        for _ in 0..pieces {
            if mover.step(&mut game)?.is_none() {
                return Ok(mover.rules().height() as f32);
            }
        }
        Ok(self.danger.of(&measure(&game)))
    }

    pub(super) fn count(&self) -> usize {
        self.rarity.len()
    }

    #[inline]
    pub(super) fn of(&self, game: &Game<'_>) -> usize {
        ((self.danger.of(&measure(game)) * LEVELS_A_ROW as f32) as usize).min(self.count() - 1)
    }
}
