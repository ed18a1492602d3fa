//! Timed movement with kicks or spins, for the whole board at once.
//!
//! Kicks move a piece up and down, so at one moment it can be in many rows. They can also keep it from
//! ever locking, so the search has to notice when it has stopped finding new places.

use super::{LAST_FALL_WITH_TAPS, Schedule};
use crate::engine::reachable::SteppedFlood;
use crate::engine::rotation::Falling;
use crate::engine::{Placements, Position};

/// Adds every place where the piece can lock, in the order that breaks ties. Returns the number of taps
/// that it simulated, which is the measure of its work.
#[inline(never)]
pub(super) fn landings(position: &Position<'_>, spawn: Falling, found: &mut Placements) -> u32 {
    let (rotation, schedule) = (position.rules().rotation(), Schedule::of(position));
    let mut flood = SteppedFlood::new(position.board(), rotation, rotation.placement(spawn));
    let (mut taps_so_far, mut taps_simulated) = (0, 0);
    for fall in 1.. {
        let taps = schedule.taps_before(fall.min(LAST_FALL_WITH_TAPS)) - taps_so_far;
        taps_so_far += taps;

        // Whether no later row could get further from the same places.
        let mut is_exhaustive = taps >= schedule.max_taps_per_row();
        for _ in 0..taps {
            taps_simulated += 1;
            if !flood.tap() {
                is_exhaustive = true;
                break;
            }
        }

        // The history holds the starts of consecutive exhaustive rows. If the next row starts inside it,
        // then so does every later row, and no new landing can follow.
        let has_new_places = flood.fall();
        if flood.has_locked() || (is_exhaustive && !has_new_places) {
            break;
        }
        if !is_exhaustive {
            flood.restart_history();
        }
    }
    flood.list_landings(found);
    taps_simulated
}
