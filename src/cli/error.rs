//! The errors of the command line, and their exit statuses.

use std::io;

use crate::error::Error;
use crate::input::{ErrorKind, InputError};

/// Why a command stopped. Each kind has its own exit status.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CliError {
    #[error("error: {0}")]
    Input(#[from] InputError),
    /// A gate failed, a bot failed, or the work could not finish. Any text from the user in it
    /// has already had its control characters escaped.
    #[error("error: {0}")]
    Failed(String),
    #[error("interrupted: {0}")]
    Interrupted(String),
}

impl CliError {
    pub(crate) const BAD_INPUT: u8 = 2;
    pub(crate) const INTERRUPTED: u8 = 130;

    pub(crate) fn status(&self) -> u8 {
        match self {
            CliError::Failed(_) => 1,
            CliError::Input(_) => Self::BAD_INPUT,
            CliError::Interrupted(_) => Self::INTERRUPTED,
        }
    }

    /// Converts `error`. If it says that an output file exists, this adds what to do about it. `flag` is the
    /// option that named the file, such as `--out`.
    pub(crate) fn with_overwrite_advice(error: impl Into<Self>, flag: &str) -> Self {
        match error.into() {
            Self::Input(error) if error.kind() == ErrorKind::AlreadyExists => {
                let advice = format!("choose another {flag}, or add --force to overwrite it");
                error.map_cause(|cause| format!("{cause}; {advice}")).into()
            }
            other => other,
        }
    }

    /// A write that failed after the work had begun.
    pub(crate) fn on_write(target: &str, error: io::Error) -> Self {
        Error::write(target, error).into()
    }

    pub(crate) fn on_stdout(error: io::Error) -> Self {
        Self::on_write("standard output", error)
    }
}

impl From<Error> for CliError {
    fn from(error: Error) -> Self {
        match error.as_input() {
            Some(input) => CliError::Input(input.clone()),
            None if error.kind() == ErrorKind::Cancelled => CliError::Interrupted(error.to_string()),
            None => CliError::Failed(error.to_string()),
        }
    }
}
