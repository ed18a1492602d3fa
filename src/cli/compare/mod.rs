//! `tetris-sim compare`: which bot is better, and how sure that is.
//!
//! Games flow from files (`load`) or from a run into a `tally`, which becomes a `comparison` of
//! each bot's `standing` and each pair's `matchup`. The reports only lay that out.

mod caveats;
mod comparison;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod game;
pub(crate) mod html;
mod json;
mod load;
mod markdown;
mod matchup;
mod page_file;
mod setting;
mod standing;
mod tables;
mod tally;
mod text;
mod wording;

#[cfg(test)]
mod calibration;

use std::path::PathBuf;

pub(crate) use self::comparison::Comparison;
pub(crate) use self::game::Metric;
pub(crate) use self::json::json;
use self::load::Loaded;
use self::page_file::{refuse_to_lose, write_page};
pub(crate) use self::tables::{INTERVAL, Table};
pub(crate) use self::tally::Tally;
use super::error::CliError;
use super::terminal;
use super::versus::Report;

const EXAMPLES: &str = "\
Examples:
  tetris-sim compare old.csv new.csv
  tetris-sim compare old.csv new.csv --metric score --html report.html
  tetris-sim compare old.csv new.csv --fail-if-worse --markdown    # a gate for CI";

#[derive(clap::Args, Debug)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// CSVs of `run` or of `versus`, each with one or more bots, or - for standard input. The first bot is the baseline
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// What the bots are ranked and judged by: lines, score or pieces
    #[arg(
        long,
        value_name = "NAME",
        value_enum,
        default_value_t,
        ignore_case = true,
        hide_possible_values = true
    )]
    metric: Metric,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Also write a self-contained page with charts, or with - print only that
    #[arg(long, value_name = "FILE|-")]
    html: Option<PathBuf>,
    /// Overwrite the --html file even if it is not an earlier page
    #[arg(long, requires = "html")]
    force: bool,
    /// Exit with status 1 if any bot is shown to be worse than the first
    #[arg(long)]
    fail_if_worse: bool,
    /// Compare games of different rules, board sizes or piece sequences
    #[arg(long)]
    allow_mixed: bool,
}

impl Args {
    fn prints_page(&self) -> bool {
        self.html.as_ref().is_some_and(|page| page == "-")
    }
}

pub(crate) fn main(args: &Args) -> Result<(), CliError> {
    if let Some(page) = &args.html {
        refuse_to_lose(page, args)?;
    }
    match load::load(&args.files, args.metric, args.allow_mixed)? {
        Loaded::Runs(comparison) => report_runs(comparison, args),
        Loaded::Versus(report, title) => report_versus(&report, &title, args),
    }
}

fn report_versus(report: &Report, title: &str, args: &Args) -> Result<(), CliError> {
    if let Some(page) = &args.html {
        write_page(page, &html::render_versus(report, title))?;
    }
    if args.json {
        terminal::print_json(&report.json())?;
    } else if args.markdown {
        terminal::print(&markdown::render_versus(report, title))?;
    } else if !args.prints_page() {
        terminal::print(&format!("{title}\n\n{report}"))?;
    }
    gate(args, &report.worse_than_baseline(), report.baseline())
}

fn report_runs(mut comparison: Comparison, args: &Args) -> Result<(), CliError> {
    if args.fail_if_worse && comparison.bots.len() == 1 {
        comparison
            .warnings
            .push("The files hold only one bot, so --fail-if-worse has nothing to check.".to_owned());
    }
    if let Some(page) = &args.html {
        write_page(page, &html::render(&comparison))?;
    }
    if args.json {
        terminal::print_json(&json(args.metric, Some(&comparison)))?;
    } else if args.markdown {
        terminal::print(&markdown::render(&comparison))?;
    } else if !args.prints_page() {
        terminal::print(&comparison.to_string())?;
    }
    gate(args, &comparison.worse_than_baseline(), comparison.bots[0].name())
}

fn gate(args: &Args, worse: &[&str], baseline: &str) -> Result<(), CliError> {
    if !args.fail_if_worse || worse.is_empty() {
        return Ok(());
    }
    let verb = if worse.len() == 1 { "is" } else { "are" };
    Err(CliError::Failed(format!("{} {verb} worse than {baseline}", worse.join(", "))))
}
