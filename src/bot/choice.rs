//! Choosing the best move by weights, under rules that have a hold or that offer losing moves.

use std::cmp::Reverse;

use super::View;
use crate::engine::{Move, Piece, Placement, Risk};
use crate::eval::{Scored, Scores, Weights};

/// Greater is better: safety comes first, and then the value.
type Rank = (Reverse<Risk>, i32);

#[inline(never)]
pub(super) fn safest_best_move(view: &View<'_>, weights: &Weights) -> Option<Move> {
    let without_hold = best_of(view, view.piece(), view.preview().next(), weights);
    // A first hold uses up a piece of the preview. Swapping a piece for the same piece changes nothing.
    let other = if view.held() == Some(view.piece()) { None } else { view.piece_after_hold() };
    let next = view.preview().nth(usize::from(view.held().is_none()));
    match other.and_then(|other| best_of(view, other, next, weights)) {
        Some((rank, placement)) if without_hold.is_none_or(|(to_beat, _)| rank > to_beat) => {
            Some(Move::after_hold(placement))
        }
        _ => without_hold.map(|(_, placement)| placement.into()),
    }
}

fn best_of(
    view: &View<'_>,
    piece: Piece,
    next: Option<Piece>,
    weights: &Weights,
) -> Option<(Rank, Placement)> {
    let (position, evaluator) = (view.position(), view.evaluator());
    let with_rank =
        |scored: Scored| ((Reverse(position.risk(scored.placement, next)), scored.value), scored.placement);
    let best @ ((Reverse(risk), _), _) = with_rank(evaluator.best_scored(position, piece, weights)?);
    if risk == Risk::NONE {
        return Some(best);
    }
    let mut scores = Scores::new();
    evaluator.score_all(position, piece, weights, &mut scores);
    scores.iter().rev().map(with_rank).max_by_key(|&(rank, _)| rank)
}
