//! The `reachable` movement: each resting place that key presses can reach from the spawn.
//!
//! One flood fill (see [`flood`]) serves every rotation system and board.

// Loops count, so that the compiler can see their bounds and unroll them.
#![allow(clippy::needless_range_loop)]

/// A loop over those of the listed numbers that are below a bound. Under a constant plan `P` it is
/// written out, so that the plan folds into the code and the maps stay in registers. Debug builds keep
/// the loop, which compiles faster.
macro_rules! unrolled {
    (for $i:ident in [$($round:literal)*] below $bound:expr => $body:block) => {
        if const { P::IS_CONSTANT && !cfg!(debug_assertions) } {
            $(if $round < $bound {
                let $i: usize = $round;
                $body
            })*
        } else {
            for $i in 0..$bound $body
        }
    };
}

mod flood;
mod lanes;
mod map;
mod plan;
mod push;
mod question;
mod search;
mod spins;
#[cfg(test)]
mod tests;

use self::question::Question;
use self::search::{Search, best_level, sky_is_open};
use super::drops::is_drop;
use super::rotation::Rotation;
use super::{Board, Piece, Placement, Placements};

/// Every placement of `piece` that key presses can reach, in order. None if the spawn is blocked.
#[inline]
pub(crate) fn reachable(board: &Board, rotation: Rotation, piece: Piece) -> Placements {
    let mut list = Placements::default();
    Search { board, first: None, rotation, piece, question: Question::List(&mut list) }.run(best_level());
    list
}

/// How many placements [`reachable`] gives once `first` has locked and its lines have cleared.
#[inline]
pub(crate) fn count_reachable_after(
    board: &Board,
    first: Placement,
    rotation: Rotation,
    piece: Piece,
) -> usize {
    Search { board, first: Some(first), rotation, piece, question: Question::Count }.run(best_level())
}

/// Whether [`reachable`] gives `placement`, with its spin. A plain drop on a low stack needs no flood.
#[inline]
pub(crate) fn is_reachable(board: &Board, rotation: Rotation, placement: Placement) -> bool {
    let (piece, question) = (placement.piece(), Question::Find(placement));
    sky_is_open(board, board.stack_height(), rotation) && is_drop(board, placement)
        || board.fits(placement)
            && Search { board, first: None, rotation, piece, question }.run(best_level()) == 1
}
