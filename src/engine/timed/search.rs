//! Timed movement a place at a time. It allows for kicks and spins, and remembers the taps.

use std::iter;

use super::Schedule;
use crate::engine::keys::Seen;
use crate::engine::rotation::Falling;
use crate::engine::{Key, Placement, Placements, Position};

/// Kicks can lift a piece as fast as it falls, for ever. So a bot's taps stop after this many falls.
const LAST_FALL_WITH_TAPS: u64 = 128;

/// Adds every place where the piece can lock, in no order and perhaps twice.
pub(super) fn landings(position: &Position<'_>, spawn: Falling, found: &mut Placements) {
    explore(position, spawn, |landing| found.push(landing.placement));
}

/// The keys of the first course that locks at `goal`. It makes its taps as early as it can.
pub(super) fn keys(position: &Position<'_>, spawn: Falling, goal: Placement) -> Option<Vec<Key>> {
    let mut first = None;
    let taps =
        explore(position, spawn, |landing| first = first.or((landing.placement == goal).then_some(landing)));
    let (Landing { last_tap, fall, .. }, schedule) = (first?, Schedule::of(position));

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

/// Follows every course to its landing, and returns the taps that they refer to.
fn explore(position: &Position<'_>, spawn: Falling, mut land: impl FnMut(Landing)) -> Vec<Tap> {
    let (rotation, board, schedule) = (position.rules().rotation(), position.board(), Schedule::of(position));
    let step =
        |key: Option<Key>, from: Falling| key.map_or(Some(from), |key| key.step(rotation, board, from));
    let (mut courses, mut taps) = (vec![Course { falling: spawn, last_tap: None }], Vec::new());
    let (mut fall, mut next_tap) = (1, 0);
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
                        let Some(falling) = step(turn, shifted).filter(|&to| seen.insert(to)) else {
                            continue;
                        };
                        courses.push(Course { falling, last_tap: Some(taps.len()) });
                        taps.push(Tap { number, keys: [shift, turn], previous: last_tap });
                    }
                }
            }
            untapped = untapped.end..courses.len();
        }

        courses.retain_mut(|course| {
            let lower = rotation.fall(board, course.falling);
            match lower {
                Some(lower) => course.falling = lower,
                None => land(Landing {
                    placement: rotation.placement(course.falling),
                    last_tap: course.last_tap,
                    fall,
                }),
            }
            lower.is_some()
        });
        fall += 1;
    }
    taps
}
