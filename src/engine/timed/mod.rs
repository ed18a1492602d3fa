//! The `timed` movement: where a piece can get to under gravity, at a bot's tap rate.
//!
//! A tap is at most one shift followed by at most one turn, and comes before the frame's gravity. Taps come
//! at a fixed rate from the first frame, and any of them may be skipped. A bot does not soft drop.
//!
//! ```text
//! frame     0 1 2 3 4 5 6 7 8 9 10 11      12 Hz, at 3 frames a row
//! tap       x         x         x
//! fall          v     v     v      v
//! ```

mod flood;
mod kicks;
mod search;
#[cfg(test)]
mod tests;

use super::levels::{self, FRAME, FRAMES_PER_SECOND};
use super::rotation::Kicks;
use super::{Key, Piece, Placement, Placements, Position};

/// Kicks can lift a piece as fast as it falls, so it might never lock. A bot's taps stop after this many
/// falls.
const LAST_FALL_WITH_TAPS: u64 = 128;

/// Every place where `piece` can lock in time, in the order that breaks ties.
pub(super) fn placements(position: &Position<'_>, piece: Piece) -> Placements {
    let (rotation, mut placements) = (position.rules().rotation(), Placements::default());
    let Some(spawn) = position.spawn(piece) else { return placements };
    let may_spin = rotation.spins && piece == Piece::T;
    if matches!(rotation.system.table().kicks, Kicks::None) && !may_spin {
        flood::landings(position, spawn, &mut placements);
    } else {
        kicks::landings(position, spawn, &mut placements);
    }
    placements
}

/// The keys that lock a piece at `goal`, with a wait for each frame.
pub(super) fn keys(position: &Position<'_>, goal: Placement) -> Option<Vec<Key>> {
    search::keys(position, position.spawn(goal.piece())?, goal)
}

/// When taps and falls come. Frames and taps count from 0, and falls from 1.
#[derive(Clone, Copy)]
struct Schedule {
    row_time: u64,
    tap_rate: u64,
}

impl Schedule {
    fn of(position: &Position<'_>) -> Self {
        let settings = position.rules().settings();
        Self {
            row_time: levels::row_time(settings, position.level()).into(),
            tap_rate: settings.tap_rate.into(),
        }
    }

    fn frame_of_fall(self, fall: u64) -> u64 {
        (fall * self.row_time).div_ceil(FRAME.into()) - 1
    }

    fn frame_of_tap(self, tap: u64) -> u64 {
        (tap * u64::from(FRAMES_PER_SECOND)).div_ceil(self.tap_rate)
    }

    /// An upper bound on the taps between one fall and the next.
    fn max_taps_per_row(self) -> u64 {
        (self.row_time.div_ceil(FRAME.into()) * self.tap_rate).div_ceil(FRAMES_PER_SECOND.into())
    }

    /// How many taps come before a fall.
    fn taps_before(self, fall: u64) -> u64 {
        self.frame_of_fall(fall) * self.tap_rate / u64::from(FRAMES_PER_SECOND) + 1
    }
}
