//! Measuring one bot: a pilot, and then lanes in parallel until the figure is good enough.

use rayon::prelude::*;

use super::lane::{Lane, play_whole_game};
use super::mover::{Mover, Subject};
use super::record::Record;
use super::tally::Tally;
use super::{EstimateError, Levels, ensemble};
use crate::engine::Random;
use crate::stats::Estimate;

/// It is fixed, so that the answer does not depend on the threads.
const LANES: usize = 32;
/// Whole games are the cheaper way for a bot that loses this many in this many pieces.
const TRIAL_DEATHS: f64 = 40.0;
const TRIAL_PIECES: u64 = 100_000;

/// How the figure was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Plain,
    Splitting,
}

impl Method {
    /// The pieces after which a survey with no budget and no figure yet settles for a bound.
    fn patience(self) -> u64 {
        match self {
            Method::Plain => 10_000_000,
            Method::Splitting => 200_000_000,
        }
    }
}

/// When to stop: at whichever comes first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Goal {
    /// The half-width of the interval, as a share of the figure.
    pub precision: Option<f64>,
    pub pieces: Option<u64>,
    /// Whether to go on although no figure is in sight, since a budget will end it.
    pub persist: bool,
    /// Whether to split even where whole games would be cheaper.
    pub always_split: bool,
}

/// What is known so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Finding {
    /// Mean lines a game. With too few deaths it is only a lower bound.
    pub lines: Estimate,
    /// The moves behind it, the pilot's included.
    pub pieces: u64,
    /// `None` until the pilot is over.
    pub method: Option<Method>,
    /// Whether the precision asked for has been reached.
    pub is_precise: bool,
}

/// Measures a bot on the current rayon pool, and tells `report` each finding. The last is the answer.
///
/// The findings depend on the subject and the seed alone. The goal only says which is the last.
pub(crate) fn survey(
    subject: Subject<'_>,
    seed: u64,
    goal: Goal,
    mut report: impl FnMut(Finding),
) -> Result<(), EstimateError> {
    let mut seeds = Random::new(seed);
    let (levels, pilot_pieces) = subject.with_mover(seeds.next_u64(), |mover| {
        let splits = goal.always_split || !dies_often(mover)?;
        Ok((splits.then(|| Levels::from_pilot(mover)).transpose()?, mover.pieces))
    })?;
    let method = if levels.is_some() { Method::Splitting } else { Method::Plain };
    let mut lanes: Vec<_> =
        (0..LANES).map(|_| Lane::new(subject, levels.as_ref(), seeds.next_u64())).collect();
    let mut record = Record::new(levels.map(|_| ensemble::opening(subject.rules)));
    loop {
        let steps = record.steps() + (record.steps() / 8).max(32);
        // Every lane runs to its end, so that of several failures the same one is always reported.
        let tallies: Vec<_> =
            lanes.par_iter_mut().with_max_len(1).map(|lane| lane.advance(subject, steps)).collect();
        record.add(steps, tallies.into_iter().collect::<Result<_, _>>()?);

        let (lines, pieces) =
            (record.lines(), pilot_pieces + lanes.iter().map(|lane| lane.pieces).sum::<u64>());
        let is_precise = goal.precision.is_some_and(|precision| record.is_precise(precision));
        report(Finding { lines, pieces, method: Some(method), is_precise });
        let is_hopeless = !goal.persist && lines.value.is_none() && pieces.max(steps) >= method.patience();
        if is_precise || is_hopeless || goal.pieces.is_some_and(|budget| pieces.max(steps) >= budget) {
            return Ok(());
        }
    }
}

fn dies_often(mover: &mut Mover<'_>) -> Result<bool, EstimateError> {
    let mut tally = Tally::new(mover.rules().height());
    while mover.pieces < TRIAL_PIECES && tally.deaths() < TRIAL_DEATHS {
        play_whole_game(mover, &mut tally, TRIAL_PIECES)?;
    }
    Ok(tally.deaths() >= TRIAL_DEATHS)
}
