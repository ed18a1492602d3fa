//! The picture of a game that is being watched.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::ranking_panel;
use super::viewer::{Mode, Viewer};
use crate::cli::replay::text;
use crate::text::grouped;
use crate::tui::screen::{Column, Room, Scene, Sheet, callout, figure_line, hints, wrapped};

const PANEL: usize = Scene::PANEL_WIDTH;
/// Room for the keys, and for a ranking beside a low board.
const LEAST: (usize, usize) = (60, 22);
const BAR: usize = 32;

impl Viewer<'_> {
    pub(super) fn picture(&self, room: Room) -> Sheet {
        let well = |scene: &Scene| (scene.well_width(), scene.well_lines(room.look));
        let source = self.source();
        let mut about =
            vec![source.rules().name().dim().into(), format!("seed {}", source.seed).dim().into()];
        about.extend((self.sources.len() > 1).then(|| {
            format!("game {}/{}  ", self.game + 1, self.sources.len()).dim() + "n".bold() + " next".dim()
        }));
        let mut notes = self.notes();
        let columns: Vec<Column> = match self.focus {
            Some(seat) => {
                let scene = self.scene(seat);
                let spare =
                    room.width.saturating_sub(scene.well_width() + PANEL + 2).min(ranking_panel::WIDEST);
                let has_ranking = self.analyst.has_ranked(seat);
                about.extend(
                    (has_ranking && spare < ranking_panel::NARROWEST).then(|| "widen to rank".dim().into()),
                );
                let panel = self.panel(seat, room, [self.status(), about].concat());
                let height = (scene.rules.height() + 3).max(LEAST.1 - 1);
                let beside = (spare >= ranking_panel::NARROWEST).then(|| {
                    let mut lines = self.beside(seat, std::mem::take(&mut notes), (spare, height));
                    lines.truncate(height);
                    (spare, lines)
                });
                [well(&scene), panel].into_iter().chain(beside).collect()
            }
            None => {
                let (left, right) = (self.panel(0, room, self.status()), self.panel(1, room, about));
                // Each board's own end is in its panel.
                notes = self.finish.iter().flat_map(|finish| finish.problems.clone()).collect();
                vec![left, well(&self.shots[0].scene), (0, Vec::new()), well(&self.shots[1].scene), right]
            }
        };
        let (mut sheet, _) = Sheet::of_columns(columns, LEAST);
        let (middle, bottom) = ((sheet.width() / 2, sheet.height() / 2), sheet.height() - 1);
        sheet.centre(bottom, self.keys(sheet.width()));
        if let Mode::Jumping(journey) = self.mode {
            let (share, words) = journey.progress(&self.reel, source);
            let done = share.map(|share| (share * BAR as f64) as usize);
            let bar = done.map(|done| "█".repeat(done).cyan() + "░".repeat(BAR - done).dim());
            let mut lines = vec![format!("{:40}", "Playing ahead").bold().into(), words.into()];
            lines.extend(
                bar.into_iter().chain([Line::default(), hints(&[("esc", "stop here"), ("q", "quit")])]),
            );
            sheet.card(middle, lines);
        } else if !notes.is_empty() {
            sheet
                .card((middle.0, bottom), notes.iter().flat_map(|note| wrapped(note, LEAST.0 - 4)).collect());
        }
        sheet
    }

    /// With the move that a digit has picked, over the ghost of the one that is played.
    fn scene(&self, seat: usize) -> Scene {
        let scene = self.shots[seat].scene.clone();
        let ranking = self.analyst.ranking((self.cursor.round, seat)).flatten();
        match ranking.and_then(|ranking| ranking.candidates.get(self.candidate)).filter(|other| !other.chosen)
        {
            Some(other) => {
                let placement = other.play.placement();
                let filling = self.shots[seat].game.board().rows_cleared_by(placement, other.clear.lines);
                Scene { planned: Some(placement), ghost: scene.planned, filling, ..scene }
            }
            None => scene,
        }
    }

    fn panel(&self, seat: usize, room: Room, below: Vec<Line<'static>>) -> Column {
        let shot = &self.shots[seat];
        let result = self.finish.as_ref().and_then(|finish| finish.outcomes.get(seat)?.result);
        let news = match (shot.end, shot.play) {
            (Some(end), _) => result.map_or(end.name(), |result| result.name()).replace('_', " "),
            (None, Some((_, clear))) => callout(clear),
            (None, None) => if self.is_late() { "Thinking…" } else { "" }.to_owned(),
        };
        let mut lines = vec![self.source().names[seat].clone().bold().into(), news.yellow().into()];
        lines.extend([shot.scene.next_lines(1, room.look), shot.scene.hold_lines(room.look)].concat());
        lines.push(figure_line("Pieces", shot.scene.totals.pieces));
        lines.extend(shot.scene.figure_lines().into_iter().chain([Line::default()]).chain(below));
        (PANEL, lines)
    }

    fn status(&self) -> Vec<Line<'static>> {
        let state = match self.mode {
            _ if self.finish.is_some() => "Game over",
            Mode::Playing(_) => "Playing",
            Mode::Jumping(_) => "Jumping",
            Mode::Paused if (1..=self.reel.lock().tape.first()).contains(&self.cursor.round) => {
                "Earliest kept"
            }
            Mode::Paused => "Paused",
        };
        let pace = if self.pace.fract() == 0.0 { grouped(self.pace as u64) } else { self.pace.to_string() };
        vec![state.bold().into(), format!("{pace} a second").dim().into()]
    }

    /// How the game ended, once that is in view.
    fn notes(&self) -> Vec<String> {
        let Some((finish, seat)) = self.finish.as_ref().zip(self.focus) else { return Vec::new() };
        let ending = finish.outcomes.get(seat).map(|outcome| text::ending(outcome, &self.shots[seat].game));
        ending.into_iter().chain(finish.problems.clone()).collect()
    }

    fn beside(&self, seat: usize, notes: Vec<String>, (width, height): (usize, usize)) -> Vec<Line<'static>> {
        let paragraph = |text: &str| [vec![Line::default()], wrapped(text, width - 1)].concat();
        match self.analyst.ranking((self.cursor.round, seat)) {
            _ if !notes.is_empty() => notes.iter().flat_map(|note| paragraph(note)).collect(),
            Some(Some(ranking)) => ranking_panel::lines(ranking, self.candidate, width, height),
            Some(None) => {
                paragraph("There are no weights to rank these moves by.").into_iter().map(Line::dim).collect()
            }
            None => Vec::new(),
        }
    }

    /// As many as fit, the most needed first.
    fn keys(&self, width: usize) -> Line<'static> {
        let toggle = if let Mode::Playing(_) = self.mode { "pause" } else { "play " };
        let mut keys = vec![("space", toggle), ("← →", "step"), ("↑ ↓", "speed"), ("e", "last 50")];
        keys.extend((self.shots.len() == 2).then_some(("tab", "ranking")));
        keys.extend([("s", "start"), ("[ ]", "by 100")]);
        let line = |count: usize| hints(&[&keys[..count], &[("q", "quit")]].concat());
        (0..=keys.len()).rev().map(line).find(|line| line.width() <= width).unwrap_or_default()
    }
}
