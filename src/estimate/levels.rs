//! The danger levels, and the pilot run that chooses them.

use std::sync::atomic::AtomicBool;

use super::EstimateError;
use super::danger::{Danger, Measures, measure};
use super::ensemble::Ensemble;
use super::error::{check_bot, check_rules};
use super::mover::{Mover, Subject};
use crate::bot::Factory;
use crate::engine::{Game, Rules};
use crate::eval::Evaluator;

const LEVELS_A_ROW: f32 = 2.0;
/// The length of each stage of the pilot, for each cell of the board.
const PILOT_PIECES_A_CELL: usize = 1000;
const FITS: usize = 2;
/// How many pieces ahead the danger function is fitted to look.
const HORIZON: usize = 20;

/// A danger function cut into levels, and how rare each level is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Levels {
    danger: Danger,
    per_row: f32,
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

    pub(super) fn unfitted(rules: &Rules) -> Self {
        Self::new(Danger::UNFITTED, rules)
    }

    fn new(danger: Danger, rules: &Rules) -> Self {
        let per_row = LEVELS_A_ROW;
        Self { danger, per_row, rarity: vec![0.0; (per_row * (rules.height() + 4) as f32) as usize] }
    }

    pub(super) fn from_pilot(mover: &mut Mover<'_>) -> Result<Self, EstimateError> {
        let rules = mover.rules();
        let stage = (PILOT_PIECES_A_CELL * rules.width() * rules.height()) as u64;
        let mut levels = Self::unfitted(rules);
        for _ in 0..FITS {
            let (mut ensemble, end) = (Ensemble::new(&levels, mover), mover.pieces + stage);
            let mut samples = Vec::new();
            while mover.pieces < end {
                let game = ensemble.any_game(&mut mover.random).clone();
                samples.push((measure(&game), levels.danger_ahead(game, mover)?));
                ensemble.step(mover)?;
                for _ in 0..ensemble.len() / HORIZON {
                    let game = ensemble.any_game(&mut mover.random).clone();
                    samples.push((measure(&game), levels.danger_ahead(game, mover)?));
                }
            }
            levels = Self::new(Danger::fit(&samples).unwrap_or(levels.danger), rules);
        }
        let (mut ensemble, end) = (Ensemble::new(&levels, mover), mover.pieces + stage);
        while mover.pieces < end {
            ensemble.step(mover)?;
        }
        Ok(Self { rarity: ensemble.rarity(), ..levels })
    }

    /// The danger of a game some pieces later.
    fn danger_ahead(&self, mut game: Game<'_>, mover: &mut Mover<'_>) -> Result<f32, EstimateError> {
        for _ in 0..HORIZON {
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
        ((self.danger.of(&measure(game)) * self.per_row) as usize).min(self.count() - 1)
    }
}
