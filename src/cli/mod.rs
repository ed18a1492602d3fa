//! The command line: one module a subcommand, and what they share.

mod analyze;
mod axis;
mod bots;
mod check_bot;
mod command;
mod compare;
mod completions;
mod error;
mod estimate;
mod figures;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod interrupt;
mod man;
mod merge;
mod options;
mod panics;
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

use self::command::Command;
use self::error::CliError;
use crate::bot::Registry;
use crate::input::printable::printable;
use crate::protocol;

/// The whole `tetris-sim` command line, with the bots of `registry`. Return its result from `main`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     tetris_sim::main(tetris_sim::Registry::builtin())
/// }
/// ```
pub fn main(registry: Registry) -> ExitCode {
    let _outside_bots = EndOutsideBots;
    interrupt::survive_file_size_limit();
    let outcome = match Command::from_arguments() {
        Ok(command) => command.carry_out(&registry),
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
