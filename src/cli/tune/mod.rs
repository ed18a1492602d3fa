//! `tetris-sim tune`: a search for better weights or parameters.

mod args;
mod progress;

pub(crate) use args::Args;

use self::progress::ProgressDisplay;
use super::error::CliError;
use super::interrupt::Interrupt;
use super::options::files_named;
use super::panics::show_only_the_first_panic;
use super::{shell, terminal};
use crate::bot::{Registry, spec};
use crate::error::Error;
use crate::input::{ErrorKind, InputError};
use crate::output::is_same_file;
use crate::report::tune::document_without_warnings;
use crate::tbp::PieceSource;
use crate::text::counted;
use crate::tune::{Files, Objective, Tuning, TuningResult, Warning};

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?;
    let files = Files::new(&args.out)?;
    protect_inputs(args, &files)?;
    let mut tuner = args.tuner(&rules)?.registry(registry).external_options(args.external.options()?);
    let interrupt = Interrupt::listen();
    for opponent in
        args.external.find_players(registry, args.opponent.as_slice(), &rules, PieceSource::Seeded)?
    {
        tuner = tuner.opponent(opponent);
    }
    let mut tuning = tuner.build_cancellable(interrupt.cancel())?;
    show_only_the_first_panic();

    let mut display = ProgressDisplay::new(args.work.quiet);
    let result = tuning.run_and_save(&files, args.existing(), interrupt.cancel(), &mut |job, event| {
        display.show(job, event)
    });
    let result = result.map_err(|error| explain(error, &tuning, &files))?;
    display.finish();

    let warnings: Vec<String> = result.warnings.iter().map(with_advice).collect();
    if args.json {
        let mut json = serde_json::to_value(&result).expect("the result is valid JSON");
        json["warnings"] = warnings.into();
        return terminal::print_json(&json);
    }
    warnings.iter().for_each(|warning| terminal::warn(warning));
    let command = comparison_command(&result, &files, args);
    terminal::print(&format!(
        "{}To compare it with {}:\n  {command}\n",
        document_without_warnings(&result),
        if args.opponent.is_some() { "its opponent" } else { "heuristic" }
    ))
}

/// Not even `--force` may overwrite a file that the job reads.
fn protect_inputs(args: &Args, files: &Files) -> Result<(), InputError> {
    let specs: Vec<String> = args.bot.iter().chain(&args.opponent).cloned().collect();
    let mut inputs = files_named(&specs, &args.rules.rules);
    inputs.extend(args.board.board.as_deref());
    if let Some(log) = &args.external.protocol_log
        && files.paths().into_iter().any(|path| path == log || is_same_file(log, path))
    {
        return Err(InputError::new("--protocol-log needs a file of its own"));
    }
    match files.paths().into_iter().find(|path| inputs.iter().any(|input| is_same_file(input, path))) {
        Some(path) => Err(InputError::new("the job reads this file; choose another --out").in_file(path)),
        None => Ok(()),
    }
}

/// Adds what the user can do about an error.
fn explain(error: Error, tuning: &Tuning<'_>, files: &Files) -> CliError {
    let saved = counted(tuning.generations().len() as u64, "generation");
    let advice = match error.kind() {
        ErrorKind::Cancelled => {
            return CliError::Interrupted(format!("saved {saved}. To resume:\n  {}", resume_command()));
        }
        ErrorKind::Bot => return CliError::Failed(format!("after {saved}, {error}")),
        ErrorKind::AlreadyExists if files.checkpoint.exists() => {
            "add --resume to continue, add --force to start again, or choose another --out"
        }
        ErrorKind::AlreadyExists => {
            "there is no checkpoint, so add --force to overwrite it, or choose another --out"
        }
        ErrorKind::InvalidInput => "to start a new job, choose another --out",
        _ => return error.into(),
    };
    match error.as_input() {
        Some(input) => input.clone().map_cause(|cause| format!("{cause}; {advice}")).into(),
        None => error.into(),
    }
}

fn resume_command() -> String {
    let words =
        shell::invocation().into_iter().skip(1).filter(|word| word != "--force" && word != "--resume");
    shell::command(words.chain(["--resume".to_owned()]))
}

fn with_advice(warning: &Warning) -> String {
    match warning {
        Warning::TooFewDeaths => {
            format!("{warning}; try --objective survival, a lower --height or a larger --budget")
        }
        Warning::NeverFinished => {
            format!("{warning}; try a larger --budget or --max-pieces, or a better --bot")
        }
        Warning::LowerBoard(_) | Warning::NoImprovement => format!("{warning}; try a larger --budget"),
        _ => warning.to_string(),
    }
}

/// The command that compares the result with the default bot, on the objective that it was tuned for.
fn comparison_command(result: &TuningResult, files: &Files, args: &Args) -> String {
    let bot =
        if spec::runs_code(&result.spec) { result.spec.clone() } else { files.bot.display().to_string() };
    let (rules, rule_words) = (&args.rules, args.rules.words());
    let cap = result.max_pieces.map_or("none".to_owned(), |cap| cap.to_string());
    let rate = result.garbage_rate.to_string();
    let (command, options) = match result.objective {
        Objective::Survival => ("estimate", vec![]),
        Objective::Pieces => {
            let attacks = ["--garbage-rate", &rate].into_iter().filter(|_| result.garbage_rate > 0.0);
            ("run", ["--until-decided", "--max-pieces", &cap].into_iter().chain(attacks).collect())
        }
        objective
            if matches!(objective, Objective::Attack | Objective::Wins) || result.garbage_rate > 0.0 =>
        {
            // `words` leaves out the default rules, but versus has another default.
            if rule_words.first().is_some_and(|flag| flag == "--rules") {
                ("versus", vec!["--until-decided"])
            } else {
                ("versus", vec!["--until-decided", "--rules", &rules.rules])
            }
        }
        Objective::Score => ("run", vec!["--until-decided", "--max-pieces", &cap, "--metric", "score"]),
        _ => ("run", vec!["--until-decided", "--max-pieces", &cap]),
    };
    let bots = [command, "--bot", args.opponent.as_deref().unwrap_or("heuristic"), "--bot", &bot];
    let settings = [rule_words, args.board.words(), args.external.words()].concat();
    shell::command(bots.into_iter().chain(settings.iter().map(String::as_str)).chain(options))
}
