//! The summary of a run.

use super::document::{Block, Document};
use super::numbers::{UNKNOWN, percentage};
use super::table::{Columns, Table};
use super::{levels, timing};
use crate::input::printable::{printable, quoted};
use crate::run::{BotSummary, Summary};
use crate::text::{compact, counted, grouped, tenths};

pub(super) const PIECES_PER_FINISH: &str = "Pieces per finish are the mean pieces of the games that reached the goal, divided by the share of games that did.";

impl Summary {
    /// The settings, the speed, and a table of each bot's results.
    pub fn document(&self) -> Document {
        let mut document = Document::new("Run", self.settings());
        if let Some(speed) = self.speed() {
            document.push(Block::Lines(vec![speed]));
        }
        self.add_results(&mut document);
        if self.nobody_died() {
            let note = "Nobody died. An estimate of survival measures how long a bot lasts without playing whole games.";
            document.push(Block::Lines(vec![note.to_owned()]));
        }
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
        document.push(self.table());
        if let Some(table) = levels::table("bot", self.bots.iter().map(|bot| (&*bot.bot, &*bot.levels))) {
            document.push(table);
        }
        let mut notes = Vec::new();
        let incomplete: u64 = self.bots.iter().map(BotSummary::incomplete_games).sum();
        if incomplete > 0 {
            let end = if self.goal.is_some() { "finished or died" } else { "died" };
            notes.push(format!(
                "≥ marks a lower bound: {} stopped before the bot {end}.",
                counted(incomplete, "game")
            ));
        }
        if self.goal.is_some() {
            notes.push(PIECES_PER_FINISH.to_owned());
        }
        let times: Vec<_> = self.bots.iter().filter_map(|bot| bot.time_per_move).collect();
        for bot in &self.bots {
            let Some(time) = &bot.time_per_move else { continue };
            let whose = if self.bots.len() > 1 { format!(" of {}", bot.bot) } else { String::new() };
            let (mean, worst) = (timing::duration(time.mean_seconds), timing::worst(time));
            notes.push(format!("Time per move{whose}: mean {mean}, worst {worst}."));
        }
        if !times.is_empty() {
            notes.push(format!("That is {}.", timing::kind(&times)));
        }
        document.push(Block::Lines(notes));
    }

    /// If there is a goal, the bot with the fewest pieces per finish comes first.
    fn table(&self) -> Table {
        let mut bots: Vec<_> = self.bots.iter().collect();
        let cost = |bot: &BotSummary| bot.pieces_per_finish.unwrap_or(f64::INFINITY);
        bots.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let mean = |bot: &BotSummary, mean: f64| {
            format!("{}{}", if bot.incomplete_games() > 0 { "≥ " } else { "" }, tenths(mean))
        };
        let or_unknown = |cell: Option<String>| cell.unwrap_or_else(|| UNKNOWN.to_owned());
        let mut columns = Columns::new(bots);
        columns.text("bot", &|bot| bot.bot.clone());
        columns.numbers("games", &|bot| grouped(bot.games));
        if self.goal.is_some() {
            columns.numbers("finished", &|bot| grouped(bot.finished));
        }
        columns.numbers("deaths", &|bot| grouped(bot.deaths));
        columns.numbers("capped", &|bot| grouped(bot.capped));
        columns.numbers("failures", &|bot| grouped(bot.failures));
        if self.goal.is_some() {
            columns.numbers("pieces per finish", &|bot| or_unknown(bot.pieces_per_finish.map(tenths)));
        }
        columns.numbers("mean lines", &|bot| mean(bot, bot.mean_lines));
        columns.numbers("mean score", &|bot| mean(bot, bot.mean_score));
        if self.goal.is_none() {
            columns.numbers("mean pieces", &|bot| mean(bot, bot.mean_pieces));
        }
        if self.bots.iter().any(|bot| bot.tetris_rate.is_some()) {
            columns.numbers("tetris rate", &|bot| or_unknown(bot.tetris_rate.map(percentage)));
        }
        if self.bots.iter().any(|bot| bot.pieces_per_second.is_some()) {
            columns.numbers("pieces per second", &|bot| {
                or_unknown(bot.pieces_per_second.map(|pace| format!("{pace:.2}")))
            });
            columns.numbers("attack per minute", &|bot| or_unknown(bot.attack_per_minute.map(tenths)));
        }
        // Every lost game reaches the top.
        if self.bots.iter().any(|bot| bot.mean_peak_height.is_some() && bot.deaths < bot.games) {
            columns.numbers("peak height", &|bot| or_unknown(bot.mean_peak_height.map(tenths)));
        }
        columns.into_table()
    }
}
