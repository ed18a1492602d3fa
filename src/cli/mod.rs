//! The command line: one module per subcommand, and what they share.

pub(crate) mod analyze;
pub(crate) mod bot_processes;
pub(crate) mod bots;
pub(crate) mod check_bot;
pub(crate) mod command;
pub(crate) mod compare;
pub(crate) mod completions;
pub(crate) mod error;
pub(crate) mod estimate;
pub(crate) mod interrupt;
pub(crate) mod man;
pub(crate) mod merge;
pub(crate) mod options;
pub(crate) mod panics;
pub(crate) mod perft;
mod play;
pub(crate) mod replay;
pub(crate) mod rules;
pub(crate) mod run;
mod scores;
pub(crate) mod serve;
pub(crate) mod shell;
pub(crate) mod status;
pub(crate) mod terminal;
pub(crate) mod tune;
pub(crate) mod versus;
mod watch;

use std::process::ExitCode;

use self::command::Command;
use self::error::CliError;
use crate::bot::Registry;
use crate::input::printable::printable;

/// The whole `tetris-sim` command line, with the bots of `registry`. Return its result from `main`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     tetris_sim::main(tetris_sim::Registry::builtin())
/// }
/// ```
pub fn main(registry: Registry) -> ExitCode {
    let _external_bots = bot_processes::KillOnExit;
    interrupt::survive_file_size_limit();
    let outcome = match Command::from_arguments() {
        Ok(command) => command.execute(&registry).and_then(|()| Ok(options::ExternalArgs::check_log()?)),
        Err(usage) if usage.use_stderr() => {
            // It quotes what was typed, so it is shown as plain text.
            usage.render().to_string().lines().for_each(|line| terminal::note(&printable(line)));
            return ExitCode::from(CliError::BAD_INPUT);
        }
        Err(help) => help.print().map_err(CliError::on_stdout),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(&error.to_string());
            ExitCode::from(error.status())
        }
    }
}
