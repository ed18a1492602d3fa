//! The `drop` movement: each orientation in each column, straight down from above the stack.

use super::shape::{SHAPES, Shape};
use super::{Board, Piece, Placement, Spin};

/// Every drop of `piece` in the order that breaks ties, including the drops that lose.
#[inline]
pub(crate) fn drops(board: &Board, piece: Piece) -> impl Iterator<Item = Placement> {
    Shape::indices(piece).flat_map(move |index| drops_of_shape(board, index))
}

/// The drops of one orientation, from left to right. `index` is an index into [`SHAPES`].
#[inline]
pub(super) fn drops_of_shape(board: &Board, index: u8) -> impl Iterator<Item = Placement> {
    let shape = &SHAPES[usize::from(index)];
    let columns = board.width() as u8 + 1 - shape.width;
    (0..columns).map(move |x| Placement::new(index, x, board.landing_row(shape, x)))
}

/// Whether `placement` is one of [`drops`].
#[inline(always)]
pub(super) fn is_drop(board: &Board, placement: Placement) -> bool {
    placement.x() + placement.width() <= board.width()
        && placement.spin == Spin::None
        && board.has_landed(placement)
}
