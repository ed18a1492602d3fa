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
//!
//! With `last_input`, the last tap may instead come on any frame after it is due.

mod flood;
mod kicks;
mod route;
mod search;
#[cfg(test)]
mod tests;

use self::route::Route;
use super::levels::{self, FRAME, FRAMES_PER_SECOND};
use super::rotation::{Falling, Kicks};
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
        flood::landings(position, Start::at_spawn(spawn)).list(&mut placements);
    } else {
        kicks::landings(position, spawn, &mut placements);
    }
    placements
}

/// The placements that a bot can still choose when its reaction time is up, if it began with `planned`. That
/// placement is legal, and is always among them.
pub(super) fn adjustments(position: &Position<'_>, planned: Placement) -> Placements {
    let mut placements = Placements::default();
    let spawn = position.spawn(planned.piece()).expect("the placement is legal");
    let route = route(position, spawn, planned).expect("the placement is legal");
    let Some(start) = route.after_reaction(position, spawn) else {
        placements.push(planned);
        return placements;
    };
    let mut landed = flood::landings(position, start);
    // A new series of taps has a beat of its own. What it reaches only for that reason is not a legal move.
    landed.retain(&flood::landings(position, Start::at_spawn(spawn)));
    landed.insert(planned);
    landed.list(&mut placements);
    placements
}

/// Whether an upright I passes over the stack to `goal`, on top of its column, if it turns on the first tap and shifts
/// on every tap. This is a quick proof that the goal is legal, under a rotation system without kicks.
pub(super) fn clears_the_stack(position: &Position<'_>, goal: Placement) -> Option<bool> {
    let (rotation, board, schedule) = (position.rules().rotation(), position.board(), Schedule::of(position));
    let shift = if goal.x() == 0 { Key::Left } else { Key::Right };
    let shifted = shift.step(rotation, board, position.spawn(Piece::I)?)?;
    let upright = rotation.placement(Key::Clockwise.step(rotation, board, shifted)?);
    let columns = upright.x().min(goal.x())..=upright.x().max(goal.x());
    let falls = schedule.falls_before(schedule.frame_of_tap(upright.x().abs_diff(goal.x()) as u64));
    let highest = u64::from(*board.heights()[columns].iter().max()?);
    Some(upright.width() == 1 && falls < LAST_FALL_WITH_TAPS && highest + falls <= upright.y() as u64)
}

/// The keys that lock a piece at `goal`, with a wait for each frame.
pub(super) fn keys(position: &Position<'_>, goal: Placement) -> Option<Vec<Key>> {
    Some(route(position, position.spawn(goal.piece())?, goal)?.keys(Schedule::of(position)))
}

/// With a reaction time the route matters, since it decides where an adjustment starts.
fn route(position: &Position<'_>, spawn: Falling, goal: Placement) -> Option<Route> {
    let direct = (position.rules().reaction_time() > 0).then(|| Route::direct(position, spawn, goal));
    direct.flatten().or_else(|| search::route(position, spawn, goal))
}

/// Where and when a series of taps begins.
#[derive(Clone, Copy)]
struct Start {
    falling: Falling,
    frame: u64,
    /// How many rows the piece has fallen by then.
    falls: u64,
}

impl Start {
    fn at_spawn(falling: Falling) -> Self {
        Self { falling, frame: 0, falls: 0 }
    }
}

/// When taps and falls come. Frames and taps count from 0, and falls from 1.
#[derive(Clone, Copy)]
struct Schedule {
    row_time: u64,
    tap_rate: u64,
    /// The frame of tap 0.
    first_tap: u64,
}

impl Schedule {
    fn of(position: &Position<'_>) -> Self {
        let settings = position.rules().settings();
        Self {
            row_time: levels::row_time(settings, position.level()).into(),
            tap_rate: settings.tap_rate.into(),
            first_tap: 0,
        }
    }

    fn frame_of_fall(self, fall: u64) -> u64 {
        (fall * self.row_time).div_ceil(FRAME.into()) - 1
    }

    fn frame_of_tap(self, tap: u64) -> u64 {
        self.first_tap + (tap * u64::from(FRAMES_PER_SECOND)).div_ceil(self.tap_rate)
    }

    /// The first frame that begins with the piece on the row that this fall leaves, if any does. At more than
    /// one row per frame, some rows have none.
    fn first_frame_before(self, fall: u64) -> Option<u64> {
        let first = if fall == 1 { 0 } else { self.frame_of_fall(fall - 1) + 1 };
        (first <= self.frame_of_fall(fall)).then_some(first)
    }

    /// How many falls come before a frame begins.
    fn falls_before(self, frame: u64) -> u64 {
        frame * u64::from(FRAME) / self.row_time
    }

    /// An upper bound on the taps between one fall and the next.
    fn max_taps_per_row(self) -> u64 {
        (self.row_time.div_ceil(FRAME.into()) * self.tap_rate).div_ceil(FRAMES_PER_SECOND.into())
    }

    /// How many taps come before a fall, which is not before the first tap.
    fn taps_before(self, fall: u64) -> u64 {
        (self.frame_of_fall(fall) - self.first_tap) * self.tap_rate / u64::from(FRAMES_PER_SECOND) + 1
    }
}
