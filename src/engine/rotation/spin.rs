//! The three-corner rule for T-spins.

use super::Offset;
use crate::engine::shape::Shape;
use crate::engine::{Board, Placement, Spin};

/// A quarter turn that needed this test, the fifth, is never a mini.
pub(crate) const LAST_TEST: usize = 4;

/// The cells diagonal to a T's centre, from the bottom left corner of its shape.
///
/// ```text
/// f # f    front
/// # # #
/// b . b    back
/// ```
#[derive(Clone, Copy)]
pub(crate) struct Corners {
    pub(crate) front: [Offset; 2],
    pub(crate) back: [Offset; 2],
}

impl Corners {
    /// The corners of `shape`, which is one of the T's.
    pub(crate) const fn of(shape: &Shape) -> Corners {
        let ((x, y), (dx, dy)) = match shape.rows {
            [0b111, ..] => ((1, 0), (0, 1)),
            [_, 0b111, ..] => ((1, 1), (0, -1)),
            [0b01, ..] => ((0, 1), (1, 0)),
            _ => ((1, 1), (-1, 0)),
        };
        Corners {
            front: [(x + dx + dy, y + dy + dx), (x + dx - dy, y + dy - dx)],
            back: [(x - dx + dy, y - dy + dx), (x - dx - dy, y - dy - dx)],
        }
    }
}

/// The spin of a T that has just turned into `placement`.
pub(super) fn t_spin(board: &Board, placement: Placement, by_last_test: bool) -> Spin {
    let filled = |corners: [Offset; 2]| {
        corners.iter().filter(|(x, y)| is_solid(board, placement.x as i8 + x, placement.y as i8 + y)).count()
    };
    let corners = Corners::of(placement.shape());
    match (filled(corners.front), filled(corners.back)) {
        (front, back) if front + back < 3 => Spin::None,
        (2, _) => Spin::Full,
        _ if by_last_test => Spin::Full,
        _ => Spin::Mini,
    }
}

/// Whether a cell is locked, in a wall or in the floor.
pub(super) fn is_solid(board: &Board, x: i8, y: i8) -> bool {
    x < 0 || y < 0 || x as usize >= board.width() || board.is_filled(x as usize, y as usize)
}
