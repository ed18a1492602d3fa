//! The ranking page, which shows one rule set at a time.

use ratatui::style::Stylize;

use super::app::Next;
use super::menu::{move_selection, page};
use super::setup::Setup;
use crate::tui::scores::{self, RankedRules, Ranking, Score, ScoreFile};
use crate::tui::screen::{Button, Canvas};
use crate::tui::user_file;

const ROWS: usize = 13;

pub(super) struct RankingPage {
    rankings: Vec<Ranking>,
    shown: usize,
    skipped: usize,
    /// The scores that have just been saved.
    highlighted: Vec<Score>,
}

impl RankingPage {
    /// Opens at the current rules, scrolled to the best of the `highlighted` scores.
    pub(super) fn new(setup: &Setup, highlighted: Vec<Score>, warnings: &mut Vec<String>) -> Self {
        let file = user_file::load::<ScoreFile>(warnings).map_err(|error| warnings.push(error.to_string()));
        let (mut rankings, ranked_rules) =
            (file.unwrap_or_default().rankings(), RankedRules::of(&setup.ranked_rules()));
        let shown =
            rankings.iter().position(|ranking| ranking.ranked_rules.ranking_id == ranked_rules.ranking_id);
        let shown = shown.unwrap_or_else(|| {
            rankings.insert(0, Ranking::empty(ranked_rules));
            0
        });
        let best = rankings[shown].scores.iter().position(|score| highlighted.contains(score));
        let skipped = best.filter(|&place| place >= ROWS).map_or(0, |place| place - ROWS / 2);
        Self { rankings, shown, skipped, highlighted }
    }

    pub(super) fn press(&mut self, button: Button) -> Next {
        match button {
            Button::QUIT => return Next::Quit,
            Button::ESC | Button::ENTER => return Next::Menu,
            Button::UP => self.skipped = self.skipped.saturating_sub(1),
            Button::DOWN => self.skipped += usize::from(self.skipped + ROWS < self.ranking().scores.len()),
            Button::LEFT | Button::RIGHT => {
                self.shown =
                    move_selection(self.shown, self.rankings.len(), button, [Button::LEFT, Button::RIGHT]);
                self.skipped = 0;
            }
            _ => {}
        }
        Next::Stay
    }

    pub(super) fn draw(&self) -> Canvas {
        let mut canvas =
            page(78, "Ranking", &[("← →", "rules"), ("↑ ↓", "scroll"), ("esc", "menu"), ("q", "quit")]);
        let ranking = self.ranking();
        canvas.centre(2, ranking.title.as_str());
        if ranking.scores.is_empty() {
            canvas.centre(8, "No scores yet.".dim());
            return canvas;
        }
        let table = scores::table(ranking, self.skipped, ROWS);
        let mut lines = table.lines();
        let header = lines.next().unwrap_or_default();
        // A row is 8 columns wider than the header: 6 for the date, and 2 for the `>`.
        let x = canvas.width().saturating_sub(header.len() + 8) / 2;
        canvas.put(x + 2, 4, 78, header.dim());
        for (y, (line, score)) in (5..).zip(lines.zip(&ranking.scores[self.skipped..])) {
            let line = if self.highlighted.contains(score) {
                format!("> {line}").reversed()
            } else {
                format!("  {line}").into()
            };
            canvas.put(x, y, 78, line);
        }
        canvas
    }

    fn ranking(&self) -> &Ranking {
        &self.rankings[self.shown]
    }
}
