//! The data types of a rotation table. They can all be evaluated at compile time.

use super::tables::{HALF_TURN_KICKS, I_HALF_TURN_KICKS};
use crate::engine::Piece;
use crate::engine::shape::{SHAPES, Shape};

/// Columns to the right and rows up.
pub(crate) type Offset = (i8, i8);

/// A piece's four cells around its pivot.
pub(super) type Cells = [Offset; 4];

/// One rotation system.
pub(crate) struct Table {
    /// In the order of [`Piece::ALL`].
    pub(super) pieces: [States; 7],
    /// Where the pivot spawns: its column on a board 10 wide, and its row above the lowest hidden one.
    pub(crate) spawn: Offset,
    /// Whether a blocked spawn is tried again one row higher.
    pub(crate) second_spawn: bool,
    pub(crate) kicks: Kicks,
    /// The tests after the first for a quarter turn of the I, if no table of offsets can give them. They are by
    /// state, clockwise and then anticlockwise, and are relative to the first test.
    pub(super) i_kicks: Option<&'static [[[Offset; 4]; 2]; 4]>,
}

/// What a turn does when the turned piece collides.
#[derive(Clone, Copy)]
pub(crate) enum Kicks {
    /// The turn fails.
    None,
    /// For each piece and state, one offset per kick test. Test `i` moves the pivot by the offset of the
    /// old state minus that of the new state. The first test that fits is used.
    Offsets(&'static [[&'static [Offset]; 4]; 7]),
    /// The piece moves away from the half of its box that collides, by the most cells that collide
    /// in one row. The pivot is the box's top left cell.
    Push,
}

/// A piece's states, from the one that it spawns in, clockwise.
#[derive(Clone, Copy)]
pub(super) struct States {
    states: [RotationState; 4],
    count: usize,
}

/// One orientation of a piece. Several states may have the same shape at different offsets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RotationState {
    /// An index into [`SHAPES`].
    pub(crate) shape: u8,
    /// From the pivot to the bottom left corner of the shape.
    pub(crate) corner: Offset,
}

impl Table {
    /// The states of `piece`, from the one that it spawns in, clockwise.
    #[inline]
    pub(crate) const fn states(&self, piece: Piece) -> &[RotationState] {
        let states = &self.pieces[piece as usize];
        states.states.split_at(states.count).0
    }

    /// How far test number `test` of a turn moves the pivot, if there are that many tests.
    #[inline]
    pub(crate) const fn kick(&self, piece: Piece, from: usize, to: usize, test: usize) -> Option<Offset> {
        let Kicks::Offsets(offsets) = &self.kicks else {
            return if test == 0 { Some((0, 0)) } else { None };
        };
        let (old, new) = (offsets[piece as usize][from], offsets[piece as usize][to]);
        let later_tests: &[Offset] = match (piece, self.i_kicks, (to + 4 - from) % 4) {
            (Piece::O, _, 2) => &[],
            (Piece::I, _, 2) => &I_HALF_TURN_KICKS[from],
            (_, _, 2) => &HALF_TURN_KICKS[from],
            (Piece::I, Some(kicks), quarter_turns) => &kicks[from][quarter_turns / 2],
            _ if test < old.len() => return Some((old[test].0 - new[test].0, old[test].1 - new[test].1)),
            _ => return None,
        };
        if test > later_tests.len() {
            return None;
        }
        let (x, y) = if test == 0 { (0, 0) } else { later_tests[test - 1] };
        Some((old[0].0 - new[0].0 + x, old[0].1 - new[0].1 + y))
    }
}

impl States {
    /// The states as listed.
    pub(super) const fn listed(list: &[Cells]) -> States {
        let mut states = [RotationState::of(list[0]); 4];
        let mut i = 1;
        while i < list.len() {
            states[i] = RotationState::of(list[i]);
            i += 1;
        }
        States { states, count: list.len() }
    }

    /// The four quarter turns of `cells` about a point, given in half cells so that it can be a corner.
    pub(super) const fn turning(cells: Cells, about: Offset) -> States {
        let mut list = [cells; 4];
        let mut at = 4;
        while at < 16 {
            let (x, y) = list[at / 4 - 1][at % 4];
            list[at / 4][at % 4] = (y + (about.0 - about.1) / 2, (about.0 + about.1) / 2 - x);
            at += 1;
        }
        States::listed(&list)
    }

    /// The states as listed with `y` growing downwards.
    pub(super) const fn listed_downwards<const N: usize>(mut list: [Cells; N]) -> States {
        let mut at = 0;
        while at < 4 * N {
            list[at / 4][at % 4].1 *= -1;
            at += 1;
        }
        States::listed(&list)
    }
}

impl RotationState {
    #[inline]
    pub(crate) const fn shape(self) -> &'static Shape {
        &SHAPES[self.shape as usize]
    }

    /// Cells that are not a tetromino cause a compile error.
    const fn of(cells: Cells) -> RotationState {
        let (mut corner, mut i) = (cells[0], 0);
        while i < 4 {
            corner.0 = if cells[i].0 < corner.0 { cells[i].0 } else { corner.0 };
            corner.1 = if cells[i].1 < corner.1 { cells[i].1 } else { corner.1 };
            i += 1;
        }
        let (mut rows, mut i) = ([0u16; 4], 0);
        while i < 4 {
            rows[(cells[i].1 - corner.1) as usize] |= 1 << (cells[i].0 - corner.0);
            i += 1;
        }
        let mut shape = 0;
        loop {
            let [a, b, c, d] = SHAPES[shape].rows;
            if a == rows[0] && b == rows[1] && c == rows[2] && d == rows[3] {
                return RotationState { shape: shape as u8, corner };
            }
            shape += 1;
        }
    }
}
