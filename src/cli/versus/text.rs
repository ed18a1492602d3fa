//! A versus report in tables and sentences.

use std::fmt;

use super::report::{Finding, Pair, Report};
use crate::cli::compare::{INTERVAL, Table};
use crate::report::numbers::{self, UNKNOWN};
use crate::stats::{Elo, Estimate};
use crate::text::{counted, grouped};

/// A part of a report, which each kind of output lays out in its own way.
pub(crate) enum Block {
    Table(Table),
    Lines(Vec<String>),
}

/// One bot's share of the points against another, with a forfeit as a loss.
pub(crate) struct WinRate {
    pub bot: usize,
    pub label: String,
    pub note: String,
    pub share: Estimate,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let blocks = self.blocks().into_iter().map(|block| match block {
            Block::Table(table) => table.aligned(),
            Block::Lines(lines) => lines.join("\n") + "\n",
        });
        f.write_str(&blocks.collect::<Vec<_>>().join("\n"))
    }
}

impl Report {
    /// The verdicts and warnings come last, where they stay on the screen.
    pub(crate) fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![Block::Table(self.standings())];
        let mut lines = vec![self.tally()];
        if let [only] = &self.pairs[..] {
            blocks.push(Block::Table(self.win_rates(only)));
            lines.push(self.sentence(only, &only.all));
            if self.has_forfeits() {
                lines.push(format!("Without forfeits: {}", self.sentence(only, &only.without_forfeits)));
            }
        } else {
            blocks.extend([self.cross_table(), self.pairs("Bot", |pair| &pair.all)].map(Block::Table));
            if self.has_forfeits() {
                blocks.push(Block::Table(self.pairs("Without forfeits", |pair| &pair.without_forfeits)));
            }
            lines.push(format!(
                "Ratings count from {}. The grid has each row's win rate against each column.",
                self.bots[0].name
            ));
        }
        lines.extend(
            self.sequential
                .then(|| "The tests and the win rates' intervals allow for stopping early.".to_owned()),
        );
        lines.extend(self.warnings.iter().map(|warning| format!("Warning: {warning}")));
        blocks.push(Block::Lines(lines));
        blocks
    }

    /// The verdict on a pair, with its grounds.
    pub(super) fn sentence(&self, pair: &Pair, finding: &Finding) -> String {
        let (names, p) = (self.names(pair), numbers::p_value(finding.p_corrected));
        let p = if p.starts_with('<') { format!("p {p}") } else { format!("p = {p}") };
        match (finding.better, finding.score.games()) {
            (Some(side), _) => format!("{} is better than {} ({p}).", names[side], names[1 - side]),
            (None, 0) => "no game is left to judge by.".to_owned(),
            (None, games) => {
                format!(
                    "Neither {} nor {} is shown to be better by {} ({p}).",
                    names[0],
                    names[1],
                    counted(games, "game")
                )
            }
        }
    }

    fn tally(&self) -> String {
        let (games, draws) = (self.total(|pair| pair.counts.games), self.total(|pair| pair.counts.draws));
        let won = self.total(|pair| pair.counts.wins.iter().sum());
        let at_cap = self.total(|pair| pair.counts.draws_at_cap);
        let both_out = (draws > at_cap).then(|| format!(", {} drawn with both out", grouped(draws - at_cap)));
        format!(
            "{}: {} won on the board, {} drawn at the cap{}, {} forfeited.",
            counted(games, "game"),
            grouped(won),
            grouped(at_cap),
            both_out.unwrap_or_default(),
            grouped(games - won - draws)
        )
    }

    fn standings(&self) -> Table {
        let rated = self.pairs.len() > 1;
        let mut headings = vec!["#", "Bot", "Games", "Wins", "Losses", "Draws", "Forfeits", "Attack a piece"];
        headings.extend(["Elo", INTERVAL].into_iter().filter(|_| rated));
        let rows = self.ranking.iter().zip(1..).map(|(&place, rank)| {
            let bot = &self.bots[place];
            let mut row = vec![grouped(rank), bot.name.clone()];
            row.extend([bot.games, bot.wins, bot.losses, bot.draws, bot.forfeits].map(grouped));
            row.push(bot.attack_per_piece().map_or(UNKNOWN.to_owned(), |attack| format!("{attack:.3}")));
            let rating = if place == 0 { ["0", UNKNOWN].map(String::from) } else { elo(bot.rating) };
            row.extend(rating.into_iter().filter(|_| rated));
            row
        });
        Table::new(&headings, &[1], rows)
    }

    /// The first bot's win rate in a match of two.
    fn win_rates(&self, pair: &Pair) -> Table {
        let kinds = [("All games", &pair.all), ("Without forfeits", &pair.without_forfeits)];
        let rows = kinds
            .into_iter()
            .take(1 + usize::from(self.has_forfeits()))
            .map(|(kind, finding)| [vec![kind.to_owned()], figures_of(finding, 0)].concat());
        let heading = format!("For {}", self.names(pair)[0]);
        Table::new(&[&heading, "Games", "Win rate", INTERVAL, "Elo", INTERVAL], &[0], rows)
    }

    /// The pair of two bots, and the side of it that the first of them is.
    fn pair_of(&self, bot: usize, other: usize) -> Option<(&Pair, usize)> {
        let pair = self.pairs.iter().find(|pair| pair.counts.bots == [bot.min(other), bot.max(other)])?;
        Some((pair, usize::from(bot > other)))
    }

    fn cross_table(&self) -> Table {
        let ranks: Vec<String> = (1..=self.bots.len() as u64).map(grouped).collect();
        let headings: Vec<&str> = ["#", "Bot"].into_iter().chain(ranks.iter().map(String::as_str)).collect();
        let rows = self.ranking.iter().zip(&ranks).map(|(&bot, rank)| {
            let cells = self.ranking.iter().map(|&other| {
                let share = self.pair_of(bot, other).and_then(|(pair, side)| pair.all.share_of(side).value);
                share.map_or(UNKNOWN.to_owned(), percent)
            });
            [rank.clone(), self.bots[bot].name.clone()].into_iter().chain(cells).collect()
        });
        Table::new(&headings, &[1], rows)
    }

    /// Each pair, and the side of it that ranks higher.
    fn ranked_pairs(&self) -> impl Iterator<Item = (&Pair, usize)> {
        self.ranking.iter().enumerate().flat_map(move |(i, &bot)| {
            self.ranking[i + 1..].iter().filter_map(move |&other| self.pair_of(bot, other))
        })
    }

    /// For a chart: the first bot's in a match of two, and otherwise that of each pair's higher bot.
    pub(crate) fn charted_win_rates(&self) -> Vec<WinRate> {
        let rate = |(pair, higher): (&Pair, usize)| {
            let (names, side) = (self.names(pair), if self.pairs.len() == 1 { 0 } else { higher });
            let share = pair.all.share_of(side);
            WinRate {
                bot: pair.counts.bots[side],
                label: format!("{} against {}", names[side], names[1 - side]),
                note: format!("{}, {}", numbers::value(share, percent), verdict(&pair.all, side)),
                share,
            }
        };
        self.ranked_pairs().map(rate).collect()
    }

    fn pairs(&self, heading: &str, finding: fn(&Pair) -> &Finding) -> Table {
        let rows = self.ranked_pairs().map(|(pair, side)| {
            let (names, finding) = (self.names(pair), finding(pair));
            let names = vec![names[side].to_owned(), names[1 - side].to_owned()];
            [
                names,
                figures_of(finding, side),
                vec![numbers::p_value(finding.p_corrected), verdict(finding, side).to_owned()],
            ]
            .concat()
        });
        let headings =
            [heading, "Against", "Games", "Win rate", INTERVAL, "Elo", INTERVAL, "Corrected p", "Verdict"];
        Table::new(&headings, &[0, 1, 8], rows)
    }
}

fn verdict(finding: &Finding, side: usize) -> &'static str {
    finding.better.map_or("inconclusive", |better| if better == side { "better" } else { "worse" })
}

/// The games, and one side's win rate and Elo difference with their intervals.
fn figures_of(finding: &Finding, side: usize) -> Vec<String> {
    let share = finding.share_of(side);
    let interval = numbers::interval(share, percent).unwrap_or_else(|| UNKNOWN.to_owned());
    let [elo, elo_interval] = elo(Elo::of_share(share));
    vec![grouped(finding.score.games()), numbers::value(share, percent), interval, elo, elo_interval]
}

/// Only a clean sweep is shown as 0% or 100%.
fn percent(share: f64) -> String {
    let shown = if share > 0.0 && share < 1.0 { share.clamp(0.001, 0.999) } else { share };
    format!("{:.1}%", 100.0 * shown)
}

/// A difference and its interval, or what bounds are known.
fn elo(elo: Elo) -> [String; 2] {
    let signed = |elo: Option<f64>| {
        elo.map(|elo| if elo.abs() <= 0.5 { "0".to_owned() } else { format!("{elo:+.0}") })
    };
    let interval = match (signed(elo.low), signed(elo.high)) {
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("{low} or more"),
        (None, Some(high)) => format!("{high} or less"),
        (None, None) => UNKNOWN.to_owned(),
    };
    [signed(elo.value).unwrap_or_else(|| UNKNOWN.to_owned()), interval]
}
