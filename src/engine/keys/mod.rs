//! Key-level play, and the keys that make a placement.

mod fastest;
mod live;
mod route;
mod seen;

pub(super) use fastest::OpenRoutes;
pub use live::LiveGame;
pub(super) use seen::Seen;

use super::rotation::{Direction, Falling, Rotation};
use super::{Board, Clear, Placement};

/// One input to a [`LiveGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// One column to the left.
    Left,
    /// One column to the right.
    Right,
    /// A quarter turn clockwise.
    Clockwise,
    /// A quarter turn anticlockwise, under rules that turn both ways.
    Anticlockwise,
    /// One row down. A piece that cannot fall locks, unless the rules have a lock delay.
    SoftDrop,
    /// All the way down, and lock, under rules that have it.
    HardDrop,
    /// Hold the piece, under rules that have it.
    Hold,
    /// No key: one frame of gravity and lock delay. Nothing else takes any time.
    Wait,
    /// A half turn, under rules that have it.
    HalfTurn,
}

impl Key {
    /// The keys that move a piece by one step, in the order in which a search tries them.
    pub(super) const STEPS: [Key; 6] =
        [Key::Clockwise, Key::Anticlockwise, Key::HalfTurn, Key::Left, Key::Right, Key::SoftDrop];

    /// The piece after this key, if the key moves it by one step and there is room.
    #[inline]
    pub(super) fn step(self, rotation: Rotation, board: &Board, falling: Falling) -> Option<Falling> {
        match self {
            Key::Left => rotation.shift(board, falling, -1),
            Key::Right => rotation.shift(board, falling, 1),
            Key::Clockwise => rotation.turn(board, falling, Direction::Clockwise),
            Key::Anticlockwise => rotation.turn(board, falling, Direction::Anticlockwise),
            Key::HalfTurn => rotation.turn(board, falling, Direction::Half),
            Key::SoftDrop => rotation.fall(board, falling),
            Key::HardDrop | Key::Hold | Key::Wait => None,
        }
    }
}

/// What a [`Key`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Nothing visible happened: the key was rejected, or a frame passed with no effect.
    Nothing,
    /// The piece shifted, turned or fell.
    Moved,
    /// The piece was held, and another took its place.
    Held,
    /// The piece locked. The next one has spawned, unless the game is over.
    Locked(Lock),
}

/// A piece that has just locked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lock {
    /// Where it locked, before any lines cleared.
    pub placement: Placement,
    /// What it earned.
    pub clear: Clear,
    /// Bit `y` is set for each row that it cleared.
    pub cleared_rows: u64,
}
