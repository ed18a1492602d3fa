//! Choosing other keys.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::arcade::Next;
use super::bindings::{ACTIONS, Bindings, Seat};
use super::menu::{marked, moved, page};
use super::options_page::remember;
use super::setup::Setup;
use crate::tui::screen::{Button, Sheet, padded};

#[derive(Default)]
pub(super) struct KeysPage {
    action: usize,
    seat: usize,
    /// Whether the next key is the new one.
    listening: bool,
    refusal: String,
}

impl KeysPage {
    pub(super) fn press(&mut self, button: Button, setup: &mut Setup, warnings: &mut Vec<String>) -> Next {
        self.refusal.clear();
        let mut bindings = setup.options.bindings;
        match (button, std::mem::take(&mut self.listening)) {
            (Button::ESC, true) => {}
            (_, true) => {
                if let Err(refusal) = bindings.bind(Seat::ALL[self.seat], self.action, button) {
                    (self.refusal, self.listening) = (refusal.to_string(), true);
                }
            }
            (Button::QUIT, _) => return Next::Quit,
            (Button::ESC, _) => return Next::Options,
            (Button::ENTER | Button::SPACE, _) => self.listening = true,
            (Button::RESTART, _) => bindings = Bindings::default(),
            _ => {
                self.action = moved(self.action, ACTIONS.len(), button, [Button::UP, Button::DOWN]);
                self.seat = moved(self.seat, Seat::ALL.len(), button, [Button::LEFT, Button::RIGHT]);
            }
        }
        if bindings != setup.options.bindings {
            remember(setup, warnings, |options| options.bindings = bindings);
        }
        Next::Stay
    }

    pub(super) fn sheet(&self, setup: &Setup) -> Sheet {
        let keys = [("← ↑ ↓ →", "choose"), ("enter", "change"), ("r", "reset all"), ("esc", "back")];
        let mut sheet = page(60, "Keys", if self.listening { &[("esc", "keep the old key")] } else { &keys });
        sheet.put(
            15,
            3,
            45,
            format!("{:<15}{:<15}{}", "One player", Seat::Left.title(), Seat::Right.title()).dim(),
        );
        for (action, (_, _, name)) in ACTIONS.into_iter().enumerate() {
            let cell = |seat: Seat| {
                let chosen = (action, seat as usize) == (self.action, self.seat);
                let button = setup.options.bindings.buttons(seat)[action].to_string();
                marked(padded(if chosen && self.listening { "press a key" } else { &button }, 12), chosen)
            };
            let row = [Span::raw(format!("  {name:<11}"))].into_iter().chain(Seat::ALL.map(cell));
            sheet.put(0, 5 + action, 60, row.collect::<Line<'_>>());
        }
        sheet.centre(14, self.refusal.as_str().yellow());
        sheet
    }
}
