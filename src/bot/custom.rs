//! Playing by weights that have custom features, with one call of each feature for any number of games.

use std::cmp::Reverse;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{BatchBot, BotError, Cause, View};
use crate::engine::{Board, Move, Risk};
use crate::eval::{BoardsAfter, CustomFeature, Evaluator, FeatureFailure, Scores, Weights};
use crate::results::End;

impl CustomFeature {
    /// A feature that is computed for many boards in one call, and that may fail. This suits a neural network
    /// or a call into another language.
    ///
    /// `measure` writes a value for each board, and gets at least one. For a weights bot, one call has all the
    /// boards of a turn, and in a job that plays [batches](crate::batch), those of a turn of many games. Each
    /// value must depend only on its own board. An error is a crash of the bot, as in [`BatchBot::choose`].
    ///
    /// ```
    /// use tetris_sim::CustomFeature;
    ///
    /// let feature = CustomFeature::batched("left_height", |boards, values| {
    ///     for (board, value) in boards.iter().zip(values) {
    ///         *value = board.heights()[0].into();
    ///     }
    ///     Ok(())
    /// });
    /// ```
    pub fn batched(
        name: &str,
        measure: impl Fn(&[Board], &mut [f64]) -> Result<(), BotError> + Send + Sync + 'static,
    ) -> Self {
        let measure = move |_: Evaluator, boards: &[Board], values: &mut [f64]| {
            measure(boards, values).map_err(|error| match error.into_cause() {
                Cause::Bot(_, reason) => FeatureFailure::Bot(reason),
                Cause::Harness(error) => FeatureFailure::Job(error),
            })
        };
        Self::from_measure(name, true, Box::new(measure))
    }
}

impl BotError {
    pub(crate) fn of_feature(failure: FeatureFailure) -> Self {
        match failure {
            FeatureFailure::Bot(reason) => Self::ending(End::Crash, reason),
            FeatureFailure::Job(error) => Self::harness(error),
        }
    }
}

/// The batch form of a greedy bot.
pub(super) struct GreedyBatch(pub(super) Arc<Weights>);

impl BatchBot for GreedyBatch {
    fn choose(&mut self, views: &[View<'_>], moves: &mut Vec<Move>) -> Result<(), BotError> {
        best_moves(views, &self.0, &mut |chosen| moves.push(chosen))
    }
}

#[inline(never)]
pub(super) fn best_move(view: View<'_>, weights: &Weights) -> Result<Move, BotError> {
    let mut best = None;
    best_moves(&[view], weights, &mut |chosen| best = Some(chosen))?;
    Ok(best.expect("each view gets a move"))
}

/// Gives `chosen` the [`View::best_move`] of each view, in order.
fn best_moves(views: &[View<'_>], weights: &Weights, chosen: &mut dyn FnMut(Move)) -> Result<(), BotError> {
    let Some(evaluator) = views.first().map(View::evaluator) else { return Ok(()) };
    let (mut scores, mut boards) = (Scores::new(), BoardsAfter::default());
    let mut moves = SmallVec::<[Move; 64]>::new();
    let mut values = SmallVec::<[i32; 64]>::new();
    let mut ends = SmallVec::<[usize; 1]>::new();
    for view in views {
        // Swapping a piece for the same piece changes nothing.
        let other = if view.held() == Some(view.piece()) { None } else { view.piece_after_hold() };
        for (piece, holds) in [(Some(view.piece()), false), (other, true)] {
            let Some(piece) = piece else { continue };
            view.score_builtin(piece, weights, &mut scores);
            boards.extend(evaluator, view.board(), scores.placements());
            moves.extend(
                scores.placements().iter().map(|&at| if holds { Move::after_hold(at) } else { at.into() }),
            );
            values.extend_from_slice(scores.values());
        }
        ends.push(moves.len());
    }
    weights.add_custom_terms(evaluator, &boards, &mut values).map_err(BotError::of_feature)?;
    let mut start = 0;
    for (view, &end) in views.iter().zip(&ends) {
        chosen(safest_best(view, &moves[start..end], &values[start..end]).ok_or("no legal move")?);
        start = end;
    }
    Ok(())
}

/// The first move with the highest value, of those with the lowest risk.
fn safest_best(view: &View<'_>, moves: &[Move], values: &[i32]) -> Option<Move> {
    let highest = values.iter().copied().max()?;
    let best = moves[values.iter().position(|&value| value == highest)?];
    if view.position().is_plain() || view.risk(best) == Risk::NONE {
        return Some(best);
    }
    let ranked = moves.iter().zip(values).rev();
    ranked.max_by_key(|&(&candidate, &value)| (Reverse(view.risk(candidate)), value)).map(|(&best, _)| best)
}
