//! `tetris-sim replay`: plays a saved game again and checks it against its file.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::error::CliError;
use super::interrupt::Interrupt;
use super::options::{BoardArgs, ExternalArgs, parse_size};
use super::terminal;
use crate::bot::Registry;
use crate::error::Error;
use crate::input::number::parse_count;
use crate::input::{ErrorKind, InputError};
use crate::replay::{MAX_FUMEN_MOVES, OpenError, Remedy, Replay, ReplayOptions, Summary};
use crate::report::replay as report;
use crate::text::grouped;

const EXAMPLES: &str = "\
Examples:
  tetris-sim replay run.csv --seed 3
  tetris-sim replay run.moves --seed 3 --moves
  tetris-sim replay versus.csv --seed 3 --bot dt20 --bot lee --fumen";

/// Together with the final board, two moves fill the width of a page.
const DEFAULT_LAST: usize = 2;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("board", |board| board.help("The run's starting board, if the manifest is missing")))]
pub(crate) struct Args {
    /// A CSV or a move record from `run` or `versus`
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The game's seed. Every game with this seed is replayed, unless --bot chooses one
    #[arg(long, value_name = "S", value_parser = parse_count)]
    seed: u64,
    /// How many of the last moves to draw or export [default: 2, or all with --fumen]
    #[arg(long, value_name = "N", value_parser = parse_size)]
    last: Option<usize>,
    /// Print every move
    #[arg(long)]
    moves: bool,
    /// Print the game as a fumen (v115) instead. A versus game has one fumen per board
    #[arg(long, conflicts_with = "moves")]
    fumen: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    external: ExternalArgs,
}

/// The options that choose a saved game, or supply what its files no longer lead to.
#[derive(clap::Args)]
pub(super) struct Overrides {
    /// Only this bot's games, by its name in the file or by a spec. Give two to choose a versus game, seat 0 first
    #[arg(long = "bot", value_name = "NAME|SPEC", allow_hyphen_values = true)]
    pub(super) bots: Vec<String>,
    /// Read the moves from this move record, instead of asking the bot
    #[arg(long, value_name = "FILE")]
    pub(super) record: Option<PathBuf>,
    /// The run's sequence file, if it has moved
    #[arg(long, value_name = "FILE")]
    pub(super) sequence: Option<PathBuf>,
    #[command(flatten)]
    pub(super) board: BoardArgs,
    /// The run's rules, if they cannot be found from the CSV or its manifest
    #[arg(long, value_name = "NAME|FILE")]
    pub(super) rules: Option<String>,
    /// The number of columns, if the CSV does not have it
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub(super) width: Option<usize>,
    /// The number of visible rows, if the CSV does not have it
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub(super) height: Option<usize>,
}

impl Overrides {
    /// Opens the chosen games of a seed, and prints any warnings.
    pub(super) fn open(
        &self,
        file: &Path,
        seed: u64,
        external: &ExternalArgs,
        registry: &Registry,
    ) -> Result<Vec<Replay>, CliError> {
        let options =
            Replay::options().external(external.options()?).cancel_with(Interrupt::listen().cancel());
        let mut options = self.bots.iter().fold(options, ReplayOptions::bot);
        if let Some(spec) = &self.board.board {
            options = options.board(spec, self.board.page);
        }
        options.record.clone_from(&self.record);
        options.sequence.clone_from(&self.sequence);
        options.rules.clone_from(&self.rules);
        (options.width, options.height) = (self.width, self.height);

        let mut warnings = Vec::new();
        let replays = options.open_with(file, seed, registry, &mut warnings);
        for warning in warnings {
            terminal::warn(&warning.to_string());
        }
        replays.map_err(with_advice)
    }
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    if args.last > Some(MAX_FUMEN_MOVES) {
        let cause = format!("--last can be at most {}", grouped(MAX_FUMEN_MOVES as u64));
        return Err(InputError::new(cause).into());
    }
    let replays = args.overrides.open(&args.file, args.seed, &args.external, registry)?;
    if args.fumen {
        Replay::require_one(&replays).map_err(with_advice)?;
        return print_fumen(&replays[0], args.last);
    }
    let mut mismatches = Vec::new();
    for (i, replay) in replays.iter().enumerate() {
        if i > 0 {
            terminal::print("\n")?;
        }
        match print_game(replay, args)?.check() {
            Ok(()) => terminal::print(&report::confirmation(replay))?,
            Err(mismatch) => mismatches.push(mismatch.to_string()),
        }
    }
    if mismatches.is_empty() { Ok(()) } else { Err(CliError::Failed(mismatches.join(". "))) }
}

fn print_game(replay: &Replay, args: &Args) -> Result<Summary, CliError> {
    let header = if args.moves { report::moves_header(replay) } else { String::new() };
    terminal::print(&format!("{}\n{header}", report::title(replay)))?;

    let mut stdout = BufWriter::new(io::stdout());
    let mut last_steps = [VecDeque::new(), VecDeque::new()];
    let mut playback = replay.playback()?;
    while let Some(step) = playback.step().map_err(explain)? {
        if args.moves {
            stdout.write_all(report::move_line(&step, replay).as_bytes()).map_err(CliError::on_stdout)?;
        }
        let steps = &mut last_steps[step.seat];
        steps.push_back(step);
        if steps.len() > args.last.unwrap_or(DEFAULT_LAST) {
            steps.pop_front();
        }
    }
    let summary = playback.finish()?;
    let gap = if args.moves { "\n" } else { "" };
    let ending = report::ending(replay, &summary, &playback.games(), &last_steps);
    write!(stdout, "{gap}{ending}").and_then(|()| stdout.flush()).map_err(CliError::on_stdout)?;
    Ok(summary)
}

fn print_fumen(replay: &Replay, last: Option<usize>) -> Result<(), CliError> {
    if last.is_none() && replay.saved_pieces() > MAX_FUMEN_MOVES as u64 {
        let limit = grouped(MAX_FUMEN_MOVES as u64);
        let cause = format!("the game has more than {limit} moves; export its last moves with --last N");
        return Err(InputError::new(cause).into());
    }
    let fumen = replay.fumen(last).map_err(explain)?;
    if fumen.clipped {
        terminal::warn("a fumen has 23 rows, so the cells above them are left out");
    }
    terminal::print(&(fumen.boards.join("\n") + "\n"))?;
    Ok(fumen.summary.check()?)
}

fn explain(error: Error) -> CliError {
    match error.kind() {
        ErrorKind::Cancelled => CliError::Interrupted("the game was not checked".to_owned()),
        _ => error.into(),
    }
}

/// Adds the flag that would solve the problem.
fn with_advice(OpenError { error, remedy }: OpenError) -> CliError {
    let advice = match remedy {
        None => return error.into(),
        Some(Remedy::ChooseGame) => " with --bot",
        Some(Remedy::ChooseVersusGame) => " with --bot for each seat",
        Some(Remedy::GiveBot) => "; give it with --bot, or the run's moves with --record",
        Some(Remedy::GiveExternalBot) => {
            "; give it with --bot, or the run's moves with --record. A run saves its moves only if it is \
             started with --record"
        }
        Some(Remedy::GiveRules) => "; give them with --rules",
        Some(Remedy::GiveSequence) => "; give it with --sequence",
        Some(Remedy::GiveBoard) => "; give it with --board",
    };
    match error.as_input() {
        Some(input) => input.clone().map_cause(|cause| format!("{cause}{advice}")).into(),
        None => error.into(),
    }
}
