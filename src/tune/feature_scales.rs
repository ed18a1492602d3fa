//! How much each feature varies between the moves of one turn.
//!
//! The effect of a weight is proportional to this, so the unit of each weight is inversely proportional to it.

use crate::bot::View;
use crate::engine::{Game, Rules};
use crate::error::Error;
use crate::eval::{AnyFeature, Evaluator, Feature, Weights};
use crate::stats::Moments;

const TURNS: u64 = 2000;
/// A feature that hardly varies here may still vary in the games of a better bot.
const MIN_DEVIATION: f64 = 0.1;

/// The standard deviation of each feature, on the boards of a simple bot that plays low and avoids holes.
pub(super) fn deviations(rules: &Rules, features: &[AnyFeature]) -> Result<Vec<f64>, Error> {
    let simple = [(Feature::LandingHeight, -1.0), (Feature::Holes, -4.0)];
    let (simple, evaluator) = (Weights::new(simple).expect("they are in range"), Evaluator::default());
    let mut spreads = vec![Spread::default(); features.len()];
    let mut game = Game::new(rules, super::FIRST_TUNING_SEED);
    for turn in 1..=TURNS {
        let mut chosen = None;
        if let Some(view) = View::new(&game, evaluator) {
            let rows = evaluator.feature_rows(view.position(), &view.placements(), features)?;
            for (column, spread) in spreads.iter_mut().enumerate() {
                spread.add_turn(rows.iter().map(|row| row[column]));
            }
            chosen = view.best_move(&simple);
        }
        if chosen.is_none_or(|chosen| game.play(chosen).is_err()) {
            game = Game::new(rules, super::FIRST_TUNING_SEED + turn);
        }
    }
    Ok(features.iter().zip(spreads).map(|(feature, spread)| spread.deviation(feature)).collect())
}

/// How one feature has varied so far.
#[derive(Clone, Copy, Default)]
struct Spread {
    /// Of its variance in each turn.
    variances: Moments,
    largest_value: f64,
}

impl Spread {
    fn add_turn(&mut self, values: impl Iterator<Item = f64>) {
        let mut turn = Moments::default();
        for value in values {
            turn.add(value);
            self.largest_value = self.largest_value.max(value.abs());
        }
        self.variances.add(turn.variance());
    }

    fn deviation(self, feature: &AnyFeature) -> f64 {
        // A built-in feature is a count, but all the values of a custom one may be far below 1.
        let is_small = feature.as_custom().is_some() && self.largest_value > 0.0 && self.largest_value < 1.0;
        let step = if is_small { self.largest_value } else { 1.0 };
        self.variances.mean().sqrt().max(MIN_DEVIATION * step)
    }
}
