//! `tetris-sim scores`: the rankings that `play` keeps.

mod book;

use serde_json::{Value, json};

pub(crate) use self::book::{Book, Ranking, Score, Under};
use super::user_file;
use crate::cli::error::CliError;
use crate::cli::options::{Cap, parse_cap, parse_size};
use crate::cli::terminal;
use crate::engine::Rules;
use crate::input::printable::printable;
use crate::input::{InputError, name};
use crate::report::table;
use crate::text::{counted, grouped};

const EXAMPLES: &str = "\
Examples:
  tetris-sim scores
  tetris-sim scores --rules guideline --top 3
  tetris-sim scores --json";

const HEADER: [&str; 7] = ["rank", "name", "score", "lines", "time", "game", "date"];

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// Only this rule set, with any changes to it
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
    /// Only boards with this many columns
    #[arg(long, value_name = "N", value_parser = parse_size)]
    width: Option<usize>,
    /// Only boards with this many rows
    #[arg(long, value_name = "N", value_parser = parse_size)]
    height: Option<usize>,
    /// How many scores of each ranking, or none for no limit [default: 20, or all with --json]
    #[arg(long, value_name = "N|none", value_parser = parse_cap)]
    top: Option<Cap>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn main(args: &Args) -> Result<(), CliError> {
    let mut warnings = Vec::new();
    let book = user_file::load::<Book>(&mut warnings)?;
    user_file::warn(&warnings);
    let rankings = args.select(book.rankings())?;
    let top = args.top.map_or((!args.json).then_some(20), |top| top.0);
    let top = top.map_or(usize::MAX, |top| top.try_into().unwrap_or(usize::MAX));
    if args.json {
        let rankings: Vec<_> = rankings.iter().map(|ranking| as_json(ranking, top)).collect();
        let file = user_file::path::<Book>()?;
        return terminal::print_json(&json!({ "file": file.to_string_lossy(), "rankings": rankings }));
    }
    if rankings.is_empty() {
        return terminal::print("No scores yet. `tetris-sim play` offers to save one at game over.\n");
    }
    terminal::print(&rankings.iter().map(|ranking| as_text(ranking, top)).collect::<Vec<_>>().join("\n"))
}

impl Args {
    fn select(&self, mut rankings: Vec<Ranking>) -> Result<Vec<Ranking>, InputError> {
        if let Some(spec) = &self.rules {
            let named = |Ranking { under, .. }: &Ranking| {
                name::same(&under.rules, spec) || name::same(Rules::split_spec(&under.rules).0, spec)
            };
            // A rules file may be gone by now.
            let id = match Rules::find(spec) {
                Err(error) if !rankings.iter().any(named) => return Err(error),
                found => found.ok().map(|rules| rules.id_by_hand()),
            };
            rankings.retain(|ranking| named(ranking) || Some(&ranking.under.ranking_id) == id.as_ref());
        }
        rankings.retain(|Ranking { under, .. }| {
            self.width.is_none_or(|width| width == under.width)
                && self.height.is_none_or(|height| height == under.height)
        });
        Ok(rankings)
    }
}

/// A row under [`HEADER`].
fn cells(rank: usize, score: &Score) -> [String; 7] {
    let mode = match score.mode.as_str() {
        "two_players" => "two",
        "against_bot" => "bot",
        other => other,
    };
    [
        rank.to_string(),
        score.name.clone(),
        grouped(score.score),
        grouped(score.lines),
        format!("{}:{:02}", score.seconds / 60, score.seconds % 60),
        format!("{mode}{}", if score.garbage { "+garbage" } else { "" }),
        score.saved.chars().take(10).collect(),
    ]
}

/// A table of `count` scores, after the `skipped` best.
pub(crate) fn table(ranking: &Ranking, skipped: usize, count: usize) -> String {
    let rows = (1..).zip(&ranking.scores).skip(skipped).take(count);
    table::render(&HEADER, rows.map(|(rank, score)| cells(rank, score).into()), |i| matches!(i, 0 | 2..=4))
}

pub(crate) fn as_text(ranking: &Ranking, top: usize) -> String {
    let rest = match ranking.scores.len().saturating_sub(top) as u64 {
        0 => String::new(),
        more => format!("and {}; --top none prints them\n", counted(more, "lower score")),
    };
    format!("{}\n{}{rest}", printable(&ranking.title), table(ranking, 0, top))
}

fn as_json(ranking: &Ranking, top: usize) -> Value {
    let entry = |(rank, score): (usize, &Score)| {
        let Score { name, score, lines, pieces, seconds, saved, mode, garbage, seed, .. } = score;
        json!({
            "rank": rank, "name": name, "score": score, "lines": lines, "pieces": pieces,
            "seconds": seconds, "saved": saved, "mode": mode, "garbage": garbage, "seed": seed,
        })
    };
    let mut object = json!(ranking.under);
    object["scores"] = (1..).zip(&ranking.scores).take(top).map(entry).collect();
    object
}
