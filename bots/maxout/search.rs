//! Expectimax over the pieces to come. The network values the leaves, and picks the moves to search deeper.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};

use super::inputs::Inputs;
use super::network::{Network, points};
use super::stack::Stack;
use super::stage::Stage;
use crate::{Piece, Placement, Position, Rules};

/// How many moves are searched deeper where the next piece is known, and for each piece where it is not.
const WIDTH_IF_KNOWN: usize = 5;
const WIDTH_IF_UNKNOWN: usize = 3;
/// A move that the network puts this many points behind the best is not searched.
const MARGIN: f32 = 12_000.0;
/// How many of the best moves are tried as the plan, before the reaction time is up.
const MAX_PLANS: usize = 12;
/// The least that a game that goes on is worth, so that it is preferred to a loss.
const MIN_VALUE: f32 = 1.0;

/// A value for each piece, in the order of [`Piece::ALL`].
pub(super) type ByPiece = [f32; Piece::ALL.len()];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Candidate {
    pub(super) placement: Placement,
    /// The lines that it clears, or `None` if it loses.
    pub(super) lines: Option<u8>,
    /// Its points and those of the rest of the game, for each next piece.
    pub(super) values: ByPiece,
}

/// A move that is chosen before the next piece is known.
pub(super) struct Plan {
    pub(super) placement: Placement,
    /// Its expected value, if the best adjustment follows.
    pub(super) value: f32,
}

pub(super) struct Search<'n> {
    network: &'n Network,
    cpu: Level,
    /// The chance of each piece, after each piece.
    pub(super) chances: [ByPiece; Piece::ALL.len()],
}

impl<'n> Search<'n> {
    pub(super) fn new(network: &'n Network, cpu: Level, rules: &Rules) -> Self {
        let chances = Piece::ALL.map(|piece| Piece::ALL.map(|next| rules.chance_after(piece, next) as f32));
        Self { network, cpu, chances }
    }

    /// Every legal move, valued by a search of `depth` pieces. If `next` is known, only its values are searched.
    pub(super) fn candidates(
        &self,
        position: &Position<'_>,
        stage: Stage,
        (piece, next): (Piece, Option<Piece>),
        depth: u32,
    ) -> Vec<Candidate> {
        let (stack, placements) = (Stack::of(position.board()), position.placements(piece));
        let mut candidates = dispatch!(self.cpu, _ => evaluate(self.network, &stack, stage, &placements));
        if depth == 1 {
            return candidates;
        }
        let width = if next.is_some() { WIDTH_IF_KNOWN } else { WIDTH_IF_UNKNOWN };
        for later in Piece::ALL.into_iter().filter(|&later| next.is_none_or(|next| next == later)) {
            for index in contenders(&candidates, later, width) {
                let candidate = &mut candidates[index];
                if let Some(value) = self.deeper(position, stage, candidate, later, depth - 1) {
                    candidate.values[later as usize] = value;
                }
            }
        }
        candidates
    }

    /// The value of a move if `next` follows it, or `None` if the move ends the game.
    fn deeper(
        &self,
        position: &Position<'_>,
        stage: Stage,
        candidate: &Candidate,
        next: Piece,
        depth: u32,
    ) -> Option<f32> {
        let (stage, reward) = stage.after(candidate.lines?);
        let mut after = *position;
        if stage.is_over() || after.play(candidate.placement).is_err() {
            return None;
        }
        let candidates = self.candidates(&after, stage, (next, None), depth);
        Some(reward + self.expected(&after, stage, next, &candidates).max(MIN_VALUE))
    }

    /// The value of having to place `piece`, before the piece after it is drawn.
    pub(super) fn expected(
        &self,
        position: &Position<'_>,
        stage: Stage,
        piece: Piece,
        candidates: &[Candidate],
    ) -> f32 {
        if stage.reacts {
            self.plan(position, piece, candidates).map_or(0.0, |plan| plan.value)
        } else {
            self.mean(piece, best_values(candidates.iter()))
        }
    }

    /// The best move to begin with. Of two that allow equally good adjustments, it is the better one by itself.
    pub(super) fn plan(
        &self,
        position: &Position<'_>,
        piece: Piece,
        candidates: &[Candidate],
    ) -> Option<Plan> {
        let ideal = self.mean(piece, best_values(candidates.iter()));
        let mut order: Vec<_> =
            candidates.iter().map(|it| (self.mean(piece, it.values), it.placement)).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best: Option<Plan> = None;
        for (unadjusted, placement) in order.into_iter().take(MAX_PLANS) {
            let value = position.adjustments(placement).map_or(unadjusted, |adjustments| {
                self.mean(
                    piece,
                    best_values(candidates.iter().filter(|it| adjustments.contains(&it.placement))),
                )
            });
            if best.as_ref().is_none_or(|best| value > best.value) {
                best = Some(Plan { placement, value });
            }
            if value >= ideal {
                break;
            }
        }
        best
    }

    /// The mean over the pieces that may follow `piece`.
    pub(super) fn mean(&self, piece: Piece, values: ByPiece) -> f32 {
        self.chances[piece as usize].iter().zip(values).map(|(chance, value)| chance * value).sum()
    }
}

/// The first of the best moves for this next piece.
pub(super) fn best<'c>(
    candidates: impl Iterator<Item = &'c Candidate>,
    next: Piece,
) -> Option<&'c Candidate> {
    candidates
        .reduce(|best, it| if it.values[next as usize] > best.values[next as usize] { it } else { best })
}

fn best_values<'c>(candidates: impl Iterator<Item = &'c Candidate>) -> ByPiece {
    candidates.fold([0.0; _], |best, candidate| from_fn(|i| best[i].max(candidate.values[i])))
}

/// The indices of the moves that are worth a deeper search.
fn contenders(candidates: &[Candidate], next: Piece, width: usize) -> Vec<usize> {
    let value = |index: usize| candidates[index].values[next as usize];
    let least = best_values(candidates.iter())[next as usize] - MARGIN;
    let mut indices: Vec<usize> = (0..candidates.len()).filter(|&index| value(index) >= least).collect();
    indices.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
    indices.truncate(width);
    indices
}

#[inline(always)]
fn evaluate(network: &Network, stack: &Stack, stage: Stage, placements: &[Placement]) -> Vec<Candidate> {
    let (mut candidates, usual_now) = (Vec::with_capacity(placements.len()), network.usual_value(stage));
    for &placement in placements {
        let Some((after, lines)) = stack.after(placement) else {
            candidates.push(Candidate { placement, lines: None, values: [0.0; _] });
            continue;
        };
        let (stage, reward) = stage.after(lines);
        let mut values: ByPiece = [reward; _];
        if !stage.is_over() {
            let usual = if lines == 0 { usual_now } else { network.usual_value(stage) };
            let outputs = network.forward(&Inputs::of(&after, stage)).outputs;
            for (value, output) in values.iter_mut().zip(outputs.0) {
                *value += (usual + points(output)).max(MIN_VALUE);
            }
        }
        candidates.push(Candidate { placement, lines: Some(lines), values });
    }
    candidates
}
