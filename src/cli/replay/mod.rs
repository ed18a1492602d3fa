//! `tetris-sim replay`: one row of a results file, played again and checked.

mod fumen;
mod rows;
mod setup;
mod text;

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use self::fumen::Pages;
use self::setup::{Given, Setup};
use super::error::CliError;
use super::figures::grouped;
use super::interrupt::Interrupt;
use super::options::parse_size;
use super::terminal;
use crate::bot::Registry;
use crate::engine::Game;
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::{printable, quoted};
use crate::results::{End, Outcome};
use crate::run::Step;

/// With the last board, they fill a row of the page.
const USUAL_BOARDS: usize = 2;
/// The most moves that are held in memory, to be drawn or exported.
const MOST_MOVES: usize = 100_000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A CSV that a run wrote
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The seed of the row. Each bot that played it is replayed, unless --bot picks one
    #[arg(long, value_name = "K", value_parser = parse_count, allow_negative_numbers = true)]
    seed: u64,
    /// How many of the last moves to draw or export [default: 2, or all with --fumen]
    #[arg(long, value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    last: Option<usize>,
    /// Print every move
    #[arg(long)]
    moves: bool,
    /// Print only the game as a fumen (v115)
    #[arg(long, conflicts_with = "moves")]
    fumen: bool,
    #[command(flatten)]
    given: Given,
}

pub(super) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    if args.last.is_some_and(|last| last > MOST_MOVES) {
        return Err(InputError::new(format!("--last can be at most {}", grouped(MOST_MOVES as u64))).into());
    }
    let setups = Setup::find(&args.file, args.seed, &args.given, registry)?;
    if args.fumen && setups.len() > 1 {
        let names: Vec<_> = setups.iter().take(10).map(|setup| quoted(&setup.row.labels.bot)).collect();
        let cause = format!("a fumen holds one game; pick one of {} with --bot", names.join(", "));
        return Err(InputError::new(cause).into());
    }
    let interrupt = Interrupt::listen();
    let mut mismatches = Vec::new();
    for (i, setup) in setups.iter().enumerate() {
        if i > 0 {
            terminal::print("\n")?;
        }
        let outcome =
            if args.fumen { export(args, setup, &interrupt) } else { show(args, setup, &interrupt) }?;
        let place = format!("{}, line {}", args.file.display(), setup.row.line);
        let differences = setup.row.differences(&outcome);
        if !differences.is_empty() {
            mismatches.push(format!("the replay does not match {place}: {}", differences.join("; ")));
        } else if !args.fumen {
            terminal::print(&format!("The replay matches {}.\n", printable(&place)))?;
        }
    }
    if mismatches.is_empty() { Ok(()) } else { Err(CliError::Failed(printable(&mismatches.join(". ")))) }
}

fn show(args: &Args, setup: &Setup, interrupt: &Interrupt) -> Result<Outcome, CliError> {
    let (bot, rules) = (&setup.row.labels.bot, &setup.rules);
    let title =
        format!("{bot} on seed {} under {}, {}x{}", args.seed, rules.name(), rules.width(), rules.height());
    terminal::print(&format!(
        "{}\n\n{}",
        printable(&title),
        if args.moves { text::MOVES_HEADER } else { "" }
    ))?;

    let (mut stdout, mut last) = (BufWriter::new(io::stdout()), VecDeque::new());
    let (outcome, game) = play(setup, interrupt, |step| {
        if args.moves {
            stdout.write_all(text::move_line(&step).as_bytes())?;
        }
        last.push_back(step);
        if last.len() > args.last.unwrap_or(USUAL_BOARDS) {
            last.pop_front();
        }
        Ok(())
    })?;
    let (gap, boards) = (if args.moves { "\n" } else { "" }, text::boards(&last, &game));
    let ending = printable(&text::ending(&outcome, &game));
    writeln!(stdout, "{gap}{boards}\n{ending}").and_then(|()| stdout.flush()).map_err(CliError::on_stdout)?;
    Ok(outcome)
}

fn export(args: &Args, setup: &Setup, interrupt: &Interrupt) -> Result<Outcome, CliError> {
    if args.last.is_none() && setup.row.outcome.totals.pieces > MOST_MOVES as u64 {
        let most = grouped(MOST_MOVES as u64);
        let cause = format!("the game has more than {most} moves; export its end with --last N");
        return Err(InputError::new(cause).into());
    }
    let mut pages = Pages::new(&setup.rules, args.last.unwrap_or(MOST_MOVES))?;
    let (outcome, game) = play(setup, interrupt, |step| {
        pages.add(&step);
        Ok(())
    })?;
    if pages.is_clipped() {
        terminal::note(&format!(
            "warning: a fumen has {} rows, so the cells above are left out",
            fumen::HEIGHT
        ));
    }
    terminal::print(&(pages.encode(text::ending(&outcome, &game)) + "\n"))?;
    Ok(outcome)
}

/// Plays the row. `each` may write to standard output.
fn play<'s>(
    setup: &'s Setup,
    interrupt: &Interrupt,
    mut each: impl FnMut(Step<'s>) -> io::Result<()>,
) -> Result<(Outcome, Game<'s>), CliError> {
    let mut written = Ok(());
    let ended = setup.run().replay(|step| {
        written = each(step);
        if written.is_err() || interrupt.is_requested() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    written.map_err(CliError::on_stdout)?;
    let (mut outcome, game) =
        ended.ok_or_else(|| CliError::Interrupted("the row was not checked".to_owned()))?;
    // Time cannot be played again, so such a game is stopped at the move that came too late.
    if (setup.row.outcome.end, outcome.end) == (End::Timeout, End::PieceLimit) {
        (outcome.end, outcome.detail) =
            (End::Timeout, "as the row says; only the moves before it were checked".into());
    }
    Ok((outcome, game))
}
