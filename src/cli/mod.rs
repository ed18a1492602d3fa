//! The command line: one module a subcommand, and what they share.

mod analyze;
mod axis;
mod bots;
mod check_bot;
mod compare;
mod error;
mod estimate;
mod figures;
mod interrupt;
mod merge;
mod options;
mod perft;
mod picture;
mod play;
mod replay;
mod rules;
mod run;
mod scores;
mod screen;
mod serve;
mod shell;
mod status;
mod table;
mod terminal;
mod tune;
mod user_file;
mod versus;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::error::CliError;
use crate::bot::Registry;
use crate::input::printable::printable;
use crate::protocol;

const EXAMPLES: &str = "\
A fast, exact and reproducible Tetris simulator for bots.

Examples:
  tetris-sim --bot heuristic --games 10000
  tetris-sim --bot dt10 --bot dt20 --height 10 --max-pieces none --games 1k
  tetris-sim --bot mine.toml --rules research --out mine.csv
  tetris-sim compare old.csv new.csv --html report.html
  tetris-sim versus --bot dt20 --bot lee
  tetris-sim estimate --bot dt20 --rules research
  tetris-sim analyze --board board.txt --piece T --bot heuristic";

#[derive(Parser)]
#[command(name = "tetris-sim", version, about = EXAMPLES, max_term_width = 100)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Play seeded games and write a CSV row for each (the default)
    Run(run::Args),
    /// Rank every placement of a piece on a board, with its features
    Analyze(analyze::Args),
    /// Say which of the bots in results CSVs is better, and how sure that is
    Compare(compare::Args),
    /// Play bots against each other on two boards, with garbage
    Versus(versus::Args),
    /// Play a game of a CSV or a move record again, check it, and show its boards or moves
    Replay(replay::Args),
    /// Join the shards of a run into the CSV that a single run writes
    Merge(merge::Args),
    /// Count the placement sequences of a queue, to check or time move generation
    Perft(perft::Args),
    /// Estimate mean lines a game, even for a bot that hardly ever dies
    Estimate(estimate::Args),
    /// Search for better weights or parameters, and write them as a bot
    Tune(tune::Args),
    /// Test an outside bot against the Tetris Bot Protocol, and say what to fix
    CheckBot(check_bot::Args),
    /// Play a bot over the Tetris Bot Protocol, for another front end
    Serve(serve::Args),
    /// Watch a bot, a saved game or a versus game, or export one as an animated SVG
    Watch(watch::Args),
    /// Play by hand: alone, two on one keyboard, or against a bot
    Play(play::Args),
    /// Print the ranking of the games played by hand
    Scores(scores::Args),
    /// List the bots, or show one
    Bots(bots::Args),
    /// List the rule sets, or print one as a file
    Rules(rules::Args),
}

/// The whole `tetris-sim` command line, with the bots of `registry`. Return its result from `main`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     tetris_sim::main(tetris_sim::Registry::builtin())
/// }
/// ```
pub fn main(registry: Registry) -> ExitCode {
    let _outside_bots = EndOutsideBots;
    let outcome = match Cli::try_parse() {
        Ok(cli) => dispatch(cli.command.unwrap_or(Command::Run(cli.run)), &registry),
        Err(usage) if usage.use_stderr() => {
            // It quotes what was typed, so it is shown as plain text.
            usage.render().to_string().lines().for_each(|line| terminal::note(&printable(line)));
            return ExitCode::from(CliError::BAD_INPUT);
        }
        Err(help) => help.print().map_err(CliError::on_stdout),
    };
    let outcome = match outcome {
        Err(CliError::Input(_) | CliError::Failed(_)) if protocol::was_interrupted() => {
            Err(CliError::Interrupted("the bot was stopped".to_owned()))
        }
        outcome => outcome,
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(&error.to_string());
            ExitCode::from(error.status())
        }
    }
}

/// No process of a bot outlives the command, even if that panics.
struct EndOutsideBots;

impl Drop for EndOutsideBots {
    fn drop(&mut self) {
        protocol::end_all();
    }
}

fn dispatch(command: Command, registry: &Registry) -> Result<(), CliError> {
    match command {
        Command::Run(args) => run::main(&args, registry),
        Command::Analyze(args) => analyze::main(&args, registry),
        Command::Compare(args) => compare::main(&args),
        Command::Versus(args) => versus::main(&args, registry),
        Command::Replay(args) => replay::main(&args, registry),
        Command::Merge(args) => merge::main(&args),
        Command::Perft(args) => perft::main(&args),
        Command::Estimate(args) => estimate::main(&args, registry),
        Command::Tune(args) => tune::main(&args, registry),
        Command::CheckBot(args) => check_bot::main(&args),
        Command::Serve(args) => serve::main(&args, registry),
        Command::Watch(args) => watch::main(&args, registry),
        Command::Play(args) => play::main(&args, registry),
        Command::Scores(args) => scores::main(&args),
        Command::Bots(args) => bots::main(&args, registry),
        Command::Rules(args) => rules::main(&args),
    }
}
