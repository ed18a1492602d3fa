//! `tetris-sim compare`: which bot is better, and how sure that is.
//!
//! Games flow from files (`load`) or from a run into a `tally`, which becomes a `comparison` of
//! each bot's `standing` and each pair's `matchup`. The reports only lay that out.

mod caveats;
mod comparison;
pub(super) mod figures;
#[cfg(any(test, fuzzing))]
pub(super) mod fuzz;
mod game;
pub(super) mod html;
mod json;
mod load;
mod markdown;
mod matchup;
mod setting;
mod standing;
mod tables;
mod tally;
mod text;
mod wording;

#[cfg(test)]
mod calibration;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

pub(super) use self::comparison::Comparison;
pub(super) use self::game::Metric;
pub(super) use self::json::json;
use self::load::Loaded;
pub(super) use self::tables::{INTERVAL, Table};
pub(super) use self::tally::Tally;
use super::error::CliError;
use super::terminal;
use super::versus::Report;
use crate::input::InputError;
use crate::input::file::describe;
use crate::input::printable::printable;
use crate::results::file::is_same_file;

const EXAMPLES: &str = "\
Examples:
  tetris-sim compare old.csv new.csv
  tetris-sim compare old.csv new.csv --metric score --html report.html
  tetris-sim compare old.csv new.csv --fail-if-worse --markdown    # a gate for CI";

#[derive(clap::Args, Debug)]
#[command(before_help = EXAMPLES)]
pub(super) struct Args {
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

pub(super) fn main(args: &Args) -> Result<(), CliError> {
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

/// An earlier page may be replaced, and anything else only with `--force`. An input never may.
fn refuse_to_lose(page: &Path, args: &Args) -> Result<(), InputError> {
    if args.prints_page() && (args.json || args.markdown) {
        let other = if args.json { "--json" } else { "--markdown" };
        return Err(InputError::new(format!("{other} and --html - both need standard output; choose one")));
    }
    if args.prints_page() || !page.is_file() {
        return Ok(());
    }
    if args.files.iter().any(|file| is_same_file(file, page)) {
        return Err(
            InputError::new("this file is being compared, so it cannot also be the --html").in_file(page)
        );
    }
    let mut start = Vec::new();
    let mut read = || File::open(page)?.take(html::START.len() as u64).read_to_end(&mut start);
    // Reading a pipe would wait for ever, and writing to one loses nothing.
    let replaceable = (!page.is_file() || read().is_ok()) && html::START.as_bytes().starts_with(&start);
    if replaceable || args.force {
        return Ok(());
    }
    Err(InputError::new("already exists; choose another --html, or add --force to overwrite it")
        .in_file(page))
}

fn write_page(path: &Path, page: &str) -> Result<(), CliError> {
    if path == "-" {
        return terminal::print(page);
    }
    let mut file =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path)).map_err(
            |error| InputError::new(format!("cannot write it: {}", describe(&error))).in_file(path),
        )?;
    let name = path.display().to_string();
    file.write_all(page.as_bytes()).map_err(|error| CliError::on_write(&name, &error))?;
    terminal::note(&format!("Wrote {}", printable(&name)));
    Ok(())
}
