//! The `reachable` movement: each resting place that key presses can reach from the spawn.
//!
//! One flood fill (see [`flood`]) handles every rotation system and board size.

// Index loops let the compiler see their bounds and unroll them.
#![allow(clippy::needless_range_loop)]

/// A loop over the listed numbers that are below a bound. If the plan `P` is a constant, the loop is
/// unrolled, so that the plan is compiled into the code and the maps stay in registers. Debug builds keep
/// the loop, which compiles faster. The list needs only the numbers that a constant plan uses.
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
mod instruction_set;
mod lanes;
mod map;
mod plan;
mod push;
mod query;
mod search;
mod spins;
mod stepped;
#[cfg(test)]
mod tests;

pub(crate) use self::instruction_set::InstructionSet;
pub(crate) use self::stepped::SteppedFlood;

use self::query::Query;
use self::search::{Search, sky_is_open};
use super::drops::is_drop;
use super::rotation::Rotation;
use super::{Board, Piece, Placement, Placements};

/// Every placement of `piece` that key presses can reach, in order. None if the spawn is blocked.
#[inline]
pub(crate) fn reachable(board: &Board, rotation: Rotation, piece: Piece, cpu: InstructionSet) -> Placements {
    let mut list = Placements::default();
    Search { board, first: None, rotation, piece, query: Query::List(&mut list) }.run(cpu);
    list
}

/// How many placements [`reachable`] gives once `first` has locked and its lines have cleared.
#[inline]
pub(crate) fn count_reachable_after(
    board: &Board,
    first: Placement,
    rotation: Rotation,
    piece: Piece,
    cpu: InstructionSet,
) -> usize {
    Search { board, first: Some(first), rotation, piece, query: Query::Count }.run(cpu)
}

/// Whether [`reachable`] gives `placement`, with its spin. A plain drop on a low stack needs no flood.
#[inline]
pub(crate) fn is_reachable(
    board: &Board,
    rotation: Rotation,
    placement: Placement,
    cpu: InstructionSet,
) -> bool {
    let (piece, query) = (placement.piece(), Query::Find(placement));
    sky_is_open(board, board.stack_height(), rotation) && is_drop(board, placement)
        || board.fits(placement) && Search { board, first: None, rotation, piece, query }.run(cpu) == 1
}
