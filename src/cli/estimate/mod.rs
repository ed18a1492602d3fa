//! `tetris-sim estimate`: mean lines per game, for bots whose games are too long to play.

mod args;

pub(crate) use args::Args;

use super::error::CliError;
use super::interrupt::Interrupt;
use super::options::find_player;
use super::panics::show_only_the_first_panic;
use super::status::{StatusLine, eta};
use super::terminal;
use crate::bot::Registry;
use crate::estimate::{Progress, Ranking, StopReason, Warning, check_rules};
use crate::input::InputError;
use crate::input::printable::{printable, quoted};
use crate::report::estimate::{document, format_lines};
use crate::text::compact;

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    if args.board.is_some() {
        return Err(InputError::new(
            "estimate has no --board: it measures how often a bot dies in the long run, which says nothing about \
             one position. Play whole games from the board with `run --board`",
        )
        .into());
    }
    let rules = args.rules.load()?.with_backend(args.backend.evaluator);
    check_rules(&rules).map_err(|error| error.map_cause(|cause| format!("{cause} with --set")))?;
    let players = args.bots.iter().map(|spec| find_player(registry, spec)).collect::<Result<Vec<_>, _>>()?;
    let interrupt = Interrupt::listen();
    show_only_the_first_panic();

    let mut status = StatusLine::new(args.work.quiet);
    let mut show = |progress: &Progress<'_>| status.show(|_| describe(progress));
    let ranking = args.estimator(&rules, &players[0]).rank(&players[1..], interrupt.cancel(), &mut show)?;
    drop(status);

    let warnings: Vec<String> = ranking.warnings.iter().map(with_advice).collect();
    if args.json {
        let mut json = serde_json::to_value(&ranking).expect("a ranking is valid JSON");
        json["warnings"] = warnings.into();
        terminal::print_json(&json)?;
    } else {
        terminal::print(&document(&ranking, warnings).to_string())?;
    }
    exit_status(&ranking)
}

/// The fraction that is done, and the text of the status line.
fn describe(progress: &Progress<'_>) -> (f64, String) {
    let bot = printable(progress.bot);
    if progress.method.is_none() {
        return (0.0, format!("{bot}: pilot run"));
    }
    let estimate = match progress.lines.zip(progress.precision) {
        Some((lines, precision)) => format!("{} lines ± {:.1}%", format_lines(lines), 100.0 * precision),
        None => "too few deaths so far".to_owned(),
    };
    let left = eta(progress.expected.map(|total| total.saturating_sub(progress.elapsed)));
    let done = progress.expected.map_or(0.0, |total| progress.elapsed.div_duration_f64(total));
    (done, format!("{bot}: {estimate}, {} pieces, ETA {left}", compact(progress.pieces_simulated as f64)))
}

fn with_advice(warning: &Warning) -> String {
    match warning {
        Warning::TooFewDeaths(_) => format!("{warning} Try more --time or --budget, or a lower --height."),
        _ => warning.to_string(),
    }
}

fn exit_status(ranking: &Ranking) -> Result<(), CliError> {
    if ranking.bots.iter().any(|bot| bot.end == StopReason::Interrupted) {
        return Err(CliError::Interrupted("the estimates are from the work done so far".to_owned()));
    }
    let mut failures = Vec::new();
    for bot in &ranking.bots {
        if let Some(reason) = &bot.detail {
            failures.push(format!("bot {} failed: {}", quoted(&bot.bot), printable(reason)));
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(CliError::Failed(failures.join("; "))) }
}
