//! The page for changing key bindings.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::app::Next;
use super::bindings::{ACTIONS, Bindings, Seat};
use super::menu::{highlighted, move_selection, page};
use super::options_page::change_option;
use super::setup::Setup;
use crate::tui::screen::{Button, Canvas, padded};

#[derive(Default)]
pub(super) struct KeysPage {
    action: usize,
    seat: usize,
    /// Whether the next key press becomes the new binding.
    awaiting_key: bool,
    error: String,
}

impl KeysPage {
    pub(super) fn press(&mut self, button: Button, setup: &mut Setup, warnings: &mut Vec<String>) -> Next {
        self.error.clear();
        let mut bindings = setup.options.bindings;
        match (button, std::mem::take(&mut self.awaiting_key)) {
            (Button::ESC, true) => {}
            (_, true) => {
                if let Err(error) = bindings.bind(Seat::ALL[self.seat], self.action, button) {
                    (self.error, self.awaiting_key) = (error.to_string(), true);
                }
            }
            (Button::QUIT, _) => return Next::Quit,
            (Button::ESC, _) => return Next::Options,
            (Button::ENTER | Button::SPACE, _) => self.awaiting_key = true,
            (Button::RESTART, _) => bindings = Bindings::default(),
            _ => {
                self.action = move_selection(self.action, ACTIONS.len(), button, [Button::UP, Button::DOWN]);
                self.seat = move_selection(self.seat, Seat::ALL.len(), button, [Button::LEFT, Button::RIGHT]);
            }
        }
        if bindings != setup.options.bindings {
            change_option(setup, warnings, |options| options.bindings = bindings);
        }
        Next::Stay
    }

    pub(super) fn draw(&self, setup: &Setup) -> Canvas {
        let keys = [("← ↑ ↓ →", "select"), ("enter", "change"), ("r", "reset all"), ("esc", "back")];
        let mut canvas =
            page(60, "Keys", if self.awaiting_key { &[("esc", "keep the old key")] } else { &keys });
        canvas.put(
            15,
            3,
            45,
            format!("{:<15}{:<15}{}", "One player", Seat::Left.title(), Seat::Right.title()).dim(),
        );
        for (action, (_, _, name)) in ACTIONS.into_iter().enumerate() {
            let cell = |seat: Seat| {
                let selected = (action, seat as usize) == (self.action, self.seat);
                let button = setup.options.bindings.buttons(seat)[action].to_string();
                highlighted(
                    padded(if selected && self.awaiting_key { "press a key" } else { &button }, 12),
                    selected,
                )
            };
            let row = [Span::raw(format!("  {name:<11}"))].into_iter().chain(Seat::ALL.map(cell));
            canvas.put(0, 5 + action, 60, row.collect::<Line<'_>>());
        }
        canvas.centre(14, self.error.as_str().yellow());
        canvas
    }
}
