//! Each player's key bindings.

use crate::engine::Key;
use crate::input::InputError;
use crate::input::toml_file::{self, Entry};
use crate::tui::screen::Button;

/// Each of the engine's keys, with its names in the options file and on the screen.
pub(super) const ACTIONS: [(Key, &str, &str); 8] = [
    (Key::Left, "left", "left"),
    (Key::Right, "right", "right"),
    (Key::Clockwise, "clockwise", "rotate"),
    (Key::Anticlockwise, "anticlockwise", "rotate ccw"),
    (Key::SoftDrop, "soft_drop", "soft drop"),
    (Key::HardDrop, "hard_drop", "hard drop"),
    (Key::Hold, "hold", "hold"),
    (Key::HalfTurn, "half_turn", "rotate 180"),
];

const RESERVED: [(Button, &str); 4] = [
    (Button::QUIT, "quits"),
    (Button::PAUSE, "pauses"),
    (Button::RESTART, "restarts"),
    (Button::ESC, "goes back"),
];

/// A player at the keyboard. Each has separate bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Seat {
    Alone,
    Left,
    Right,
}

impl Seat {
    pub(super) const ALL: [Seat; 3] = [Seat::Alone, Seat::Left, Seat::Right];

    pub(super) fn key_name(self) -> &'static str {
        ["alone", "left_player", "right_player"][self as usize]
    }

    pub(super) fn title(self) -> &'static str {
        ["Player", "Left player", "Right player"][self as usize]
    }
}

/// By seat, and then in the order of [`ACTIONS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bindings([[Button; ACTIONS.len()]; 3]);

impl Default for Bindings {
    fn default() -> Self {
        let [left, right, up, down] = [Button::LEFT, Button::RIGHT, Button::UP, Button::DOWN];
        Self([
            [left, right, up, Button::of('z'), down, Button::SPACE, Button::of('c'), Button::of('a')],
            ['a', 'd', 'w', 'e', 's', ' ', 'c', 'f'].map(Button::of),
            [left, right, up, Button::of('/'), down, Button::ENTER, Button::of('.'), Button::of(',')],
        ])
    }
}

impl Bindings {
    pub(super) fn buttons(&self, seat: Seat) -> [Button; ACTIONS.len()] {
        self.0[seat as usize]
    }

    pub(super) fn key(&self, seat: Seat, button: Button) -> Option<Key> {
        self.buttons(seat).iter().position(|&bound| bound == button).map(|action| ACTIONS[action].0)
    }

    /// Fails if the key already has another use in the same game.
    pub(super) fn bind(&mut self, seat: Seat, action: usize, button: Button) -> Result<(), InputError> {
        self.check(seat, action, button)?;
        self.0[seat as usize][action] = button;
        Ok(())
    }

    fn check(&self, seat: Seat, action: usize, button: Button) -> Result<(), InputError> {
        if let Some((_, description)) = RESERVED.iter().find(|reserved| reserved.0 == button) {
            return Err(InputError::new(format!("{button} {description}, so it cannot be used")));
        }
        // The two players share a keyboard, but a single player's keys may be the same as theirs.
        let seats_in_game = if seat == Seat::Alone { &[Seat::Alone][..] } else { &[Seat::Left, Seat::Right] };
        for &other in seats_in_game {
            for (i, bound) in self.buttons(other).into_iter().enumerate() {
                if bound == button && (other, i) != (seat, action) {
                    let (player, name) = (other.title().to_lowercase(), ACTIONS[i].2);
                    return Err(InputError::new(format!(
                        "{button} is taken: it is the {player}'s key for {name}"
                    )));
                }
            }
        }
        Ok(())
    }

    /// Reads the players' tables from the top-level entries of the options file.
    pub(super) fn read(entries: &[Entry<'_>]) -> Result<Self, InputError> {
        let (mut bindings, mut given) = (Self::default(), Vec::new());
        for seat in Seat::ALL {
            let Some(table) = toml_file::find(entries, seat.key_name()) else { continue };
            for entry in table.table()? {
                let action =
                    entry.key_among("action", ACTIONS.map(|action| action.1).into_iter().zip(0..))?;
                let typed = entry.text()?;
                let button = typed.parse().map_err(|error: InputError| error.at_line(entry.line))?;
                bindings.0[seat as usize][action] = button;
                given.push((seat, action, button, entry.line));
            }
        }
        // A file from the first release has no key for a half turn, and may use the default one for something else.
        let half_turn = ACTIONS.len() - 1;
        for seat in
            Seat::ALL.into_iter().filter(|&seat| !given.iter().any(|it| (it.0, it.1) == (seat, half_turn)))
        {
            let choices = [bindings.buttons(seat)[half_turn]]
                .into_iter()
                .chain(('0'..='9').chain('a'..='z').map(Button::of));
            for button in choices {
                if bindings.bind(seat, half_turn, button).is_ok() {
                    break;
                }
            }
        }
        for (seat, action, button, line) in given {
            bindings.check(seat, action, button).map_err(|error| error.at_line(line))?;
        }
        Ok(bindings)
    }

    pub(super) fn to_toml(self) -> String {
        let table = |seat: Seat| {
            let names = self.buttons(seat).map(|button| toml_file::string(&button.name()));
            // The first release can read the file as long as it has no key for a half turn.
            let is_default = self.buttons(seat).last() == Self::default().buttons(seat).last();
            let lines = ACTIONS
                .iter()
                .zip(names)
                .take(ACTIONS.len() - usize::from(is_default))
                .map(|(action, name)| format!("{} = {name}\n", action.1));
            format!("\n[{}]\n{}", seat.key_name(), lines.collect::<String>())
        };
        Seat::ALL.map(table).concat()
    }
}
