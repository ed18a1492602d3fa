//! Moving the falling piece one step at a time. A step that is blocked returns `None`.

use super::spin::{LAST_TEST, is_solid, t_spin};
use super::{Kicks, Offset, Rotation, RotationState};
use crate::engine::{Board, Piece, Placement, Spin};

/// Which way a piece turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    Clockwise,
    Anticlockwise,
    Half,
}

impl Direction {
    pub(crate) const ALL: [Self; 3] = [Self::Clockwise, Self::Anticlockwise, Self::Half];

    /// The state that follows `state`, of `count`.
    #[inline]
    pub(crate) const fn next(self, state: usize, count: usize) -> usize {
        match self {
            Direction::Clockwise => (state + 1) % count,
            Direction::Anticlockwise => (state + count - 1) % count,
            Direction::Half => (state + 2) % count,
        }
    }
}

/// A piece that has not locked yet. It is valid only with the [`Rotation`] that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Falling {
    pub(crate) piece: Piece,
    /// An index into the piece's states: clockwise turns from the spawn.
    pub(crate) state: u8,
    /// The pivot's column, which may be in a wall.
    pub(crate) x: i8,
    /// The pivot's row.
    pub(crate) y: i8,
    /// The spin that it would have if it locked here. A turn sets it, and any other step clears it.
    pub(crate) spin: Spin,
}

impl Rotation {
    /// The piece where it first tries to spawn, whether or not there is room.
    #[inline]
    pub(crate) fn at_spawn(self, board: &Board, piece: Piece) -> Falling {
        // Every table spawns within columns 3 to 6, so the piece is inside the narrowest walls.
        let (x, y) = self.system.table().spawn;
        let (x, y) = (
            x + (board.width() as i8 - 10).div_euclid(2),
            y + board.height() as i8 + self.spawn_offset as i8,
        );
        Falling { piece, state: 0, x, y, spin: Spin::None }
    }

    /// The piece where it spawns, unless that is blocked.
    #[inline]
    pub(crate) fn spawn(self, board: &Board, piece: Piece) -> Option<Falling> {
        let first = self.at_spawn(board, piece);
        let lift = self.spawn_lift.unwrap_or(self.system.table().second_spawn.into());
        (0..=lift as i8).find_map(|rows| self.moved(board, first, (0, rows)))
    }

    /// The piece's cells and spin, unless a cell is left of the board or below it.
    #[inline]
    pub(crate) fn try_placement(self, falling: Falling) -> Option<Placement> {
        let RotationState { shape, corner } = self.state(falling);
        let (x, y) = (u8::try_from(falling.x + corner.0).ok()?, u8::try_from(falling.y + corner.1).ok()?);
        Some(Placement::new(shape, x, y).with_spin(falling.spin))
    }

    /// The cells and spin of a piece that [`at_spawn`](Self::at_spawn) or a step gave.
    #[inline]
    pub(crate) fn placement(self, falling: Falling) -> Placement {
        self.try_placement(falling).expect("a piece in play is inside the walls")
    }

    /// The piece after `state` clockwise turns, with its cells in the corner at (0, 0).
    #[cfg(feature = "cli")]
    pub(crate) fn outline(self, piece: Piece, state: u8) -> Placement {
        Placement::new(self.system.table().states(piece)[usize::from(state)].shape, 0, 0)
    }

    /// Whether the piece collides with nothing.
    #[inline]
    pub(crate) fn fits(self, board: &Board, falling: Falling) -> bool {
        self.try_placement(falling).is_some_and(|placement| self.has_room(board, placement))
    }

    /// The piece moved one column: -1 for left and 1 for right.
    #[inline]
    pub(crate) fn shift(self, board: &Board, falling: Falling, columns: i8) -> Option<Falling> {
        self.moved(board, falling, (columns, 0))
    }

    /// The piece one row lower.
    #[inline]
    pub(crate) fn fall(self, board: &Board, falling: Falling) -> Option<Falling> {
        self.moved(board, falling, (0, -1))
    }

    /// Where a hard drop would leave the piece. One that is at rest already keeps its spin.
    pub(crate) fn ghost(self, board: &Board, mut falling: Falling) -> Falling {
        while let Some(lower) = self.fall(board, falling) {
            falling = lower;
        }
        falling
    }

    /// The piece turned, and kicked if the system does that.
    pub(crate) fn turn(self, board: &Board, falling: Falling, direction: Direction) -> Option<Falling> {
        if !self.directions().contains(&direction) {
            return None;
        }
        let (table, piece, from) = (self.system.table(), falling.piece, usize::from(falling.state));
        let to = direction.next(from, table.states(piece).len());
        let turned = Falling { state: to as u8, ..falling };
        let (test, mut turned) = match table.kicks {
            Kicks::Push => (0, self.moved(board, turned, (self.push(board, turned)?, 0))?),
            _ => (0..)
                .map_while(|test| Some((test, table.kick(piece, from, to, test)?)))
                .find_map(|(test, kick)| Some((test, self.moved(board, turned, kick)?)))?,
        };
        if self.spins && piece == Piece::T {
            let by_last_test = test == LAST_TEST && direction != Direction::Half;
            turned.spin = t_spin(board, self.placement(turned), by_last_test);
        }
        if self.all_spins && self.may_spin(piece) && self.is_immobile(board, turned) {
            turned.spin = turned.spin.max(Spin::Mini);
        }
        Some(turned)
    }

    fn is_immobile(self, board: &Board, falling: Falling) -> bool {
        [(0, 1), (-1, 0), (1, 0), (0, -1)].into_iter().all(|step| self.moved(board, falling, step).is_none())
    }

    /// How many columns to the right a turned piece is pushed, unless both halves of its box collide.
    fn push(self, board: &Board, turned: Falling) -> Option<i8> {
        let state = self.state(turned);
        let mut collisions = [[0; 4]; 2];
        for (x, y) in state.shape().cells {
            let (column, up) = (state.corner.0 + x as i8, state.corner.1 + y as i8);
            let collides = is_solid(board, turned.x + column, turned.y + up);
            collisions[column as usize / 2][-up as usize] += i8::from(collides);
        }
        let [left, right] = collisions.map(|rows| rows.into_iter().fold(0, i8::max));
        (left == 0 || right == 0).then_some(left - right)
    }

    #[inline]
    fn moved(self, board: &Board, falling: Falling, (x, y): Offset) -> Option<Falling> {
        let moved = Falling { x: falling.x + x, y: falling.y + y, spin: Spin::None, ..falling };
        self.fits(board, moved).then_some(moved)
    }

    #[inline]
    fn state(self, falling: Falling) -> RotationState {
        self.system.table().states(falling.piece)[usize::from(falling.state)]
    }
}
