//! The options page. Each change is saved immediately.

use ratatui::style::Stylize;

use super::app::Next;
use super::menu::{highlighted, move_selection, page};
use super::options::Options;
use super::setup::Setup;
use crate::tui::screen::{Button, Canvas};
use crate::tui::user_file;

/// Each row's name and help.
const ROWS: [(&str, &str); 7] = [
    ("Ghost", "Shows where the piece will land."),
    ("Hold", "Games with hold turned off have a separate ranking."),
    ("Falling speed", "Each speed has a separate ranking."),
    ("Garbage", "Line clears send garbage rows to the other board."),
    ("Bot speed", "How fast the bot plays."),
    ("Bell", "Rings for a line clear and at game over."),
    ("Keys", "Change the keys for one player or for two."),
];
/// Seconds per row, slowest first. On the page, the rules' own speed comes before these.
const GRAVITIES: [f64; 9] = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1];
const PACES: [f64; 9] = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0];

#[derive(Default)]
pub(super) struct OptionsPage {
    row: usize,
}

impl OptionsPage {
    pub(super) fn press(&mut self, button: Button, setup: &mut Setup, warnings: &mut Vec<String>) -> Next {
        self.row = move_selection(self.row, ROWS.len(), button, [Button::UP, Button::DOWN]);
        let arrow = match button {
            Button::QUIT => return Next::Quit,
            Button::ESC => return Next::Menu,
            Button::LEFT => Button::LEFT,
            Button::RIGHT | Button::ENTER | Button::SPACE => Button::RIGHT,
            _ => return Next::Stay,
        };
        let step = |at, count| move_selection(at, count, arrow, [Button::LEFT, Button::RIGHT]);
        let Options { ghost, hold, gravity, garbage, pace, bell, .. } = setup.options;
        match self.row {
            0 => change_option(setup, warnings, |options| options.ghost = !ghost),
            1 => change_option(setup, warnings, |options| options.hold = !hold),
            2 => {
                let at = gravity.map_or(0, |now| GRAVITIES.iter().filter(|&&slower| slower >= now).count());
                let gravity = step(at, GRAVITIES.len() + 1).checked_sub(1).map(|i| GRAVITIES[i]);
                change_option(setup, warnings, |options| options.gravity = gravity);
            }
            3 => change_option(setup, warnings, |options| options.garbage = !garbage),
            4 => {
                let at = PACES.iter().rposition(|&slower| slower <= pace).unwrap_or(0);
                change_option(setup, warnings, |options| options.pace = PACES[step(at, PACES.len())]);
            }
            5 => change_option(setup, warnings, |options| options.bell = !bell),
            _ => return Next::Keys,
        }
        Next::Stay
    }

    pub(super) fn draw(&self, setup: &Setup) -> Canvas {
        let Options { ghost, hold, gravity, garbage, pace, bell, .. } = setup.options;
        let switch = |on: bool| if on { "on" } else { "off" }.to_owned();
        let values = [
            switch(ghost),
            switch(hold) + if hold && !setup.rules.has_hold() { " (these rules have none)" } else { "" },
            gravity.map_or("as in the rules".to_owned(), |seconds| format!("{seconds} s per row")),
            switch(garbage),
            format!("{pace} piece{} per second", if pace == 1.0 { "" } else { "s" }),
            switch(bell),
            "…".to_owned(),
        ];
        let mut canvas =
            page(60, "Options", &[("↑ ↓", "select"), ("← →", "change"), ("esc", "back"), ("q", "quit")]);
        for (i, ((name, _), value)) in ROWS.into_iter().zip(values).enumerate() {
            canvas.centre(2 + 2 * i, highlighted(format!("{name:<16}{value:<26}"), i == self.row));
        }
        canvas.centre(17, ROWS[self.row].1.dim());
        canvas
    }
}

/// Applies a change in memory and to the file. The file is read again first, so that it does not get a
/// temporary override from the command line, and does not lose what another process has saved.
pub(super) fn change_option(setup: &mut Setup, warnings: &mut Vec<String>, change: impl Fn(&mut Options)) {
    change(&mut setup.options);
    if let Err(error) = user_file::update(warnings, change) {
        warnings.push(format!("{error}. The change lasts only until you quit"));
    }
}
