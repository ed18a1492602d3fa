//! Drawing the screen of `watch`.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::ranking_panel;
use super::recorder::JumpProgress;
use super::viewer::{Mode, Viewer};
use crate::replay::describe_ending;
use crate::text::grouped;
use crate::tui::screen::{
    Canvas, Column, PANEL_WIDTH, Scene, Viewport, clear_label, hints, stat_line, wrapped,
};

/// Large enough for the key hints, and for a ranking beside a short board.
const MIN_SIZE: (usize, usize) = (60, 22);
const BAR_WIDTH: usize = 32;

impl Viewer<'_> {
    pub(super) fn layout(&self, viewport: Viewport) -> Canvas {
        let mut notes = self.notes();
        let columns = match self.focus {
            Some(seat) => self.one_board(seat, viewport, &mut notes),
            None => vec![
                self.panel(0, viewport, self.status()),
                well(&self.boards[0].scene, viewport),
                (0, Vec::new()),
                well(&self.boards[1].scene, viewport),
                self.panel(1, viewport, self.about()),
            ],
        };
        let (mut canvas, _) = Canvas::of_columns(columns, MIN_SIZE);
        let (middle, bottom) = (canvas.width() / 2, canvas.height() - 1);
        canvas.centre(bottom, self.keys(canvas.width()));
        if let Mode::Jumping(jump) = self.mode {
            let progress = jump.progress(&self.recorder, self.source());
            canvas.popup((middle, canvas.height() / 2), progress_lines(&progress));
        } else if !notes.is_empty() {
            let lines = notes.iter().flat_map(|note| wrapped(note, MIN_SIZE.0 - 4)).collect();
            canvas.popup((middle, bottom), lines);
        }
        canvas
    }

    /// A board and its panel. If there is room for a side panel, that takes the `notes`.
    fn one_board(&self, seat: usize, viewport: Viewport, notes: &mut Vec<String>) -> Vec<Column> {
        let scene = self.scene(seat);
        let spare_width = viewport.width.saturating_sub(scene.well_width() + PANEL_WIDTH + 2);
        let has_room = spare_width >= ranking_panel::MIN_WIDTH;
        let mut footer = [self.status(), self.about()].concat();
        if !has_room && self.ranker.has_ranked(seat) {
            footer.push("No room to rank".dim().into());
        }
        let mut columns = vec![well(&scene, viewport), self.panel(seat, viewport, footer)];
        if has_room {
            let width = spare_width.min(ranking_panel::MAX_WIDTH);
            let height = (scene.rules.height() + 3).max(MIN_SIZE.1 - 1);
            let mut lines = self.side_panel(seat, std::mem::take(notes), (width, height));
            lines.truncate(height);
            columns.push((width, lines));
        }
        columns
    }

    /// The rules, the seed, and which of the seed's games this is.
    fn about(&self) -> Vec<Line<'static>> {
        let source = self.source();
        let mut lines =
            vec![source.rules.name().to_owned().dim().into(), format!("seed {}", source.seed).dim().into()];
        if self.sources.len() > 1 {
            let number = format!("game {}/{}  ", self.index + 1, self.sources.len());
            lines.push(number.dim() + "n".bold() + " next".dim());
        }
        lines
    }

    /// If a digit has selected another move, that move is drawn, and the played move is a ghost.
    fn scene(&self, seat: usize) -> Scene<'_> {
        let scene = self.boards[seat].scene.clone();
        let ranking = self.ranker.ranking((self.cursor.round, seat)).flatten();
        match ranking.and_then(|ranking| ranking.candidates.get(self.candidate)).filter(|other| !other.chosen)
        {
            Some(other) => {
                let placement = other.play.placement();
                let rows_to_clear =
                    self.boards[seat].game.board().rows_cleared_by(placement, other.clear.lines);
                Scene { planned: Some(placement), ghost: scene.planned, rows_to_clear, ..scene }
            }
            None => scene,
        }
    }

    fn panel(&self, seat: usize, viewport: Viewport, footer: Vec<Line<'static>>) -> Column {
        let board = &self.boards[seat];
        let result = self.game_end.as_ref().and_then(|game_end| game_end.outcomes.get(seat)?.result);
        let status = match (board.end, board.next_move) {
            (Some(end), _) => result.map_or(end.name(), |result| result.name()).replace('_', " "),
            (None, Some((chosen, clear))) => clear_label(clear, chosen.placement().piece()),
            (None, None) => if self.is_thinking() { "Thinking…" } else { "" }.to_owned(),
        };
        let mut lines = vec![self.source().names[seat].clone().bold().into(), status.yellow().into()];
        lines.extend(
            [board.scene.next_lines(1, viewport.colour_mode), board.scene.hold_lines(viewport.colour_mode)]
                .concat(),
        );
        lines.push(stat_line("Pieces", board.scene.totals.pieces));
        lines.extend(board.scene.stat_lines().into_iter().chain([Line::default()]).chain(footer));
        (PANEL_WIDTH, lines)
    }

    fn status(&self) -> Vec<Line<'static>> {
        let state = match self.mode {
            _ if self.game_end.as_ref().is_some_and(|end| end.error.is_some()) => "Game stopped",
            _ if self.game_end.is_some() => "Game over",
            Mode::Playing(_) => "Playing",
            Mode::Jumping(_) => "Jumping",
            Mode::Paused if (1..=self.recorder.lock().history.first()).contains(&self.cursor.round) => {
                "Start of history"
            }
            Mode::Paused => "Paused",
        };
        let pace = if self.pace.fract() == 0.0 { grouped(self.pace as u64) } else { self.pace.to_string() };
        vec![state.bold().into(), format!("{pace} pieces/s").dim().into()]
    }

    /// How the game ended, once the cursor is at its end.
    fn notes(&self) -> Vec<String> {
        let Some(game_end) = &self.game_end else { return Vec::new() };
        let mut notes = game_end.messages();
        // With two boards on the screen, each panel already says how its board ended.
        if let Some(seat) = self.focus
            && let Some(outcome) = game_end.outcomes.get(seat)
        {
            notes.insert(0, describe_ending(outcome, &self.boards[seat].game));
        }
        notes
    }

    fn side_panel(
        &self,
        seat: usize,
        notes: Vec<String>,
        (width, height): (usize, usize),
    ) -> Vec<Line<'static>> {
        let paragraph = |text: &str| [vec![Line::default()], wrapped(text, width - 1)].concat();
        match self.ranker.ranking((self.cursor.round, seat)) {
            _ if !notes.is_empty() => notes.iter().flat_map(|note| paragraph(note)).collect(),
            Some(Some(ranking)) => ranking_panel::lines(ranking, self.candidate, width, height),
            Some(None) => paragraph("There is no ranking: the bot has no weights, or is not available.")
                .into_iter()
                .map(Line::dim)
                .collect(),
            None => Vec::new(),
        }
    }

    /// As many key hints as fit, the most useful first.
    fn keys(&self, width: usize) -> Line<'static> {
        let toggle = if let Mode::Playing(_) = self.mode { "pause" } else { "play " };
        let mut keys = vec![("space", toggle), ("← →", "step"), ("↑ ↓", "speed"), ("e", "last 50")];
        if self.boards.len() == 2 {
            keys.push(("tab", "ranking"));
        }
        keys.extend([("s", "start"), ("[ ]", "step 100")]);
        let line = |count: usize| hints(&[&keys[..count], &[("q", "quit")]].concat());
        (0..=keys.len()).rev().map(line).find(|line| line.width() <= width).unwrap_or_default()
    }
}

fn well(scene: &Scene<'_>, viewport: Viewport) -> Column {
    (scene.well_width(), scene.well_lines(viewport.colour_mode))
}

fn progress_lines(progress: &JumpProgress) -> Vec<Line<'static>> {
    let mut lines = vec![format!("{:40}", "Playing ahead").bold().into(), progress.to_string().into()];
    if let Some(fraction) = progress.fraction {
        let done = (fraction * BAR_WIDTH as f64) as usize;
        lines.push("█".repeat(done).cyan() + "░".repeat(BAR_WIDTH - done).dim());
    }
    lines.extend([Line::default(), hints(&[("esc", "stop here"), ("q", "quit")])]);
    lines
}
