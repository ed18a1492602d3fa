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

/// The keys of the first path that locks at `goal`. It makes its taps as early as it can.
pub(super) fn keys(position: &Position<'_>, spawn: Falling, goal: Placement) -> Option<Vec<Key>> {
    let (taps, landings) = explore(position, spawn, Some(goal));
    let Landing { last_tap, fall, .. } = landings.into_iter().find(|landing| landing.placement == goal)?;
    let schedule = Schedule::of(position);

    let mut path: Vec<&Tap> =
        iter::successors(last_tap.map(|at| &taps[at]), |tap| tap.previous.map(|at| &taps[at])).collect();
    let mut keys = Vec::new();
    for frame in 0..=schedule.frame_of_fall(fall) {
        if let Some(tap) = path.pop_if(|tap| schedule.frame_of_tap(tap.number) == frame) {
            keys.extend(tap.keys.into_iter().flatten());
        }
        keys.push(Key::Wait);
    }
    Some(keys)
}

/// One sequence of taps, and where it has taken the piece.
#[derive(Clone, Copy)]
struct Path {
    falling: Falling,
    last_tap: Option<usize>,
}

/// A tap that some path made.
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

/// Follows every path until it locks, or until one of them has locked at `goal`. Returns the landings
/// in order of time, and the taps that they refer to.
fn explore(position: &Position<'_>, spawn: Falling, goal: Option<Placement>) -> (Vec<Tap>, Vec<Landing>) {
    let (rotation, board, schedule) = (position.rules().rotation(), position.board(), Schedule::of(position));
    let step =
        |key: Option<Key>, from: Falling| key.map_or(Some(from), |key| key.step(rotation, board, from));
    let (mut paths, mut taps) = (vec![Path { falling: spawn, last_tap: None }], Vec::new());
    let (mut fall, mut next_tap, mut landings) = (1, 0, Vec::new());
    while !paths.is_empty() {
        let mut seen = Seen::default();
        paths.retain(|path| seen.insert(path.falling));

        // Between two falls, a second tap from the same place finds nothing new.
        let mut untapped = 0..paths.len();
        let taps_before_fall = schedule.taps_before(fall.min(LAST_FALL_WITH_TAPS));
        for number in std::mem::replace(&mut next_tap, taps_before_fall)..taps_before_fall {
            for at in untapped.clone() {
                let Path { falling, last_tap } = paths[at];
                for shift in [None, Some(Key::Left), Some(Key::Right)] {
                    let Some(shifted) = step(shift, falling) else { continue };
                    for turn in [None, Some(Key::Clockwise), Some(Key::Anticlockwise)] {
                        if let Some(falling) = step(turn, shifted)
                            && seen.insert(falling)
                        {
                            paths.push(Path { falling, last_tap: Some(taps.len()) });
                            taps.push(Tap { number, keys: [shift, turn], previous: last_tap });
                        }
                    }
                }
            }
            untapped = untapped.end..paths.len();
            if untapped.is_empty() {
                break;
            }
        }

        let earlier_landings = landings.len();
        paths.retain_mut(|path| {
            let lower = rotation.fall(board, path.falling);
            match lower {
                Some(lower) => path.falling = lower,
                None => landings.push(Landing {
                    placement: rotation.placement(path.falling),
                    last_tap: path.last_tap,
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
