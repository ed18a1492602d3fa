//! The taps that take a piece to one placement, and where they have taken it when the reaction time is up.

use smallvec::SmallVec;

use super::{Schedule, Start};
use crate::engine::rotation::Falling;
use crate::engine::{Key, Placement, Position};

#[derive(Clone, Copy)]
pub(super) struct Tap {
    pub(super) frame: u64,
    /// The frame at which the next tap is due.
    pub(super) next_due: u64,
    /// The shift and the turn.
    pub(super) keys: [Option<Key>; 2],
    pub(super) after: Falling,
}

pub(super) struct Route {
    /// In order of time.
    pub(super) taps: SmallVec<[Tap; 6]>,
    /// The fall that fails, and so locks the piece.
    pub(super) last_fall: u64,
}

impl Route {
    /// The route that shifts and turns from the first frame without a pause, and then lets the piece fall, if
    /// that locks it at `goal`. The rotation system must have no kicks.
    pub(super) fn direct(position: &Position<'_>, spawn: Falling, goal: Placement) -> Option<Self> {
        let (rotation, board, schedule) =
            (position.rules().rotation(), position.board(), Schedule::of(position));
        let states = rotation.system.table().states(spawn.piece);
        let state = states.iter().position(|state| state.shape == goal.shape)?;
        let x = goal.x as i8 - states[state].corner.0;
        let shift = if x < spawn.x { Key::Left } else { Key::Right };
        let turn =
            if rotation.both_ways && 2 * state > states.len() { Key::Anticlockwise } else { Key::Clockwise };

        let (mut falling, mut taps, mut fall) = (spawn, SmallVec::new(), 1);
        loop {
            let keys =
                [(falling.x != x).then_some(shift), (usize::from(falling.state) != state).then_some(turn)];
            let number = taps.len() as u64;
            if keys != [None; 2] && number < schedule.taps_before(fall) {
                for key in keys.into_iter().flatten() {
                    falling = key.step(rotation, board, falling)?;
                }
                let (frame, next_due) = (schedule.frame_of_tap(number), schedule.frame_of_tap(number + 1));
                taps.push(Tap { frame, next_due, keys, after: falling });
            } else if let Some(lower) = rotation.fall(board, falling) {
                (falling, fall) = (lower, fall + 1);
            } else {
                return (rotation.placement(falling) == goal).then_some(Self { taps, last_fall: fall });
            }
        }
    }

    /// The piece at the first frame at which the reaction time is up and a tap is due, unless it has locked.
    pub(super) fn after_reaction(&self, position: &Position<'_>, spawn: Falling) -> Option<Start> {
        let reaction_time = u64::from(position.rules().reaction_time());
        let last = self.taps.iter().rfind(|tap| tap.frame < reaction_time);
        let (falling, due) = last.map_or((spawn, 0), |tap| (tap.after, tap.next_due));
        let frame = reaction_time.max(due);
        let falls = Schedule::of(position).falls_before(frame);
        (falls < self.last_fall).then(|| Start {
            falling: Falling { y: spawn.y - falls as i8, ..falling },
            frame,
            falls,
        })
    }

    /// The keys, with a wait for each frame.
    pub(super) fn keys(&self, schedule: Schedule) -> Vec<Key> {
        let (mut keys, mut taps) = (Vec::new(), self.taps.iter().peekable());
        for frame in 0..=schedule.frame_of_fall(self.last_fall) {
            if let Some(tap) = taps.next_if(|tap| tap.frame == frame) {
                keys.extend(tap.keys.into_iter().flatten());
            }
            keys.push(Key::Wait);
        }
        keys
    }
}
