//! The subcommands, and the parser that finds which one was asked for.

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::error::CliError;
use super::{
    analyze, bots, check_bot, compare, completions, estimate, man, merge, perft, replay, rules, run, serve,
    tune, versus,
};
use crate::bot::Registry;
use crate::tui::{play, scores, watch};

const EXAMPLES: &str = "\
Examples:
  tetris-sim --bot heuristic --games 10000
  tetris-sim --bot dt10 --bot dt20 --height 10 --max-pieces none --games 1k
  tetris-sim --bot mine.toml --rules research --out mine.csv
  tetris-sim compare old.csv new.csv --html report.html
  tetris-sim versus --bot dt20 --bot lee
  tetris-sim estimate --bot dt20 --rules research
  tetris-sim tune --bot mine.toml --out better.toml
  tetris-sim watch --bot heuristic
  tetris-sim analyze --board board.txt --piece T --bot heuristic";

/// What it is, then the examples, and only then the options.
const HELP: &str = "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}";

/// A fast, exact and reproducible Tetris simulator for bots
#[derive(Parser)]
#[command(name = "tetris-sim", version, before_help = EXAMPLES, max_term_width = 100)]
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
pub(crate) enum Command {
    /// Play seeded games and write a CSV row for each (the default)
    #[command(before_help = run::EXAMPLES)]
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
    /// Print a script that completes commands, options, bots and rule sets in a shell
    Completions(completions::Args),
    /// Print the manual page
    #[command(before_help = man::EXAMPLES)]
    Man,
}

/// Every subcommand with its options and its help.
pub(crate) fn grammar() -> clap::Command {
    // A negative number then gets its option's own refusal, and is not taken for an unknown flag.
    let lenient = |arg: Arg| {
        let takes_values = arg.get_action().takes_values();
        arg.allow_negative_numbers(takes_values)
    };
    let finish = |command: clap::Command| command.help_template(HELP).mut_args(lenient);
    finish(Cli::command()).mut_subcommands(finish)
}

impl Command {
    /// The one that this process was started with.
    pub(crate) fn from_arguments() -> Result<Self, clap::Error> {
        let cli = Cli::from_arg_matches(&grammar().try_get_matches()?)?;
        Ok(cli.command.unwrap_or(Command::Run(cli.run)))
    }

    pub(crate) fn execute(self, registry: &Registry) -> Result<(), CliError> {
        match self {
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
            Command::Completions(args) => completions::main(&args, grammar(), registry),
            Command::Man => man::main(grammar()),
        }
    }
}
