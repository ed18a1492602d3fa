//! Drawing the screen of `watch`.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::ranking_panel;
use super::source::GameEnd;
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
        let well = |scene: &Scene<'_>| (scene.well_width(), scene.well_lines(viewport.colour_mode));
        let source = self.source();
        let mut about =
            vec![source.rules.name().to_owned().dim().into(), format!("seed {}", source.seed).dim().into()];
        if self.sources.len() > 1 {
            about.push(
                format!("game {}/{}  ", self.index + 1, self.sources.len()).dim()
                    + "n".bold()
                    + " next".dim(),
            );
        }
        let mut notes = self.notes();
        let columns: Vec<Column> = match self.focus {
            Some(seat) => {
                let scene = self.scene(seat);
                let spare = viewport
                    .width
                    .saturating_sub(scene.well_width() + PANEL_WIDTH + 2)
                    .min(ranking_panel::MAX_WIDTH);
                if self.ranker.has_ranked(seat) && spare < ranking_panel::MIN_WIDTH {
                    about.extend(["Widen the window", "for the ranking"].map(|line| line.dim().into()));
                }
                let panel = self.panel(seat, viewport, [self.status(), about].concat());
                let height = (scene.rules.height() + 3).max(MIN_SIZE.1 - 1);
                let side_panel = (spare >= ranking_panel::MIN_WIDTH).then(|| {
                    let mut lines = self.side_panel(seat, std::mem::take(&mut notes), (spare, height));
                    lines.truncate(height);
                    (spare, lines)
                });
                [well(&scene), panel].into_iter().chain(side_panel).collect()
            }
            None => {
                let (left, right) = (self.panel(0, viewport, self.status()), self.panel(1, viewport, about));
                // Each panel already says how its board ended.
                notes = self.game_end.iter().flat_map(GameEnd::messages).collect();
                vec![left, well(&self.boards[0].scene), (0, Vec::new()), well(&self.boards[1].scene), right]
            }
        };
        let (mut canvas, _) = Canvas::of_columns(columns, MIN_SIZE);
        let (middle, bottom) = ((canvas.width() / 2, canvas.height() / 2), canvas.height() - 1);
        canvas.centre(bottom, self.keys(canvas.width()));
        if let Mode::Jumping(jump) = self.mode {
            let progress = jump.progress(&self.recorder, source);
            let done = progress.fraction.map(|fraction| (fraction * BAR_WIDTH as f64) as usize);
            let bar = done.map(|done| "█".repeat(done).cyan() + "░".repeat(BAR_WIDTH - done).dim());
            let mut lines =
                vec![format!("{:40}", "Playing ahead").bold().into(), progress.to_string().into()];
            lines.extend(
                bar.into_iter().chain([Line::default(), hints(&[("esc", "stop here"), ("q", "quit")])]),
            );
            canvas.popup(middle, lines);
        } else if !notes.is_empty() {
            canvas.popup(
                (middle.0, bottom),
                notes.iter().flat_map(|note| wrapped(note, MIN_SIZE.0 - 4)).collect(),
            );
        }
        canvas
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

    fn panel(&self, seat: usize, viewport: Viewport, below: Vec<Line<'static>>) -> Column {
        let board = &self.boards[seat];
        let result = self.game_end.as_ref().and_then(|game_end| game_end.outcomes.get(seat)?.result);
        let status = match (board.end, board.next_move) {
            (Some(end), _) => result.map_or(end.name(), |result| result.name()).replace('_', " "),
            (None, Some((_, clear))) => clear_label(clear),
            (None, None) => if self.is_thinking() { "Thinking…" } else { "" }.to_owned(),
        };
        let mut lines = vec![self.source().names[seat].clone().bold().into(), status.yellow().into()];
        lines.extend(
            [board.scene.next_lines(1, viewport.colour_mode), board.scene.hold_lines(viewport.colour_mode)]
                .concat(),
        );
        lines.push(stat_line("Pieces", board.scene.totals.pieces));
        lines.extend(board.scene.stat_lines().into_iter().chain([Line::default()]).chain(below));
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
        let Some((game_end, seat)) = self.game_end.as_ref().zip(self.focus) else { return Vec::new() };
        let ending =
            game_end.outcomes.get(seat).map(|outcome| describe_ending(outcome, &self.boards[seat].game));
        ending.into_iter().chain(game_end.messages()).collect()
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
            Some(None) => paragraph("This bot has no weights, so its moves are not ranked.")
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
