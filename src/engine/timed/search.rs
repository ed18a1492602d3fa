//! Timed movement, one place at a time. It remembers the taps, so it can give the route to a placement.
//! It is also the reference that the two floods are tested against.

use std::iter;

use super::route::{Route, Tap};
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

/// The first path that locks at `goal`. It makes its taps as early as it can.
pub(super) fn route(position: &Position<'_>, spawn: Falling, goal: Placement) -> Option<Route> {
    let (links, landings) = explore(position, spawn, Some(goal));
    let Landing { last_tap, fall, .. } = landings.into_iter().find(|landing| landing.placement == goal)?;
    let backwards = iter::successors(last_tap, |&at| links[at].previous).map(|at| links[at].tap);
    let mut route = Route { taps: backwards.collect(), last_fall: fall };
    route.taps.reverse();
    Some(route)
}

/// One sequence of taps, and where it has taken the piece.
#[derive(Clone, Copy)]
struct Path {
    falling: Falling,
    last_tap: Option<usize>,
}

/// A tap that some path made, and the index of the one before it.
struct Link {
    tap: Tap,
    previous: Option<usize>,
}

#[derive(Clone, Copy)]
struct Landing {
    placement: Placement,
    last_tap: Option<usize>,
    /// The fall that failed.
    fall: u64,
}

/// The taps of all paths, and the places that they have reached since the last fall.
struct Explorer<'a> {
    position: &'a Position<'a>,
    links: Vec<Link>,
    seen: Seen,
}

impl Explorer<'_> {
    /// Adds a path to `paths` for each new place that one tap takes `from` to.
    fn tap(&mut self, from: Path, frame: u64, next_due: u64, paths: &mut Vec<Path>) {
        let (rotation, board) = (self.position.rules().rotation(), self.position.board());
        let step =
            |key: Option<Key>, from: Falling| key.map_or(Some(from), |key| key.step(rotation, board, from));
        for shift in [None, Some(Key::Left), Some(Key::Right)] {
            let Some(shifted) = step(shift, from.falling) else { continue };
            for turn in [None, Some(Key::Clockwise), Some(Key::Anticlockwise)] {
                if let Some(falling) = step(turn, shifted)
                    && self.seen.insert(falling)
                {
                    paths.push(Path { falling, last_tap: Some(self.links.len()) });
                    let tap = Tap { frame, next_due, keys: [shift, turn], after: falling };
                    self.links.push(Link { tap, previous: from.last_tap });
                }
            }
        }
    }
}

/// Follows every path until it locks, or until one of them has locked at `goal`. Returns the landings
/// in order of time, and the taps that they refer to.
fn explore(position: &Position<'_>, spawn: Falling, goal: Option<Placement>) -> (Vec<Link>, Vec<Landing>) {
    let (rotation, board, schedule) = (position.rules().rotation(), position.board(), Schedule::of(position));
    let mut explorer = Explorer { position, links: Vec::new(), seen: Seen::default() };
    // The paths that can still tap, and those that have made their last input.
    let (mut paths, mut finished) = (vec![Path { falling: spawn, last_tap: None }], Vec::new());
    let (mut fall, mut next_tap, mut landings) = (1, 0, Vec::new());
    while !paths.is_empty() || !finished.is_empty() {
        explorer.seen = Seen::default();
        paths.retain(|path| explorer.seen.insert(path.falling));

        // Between two falls, a second tap from the same place finds nothing new.
        let mut untapped = 0..paths.len();
        let taps = next_tap..schedule.taps_before(fall.min(LAST_FALL_WITH_TAPS));
        next_tap = taps.end;
        for number in taps.clone() {
            let (frame, next_due) = (schedule.frame_of_tap(number), schedule.frame_of_tap(number + 1));
            for at in untapped.clone() {
                explorer.tap(paths[at], frame, next_due, &mut paths);
            }
            untapped = untapped.end..paths.len();
            if untapped.is_empty() {
                break;
            }
        }
        finished.retain(|path: &Path| explorer.seen.insert(path.falling));
        if position.rules().settings().last_input
            && taps.is_empty()
            && let Some(frame) = schedule.first_frame_before(fall)
        {
            for &path in &paths {
                if path.last_tap.is_none_or(|at| explorer.links[at].tap.next_due <= frame) {
                    explorer.tap(path, frame, frame + schedule.frame_of_tap(1), &mut finished);
                }
            }
        }

        let earlier_landings = landings.len();
        for paths in [&mut paths, &mut finished] {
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
        }
        if landings[earlier_landings..].iter().any(|landing| Some(landing.placement) == goal) {
            break;
        }
        fall += 1;
    }
    (explorer.links, landings)
}
