//! The tables of a versus report.

use crate::report::numbers::{self, UNKNOWN};
use crate::report::table::{INTERVAL, Table};
use crate::stats::Elo;
use crate::text::grouped;
use crate::versus::{MatchScore, Pair, Report};

pub(super) fn standings(report: &Report) -> Table {
    let rated = report.pairs.len() > 1;
    let mut headings = vec!["#", "Bot", "Games", "Wins", "Losses", "Draws", "Forfeits", "Attack per piece"];
    let is_timed = report.bots.iter().any(|bot| bot.pieces_per_second.is_some());
    if is_timed {
        headings.extend(["Pieces per second", "Attack per minute"]);
    }
    if rated {
        headings.extend(["Elo", INTERVAL]);
    }
    let rows = report.ranking().into_iter().map(|index| {
        let bot = &report.bots[index];
        let mut row = vec![bot.rank.to_string(), bot.name.clone()];
        row.extend([bot.games, bot.wins, bot.losses, bot.draws, bot.forfeits].map(grouped));
        row.push(bot.attack_per_piece.map_or(UNKNOWN.to_owned(), |attack| format!("{attack:.3}")));
        if is_timed {
            row.push(bot.pieces_per_second.map_or(UNKNOWN.to_owned(), |pace| format!("{pace:.2}")));
            row.push(bot.attack_per_minute.map_or(UNKNOWN.to_owned(), |attack| format!("{attack:.1}")));
        }
        if rated {
            row.extend(if index == 0 { ["0", UNKNOWN].map(String::from) } else { elo(bot.elo) });
        }
        row
    });
    Table::new(&headings, &[1], rows)
}

/// The first bot's win rate in a match of two.
pub(super) fn win_rates(report: &Report, pair: &Pair) -> Table {
    let row = |kind: &str, score| [vec![kind.to_owned()], score_cells(score, 0)].concat();
    let mut rows = vec![row("All games", &pair.score)];
    if report.has_forfeits() {
        rows.push(row("Without forfeits", &pair.score_without_forfeits));
    }
    let heading = format!("For {}", report.names(pair)[0]);
    Table::new(&[heading.as_str(), "Games", "Win rate", INTERVAL, "Elo", INTERVAL], &[0], rows)
}

/// The win rate of each bot against each other.
pub(super) fn cross_table(report: &Report) -> Table {
    let ranking = report.ranking();
    let mut headings = vec!["#".to_owned(), "Bot".to_owned()];
    headings.extend((1..=ranking.len()).map(|rank| rank.to_string()));
    let rows = ranking.iter().map(|&bot| {
        let mut row = vec![report.bots[bot].rank.to_string(), report.bots[bot].name.clone()];
        row.extend(ranking.iter().map(|&other| {
            let rate =
                pair_of(report, bot, other).and_then(|(pair, side)| pair.score.win_rate_of(side).value);
            rate.map_or(UNKNOWN.to_owned(), percent)
        }));
        row
    });
    Table::new(&headings, &[1], rows)
}

pub(super) fn pairs(report: &Report, heading: &str, score: fn(&Pair) -> &MatchScore) -> Table {
    let rows = ranked_pairs(report).into_iter().map(|(pair, side)| {
        let (names, score) = (report.names(pair), score(pair));
        let mut row = vec![names[side].to_owned(), names[1 - side].to_owned()];
        row.extend(score_cells(score, side));
        row.push(score.p_corrected.map_or(UNKNOWN.to_owned(), numbers::p_value));
        row.push(verdict(score, side).to_owned());
        row
    });
    let headings = [
        heading,
        "Against",
        "Games",
        "Win rate",
        "Corrected interval",
        "Elo",
        "Corrected interval",
        "Corrected p",
        "Verdict",
    ];
    Table::new(&headings, &[0, 1, 8], rows)
}

/// Each pair in the order of the ranking, and the side of it that ranks higher.
pub(super) fn ranked_pairs(report: &Report) -> Vec<(&Pair, usize)> {
    let (ranking, mut pairs) = (report.ranking(), Vec::new());
    for (place, &bot) in ranking.iter().enumerate() {
        pairs.extend(ranking[place + 1..].iter().filter_map(|&other| pair_of(report, bot, other)));
    }
    pairs
}

/// The pair of two bots, and the side of it that `bot` is.
fn pair_of(report: &Report, bot: usize, other: usize) -> Option<(&Pair, usize)> {
    let pair = report.pairs.iter().find(|pair| pair.bots == [bot.min(other), bot.max(other)])?;
    Some((pair, usize::from(bot > other)))
}

pub(super) fn verdict(score: &MatchScore, side: usize) -> &'static str {
    match score.better {
        Some(better) if better == side => "better",
        Some(_) => "worse",
        None => "inconclusive",
    }
}

/// The games, and one side's win rate and Elo difference with their intervals.
fn score_cells(score: &MatchScore, side: usize) -> Vec<String> {
    let rate = score.win_rate_of(side);
    let interval = numbers::interval(rate, percent).unwrap_or_else(|| UNKNOWN.to_owned());
    let [elo, elo_interval] = elo(Elo::of_share(rate));
    vec![grouped(score.games), numbers::value(rate, percent), interval, elo, elo_interval]
}

/// Only a clean sweep is shown as 0% or 100%.
pub(super) fn percent(share: f64) -> String {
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
