//! `tetris-sim replay`: one game of a results file or a move record, played again and checked.

mod fumen;
mod pick;
mod playback;
mod rows;
mod setup;
mod sources;
pub(crate) mod text;

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use self::fumen::Pages;
pub(crate) use self::playback::{Playback, Step};
pub(crate) use self::setup::{Given, Setup};
use super::error::CliError;
use super::interrupt::Interrupt;
use super::options::{ExternalArgs, parse_size};
use super::terminal;
use crate::bot::Registry;
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::{printable, quoted};
use crate::results::Outcome;
use crate::text::grouped;

const EXAMPLES: &str = "\
Examples:
  tetris-sim replay run.csv --seed 3
  tetris-sim replay run.moves --seed 3 --moves
  tetris-sim replay versus.csv --seed 3 --bot dt20 --bot lee --fumen";

/// With the last board, they fill a row of the page.
const USUAL_BOARDS: usize = 2;
/// The most moves that are held in memory, to be drawn or exported.
const MAX_MOVES: usize = 100_000;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// A CSV that `run` or `versus` wrote, or the file of their --record
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The seed. Each game that was played on it is replayed, unless --bot picks one
    #[arg(long, value_name = "S", value_parser = parse_count)]
    seed: u64,
    /// How many of the last moves to draw or export [default: 2, or all with --fumen]
    #[arg(long, value_name = "N", value_parser = parse_size)]
    last: Option<usize>,
    /// Print every move
    #[arg(long)]
    moves: bool,
    /// Print only the game as a fumen (v115), or one a board for a versus game
    #[arg(long, conflicts_with = "moves")]
    fumen: bool,
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    outside: ExternalArgs,
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    if args.last.is_some_and(|last| last > MAX_MOVES) {
        return Err(InputError::new(format!("--last can be at most {}", grouped(MAX_MOVES as u64))).into());
    }
    let setups = Setup::find(&args.file, args.seed, &args.given, &args.outside, registry)?;
    if args.fumen && setups.len() > 1 {
        let bots = |setup: &Setup| setup.rows.iter().map(|row| quoted(&row.labels.bot)).collect::<Vec<_>>();
        let games: Vec<_> = setups.iter().take(10).map(|setup| bots(setup).join(" against ")).collect();
        let twice = if setups[0].rows.len() > 1 { " for each seat" } else { "" };
        let cause = format!("a fumen holds one game; pick one of {} with --bot{twice}", games.join(", "));
        return Err(InputError::new(cause).into());
    }
    let interrupt = Interrupt::listen();
    let mut mismatches = Vec::new();
    for (i, setup) in setups.iter().enumerate() {
        if i > 0 {
            terminal::print("\n")?;
        }
        let outcomes =
            if args.fumen { export(args, setup, &interrupt) } else { show(args, setup, &interrupt) }?;
        let (file, earlier) = (args.file.display(), mismatches.len());
        for (row, outcome) in setup.rows.iter().zip(&outcomes) {
            let differences = Some(row.differences(outcome).join("; ")).filter(|found| !found.is_empty());
            mismatches.extend(
                differences
                    .map(|found| format!("the replay does not match {file}, line {}: {found}", row.line)),
            );
        }
        if mismatches.len() == earlier && !args.fumen {
            let record = setup.record().filter(|record| *record != args.file);
            let source =
                record.map_or(String::new(), |record| format!(" of the moves in {}", record.display()));
            let verdict = format!("The replay{source} matches {file}, line {}.", setup.rows[0].line);
            terminal::print(&(printable(&verdict) + "\n"))?;
        }
    }
    if mismatches.is_empty() { Ok(()) } else { Err(CliError::Failed(printable(&mismatches.join(". ")))) }
}

fn show(args: &Args, setup: &Setup, interrupt: &Interrupt) -> Result<Vec<Outcome>, CliError> {
    let versus = setup.rows.len() > 1;
    let header = if args.moves { text::moves_header(versus) } else { String::new() };
    terminal::print(&format!("{}\n\n{header}", printable(&text::title(setup))))?;

    let (mut stdout, mut last) = (BufWriter::new(io::stdout()), [VecDeque::new(), VecDeque::new()]);
    let ended = play(setup, interrupt, |step| {
        if args.moves {
            stdout.write_all(text::move_line(&step, versus).as_bytes())?;
        }
        let last = &mut last[step.seat];
        last.push_back(step);
        if last.len() > args.last.unwrap_or(USUAL_BOARDS) {
            last.pop_front();
        }
        Ok(())
    })?;
    let outcomes = ended.outcomes();
    let boards = outcomes.iter().enumerate().map(|(seat, outcome)| {
        let game = ended.duel().game(seat);
        let whose =
            if versus { format!("Seat {seat}, {}: ", setup.rows[seat].labels.bot) } else { String::new() };
        format!(
            "{}\n{}\n",
            text::boards(&last[seat], game),
            printable(&(whose + &text::ending(outcome, game)))
        )
    });
    let (gap, boards) = (if args.moves { "\n" } else { "" }, boards.collect::<Vec<_>>().join("\n"));
    let result = text::result(setup, &outcomes).map_or(String::new(), |result| printable(&result) + "\n");
    write!(stdout, "{gap}{boards}{result}").and_then(|()| stdout.flush()).map_err(CliError::on_stdout)?;
    Ok(outcomes)
}

fn export(args: &Args, setup: &Setup, interrupt: &Interrupt) -> Result<Vec<Outcome>, CliError> {
    if args.last.is_none() && setup.rows.iter().any(|row| row.outcome.totals.pieces > MAX_MOVES as u64) {
        let most = grouped(MAX_MOVES as u64);
        let cause = format!("the game has more than {most} moves; export its end with --last N");
        return Err(InputError::new(cause).into());
    }
    let boards = setup.rows.iter().map(|_| Pages::new(&setup.rules, args.last.unwrap_or(MAX_MOVES)));
    let mut boards = boards.collect::<Result<Vec<_>, _>>()?;
    let ended = play(setup, interrupt, |step| {
        boards[step.seat].add(&step);
        Ok(())
    })?;
    if boards.iter().any(Pages::is_clipped) {
        terminal::warn(&format!("a fumen has {} rows, so the cells above are left out", fumen::HEIGHT));
    }
    let outcomes = ended.outcomes();
    for (seat, pages) in boards.into_iter().enumerate() {
        terminal::print(&(pages.encode(text::ending(&outcomes[seat], ended.duel().game(seat))) + "\n"))?;
    }
    Ok(outcomes)
}

/// Plays the game to its end. `each` may write to standard output.
fn play<'s>(
    setup: &'s Setup,
    interrupt: &Interrupt,
    mut each: impl FnMut(Step<'s>) -> io::Result<()>,
) -> Result<Playback<'s>, CliError> {
    let mut playback = Playback::new(setup)?;
    loop {
        match playback.step()? {
            _ if interrupt.is_requested() => {
                return Err(CliError::Interrupted("the game was not checked".to_owned()));
            }
            Some(step) => each(step).map_err(CliError::on_stdout)?,
            None => return Ok(playback),
        }
    }
}
