//! Which key of the keyboard does what, for whom.

use crate::engine::Key;
use crate::input::InputError;
use crate::input::document::Entry;
use crate::input::name;
use crate::tui::screen::Button;

/// Each of the engine's keys, with its name in the file and on the screen.
pub(super) const ACTIONS: [(Key, &str, &str); 7] = [
    (Key::Left, "left", "left"),
    (Key::Right, "right", "right"),
    (Key::Clockwise, "clockwise", "turn"),
    (Key::Anticlockwise, "anticlockwise", "turn back"),
    (Key::SoftDrop, "soft_drop", "down"),
    (Key::HardDrop, "hard_drop", "drop"),
    (Key::Hold, "hold", "hold"),
];

const RESERVED: [(Button, &str); 4] = [
    (Button::QUIT, "quits"),
    (Button::PAUSE, "pauses"),
    (Button::RESTART, "restarts"),
    (Button::ESC, "goes back"),
];

/// A place at the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Seat {
    Alone,
    Left,
    Right,
}

impl Seat {
    pub(super) const ALL: [Seat; 3] = [Seat::Alone, Seat::Left, Seat::Right];

    pub(super) fn word(self) -> &'static str {
        ["alone", "left_player", "right_player"][self as usize]
    }

    pub(super) fn title(self) -> &'static str {
        ["Player", "Left player", "Right player"][self as usize]
    }
}

/// By seat, and then in the order of [`ACTIONS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bindings([[Button; 7]; 3]);

impl Default for Bindings {
    fn default() -> Self {
        let [left, right, up, down] = [Button::LEFT, Button::RIGHT, Button::UP, Button::DOWN];
        Self([
            [left, right, up, Button::of('z'), down, Button::SPACE, Button::of('c')],
            ['a', 'd', 'w', 'e', 's', ' ', 'c'].map(Button::of),
            [left, right, up, Button::of('/'), down, Button::ENTER, Button::of('.')],
        ])
    }
}

impl Bindings {
    pub(super) fn buttons(&self, seat: Seat) -> [Button; 7] {
        self.0[seat as usize]
    }

    pub(super) fn key(&self, seat: Seat, button: Button) -> Option<Key> {
        self.buttons(seat).iter().position(|&bound| bound == button).map(|action| ACTIONS[action].0)
    }

    /// Refuses a key that has another use in the same game.
    pub(super) fn bind(&mut self, seat: Seat, action: usize, button: Button) -> Result<(), InputError> {
        self.check(seat, action, button)?;
        self.0[seat as usize][action] = button;
        Ok(())
    }

    fn check(&self, seat: Seat, action: usize, button: Button) -> Result<(), InputError> {
        if let Some((_, does)) = RESERVED.iter().find(|reserved| reserved.0 == button) {
            return Err(InputError::new(format!("{button} {does}, so it cannot be used")));
        }
        let together = Seat::ALL.into_iter().filter(|&other| (other == Seat::Alone) == (seat == Seat::Alone));
        let mut uses = together.flat_map(|other| (0..ACTIONS.len()).map(move |i| (other, i)));
        uses.find(|&(other, i)| (other, i) != (seat, action) && self.buttons(other)[i] == button).map_or(
            Ok(()),
            |(other, i)| {
                let (whose, what) = (other.title().to_lowercase(), ACTIONS[i].2);
                Err(InputError::new(format!("{button} is taken: it is the {whose}'s key for {what}")))
            },
        )
    }

    /// From the tables among the top-level entries of the options.
    pub(super) fn read(entries: &[Entry]) -> Result<Self, InputError> {
        let (mut bindings, mut given) = (Self::default(), Vec::new());
        for seat in Seat::ALL {
            let table = entries.iter().find(|entry| name::same(&entry.key, seat.word()));
            for entry in table.map_or(Ok(&[][..]), Entry::table)? {
                let action =
                    entry.key_among("action", ACTIONS.map(|action| action.1).into_iter().zip(0..))?;
                let typed = entry.text().or_else(|error| entry.value.digits().ok_or(error))?;
                let button = typed.parse().map_err(|error: InputError| error.at_line(entry.line))?;
                bindings.0[seat as usize][action] = button;
                given.push((seat, action, button, entry.line));
            }
        }
        for (seat, action, button, line) in given {
            bindings.check(seat, action, button).map_err(|error| error.at_line(line))?;
        }
        Ok(bindings)
    }

    pub(super) fn to_toml(self) -> String {
        let table = |seat: Seat| {
            // JSON's escapes are also TOML's.
            let names = self.buttons(seat).map(|button| serde_json::Value::from(button.name()));
            let lines = ACTIONS.iter().zip(names).map(|(action, name)| format!("{} = {name}\n", action.1));
            format!("\n[{}]\n{}", seat.word(), lines.collect::<String>())
        };
        Seat::ALL.map(table).concat()
    }
}
