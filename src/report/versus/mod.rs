//! The report of `versus`.

mod json;
mod tables;

use maud::{Markup, html};

use self::tables::{percent, ranked_pairs, verdict};
use super::axis::Axis;
use super::chart::{Strip, colour, parity, strips, whisker};
use super::document::{Block, Document};
use super::numbers;
use crate::text::{counted, grouped};
use crate::versus::{MatchScore, Pair, Report};

impl Report {
    /// The report for people, which can be written as text, Markdown or HTML.
    pub fn document(&self) -> Document {
        let mut document = Document::new("Versus", &self.description);
        let mut lines = vec![game_counts(self)];
        document.push(tables::standings(self));
        if let [only] = &self.pairs[..] {
            let names = self.names(only);
            document.push(tables::win_rates(self, only));
            lines.push(sentence(names, &only.score));
            if self.has_forfeits() {
                lines.push(format!("Without forfeits: {}", sentence(names, &only.score_without_forfeits)));
            }
        } else {
            document.push(tables::cross_table(self));
            document.push(tables::pairs(self, "Bot", |pair| &pair.score));
            if self.has_forfeits() {
                document.push(tables::pairs(self, "Without forfeits", |pair| &pair.score_without_forfeits));
            }
            lines.push(format!(
                "Ratings are relative to {}. The grid shows the win rate of each row against each column.",
                self.bots[0].name
            ));
        }
        if self.sequential {
            lines.push("The tests and the win rates' intervals allow for stopping early.".to_owned());
        }
        document.push(Block::Heading("Win rates".to_owned()));
        document.push(Block::Caption("A draw is half a win, and a forfeit is a loss. The whiskers are 95% intervals, corrected for the number of pairs.".to_owned()));
        document.push(Block::Chart(win_rate_chart(self)));
        document.summarize(Block::Lines(lines));
        document.warn(&self.warnings);
        document
    }
}

/// The verdict on a pair, with its p-value.
fn sentence(names: [&str; 2], score: &MatchScore) -> String {
    let Some(p) = score.p_corrected.map(numbers::p_value) else { return "No games to judge by.".to_owned() };
    let p = if p.starts_with('<') { format!("p {p}") } else { format!("p = {p}") };
    match score.better {
        Some(side) => format!("{} is better than {} ({p}).", names[side], names[1 - side]),
        None => format!(
            "No significant difference between {} and {} after {} ({p}).",
            names[0],
            names[1],
            counted(score.games, "game")
        ),
    }
}

fn game_counts(report: &Report) -> String {
    let (games, draws) = (report.total(|pair| pair.score.games), report.total(|pair| pair.draws));
    let (won, at_cap) = (report.total(|pair| pair.wins.iter().sum()), report.total(|pair| pair.draws_at_cap));
    let mut parts =
        vec![format!("{} won on the board", grouped(won)), format!("{} drawn at the cap", grouped(at_cap))];
    let at_goal = report.total(|pair| pair.draws_at_goal);
    if at_goal > 0 {
        parts.push(format!("{} drawn at the goal", grouped(at_goal)));
    }
    if draws > at_cap + at_goal {
        parts.push(format!("{} drawn with both topped out", grouped(draws - at_cap - at_goal)));
    }
    parts.push(format!("{} forfeited", grouped(games - won - draws)));
    format!("{}: {}.", counted(games, "game"), parts.join(", "))
}

/// The first bot's win rate in a match of two, and otherwise that of each pair's higher-ranked bot.
fn win_rate_chart(report: &Report) -> Markup {
    let axis = Axis::linear(0.0, 100.0);
    let strip = |(pair, higher): (&Pair, usize)| {
        let (names, side) = (report.names(pair), if report.pairs.len() == 1 { 0 } else { higher });
        let rate = pair.score.win_rate_of(side);
        Strip {
            class: colour(pair.bots[side]),
            label: format!("{} against {}", names[side], names[1 - side]),
            note: format!("{}, {}", numbers::value(rate, percent), verdict(&pair.score, side)),
            drawing: html! { (parity(&axis, 50.0)) (whisker(rate.map(|rate| 100.0 * rate), &axis)) },
        }
    };
    strips(ranked_pairs(report).into_iter().map(strip), 30, &axis, "win rate, %")
}
