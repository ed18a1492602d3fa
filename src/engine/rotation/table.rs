//! The data types of a rotation table. They can all be evaluated at compile time.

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
        match &self.kicks {
            Kicks::Offsets(offsets) if test < offsets[piece as usize][from].len() => {
                let (from, to) = (offsets[piece as usize][from][test], offsets[piece as usize][to][test]);
                Some((from.0 - to.0, from.1 - to.1))
            }
            _ if test == 0 => Some((0, 0)),
            _ => None,
        }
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
