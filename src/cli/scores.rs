//! `tetris-sim scores`: prints the rankings that `play` saves.

use super::error::CliError;
use super::options::{Cap, parse_cap, parse_size};
use super::terminal;
use crate::text::counted;
use crate::tui::scores::{self, Filter, Ranking, ScoreFile};
use crate::tui::user_file;

const EXAMPLES: &str = "\
Examples:
  tetris-sim scores
  tetris-sim scores --rules guideline --top 3
  tetris-sim scores --json";

const DEFAULT_TOP: usize = 20;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// Only this rule set, including its variants with other settings
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
    /// Only boards with this many columns
    #[arg(long, value_name = "N", value_parser = parse_size)]
    width: Option<usize>,
    /// Only boards with this many rows
    #[arg(long, value_name = "N", value_parser = parse_size)]
    height: Option<usize>,
    /// How many scores to print per ranking, or none for no limit [default: 20, or all with --json]
    #[arg(long, value_name = "N|none", value_parser = parse_cap)]
    top: Option<Cap>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn main(args: &Args) -> Result<(), CliError> {
    let filter = Filter { rules: args.rules.as_deref(), width: args.width, height: args.height };
    let mut warnings = Vec::new();
    let rankings = scores::rankings(&filter, &mut warnings);
    warnings.iter().for_each(|warning| terminal::warn(warning));
    let rankings = rankings?;

    let top = match args.top {
        Some(Cap(Some(top))) => top.try_into().unwrap_or(usize::MAX),
        None if !args.json => DEFAULT_TOP,
        _ => usize::MAX,
    };
    if args.json {
        let report = scores::json(&user_file::path::<ScoreFile>()?, &rankings, top);
        return terminal::print_json(&report);
    }
    if rankings.is_empty() {
        return terminal::print(
            "No scores yet. `tetris-sim play` offers to save your score after each game.\n",
        );
    }
    let section = |ranking: &Ranking| {
        let mut text = scores::text(ranking, top);
        if ranking.scores.len() > top {
            let hidden = counted((ranking.scores.len() - top) as u64, "lower score");
            text += &format!("and {hidden}; --top none prints them all\n");
        }
        text
    };
    terminal::print(&rankings.iter().map(section).collect::<Vec<_>>().join("\n"))
}
