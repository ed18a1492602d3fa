//! Drawing the game page.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::bindings::{ACTIONS, Seat};
use super::game_page::{GamePage, Phase};
use super::name_field::NameField;
use super::setup::Setup;
use crate::engine::Key;
use crate::tui::screen::{Canvas, PANEL_WIDTH, Scene, Viewport, hints, padded, wrapped};

/// Large enough for any popup.
const MIN_SIZE: (usize, usize) = (40, 14);

impl GamePage {
    pub(super) fn draw(&self, setup: &Setup, viewport: Viewport) -> Canvas {
        let scenes: Vec<Scene<'_>> =
            self.session.playfields.iter().map(|playfield| playfield.scene(setup.options.ghost)).collect();
        let well =
            |player: usize| (scenes[player].well_width(), scenes[player].well_lines(viewport.colour_mode));
        let panel = |player: usize| (PANEL_WIDTH, self.panel(player, &scenes[player], setup, viewport));
        let (columns, wells) = match &scenes[..] {
            [scene] if scene.well_width() + 2 * PANEL_WIDTH + 14 <= viewport.width => {
                let left =
                    [self.heading(0), scene.hold_lines(viewport.colour_mode), scene.stat_lines()].concat();
                let next = [vec![Line::default(); 2], scene.next_lines(5, viewport.colour_mode)].concat();
                let keys = [vec![Line::default(); 2], self.keys(Seat::Alone, setup)].concat();
                (vec![(PANEL_WIDTH, left), well(0), (11, next), (PANEL_WIDTH, keys)], vec![1])
            }
            [_] => (vec![well(0), panel(0)], vec![0]),
            _ => (vec![panel(0), well(0), (0, Vec::new()), well(1), panel(1)], vec![1, 3]),
        };
        let (mut canvas, centres) = Canvas::of_columns(columns, MIN_SIZE);
        for (player, column) in wells.into_iter().enumerate() {
            if let Some(ending) = self.session.ending(player)
                && !self.session.is_over()
            {
                let reason =
                    self.session.bot_stop_reason().map(|reason| wrapped(&reason, 32)).unwrap_or_default();
                let lines = [ending.bold().into()].into_iter().chain(reason.into_iter().take(8));
                canvas.popup(centres[column], lines.collect());
            }
        }
        self.overlay(&mut canvas, setup);
        canvas
    }

    fn heading(&self, player: usize) -> Vec<Line<'static>> {
        let thinking =
            player == 1 && self.session.opponent.as_ref().is_some_and(|opponent| opponent.is_thinking());
        let status = match self.session.ending(player) {
            None if thinking => "Thinking…",
            ending => ending.unwrap_or(&self.session.playfields[player].clear_label),
        };
        vec![self.session.title(player).to_owned().bold().into(), status.to_owned().yellow().into()]
    }

    fn panel(
        &self,
        player: usize,
        scene: &Scene<'_>,
        setup: &Setup,
        viewport: Viewport,
    ) -> Vec<Line<'static>> {
        let keys = self.session.seats().get(player).map(|&seat| self.keys(seat, setup)).unwrap_or_default();
        let pieces =
            [scene.next_lines(1, viewport.colour_mode), scene.hold_lines(viewport.colour_mode)].concat();
        [self.heading(player), pieces, scene.stat_lines(), vec![Line::default()], keys].concat()
    }

    /// The keys that have an effect under these rules.
    fn keys(&self, seat: Seat, setup: &Setup) -> Vec<Line<'static>> {
        let (rules, buttons) = (self.session.rules(), setup.options.bindings.buttons(seat));
        let exists = |key| match key {
            Key::Anticlockwise => rules.settings().turns_both_ways(),
            Key::HalfTurn => rules.settings().half_turns,
            Key::HardDrop => rules.settings().hard_drop,
            Key::Hold => rules.has_hold(),
            _ => true,
        };
        let others = ACTIONS.iter().zip(buttons).skip(2).filter(|(action, _)| exists(action.0));
        [(format!("{} {}", buttons[0], buttons[1]), "move")]
            .into_iter()
            .chain(others.map(|(action, button)| (button.to_string(), action.2)))
            .map(|(key, description)| key_line(&key, description))
            .collect()
    }

    fn overlay(&self, canvas: &mut Canvas, setup: &Setup) {
        let (middle, bottom) = ((canvas.width() / 2, canvas.height() / 2), canvas.height() - 1);
        let keys = match self.phase {
            Phase::Playing(_) => hints(&[("p", "pause"), ("q", "quit")]),
            _ => Line::default(),
        };
        let about = format!("{}  seed {}", self.session.ranked_rules.rules, self.session.seed);
        let keys_start = canvas.width() - keys.width();
        canvas.put(0, bottom, keys_start - 2, about.dim());
        canvas.put(keys_start, bottom, canvas.width(), keys);

        let exits = [key_line("r", "play again"), key_line("esc", "menu"), key_line("q", "quit")];
        match &self.phase {
            Phase::Playing(_) => {}
            Phase::Paused => {
                let lines = ["Paused".bold().into(), Line::default(), key_line("p", "resume")];
                canvas.popup(middle, [lines, exits].concat());
            }
            Phase::Over => {
                let mut lines = vec!["Game over".bold().into()];
                lines.extend(self.session.winner_text().map(Line::from));
                lines.push(Line::default());
                if setup.is_ranked() {
                    lines.push(key_line("enter", "save score"));
                }
                canvas.popup(middle, lines.into_iter().chain(exits).collect());
            }
            Phase::Naming { player, field, error } => {
                let mut lines = vec![
                    self.session.result_text(*player).bold().into(),
                    Line::default(),
                    "Name  ".dim() + padded(field.text(), NameField::WIDTH + 1).underlined(),
                    Line::default(),
                    hints(&[("enter", "save"), ("esc", "skip")]),
                ];
                lines.extend(error.iter().flat_map(|error| wrapped(error, canvas.width() - 8)));
                let (x, y) = canvas.popup(middle, lines);
                canvas.set_cursor(x + 6 + field.cursor_column(), y + 2);
            }
        }
    }
}

fn key_line(key: &str, description: &'static str) -> Line<'static> {
    (padded(key, 5) + " ").bold() + description.dim()
}
