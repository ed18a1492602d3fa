//! `tetris-sim compare`: which bot is better, and how certain that is.

mod gate;
mod page_file;

use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

use self::gate::Gate;
use super::error::CliError;
use super::terminal;
use crate::compare::load::{Loaded, load};
use crate::compare::{Advice, Comparison, Criterion, Metric, Options};
use crate::report::Document;
use crate::report::compare::{Json, Pairs};
use crate::results::read::RowReader;
use crate::versus;

const EXAMPLES: &str = "\
Examples:
  tetris-sim compare old.csv new.csv
  tetris-sim compare old.csv new.csv --metric score --html report.html
  tetris-sim compare old.csv new.csv --fail-if-worse --markdown    # a gate for CI";

#[derive(clap::Args, Debug)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// CSV files written by `run` or `versus`, each with one or more bots, or - for standard input. The first bot is the baseline
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// What the bots are ranked and judged by: lines, score, pieces, attack, tetris_rate, peak_height (lower is better), t_spins, perfect_clears or garbage_cleared. If the rules have a goal, lines and pieces both rank by the fewest pieces to reach it
    #[arg(long, value_name = "NAME", default_value_t)]
    metric: Metric,
    /// With over three bots, show every pair, and not only those with the best bot
    #[arg(long)]
    all_pairs: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Also write a self-contained HTML page with charts. With -, print only the page
    #[arg(long, value_name = "FILE|-")]
    html: Option<PathBuf>,
    /// Overwrite the --html file even if it is not a page that `compare` wrote
    #[arg(long, requires = "html")]
    force: bool,
    /// Exit with status 1 if any bot is significantly worse than the first
    #[arg(long)]
    fail_if_worse: bool,
    /// Exit with status 1 if any bot's mean time per move is more than this much above the first's, such as 10%
    #[arg(long, value_name = "PERCENT", value_parser = gate::parse_slowdown, allow_hyphen_values = true)]
    fail_if_slower: Option<f64>,
    /// Exit with status 1 if the games could not show that a bot is worse, for example because nobody died
    #[arg(long)]
    fail_if_untestable: bool,
    /// Compare games that have different rules, board sizes or piece sequences
    #[arg(long)]
    allow_mixed: bool,
}

impl Args {
    fn prints_page(&self) -> bool {
        self.html.as_ref().is_some_and(|page| page == "-")
    }
}

pub(crate) fn main(args: &Args) -> Result<(), CliError> {
    page_file::check(args)?;
    let open = |path: &PathBuf| {
        if path == "-" { RowReader::new(std::io::stdin(), path) } else { RowReader::open(path) }
    };
    let mut options = Options::new().metric(args.metric).allow_mixed(args.allow_mixed).adviser(advise);
    if let Some(share) = args.fail_if_slower {
        options = options.max_slowdown(share);
    }
    match load(&mut args.files.iter().map(open), &options)? {
        Loaded::Runs(comparison) => {
            let gate = Gate::of_runs(&comparison, args);
            let document = || {
                let mut document = document(&comparison, args.all_pairs);
                document.warn(gate.warning());
                document
            };
            let json = || {
                let mut json = Json::new(&comparison, advise);
                json.warnings.extend(gate.warning());
                to_value(json)
            };
            show(args, &document, &json)?;
            gate.check()
        }
        Loaded::Versus(mut report) => {
            let gate = Gate::of_versus(&report, args);
            report.warnings.extend(gate.warning().map(versus::Warning::Input));
            show(args, &|| report.document(), &|| to_value(&report))?;
            gate.check()
        }
    }
}

/// Writes the forms of the report that were asked for, and builds no others.
fn show(args: &Args, document: &dyn Fn() -> Document, json: &dyn Fn() -> Value) -> Result<(), CliError> {
    if let Some(page) = &args.html {
        page_file::write(page, &document().to_html(), args)?;
    }
    if args.json {
        terminal::print_json(&json())
    } else if args.markdown {
        terminal::print(&document().to_markdown())
    } else if args.prints_page() {
        Ok(())
    } else {
        terminal::print(&document().to_string())
    }
}

/// The report, with advice that names flags.
pub(crate) fn document(comparison: &Comparison, all_pairs: bool) -> Document {
    comparison.document_with(advise, if all_pairs { Pairs::All } else { Pairs::WithTheBest })
}

/// The report as JSON. A shard with no games has no comparison, and so has empty lists.
pub(crate) fn json(criterion: Criterion, comparison: Option<&Comparison>) -> Value {
    to_value(comparison.map_or(Json::empty(criterion), |comparison| Json::new(comparison, advise)))
}

fn to_value(report: impl Serialize) -> Value {
    serde_json::to_value(report).expect("a report has only string keys")
}

fn advise(advice: Advice) -> &'static str {
    match advice {
        Advice::RaiseCap => "Raise --max-pieces.",
        Advice::UseSameCap => "Play both with the same --max-pieces.",
        Advice::CompareScores => "Try --metric score.",
        Advice::CompareScoresOrLetThemDie => {
            "Use --metric score or `estimate`, or play where they die, for example with --height 10 --max-pieces none."
        }
        Advice::UseGoal => {
            "To rank by the fewest pieces, use --rules sprint, or --set goal_lines=N in place of line_limit."
        }
        Advice::ShowAllPairs => "Add --all-pairs to see them all.",
        Advice::AllowMixed => "pass --allow-mixed to compare them anyway",
        Advice::AllowRematches => "give each match a --seed of its own, or pass --allow-mixed to count both",
    }
}
