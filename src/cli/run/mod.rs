//! `tetris-sim run`: plays seeded games and writes them to a CSV.

mod advice;
mod args;
mod console;
mod files;

pub(crate) use args::{Args, EXAMPLES, check_labels};
pub(crate) use console::{Console, print_json, print_report};
pub(crate) use files::{FileArgs, Inputs};

use super::compare;
use super::error::CliError;
use super::interrupt::Interrupt;
use crate::bot::Registry;
use crate::compare::{Criterion, Tally};
use crate::results::Outcome;
use crate::run::{Observer, Summary};

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?.with_backend(args.backend.evaluator);
    let run = args.run(&rules, registry)?.cancel_with(Interrupt::listen().cancel());
    run.rows()?;
    let mut console =
        Console::new(&args.files, args.work.quiet, args.until_decided, Comparing(args.tally(&run)));
    let output = console.output(&args.inputs())?;
    let summary = run.write(output, &mut console).map_err(|error| console.explain(error))?;

    let comparison = console.inner.0.and_then(Tally::finish);
    if args.json {
        let criterion = Criterion::new(args.metric, rules.goal().is_some());
        return print_json(&args.files, &summary, &compare::json(criterion, comparison.as_ref()));
    }
    let results = match &comparison {
        Some(comparison) => compare::document(comparison, args.all_pairs).to_string(),
        None => summary.results().to_string(),
    };
    let advice = advice::after_run(args, &run, &summary);
    let report = format!("{}\n{results}\n{advice}", summary.heading(""));
    print_report(&args.files, &summary, &format!("{}\n", report.trim_end()))
}

/// Compares the bots as their rows arrive, if there is anything to compare.
struct Comparing(Option<Tally>);

impl Observer for Comparing {
    fn row(&mut self, outcome: &Outcome) {
        if let Some(tally) = &mut self.0 {
            tally.add(outcome);
        }
    }

    fn should_stop(&self) -> bool {
        self.0.as_ref().is_some_and(Tally::is_decided)
    }

    fn finish(&mut self, summary: &Summary) {
        if let Some(tally) = &mut self.0 {
            Observer::finish(tally, summary);
        }
    }
}
