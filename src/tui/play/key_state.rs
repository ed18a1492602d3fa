//! Works out which keys each player is holding down, from the terminal's key events.
//!
//! Some terminals report releases, and then the rules' own key repeat applies. Most terminals report only
//! presses and repeat only the last key, so one player's key interrupts the other's. In that case the
//! interrupted repeat is emulated.

use std::ops::RangeInclusive;
use std::time::Instant;

use super::bindings::{Bindings, Seat};
use super::playfield::Command;
use crate::engine::Key;
use crate::tui::screen::{Button, KeyAction, KeyEvent};

/// A keyboard waits at least this long before the first repeat.
const REPEAT_DELAY_MS: u128 = 150;
/// The usual time between later repeats.
const REPEAT_INTERVAL_MS: RangeInclusive<u128> = 10..=100;
/// After this many quick repeats the key is being held, because nobody taps that fast.
const MIN_REPEATS: u32 = 2;

pub(super) struct KeyState {
    bindings: Bindings,
    /// The seat of each human player.
    seats: Vec<Seat>,
    has_releases: bool,
    down: Vec<(usize, Key)>,
    latest: Option<PressRun>,
    /// For each player, the key whose repeat is being emulated.
    emulated: [Option<Key>; 2],
}

/// Consecutive presses of one key.
#[derive(Clone, Copy)]
struct PressRun {
    /// The player and the key.
    key: (usize, Key),
    at: Instant,
    /// How many repeats have followed the initial delay, or `None` if there was no such delay.
    repeat_count: Option<u32>,
}

impl KeyState {
    pub(super) fn new(bindings: Bindings, seats: Vec<Seat>) -> Self {
        Self { bindings, seats, has_releases: false, down: Vec::new(), latest: None, emulated: [None; 2] }
    }

    /// The commands for a key event, each with its player.
    pub(super) fn read(&mut self, event: KeyEvent) -> Vec<(usize, Command)> {
        self.has_releases |= event.action == KeyAction::Release;
        // Text from an input method has no release event, even in a terminal that reports releases.
        let will_release = self.has_releases && event.code.as_char().is_none_or(|typed| typed.is_ascii());
        let mut commands = Vec::new();
        for button in Button::from_code(event.code) {
            let bound = |(player, &seat)| Some((player, self.bindings.key(seat, button)?));
            let Some(pressed @ (player, key)) = self.seats.iter().enumerate().find_map(bound) else {
                continue;
            };
            match (event.action, self.down.contains(&pressed)) {
                (KeyAction::Release, _) => {
                    self.down.retain(|&down| down != pressed);
                    commands.push((player, Command::Up(key)));
                }
                (_, true) => {}
                (KeyAction::Repeat, _) if !can_repeat(key) => {}
                _ if will_release => {
                    self.down.push(pressed);
                    commands.push((player, Command::Down(key)));
                }
                _ => self.tap(pressed, event.at, &mut commands),
            }
        }
        commands
    }

    pub(super) fn release_all(&mut self) -> Vec<(usize, Command)> {
        let emulated = std::mem::take(&mut self.emulated).into_iter().enumerate();
        let held = self.down.drain(..).chain(emulated.filter_map(|(player, key)| Some((player, key?))));
        held.map(|(player, key)| (player, Command::Up(key))).collect()
    }

    fn tap(
        &mut self,
        pressed @ (player, key): (usize, Key),
        at: Instant,
        commands: &mut Vec<(usize, Command)>,
    ) {
        if let Some(emulated) = self.emulated[player].take() {
            commands.push((player, Command::Up(emulated)));
        }
        let mut repeat_count = None;
        if let Some(PressRun { key: earlier @ (other, held), at: then, repeat_count: so_far }) = self.latest {
            let gap = at.saturating_duration_since(then).as_millis();
            if earlier == pressed {
                if gap >= REPEAT_DELAY_MS {
                    repeat_count = Some(0);
                } else if REPEAT_INTERVAL_MS.contains(&gap) {
                    repeat_count = so_far.map(|count| count + 1);
                }
            } else if other != player
                && can_repeat(held)
                && so_far >= Some(MIN_REPEATS)
                && gap <= *REPEAT_INTERVAL_MS.end()
            {
                self.emulated[other] = Some(held);
                commands.push((other, Command::EmulateRepeat(held)));
            }
        }
        self.latest = Some(PressRun { key: pressed, at, repeat_count });
        commands.push((player, Command::Tap(key)));
    }
}

fn can_repeat(key: Key) -> bool {
    matches!(key, Key::Left | Key::Right | Key::SoftDrop)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ratatui::crossterm::event::KeyCode;

    use super::Command::{Down, EmulateRepeat, Tap, Up};
    use super::KeyAction::{Press, Release, Repeat};
    use super::*;

    /// The commands for key events, whose times are in milliseconds.
    fn read(events: &[(char, KeyAction, u64)]) -> Vec<(usize, Command)> {
        let (mut key_state, start) =
            (KeyState::new(Bindings::default(), vec![Seat::Left, Seat::Right]), Instant::now());
        let event = |&(letter, action, at): &(char, KeyAction, u64)| KeyEvent {
            code: KeyCode::Char(letter),
            action,
            at: start + Duration::from_millis(at),
        };
        events.iter().map(event).flat_map(|event| key_state.read(event)).collect()
    }

    #[test]
    fn an_interrupted_repeat_continues_until_its_player_presses_another_key() {
        let held = [0, 400, 430, 460].map(|at| ('s', Press, at));
        let commands = read(&[&held[..], &[('.', Press, 470), ('a', Press, 900)]].concat());
        let expected = [
            (0, EmulateRepeat(Key::SoftDrop)),
            (1, Tap(Key::Hold)),
            (0, Up(Key::SoftDrop)),
            (0, Tap(Key::Left)),
        ];
        assert_eq!(commands[4..], expected);
    }

    #[test]
    fn taps_and_released_keys_are_not_repeated() {
        for (times, other) in [([0, 130, 260, 390], 400), ([0, 0, 0, 0], 0), ([0, 400, 430, 460], 700)] {
            let commands = read(&[&times.map(|at| ('s', Press, at))[..], &[('.', Press, other)]].concat());
            assert!(commands.iter().all(|(_, command)| matches!(command, Tap(_))), "{times:?}");
        }
    }

    #[test]
    fn keys_are_held_only_once_the_terminal_has_reported_a_release() {
        let events = [('a', Press), ('a', Release), ('d', Press), ('d', Repeat), ('d', Press), ('ㅁ', Press)];
        let commands = read(&events.map(|(letter, action)| (letter, action, 0)));
        let expected = [Tap(Key::Left), Up(Key::Left), Down(Key::Right), Tap(Key::Left)];
        assert_eq!(commands, expected.map(|command| (0, command)));
    }
}
