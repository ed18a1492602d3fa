//! From what a terminal reports to the keys that each player holds down.
//!
//! Some terminals report releases, and the rules' own key repeat then applies. Most report only presses,
//! and repeat the last key pressed, so that one player's key cuts off the other's.

use std::ops::RangeInclusive;
use std::time::Instant;

use super::bindings::{Bindings, Seat};
use super::side::Command;
use crate::engine::Key;
use crate::tui::screen::{Button, Motion, Stroke};

/// Keyboards wait at least this many milliseconds before they repeat, and then keep a beat in this range.
const FIRST_REPEAT: u128 = 150;
const BEAT: RangeInclusive<u128> = 10..=100;
/// So many beats are more than a finger taps.
const SURE_BEATS: u32 = 2;

pub(super) struct Hands {
    bindings: Bindings,
    /// The seat of each side that a person plays.
    seats: Vec<Seat>,
    has_releases: bool,
    down: Vec<(usize, Key)>,
    latest: Option<Streak>,
    /// The key that goes on repeating for each side, since the other side cut it off.
    carried: [Option<Key>; 2],
}

/// Presses of one key with no other between them.
#[derive(Clone, Copy)]
struct Streak {
    of: (usize, Key),
    at: Instant,
    /// How many beats have followed a first wait, if there was one.
    beats: Option<u32>,
}

impl Hands {
    pub(super) fn new(bindings: Bindings, seats: Vec<Seat>) -> Self {
        Self { bindings, seats, has_releases: false, down: Vec::new(), latest: None, carried: [None; 2] }
    }

    /// What a stroke means, and for which sides.
    pub(super) fn read(&mut self, stroke: Stroke) -> Vec<(usize, Command)> {
        self.has_releases |= stroke.motion == Motion::Release;
        // Text from an input method has no release, even where keys have.
        let will_release = self.has_releases && stroke.code.as_char().is_none_or(|typed| typed.is_ascii());
        let mut commands = Vec::new();
        for button in Button::behind(stroke.code) {
            let bound = |(side, &seat)| Some((side, self.bindings.key(seat, button)?));
            let Some(of @ (side, key)) = self.seats.iter().enumerate().find_map(bound) else { continue };
            match (stroke.motion, self.down.contains(&of)) {
                (Motion::Release, _) => {
                    self.down.retain(|&down| down != of);
                    commands.push((side, Command::Up(key)));
                }
                (_, true) => {}
                (Motion::Repeat, _) if !repeats(key) => {}
                _ if will_release => {
                    self.down.push(of);
                    commands.push((side, Command::Down(key)));
                }
                _ => self.tap(of, stroke.at, &mut commands),
            }
        }
        commands
    }

    /// Lets go of every key.
    pub(super) fn lift(&mut self) -> Vec<(usize, Command)> {
        let carried = std::mem::take(&mut self.carried).into_iter().enumerate();
        let held = self.down.drain(..).chain(carried.filter_map(|(side, key)| Some((side, key?))));
        held.map(|(side, key)| (side, Command::Up(key))).collect()
    }

    fn tap(&mut self, of @ (side, key): (usize, Key), at: Instant, commands: &mut Vec<(usize, Command)>) {
        commands.extend(self.carried[side].take().map(|carried| (side, Command::Up(carried))));
        let mut beats = None;
        if let Some(Streak { of: earlier @ (other, held), at: then, beats: so_far }) = self.latest {
            let gap = at.saturating_duration_since(then).as_millis();
            if earlier == of {
                let on_the_beat = so_far.filter(|_| BEAT.contains(&gap)).map(|beats| beats + 1);
                beats = if gap >= FIRST_REPEAT { Some(0) } else { on_the_beat };
            } else if other != side && repeats(held) && so_far >= Some(SURE_BEATS) && gap <= *BEAT.end() {
                self.carried[other] = Some(held);
                commands.push((other, Command::Carry(held)));
            }
        }
        self.latest = Some(Streak { of, at, beats });
        commands.push((side, Command::Tap(key)));
    }
}

fn repeats(key: Key) -> bool {
    matches!(key, Key::Left | Key::Right | Key::SoftDrop)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ratatui::crossterm::event::KeyCode;

    use super::Command::{Carry, Down, Tap, Up};
    use super::Motion::{Press, Release, Repeat};
    use super::*;

    /// What the strokes, each at its millisecond, come to.
    fn read(strokes: &[(char, Motion, u64)]) -> Vec<(usize, Command)> {
        let (mut hands, start) =
            (Hands::new(Bindings::default(), vec![Seat::Left, Seat::Right]), Instant::now());
        let stroke = |&(letter, motion, at): &(char, Motion, u64)| Stroke {
            code: KeyCode::Char(letter),
            motion,
            at: start + Duration::from_millis(at),
        };
        strokes.iter().map(stroke).flat_map(|stroke| hands.read(stroke)).collect()
    }

    #[test]
    fn a_held_key_that_the_other_player_cuts_off_goes_on_until_its_owner_presses_another() {
        let held = [0, 400, 430, 460].map(|at| ('s', Press, at));
        let commands = read(&[&held[..], &[('.', Press, 470), ('a', Press, 900)]].concat());
        let expected =
            [(0, Carry(Key::SoftDrop)), (1, Tap(Key::Hold)), (0, Up(Key::SoftDrop)), (0, Tap(Key::Left))];
        assert_eq!(commands[4..], expected);
    }

    #[test]
    fn taps_and_keys_that_were_let_go_are_not_carried() {
        for (times, other) in [([0, 130, 260, 390], 400), ([0, 0, 0, 0], 0), ([0, 400, 430, 460], 700)] {
            let commands = read(&[&times.map(|at| ('s', Press, at))[..], &[('.', Press, other)]].concat());
            assert!(commands.iter().all(|(_, command)| matches!(command, Tap(_))), "{times:?}");
        }
    }

    #[test]
    fn keys_are_held_only_once_the_terminal_has_reported_a_release() {
        let strokes =
            [('a', Press), ('a', Release), ('d', Press), ('d', Repeat), ('d', Press), ('ㅁ', Press)];
        let commands = read(&strokes.map(|(letter, motion)| (letter, motion, 0)));
        let expected = [Tap(Key::Left), Up(Key::Left), Down(Key::Right), Tap(Key::Left)];
        assert_eq!(commands, expected.map(|command| (0, command)));
    }
}
