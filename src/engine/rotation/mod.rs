//! How a piece spawns, moves and turns. The rotation systems are tables, and `falling` applies them one
//! step at a time.

mod falling;
mod spin;
mod table;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use falling::{Direction, Falling};
pub(crate) use spin::{Corners, LAST_TEST};
pub(crate) use table::{Kicks, Offset, RotationState, Table};

use super::{Board, Piece, Placement};

/// A rotation system: each piece's states, where it spawns, and what a blocked turn tries next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum System {
    /// The Super Rotation System, with five kick tests per turn and a second spawn one row higher.
    Srs,
    /// SRS with the symmetric kicks that TETR.IO gives the I.
    SrsPlus,
    /// Turns about a pivot that spawns above the board. No kicks.
    Pivot,
    /// The table of the `six-piece` rules. No kicks.
    SixPiece,
    /// The 4x4 box turns as a whole. No kicks.
    Box,
    /// SRS shapes, pushed sideways out of a collision.
    Push,
    /// The table of NES Tetris. No kicks.
    Nes,
}

impl System {
    /// Their names in a rules file.
    pub(crate) const NAMES: [(&str, System); 7] = [
        ("srs", System::Srs),
        ("srs-plus", System::SrsPlus),
        ("pivot", System::Pivot),
        ("six-piece", System::SixPiece),
        ("box", System::Box),
        ("push", System::Push),
        ("nes", System::Nes),
    ];

    pub(crate) const fn table(self) -> &'static Table {
        match self {
            System::Srs => &tables::SRS,
            System::SrsPlus => &tables::SRS_PLUS,
            System::Pivot => &tables::PIVOT,
            System::SixPiece => &tables::SIX_PIECE,
            System::Box => &tables::BOX,
            System::Push => &tables::PUSH,
            System::Nes => &tables::NES,
        }
    }

    /// The fewest hidden rows in which every piece can spawn and turn where it spawned.
    #[inline]
    pub(crate) const fn least_hidden_rows(self) -> usize {
        match self {
            System::Push => 0,
            System::Box => 1,
            System::Srs | System::SrsPlus | System::Pivot | System::SixPiece | System::Nes => 2,
        }
    }
}

/// Everything except the board that decides where a piece can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rotation {
    pub(crate) system: System,
    /// Whether pieces turn anticlockwise as well as clockwise.
    pub(crate) both_ways: bool,
    /// The rows above the visible ones that are open to pieces, at most [`Self::MAX_HIDDEN_ROWS`].
    /// With fewer than [`System::least_hidden_rows`], some pieces cannot spawn or turn.
    pub(crate) hidden_rows: u8,
    /// Whether T-spins are recognised. If not, every placement has `Spin::None`.
    pub(crate) spins: bool,
    /// Whether there is a half turn. It needs `both_ways`, and a system with kicks.
    pub(crate) half_turns: bool,
    /// With `spins`: whether a piece that cannot move after a turn is at least a mini spin. An O never spins.
    pub(crate) all_spins: bool,
    /// How many rows higher than the system's own place a piece spawns.
    pub(crate) spawn_offset: u8,
    /// The most rows by which a blocked spawn moves up. `None` leaves that to the system.
    pub(crate) spawn_lift: Option<u8>,
}

impl Rotation {
    pub(crate) const MAX_HIDDEN_ROWS: usize = 20;

    /// The ways that a piece may turn.
    pub(crate) fn directions(self) -> &'static [Direction] {
        &Direction::ALL[..1 + usize::from(self.both_ways) + usize::from(self.half_turns)]
    }

    /// Whether this piece can lock with a spin.
    #[inline]
    pub(crate) fn may_spin(self, piece: Piece) -> bool {
        self.spins && (piece == Piece::T || self.all_spins && piece != Piece::O)
    }

    /// The lowest row that no cell may enter.
    #[inline]
    pub(crate) fn ceiling(self, board: &Board) -> usize {
        board.height() + usize::from(self.hidden_rows)
    }

    /// Whether the cells are free, between the walls and under the ceiling.
    #[inline]
    pub(crate) fn has_room(self, board: &Board, placement: Placement) -> bool {
        placement.y() + placement.height() <= self.ceiling(board) && board.fits(placement)
    }
}
