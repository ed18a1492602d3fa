//! The SIMD kernels, written once for every vector width.
//!
//! This module has the one-game kernel, which gives each drop of one board a lane. [`batch`] gives
//! each of many boards a lane.
//!
//! The one-game kernel scores a move in four steps:
//!
//! 1. [`surface`] makes small tables of the board: heights by column, and cells by row.
//! 2. [`changes`] gives each drop a byte lane, lands it, probes the cells beside it, and works out
//!    how it changes the board's value. That is exact for a drop that clears nothing.
//! 3. The few other drops are each played out and scored on the whole board, by [`stack`].
//! 4. In [`drops`], one maximum picks the move and breaks ties, since a lane's key ends in its place in the order.

pub(super) mod batch;
mod changes;
mod drops;
mod lanes;
mod stack;
mod surface;
mod terrain;
mod vector;
mod weights;

pub(super) use drops::{best_drop, score_drops};
pub(super) use lanes::LaneCache;
pub(super) use vector::{Bytes, Columns, PerLane, Words};
pub(super) use weights::{KernelWeights, Needs};

use self::stack::Stack;
use crate::engine::{Board, Placement, Position};

/// The tallest stacks that one band of 16 rows and two bands can hold with a piece on top.
pub(super) const LOW_STACK: usize = 12;
const TALL_STACK: usize = 28;

/// Whether [`best_drop`] and [`score_drops`] can be used, with weights that fit them.
#[inline(always)]
pub(super) fn can_score_drops(position: &Position<'_>) -> bool {
    position.rules().drops_to_the_top() && can_score_list(position.board())
}

/// Whether [`score_list`] can be used.
#[inline(always)]
pub(super) fn can_score_list(board: &Board) -> bool {
    board.stack_height() <= TALL_STACK
}

/// The value of each of any placements that rest on the stack.
#[inline(always)]
pub(super) fn score_list<C: Columns>(
    board: &Board,
    placements: &[Placement],
    weights: &KernelWeights,
    values: &mut [i32],
) {
    if board.stack_height() <= LOW_STACK {
        Stack::<C, 1>::of(board).score_list(board, placements, weights, values);
    } else {
        Stack::<C, 2>::of(board).score_list(board, placements, weights, values);
    }
}
