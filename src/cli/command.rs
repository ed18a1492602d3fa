//! The subcommands, and the top-level parser.

use std::ffi::OsString;

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::error::CliError;
use super::{
    analyze, bots, check_bot, compare, completions, estimate, man, merge, perft, play, replay, rules, run,
    scores, serve, tune, versus, watch,
};
use crate::bot::Registry;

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

/// Every help page has a summary, then examples, and then the options.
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
    /// Play seeded games and write one CSV row per game (the default command)
    #[command(before_help = run::EXAMPLES)]
    Run(run::Args),
    /// Show how a bot ranks every placement of a piece, and why
    Analyze(analyze::Args),
    /// Compare the bots in results CSVs, and test whether one is better
    Compare(compare::Args),
    /// Play bots against each other on two boards, with garbage
    Versus(versus::Args),
    /// Replay a saved game, verify it, and show its boards or moves
    Replay(replay::Args),
    /// Merge the shards of a run into one CSV
    Merge(merge::Args),
    /// Count the ways to place a queue of pieces, to test or time move generation
    Perft(perft::Args),
    /// Estimate mean lines per game, even for a bot that almost never loses
    Estimate(estimate::Args),
    /// Optimise a bot's weights or parameters, and save the result
    Tune(tune::Args),
    /// Check that an external bot follows the Tetris Bot Protocol
    CheckBot(check_bot::Args),
    /// Serve a bot to another program over the Tetris Bot Protocol
    Serve(serve::Args),
    /// Watch a new or saved game, or export it as an animated SVG
    Watch(watch::Args),
    /// Play at the keyboard: alone, against another person, or against a bot
    Play(play::Args),
    /// Print the high scores from `play`
    Scores(scores::Args),
    /// List the bots, or show one
    Bots(bots::Args),
    /// List the rule sets, or print one as a file
    Rules(rules::Args),
    /// Print a shell completion script
    Completions(completions::Args),
    /// Print the manual page
    #[command(before_help = man::EXAMPLES)]
    Man,
}

/// Every subcommand with its options and its help.
pub(crate) fn grammar() -> clap::Command {
    // A negative number then gets its option's own error, and is not mistaken for an unknown flag.
    let lenient = |arg: Arg| {
        let takes_values = arg.get_action().takes_values();
        arg.allow_negative_numbers(takes_values)
    };
    let finish = |command: clap::Command| command.help_template(HELP).mut_args(lenient);
    finish(Cli::command()).mut_subcommands(finish)
}

impl Command {
    /// The first argument is the program.
    pub(crate) fn from_arguments(arguments: Vec<OsString>) -> Result<Self, clap::Error> {
        let cli = Cli::from_arg_matches(&grammar().try_get_matches_from(arguments)?)?;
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
