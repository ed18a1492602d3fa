//! Which weights should move together, read off a bot's close calls.
//!
//! A small change of weights only changes the moves that were nearly tied. If two features differ alike
//! between such moves, then trading one weight for the other changes few of them, and the search can take
//! long steps that way. CMA-ES would learn that too, but only over hundreds of generations.

use super::gaussian::{dot, inverse};
use crate::engine::{Position, Random, Rules};
use crate::eval::{Evaluator, Feature, Scores, Weights};

const TURNS: usize = 20_000;
/// The closest of the turns that count: one in this many.
const ONE_IN: usize = 3;
/// Keeps a feature that is a sum of others from a step without limit, as a share of its own variation.
const RIDGE: f64 = 0.01;
/// Scaling all the weights changes no move, and this keeps steps that way short.
const ALONG_THE_WEIGHTS: f64 = 0.3;

/// A covariance for the first candidates, over `features` in their `units`.
pub(super) fn covariance(
    rules: &Rules,
    weights: &Weights,
    features: &[Feature],
    units: &[f64],
) -> Option<Vec<Vec<f64>>> {
    let mut calls = calls(rules, weights, features);
    calls.sort_by_key(|&(margin, _)| margin);
    calls.truncate(calls.len() / ONE_IN);
    let n = features.len();
    let mut moments = vec![vec![0.0; n]; n];
    for (_, differences) in &calls {
        for (i, row) in moments.iter_mut().enumerate() {
            for (j, moment) in row.iter_mut().enumerate() {
                *moment += (differences[i] * units[i]) * (differences[j] * units[j]);
            }
        }
    }
    let usual = (0..n).map(|i| moments[i][i]).sum::<f64>() / n as f64;
    let point: Vec<f64> =
        features.iter().zip(units).map(|(&feature, unit)| weights.get(feature) / unit).collect();
    let along: Vec<f64> = (0..n).map(|i| moments[i][i] * point[i]).collect();
    let size = dot(&along, &point);
    for (i, row) in moments.iter_mut().enumerate() {
        row[i] += RIDGE * (row[i] + usual);
        for (moment, other) in row.iter_mut().zip(&along).filter(|_| size > 0.0) {
            *moment += ALONG_THE_WEIGHTS * (along[i] * other) / size;
        }
    }
    (usual > 0.0).then(|| inverse(&moments))
}

/// For each turn, the margin of the best move over the next, and how their features differ.
///
/// Each piece is the worse of two draws, so that the bot meets the boards that it dies on.
fn calls(rules: &Rules, weights: &Weights, features: &[Feature]) -> Vec<(i32, Vec<f64>)> {
    let (evaluator, mut random) = (Evaluator::default(), Random::new(super::FIRST_TUNING_SEED));
    let (mut position, mut scores, mut calls) = (Position::new(rules), Scores::new(), Vec::new());
    for _ in 0..TURNS {
        let drawn = [(); 2].map(|()| random.choose(rules.pieces()).copied());
        let prospect = |&piece: &_| evaluator.best_scored(&position, piece, weights).map(|best| best.value);
        let Some(piece) = drawn.into_iter().flatten().min_by_key(prospect) else { break };
        evaluator.score_all(&position, piece, weights, &mut scores);
        let mut ranked: Vec<_> = scores.iter().collect();
        ranked.sort_by_key(|scored| -i64::from(scored.value));
        if let [best, next, ..] = ranked[..]
            && let [Some(a), Some(b)] =
                [best, next].map(|scored| evaluator.features(&position, scored.placement))
        {
            let differences = features.iter().map(|&feature| a.get(feature) - b.get(feature)).collect();
            calls.push((best.value.saturating_sub(next.value), differences));
        }
        if ranked.first().is_none_or(|best| position.play(best.placement).is_err()) {
            position = Position::new(rules);
        }
    }
    calls
}

#[cfg(test)]
mod tests {
    use super::*;
    use Feature::*;

    #[test]
    fn the_weights_of_features_that_differ_alike_move_in_opposite_ways() {
        let (rules, weights) = (Rules::default(), Weights::builtin("dt20").unwrap());
        let found = covariance(&rules, &weights, &[Holes, UnclearedHoles, FlatSteps], &[1.0; 3]).unwrap();
        let correlation = |i: usize, j: usize| found[i][j] / (found[i][i] * found[j][j]).sqrt();
        assert!(correlation(0, 1) < -0.5 && correlation(0, 2).abs() < 0.3, "{found:?}");
    }
}
