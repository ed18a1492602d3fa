use std::io::{self, ErrorKind};

use crate::input::InputError;
use crate::input::file::describe;
use crate::input::printable::printable;
use crate::run::RunError;

/// Why a command stopped. Each kind has its exit status.
#[derive(Debug, thiserror::Error)]
pub(super) enum CliError {
    #[error("error: {0}")]
    Input(#[from] InputError),
    /// A gate failed, a bot failed, or the work could not finish. Users' text in it is already printable.
    #[error("error: {0}")]
    Failed(String),
    #[error("interrupted: {0}")]
    Interrupted(String),
}

impl CliError {
    pub(super) const BAD_INPUT: u8 = 2;
    pub(super) const INTERRUPTED: u8 = 130;

    pub(super) fn status(&self) -> u8 {
        match self {
            CliError::Failed(_) => 1,
            CliError::Input(_) => Self::BAD_INPUT,
            CliError::Interrupted(_) => Self::INTERRUPTED,
        }
    }

    pub(super) fn of_bot(reason: &str) -> Self {
        CliError::Failed(format!("the bot failed: {}", printable(reason)))
    }

    /// A write that failed after the work had begun.
    pub(super) fn on_write(target: &str, error: &io::Error) -> Self {
        let cause = match error.kind() {
            ErrorKind::BrokenPipe => "the pipe was closed".to_owned(),
            ErrorKind::StorageFull => format!("the disk is full ({})", describe(error)),
            ErrorKind::FileTooLarge => {
                "it has reached the limit on a file's size; see `ulimit -f`".to_owned()
            }
            _ => describe(error),
        };
        CliError::Failed(format!("cannot write to {}: {cause}", printable(target)))
    }

    pub(super) fn on_stdout(error: io::Error) -> Self {
        Self::on_write("standard output", &error)
    }
}

impl From<RunError> for CliError {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Settings(error) => error.into(),
            error => CliError::Failed(error.to_string()),
        }
    }
}
