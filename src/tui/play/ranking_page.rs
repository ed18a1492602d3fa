//! The rankings, one rule set at a time.

use ratatui::style::Stylize;

use super::arcade::Next;
use super::menu::{moved, page};
use super::setup::Setup;
use crate::tui::scores::{self, Book, Ranking, Score, Under};
use crate::tui::screen::{Button, Sheet};
use crate::tui::user_file;

const ROWS: usize = 13;

pub(super) struct RankingPage {
    rankings: Vec<Ranking>,
    shown: usize,
    skipped: usize,
    /// The scores that have just been saved.
    marked: Vec<Score>,
}

impl RankingPage {
    /// It opens at the rules in use, and scrolls to the best of `marked`.
    pub(super) fn new(setup: &Setup, marked: Vec<Score>, warnings: &mut Vec<String>) -> Self {
        let book = user_file::load::<Book>(warnings).map_err(|error| warnings.push(error.to_string()));
        let (mut rankings, under) = (book.unwrap_or_default().rankings(), Under::of(&setup.ranked_rules()));
        let shown = rankings.iter().position(|ranking| ranking.under.ranking_id == under.ranking_id);
        let shown = shown.unwrap_or_else(|| {
            rankings.insert(0, Ranking::empty(under));
            0
        });
        let best = rankings[shown].scores.iter().position(|score| marked.contains(score));
        let skipped = best.filter(|&place| place >= ROWS).map_or(0, |place| place - ROWS / 2);
        Self { rankings, shown, skipped, marked }
    }

    pub(super) fn press(&mut self, button: Button) -> Next {
        match button {
            Button::QUIT => return Next::Quit,
            Button::ESC | Button::ENTER => return Next::Menu,
            Button::UP => self.skipped = self.skipped.saturating_sub(1),
            Button::DOWN => self.skipped += usize::from(self.skipped + ROWS < self.ranking().scores.len()),
            Button::LEFT | Button::RIGHT => {
                self.shown = moved(self.shown, self.rankings.len(), button, [Button::LEFT, Button::RIGHT]);
                self.skipped = 0;
            }
            _ => {}
        }
        Next::Stay
    }

    pub(super) fn sheet(&self) -> Sheet {
        let mut sheet =
            page(78, "Ranking", &[("← →", "rules"), ("↑ ↓", "scroll"), ("esc", "menu"), ("q", "quit")]);
        let ranking = self.ranking();
        sheet.centre(2, ranking.title.as_str());
        if ranking.scores.is_empty() {
            sheet.centre(8, "No scores yet.".dim());
            return sheet;
        }
        let table = scores::table(ranking, self.skipped, ROWS);
        let mut lines = table.lines();
        let header = lines.next().unwrap_or_default();
        // The header ends with a word that is 6 shorter than a date, and a mark takes 2.
        let x = sheet.width().saturating_sub(header.len() + 8) / 2;
        sheet.put(x + 2, 4, 78, header.dim());
        for (y, (line, score)) in (5..).zip(lines.zip(&ranking.scores[self.skipped..])) {
            let line = if self.marked.contains(score) {
                format!("> {line}").reversed()
            } else {
                format!("  {line}").into()
            };
            sheet.put(x, y, 78, line);
        }
        sheet
    }

    fn ranking(&self) -> &Ranking {
        &self.rankings[self.shown]
    }
}
