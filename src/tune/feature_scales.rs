//! How much each feature varies between the moves of one turn.
//!
//! The effect of a weight is proportional to this, so the unit of each weight is inversely proportional to it.

use crate::bot::View;
use crate::engine::{Game, Rules};
use crate::eval::{Evaluator, Feature, Features, Weights};
use crate::stats::Moments;

const TURNS: u64 = 2000;
/// A feature that hardly varies here may still vary in the games of a better bot.
const MIN_DEVIATION: f64 = 0.1;

/// The standard deviation of each of [`Feature::ALL`], on the boards of a simple bot that plays low and avoids holes.
pub(super) fn deviations(rules: &Rules) -> Vec<f64> {
    let simple = [(Feature::LandingHeight, -1.0), (Feature::Holes, -4.0)];
    let (simple, evaluator) = (Weights::new(simple).expect("they are in range"), Evaluator::default());
    let mut variances = vec![Moments::default(); Feature::ALL.len()];
    let mut game = Game::new(rules, super::FIRST_TUNING_SEED);
    for turn in 1..=TURNS {
        let chosen = View::new(&game, evaluator).and_then(|view| {
            let measure = |placement| evaluator.features(view.position(), placement);
            let options: Vec<Features> = view.placements().into_iter().filter_map(measure).collect();
            for (&feature, variance) in Feature::ALL.iter().zip(&mut variances) {
                let mut values = Moments::default();
                options.iter().for_each(|option| values.add(option.get(feature)));
                variance.add(values.variance());
            }
            view.best_move(&simple)
        });
        if chosen.is_none_or(|chosen| game.play(chosen).is_err()) {
            game = Game::new(rules, super::FIRST_TUNING_SEED + turn);
        }
    }
    variances.iter().map(|variance| variance.mean().sqrt().max(MIN_DEVIATION)).collect()
}
