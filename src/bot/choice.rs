//! The best move by a set of weights, where there is a hold to weigh or a loss to avoid.

use std::cmp::Reverse;

use super::View;
use crate::engine::{Move, Piece, Placement, Risk};
use crate::eval::{Scored, Scores, Weights};

/// Greater is better: safety comes first, and then the value.
type Merit = (Reverse<Risk>, i32);

#[inline(never)]
pub(super) fn safest_best_move(view: &View<'_>, weights: &Weights) -> Option<Move> {
    let as_dealt = best_of(view, view.piece(), view.preview().next(), weights);
    // A first hold uses up a piece of the preview. Trading a piece for its twin changes nothing.
    let other = view.piece_after_hold().filter(|_| view.held() != Some(view.piece()));
    let next = view.preview().nth(usize::from(view.held().is_none()));
    match other.and_then(|other| best_of(view, other, next, weights)) {
        Some((merit, placement)) if as_dealt.is_none_or(|(to_beat, _)| merit > to_beat) => {
            Some(Move::after_hold(placement))
        }
        _ => as_dealt.map(|(_, placement)| placement.into()),
    }
}

fn best_of(
    view: &View<'_>,
    piece: Piece,
    next: Option<Piece>,
    weights: &Weights,
) -> Option<(Merit, Placement)> {
    let (position, evaluator) = (view.position(), view.evaluator());
    let judge =
        |scored: Scored| ((Reverse(position.risk(scored.placement, next)), scored.value), scored.placement);
    let best @ ((Reverse(risk), _), _) = judge(evaluator.best_scored(position, piece, weights)?);
    if risk == Risk::NONE {
        return Some(best);
    }
    let mut scores = Scores::new();
    evaluator.score_all(position, piece, weights, &mut scores);
    scores.iter().rev().map(judge).max_by_key(|&(merit, _)| merit)
}
