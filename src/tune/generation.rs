//! The summary of one generation, for the log and the checkpoint.

use serde::{Deserialize, Deserializer, Serialize};

use super::objective::{Measurement, Objective};
use super::space::rounded;
use crate::error::Error;

/// The summary of one generation. `centre`, `best` and `median` are values of the objective.
///
/// The pieces per finish of a candidate that never finished are infinite, which is serialized as `null`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Generation {
    /// The pieces that its candidates and its centre played.
    pub pieces: u64,
    /// The height of its board. The survival objective lowers the board while there are few pieces.
    pub height: usize,
    /// The centre, around which the candidates were sampled. It has a value for each [`Parameter`](super::Parameter).
    pub values: Vec<f64>,
    /// The step size: the geometric mean of the standard deviations, in units.
    pub spread: f64,
    /// The result of the centre, unless it failed or never finished. It does not affect the search.
    pub centre: Option<f64>,
    /// The result of the best candidate. The selection biases it in the favourable direction.
    #[serde(deserialize_with = "null_as_infinity")]
    pub best: f64,
    /// The result of the median candidate.
    #[serde(deserialize_with = "null_as_infinity")]
    pub median: f64,
    /// The candidates that played uncapped games and never died.
    #[serde(rename = "deathless")]
    pub never_died: u64,
    /// The candidates whose values the bot rejected, or with which it failed.
    pub failed: u64,
    /// The reason for the first of those failures.
    pub first_failure: Option<String>,
    /// The games of the candidates that did not reach the goal, if the objective is [`Pieces`](Objective::Pieces).
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unfinished: u64,
}

impl Generation {
    /// The last of `measurements` is that of the centre. This fails if every candidate has failed.
    pub(super) fn new(
        objective: Objective,
        values: Vec<f64>,
        step_size: f64,
        height: usize,
        measurements: &[Measurement],
    ) -> Result<Self, Error> {
        let (centre, candidates) = measurements.split_last().expect("the centre was measured");
        let first_failure = candidates.iter().find_map(|candidate| candidate.fitness.clone().err());
        let mut fitness: Vec<f64> =
            candidates.iter().flat_map(|candidate| &candidate.fitness).copied().collect();
        fitness.sort_by(f64::total_cmp);
        let Some(&best) = fitness.last() else { return Err(Error::bot(&first_failure.unwrap_or_default())) };
        let value = |fitness: f64| rounded(objective.value(fitness));
        Ok(Self {
            pieces: measurements.iter().map(|measurement| measurement.pieces).sum(),
            height,
            values,
            spread: rounded(step_size),
            centre: centre.fitness.clone().ok().map(value).filter(|centre| centre.is_finite()),
            best: value(best),
            median: value(fitness[fitness.len() / 2]),
            never_died: candidates.iter().filter(|candidate| candidate.never_died).count() as u64,
            failed: (candidates.len() - fitness.len()) as u64,
            first_failure,
            unfinished: candidates.iter().map(|candidate| candidate.unfinished).sum(),
        })
    }
}

fn null_as_infinity<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f64::INFINITY))
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}
