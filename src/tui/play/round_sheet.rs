//! The picture of a round.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::bindings::{ACTIONS, Seat};
use super::name::NameField;
use super::round_page::{Phase, RoundPage};
use super::setup::Setup;
use crate::engine::Key;
use crate::text::grouped;
use crate::tui::screen::{Room, Scene, Sheet, hints, padded, wrapped};

const PANEL: usize = Scene::PANEL_WIDTH;
/// Room for the largest card.
const LEAST: (usize, usize) = (40, 14);

impl RoundPage {
    pub(super) fn sheet(&self, setup: &Setup, room: Room) -> Sheet {
        let scenes: Vec<Scene> =
            self.round.sides.iter().map(|side| side.scene(setup.options.ghost)).collect();
        let well = |side: usize| (scenes[side].well_width(), scenes[side].well_lines(room.look));
        let panel = |side: usize| (PANEL, self.panel(side, &scenes[side], setup, room));
        let (columns, wells) = match &scenes[..] {
            [scene] if scene.well_width() + 2 * PANEL + 14 <= room.width => {
                let left = [self.heading(0), scene.hold_lines(room.look), scene.figure_lines()].concat();
                let next = [vec![Line::default(); 2], scene.next_lines(5, room.look)].concat();
                let keys = [vec![Line::default(); 2], self.keys(Seat::Alone, setup)].concat();
                (vec![(PANEL, left), well(0), (11, next), (PANEL, keys)], vec![1])
            }
            [_] => (vec![well(0), panel(0)], vec![0]),
            _ => (vec![panel(0), well(0), (0, Vec::new()), well(1), panel(1)], vec![1, 3]),
        };
        let (mut sheet, middles) = Sheet::of_columns(columns, LEAST);
        for (side, column) in wells.into_iter().enumerate() {
            if let Some(ending) = self.round.ending(side).filter(|_| !self.round.is_over()) {
                let reason = self.round.bot_failure().map(|reason| wrapped(reason, 32)).unwrap_or_default();
                let lines = [ending.bold().into()].into_iter().chain(reason.into_iter().take(8));
                sheet.card(middles[column], lines.collect());
            }
        }
        self.overlay(&mut sheet, setup);
        sheet
    }

    fn heading(&self, side: usize) -> Vec<Line<'static>> {
        let late = side == 1 && self.round.opponent.as_ref().is_some_and(|opponent| opponent.is_late());
        let news = match self.round.ending(side) {
            None if late => "Thinking…",
            ending => ending.unwrap_or(&self.round.sides[side].callout),
        };
        vec![self.round.title(side).to_owned().bold().into(), news.to_owned().yellow().into()]
    }

    fn panel(&self, side: usize, scene: &Scene, setup: &Setup, room: Room) -> Vec<Line<'static>> {
        let keys = self.round.seats().get(side).map(|&seat| self.keys(seat, setup)).unwrap_or_default();
        let pieces = [scene.next_lines(1, room.look), scene.hold_lines(room.look)].concat();
        [self.heading(side), pieces, scene.figure_lines(), vec![Line::default()], keys].concat()
    }

    /// Only those that do something under these rules.
    fn keys(&self, seat: Seat, setup: &Setup) -> Vec<Line<'static>> {
        let (rules, buttons) = (self.round.rules(), setup.options.bindings.buttons(seat));
        let exists = |key| match key {
            Key::Anticlockwise => rules.settings().turns_both_ways(),
            Key::HardDrop => rules.settings().hard_drop,
            Key::Hold => rules.has_hold(),
            _ => true,
        };
        let others = ACTIONS.iter().zip(buttons).skip(2).filter(|(action, _)| exists(action.0));
        [(format!("{} {}", buttons[0], buttons[1]), "move")]
            .into_iter()
            .chain(others.map(|(action, button)| (button.to_string(), action.2)))
            .map(|(key, does)| key_line(&key, does))
            .collect()
    }

    fn overlay(&self, sheet: &mut Sheet, setup: &Setup) {
        let (middle, bottom) = ((sheet.width() / 2, sheet.height() / 2), sheet.height() - 1);
        let keys = match self.phase {
            Phase::Playing(_) => hints(&[("p", "pause"), ("q", "quit")]),
            _ => Line::default(),
        };
        let about = format!("{}  seed {}", self.round.under.rules, self.round.seed);
        let keys_start = sheet.width() - keys.width();
        sheet.put(0, bottom, keys_start - 2, about.dim());
        sheet.put(keys_start, bottom, sheet.width(), keys);

        let ways_out = [key_line("r", "play again"), key_line("esc", "menu"), key_line("q", "quit")];
        match &self.phase {
            Phase::Playing(_) => {}
            Phase::Paused => {
                let lines = ["Paused".bold().into(), Line::default(), key_line("p", "go on")];
                sheet.card(middle, [lines, ways_out].concat());
            }
            Phase::Over => {
                let mut lines = vec!["Game over".bold().into()];
                lines.extend(self.round.verdict().map(Line::from));
                lines.push(Line::default());
                lines.extend(setup.is_ranked().then(|| key_line("enter", "save score")));
                sheet.card(middle, lines.into_iter().chain(ways_out).collect());
            }
            Phase::Naming { side, field, error } => {
                let score = grouped(self.round.sides[*side].game().totals().score);
                let mut lines = vec![
                    format!("{} scored {score}", self.round.title(*side)).bold().into(),
                    Line::default(),
                    "Name  ".dim() + padded(field.text(), NameField::WIDTH + 1).underlined(),
                    Line::default(),
                    hints(&[("enter", "save"), ("esc", "skip")]),
                ];
                lines.extend(error.iter().flat_map(|error| wrapped(error, sheet.width() - 8)));
                let (x, y) = sheet.card(middle, lines);
                sheet.set_cursor(x + 6 + field.cursor_column(), y + 2);
            }
        }
    }
}

fn key_line(key: &str, does: &'static str) -> Line<'static> {
    (padded(key, 5) + " ").bold() + does.dim()
}
