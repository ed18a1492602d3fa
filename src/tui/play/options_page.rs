//! Changing the options. Each change is saved at once.

use ratatui::style::Stylize;

use super::arcade::Next;
use super::menu::{marked, moved, page};
use super::options::Options;
use super::setup::Setup;
use crate::tui::screen::{Button, Sheet};
use crate::tui::user_file;

/// Each row's name and help.
const ROWS: [(&str, &str); 7] = [
    ("Ghost", "Shows where the piece will land."),
    ("Hold", "Off takes it from rules that have it. Ranked apart."),
    ("Falling speed", "Each speed has a ranking of its own."),
    ("Garbage", "Clears send rows to the other board."),
    ("Bot's pace", "How fast the bot plays."),
    ("Bell", "Rings for a clear, and at game over."),
    ("Keys", "For one player and for two."),
];
/// Seconds a row, slowest first. The rules' own speed comes before them.
const GRAVITIES: [f64; 9] = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1];
const PACES: [f64; 9] = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0];

#[derive(Default)]
pub(super) struct OptionsPage {
    row: usize,
}

impl OptionsPage {
    pub(super) fn press(&mut self, button: Button, setup: &mut Setup, warnings: &mut Vec<String>) -> Next {
        self.row = moved(self.row, ROWS.len(), button, [Button::UP, Button::DOWN]);
        let arrow = match button {
            Button::QUIT => return Next::Quit,
            Button::ESC => return Next::Menu,
            Button::LEFT => Button::LEFT,
            Button::RIGHT | Button::ENTER | Button::SPACE => Button::RIGHT,
            _ => return Next::Stay,
        };
        let step = |at, count| moved(at, count, arrow, [Button::LEFT, Button::RIGHT]);
        let Options { ghost, hold, gravity, garbage, pace, bell, .. } = setup.options;
        match self.row {
            0 => remember(setup, warnings, |options| options.ghost = !ghost),
            1 => remember(setup, warnings, |options| options.hold = !hold),
            2 => {
                let at = gravity.map_or(0, |now| GRAVITIES.iter().filter(|&&slower| slower >= now).count());
                let gravity = step(at, GRAVITIES.len() + 1).checked_sub(1).map(|i| GRAVITIES[i]);
                remember(setup, warnings, |options| options.gravity = gravity);
            }
            3 => remember(setup, warnings, |options| options.garbage = !garbage),
            4 => {
                let at = PACES.iter().rposition(|&slower| slower <= pace).unwrap_or(0);
                remember(setup, warnings, |options| options.pace = PACES[step(at, PACES.len())]);
            }
            5 => remember(setup, warnings, |options| options.bell = !bell),
            _ => return Next::Keys,
        }
        Next::Stay
    }

    pub(super) fn sheet(&self, setup: &Setup) -> Sheet {
        let Options { ghost, hold, gravity, garbage, pace, bell, .. } = setup.options;
        let switch = |on: bool| if on { "on" } else { "off" }.to_owned();
        let values = [
            switch(ghost),
            switch(hold) + if hold && !setup.rules.has_hold() { " (these rules have none)" } else { "" },
            gravity.map_or("as in the rules".to_owned(), |seconds| format!("{seconds} s a row")),
            switch(garbage),
            format!("{pace} piece{} a second", if pace == 1.0 { "" } else { "s" }),
            switch(bell),
            "…".to_owned(),
        ];
        let mut sheet =
            page(60, "Options", &[("↑ ↓", "choose"), ("← →", "change"), ("esc", "back"), ("q", "quit")]);
        for (i, ((name, _), value)) in ROWS.into_iter().zip(values).enumerate() {
            sheet.centre(2 + 2 * i, marked(format!("{name:<16}{value:<26}"), i == self.row));
        }
        sheet.centre(17, ROWS[self.row].1.dim());
        sheet
    }
}

/// Makes a change here and in the file. Only the change is saved: not what a flag set for this once, and
/// not over what another program has saved meanwhile.
pub(super) fn remember(setup: &mut Setup, warnings: &mut Vec<String>, change: impl Fn(&mut Options)) {
    change(&mut setup.options);
    if let Err(error) = user_file::update(warnings, change) {
        warnings.push(format!("{error}. The change lasts only until you quit"));
    }
}
