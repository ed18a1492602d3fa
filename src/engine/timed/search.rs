//! Timed movement, one place at a time. It remembers the taps, so it can give the keys of a placement.
//! It is also the reference that the two floods are tested against.

use std::iter;

use super::{LAST_FALL_WITH_TAPS, Schedule};
use crate::engine::keys::Seen;
use crate::engine::rotation::Falling;
use crate::engine::{Key, Placement, Position};

/// Every place where the piece can lock, in no order and with duplicates.
#[cfg(test)]
pub(super) fn landings(position: &Position<'_>, spawn: Falling) -> Vec<Placement> {
    let (_, landings) = explore(position, spawn, None);
    landings.iter().map(|landing| landing.placement).collect()
}

/// The keys of the first course that locks at `goal`. It makes its taps as early as it can.
pub(super) fn keys(position: &Position<'_>, spawn: Falling, goal: Placement) -> Option<Vec<Key>> {
    let (taps, landings) = explore(position, spawn, Some(goal));
    let Landing { last_tap, fall, .. } = landings.into_iter().find(|landing| landing.placement == goal)?;
    let schedule = Schedule::of(position);

    let mut course: Vec<&Tap> =
        iter::successors(last_tap.map(|at| &taps[at]), |tap| tap.previous.map(|at| &taps[at])).collect();
    let mut keys = Vec::new();
    for frame in 0..=schedule.frame_of_fall(fall) {
        if let Some(tap) = course.pop_if(|tap| schedule.frame_of_tap(tap.number) == frame) {
            keys.extend(tap.keys.into_iter().flatten());
        }
        keys.push(Key::Wait);
    }
    Some(keys)
}

/// Where one course has the piece now.
#[derive(Clone, Copy)]
struct Course {
    falling: Falling,
    last_tap: Option<usize>,
}

/// A tap that some course made.
struct Tap {
    number: u64,
    /// The shift and the turn.
    keys: [Option<Key>; 2],
    previous: Option<usize>,
}

#[derive(Clone, Copy)]
struct Landing {
    placement: Placement,
    last_tap: Option<usize>,
    /// The fall that failed.
    fall: u64,
}

/// Follows every course until it locks, or until one of them has locked at `goal`. Returns the landings
/// in order of time, and the taps that they refer to.
fn explore(position: &Position<'_>, spawn: Falling, goal: Option<Placement>) -> (Vec<Tap>, Vec<Landing>) {
    let (rotation, board, schedule) = (position.rules().rotation(), position.board(), Schedule::of(position));
    let step =
        |key: Option<Key>, from: Falling| key.map_or(Some(from), |key| key.step(rotation, board, from));
    let (mut courses, mut taps) = (vec![Course { falling: spawn, last_tap: None }], Vec::new());
    let (mut fall, mut next_tap, mut landings) = (1, 0, Vec::new());
    while !courses.is_empty() {
        let mut seen = Seen::default();
        courses.retain(|course| seen.insert(course.falling));

        // Between falls, tapping again from a place that has been tapped from finds nothing new.
        let mut untapped = 0..courses.len();
        let taps_before_fall = schedule.taps_before(fall.min(LAST_FALL_WITH_TAPS));
        for number in std::mem::replace(&mut next_tap, taps_before_fall)..taps_before_fall {
            for at in untapped.clone() {
                let Course { falling, last_tap } = courses[at];
                for shift in [None, Some(Key::Left), Some(Key::Right)] {
                    let Some(shifted) = step(shift, falling) else { continue };
                    for turn in [None, Some(Key::Clockwise), Some(Key::Anticlockwise)] {
                        if let Some(falling) = step(turn, shifted)
                            && seen.insert(falling)
                        {
                            courses.push(Course { falling, last_tap: Some(taps.len()) });
                            taps.push(Tap { number, keys: [shift, turn], previous: last_tap });
                        }
                    }
                }
            }
            untapped = untapped.end..courses.len();
            if untapped.is_empty() {
                break;
            }
        }

        let earlier_landings = landings.len();
        courses.retain_mut(|course| {
            let lower = rotation.fall(board, course.falling);
            match lower {
                Some(lower) => course.falling = lower,
                None => landings.push(Landing {
                    placement: rotation.placement(course.falling),
                    last_tap: course.last_tap,
                    fall,
                }),
            }
            lower.is_some()
        });
        if landings[earlier_landings..].iter().any(|landing| Some(landing.placement) == goal) {
            break;
        }
        fall += 1;
    }
    (taps, landings)
}
