//! An initial covariance for CMA-ES, estimated from the turns in which a bot's best two moves nearly tie.
//!
//! A small change of the weights only changes moves that were nearly tied. If two features differ in the
//! same way between such moves, then trading one weight for the other changes few moves, and the search can
//! take long steps in that direction. CMA-ES would learn this too, but only after hundreds of generations.

use super::gaussian::{dot, inverse};
use crate::engine::{Position, Random, Rules};
use crate::error::Error;
use crate::eval::{AnyFeature, Evaluator, Scores, Weights};

const TURNS: usize = 20_000;
/// Only the third of the turns with the smallest margins is used.
const NEAR_TIE_DIVISOR: usize = 3;
/// Ridge regularization. It limits the step for a feature that is a sum of others.
const RIDGE: f64 = 0.01;
/// Scaling all the weights changes no move, so this penalty keeps steps in that direction short.
const SCALING_PENALTY: f64 = 0.3;

/// A covariance for the first candidates, over `features` in their `units`.
pub(super) fn covariance(
    rules: &Rules,
    weights: &Weights,
    features: &[AnyFeature],
    units: &[f64],
) -> Result<Option<Vec<Vec<f64>>>, Error> {
    let mut turns = sample_turns(rules, weights, features)?;
    turns.sort_by_key(|&(margin, _)| margin);
    turns.truncate(turns.len() / NEAR_TIE_DIVISOR);
    let n = features.len();
    let mut moments = vec![vec![0.0; n]; n];
    for (_, differences) in &turns {
        for (i, row) in moments.iter_mut().enumerate() {
            for (j, moment) in row.iter_mut().enumerate() {
                *moment += (differences[i] * units[i]) * (differences[j] * units[j]);
            }
        }
    }
    let mean_variance = (0..n).map(|i| moments[i][i]).sum::<f64>() / n as f64;
    let point: Vec<f64> =
        features.iter().zip(units).map(|(feature, unit)| weights.of(feature) / unit).collect();
    let scaling: Vec<f64> = (0..n).map(|i| moments[i][i] * point[i]).collect();
    let size = dot(&scaling, &point);
    for (i, row) in moments.iter_mut().enumerate() {
        row[i] += RIDGE * (row[i] + mean_variance);
        if size > 0.0 {
            for (moment, other) in row.iter_mut().zip(&scaling) {
                *moment += SCALING_PENALTY * (scaling[i] * other) / size;
            }
        }
    }
    Ok((mean_variance > 0.0).then(|| inverse(&moments)))
}

/// For each turn, the margin of the best move over the second best, and the differences of their features.
///
/// Each piece is the worse of two random ones, so that the bot reaches the kind of board on which it dies.
fn sample_turns(
    rules: &Rules,
    weights: &Weights,
    features: &[AnyFeature],
) -> Result<Vec<(i32, Vec<f64>)>, Error> {
    let (evaluator, mut random) = (Evaluator::default(), Random::new(super::FIRST_TUNING_SEED));
    let (mut position, mut scores, mut turns) = (Position::new(rules), Scores::new(), Vec::new());
    for _ in 0..TURNS {
        let drawn = [(); 2].map(|()| random.choose(rules.pieces()).copied());
        let mut values = Vec::new();
        for piece in drawn.into_iter().flatten() {
            evaluator.try_score_all(&position, piece, weights, &mut scores)?;
            values.push((piece, scores.best_surviving(&position).map(|best| best.value)));
        }
        let Some((piece, _)) = values.into_iter().min_by_key(|&(_, value)| value) else { break };
        evaluator.try_score_all(&position, piece, weights, &mut scores)?;
        let mut ranked: Vec<_> = scores.iter().collect();
        ranked.sort_by_key(|scored| -i64::from(scored.value));
        if let [best, next, ..] = ranked[..]
            && let [a, b] =
                &evaluator.feature_rows(&position, &[best.placement, next.placement], features)?[..]
        {
            let differences = a.iter().zip(b).map(|(a, b)| a - b).collect();
            turns.push((best.value.saturating_sub(next.value), differences));
        }
        if ranked.first().is_none_or(|best| position.play(best.placement).is_err()) {
            position = Position::new(rules);
        }
    }
    Ok(turns)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Feature::*;

    #[test]
    fn the_weights_of_correlated_features_are_negatively_correlated() {
        let (rules, weights) = (Rules::default(), Weights::builtin("dt20").unwrap());
        let features = [Holes, UnclearedHoles, FlatSteps].map(AnyFeature::Builtin);
        let found = covariance(&rules, &weights, &features, &[1.0; 3]).unwrap().unwrap();
        let correlation = |i: usize, j: usize| found[i][j] / (found[i][i] * found[j][j]).sqrt();
        assert!(correlation(0, 1) < -0.5 && correlation(0, 2).abs() < 0.3, "{found:?}");
    }
}
