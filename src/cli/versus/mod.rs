//! `tetris-sim versus`: plays bots against each other, writes a CSV and prints a report.

mod args;

pub(crate) use args::Args;

use super::error::CliError;
use super::interrupt::Interrupt;
use super::run::{Console, print_json, print_report};
use crate::bot::Registry;
use crate::results::{GameResult, Outcome, on_or_off};
use crate::run::Observer;

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?.with_backend(args.backend.evaluator);
    let tournament = args.tournament(&rules, registry)?.cancel_with(Interrupt::listen().cancel());
    let mut console =
        Console::new(&args.files, args.work.quiet, args.until_decided, Wins(vec![0; args.bots.len()]));
    console.suffix = Wins::progress;
    let output = console.output(&args.inputs())?;
    let (mut report, summary) =
        tournament.write(output, &mut console).map_err(|error| console.explain(error))?;
    if args.json {
        return print_json(&args.files, &summary, &report);
    }
    // The heading has the settings, and also the speed.
    report.description.clear();
    let heading = summary.heading(&format!(", garbage {}", on_or_off(report.garbage)));
    print_report(&args.files, &summary, &format!("{heading}\n{}", report.document()))
}

/// The games that each bot has won so far.
struct Wins(Vec<u64>);

impl Wins {
    /// The end of the progress line.
    fn progress(&self) -> String {
        match self.0[..] {
            [first, second] => format!(", wins {first} to {second}"),
            _ => String::new(),
        }
    }
}

impl Observer for Wins {
    fn row(&mut self, outcome: &Outcome) {
        self.0[outcome.bot] += u64::from(outcome.result == Some(GameResult::Win));
    }
}
