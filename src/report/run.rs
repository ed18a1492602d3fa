//! The summary of a run.

use super::document::{Block, Document};
use super::table::Table;
use crate::input::printable::{printable, quoted};
use crate::run::{BotSummary, Summary};
use crate::text::{compact, counted, grouped, tenths};

const COLUMNS: [&str; 8] =
    ["bot", "games", "deaths", "capped", "failures", "mean lines", "mean score", "mean pieces"];

impl Summary {
    /// The settings, the speed, and a table of each bot's results.
    pub fn document(&self) -> Document {
        let mut document = Document::new("Run", self.settings());
        if let Some(speed) = self.speed() {
            document.push(Block::Lines(vec![speed]));
        }
        self.add_results(&mut document);
        document
    }

    /// The table alone, to be shown under a [`heading`](Self::heading).
    pub(crate) fn results(&self) -> Document {
        let mut document = Document::default();
        self.add_results(&mut document);
        document
    }

    /// The settings followed by `more_settings`, and on a second line the speed.
    pub(crate) fn heading(&self, more_settings: &str) -> String {
        let speed = self.speed().map_or(String::new(), |speed| speed + "\n");
        format!("{}{more_settings}\n{speed}", printable(&self.settings()))
    }

    /// A message about the games in which a bot failed, if there are any.
    pub(crate) fn failures(&self) -> Option<String> {
        let first = self.first_failure.as_ref()?;
        Some(format!(
            "a bot failed in {}. The first was {} on seed {} after {}, with {}: {}",
            counted(self.failed_games, "game"),
            quoted(&self.bots[first.bot].bot),
            first.seed,
            counted(first.totals.pieces, "piece"),
            first.end,
            printable(&first.detail),
        ))
    }

    /// `None` if nothing was left to play.
    fn speed(&self) -> Option<String> {
        if self.rows == self.rows_kept {
            return None;
        }
        let (pieces, seconds) = (self.pieces - self.pieces_kept, self.elapsed.as_secs_f64());
        Some(format!(
            "{} in {seconds:.2} s: {} pieces per second on {} ({})",
            counted(pieces, "piece"),
            compact(pieces as f64 / seconds),
            counted(self.threads as u64, "thread"),
            self.backend,
        ))
    }

    fn add_results(&self, document: &mut Document) {
        if self.rows == 0 && self.shard.is_some() {
            let note = "This shard has no games, because there are more shards than games.";
            return document.push(Block::Lines(vec![note.to_owned()]));
        }
        document.push(Table::new(&COLUMNS, &[0], self.bots.iter().map(table_row)));
        let incomplete: u64 = self.bots.iter().map(BotSummary::incomplete_games).sum();
        if incomplete > 0 {
            let note = format!(
                "≥ marks a lower bound: {} stopped before the bot died.",
                counted(incomplete, "game")
            );
            document.push(Block::Lines(vec![note]));
        }
    }
}

fn table_row(bot: &BotSummary) -> Vec<String> {
    let bound = if bot.incomplete_games() > 0 { "≥ " } else { "" };
    let counts = [bot.games, bot.deaths, bot.capped, bot.failures].map(grouped);
    let means =
        [bot.mean_lines, bot.mean_score, bot.mean_pieces].map(|mean| format!("{bound}{}", tenths(mean)));
    [bot.bot.clone()].into_iter().chain(counts).chain(means).collect()
}
