//! The order of events in a duel that has a clock.

use crate::engine::{Clear, Game};

/// What a board waits for. A move is applied to its board as soon as it is chosen, because the other board
/// cannot change where the piece locks. Its garbage is settled later, when its time comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    /// The piece locks, and its attack is sent.
    Lock(Clear),
    /// The clear delay ends, and garbage enters.
    Garbage(Clear),
    /// The next piece spawns, and the bot chooses its move.
    Spawn,
}

impl Event {
    /// Its frame, and its rank among the events of that frame. So an attack can enter in the frame in which it
    /// is sent, and a bot sees everything that happened in the frame of its spawn.
    pub(super) fn time(&self, game: &Game<'_>) -> (u64, u8) {
        match self {
            Self::Lock(clear) => (game.frame_of_lock(clear), 0),
            Self::Garbage(_) => (game.frame_of_garbage(), 1),
            Self::Spawn => (game.totals().frames(), 2),
        }
    }
}
