//! The command line: one module per subcommand, and what they share.

mod analyze;
mod bot_processes;
mod bots;
mod check_bot;
mod command;
mod compare;
mod completions;
mod error;
mod estimate;
mod interrupt;
mod man;
mod merge;
mod options;
mod panics;
mod perft;
mod play;
mod replay;
mod rules;
mod run;
mod scores;
mod serve;
mod shell;
mod status;
mod terminal;
mod tune;
mod versus;
mod watch;

use std::ffi::OsString;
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
    ExitCode::from(main_with_arguments(registry, std::env::args_os().collect()))
}

/// The same with these arguments, of which the first is the program's name. It returns the exit status.
///
/// This is for a program whose own arguments are different, such as an interpreter. It handles the process's
/// signals and child processes as [`main`] does, so call it once, and then exit.
pub fn main_with_arguments(registry: Registry, arguments: Vec<OsString>) -> u8 {
    shell::set_invocation(&arguments);
    let _external_bots = bot_processes::KillOnExit;
    interrupt::survive_file_size_limit();
    let outcome = match Command::from_arguments(arguments) {
        Ok(command) => command.execute(&registry).and_then(|()| Ok(options::ExternalArgs::check_log()?)),
        Err(usage) if usage.use_stderr() => {
            // It quotes what was typed, so it is shown as plain text.
            usage.render().to_string().lines().for_each(|line| terminal::note(&printable(line)));
            return CliError::BAD_INPUT;
        }
        Err(help) => help.print().map_err(CliError::on_stdout),
    };
    match outcome {
        Ok(()) => 0,
        Err(error) => {
            terminal::note(&error.to_string());
            error.status()
        }
    }
}
