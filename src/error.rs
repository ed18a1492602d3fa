//! The error of every job.

use std::any::Any;
use std::{fmt, io};

use crate::input::file::describe;
use crate::input::printable::printable;
use crate::input::{ErrorKind, ErrorSource, InputError};

/// Why a job did not start or did not finish. Its message has no control characters.
///
/// ```
/// use tetris_sim::{Error, ErrorKind, Rules};
///
/// let error = Error::from(Rules::find("no-such-rules").unwrap_err());
/// assert_eq!(error.kind(), ErrorKind::InvalidInput);
/// assert!(error.as_input().is_some());
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Repr>);

#[derive(Clone, Debug)]
enum Repr {
    Input(InputError),
    Other { kind: ErrorKind, message: String, source: ErrorSource },
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        Self(Box::new(Repr::Other {
            kind,
            message: printable(message.as_ref()),
            source: ErrorSource::default(),
        }))
    }

    pub(crate) fn with_source(self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        match *self.0 {
            Repr::Input(error) => error.with_source(source).into(),
            Repr::Other { kind, message, .. } => {
                Self(Box::new(Repr::Other { kind, message, source: ErrorSource::new(source) }))
            }
        }
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the job was cancelled")
    }

    /// A bot failed where there is no row to record that in.
    pub(crate) fn bot(reason: &str) -> Self {
        Self::new(ErrorKind::Bot, format!("the bot failed: {reason}"))
    }

    /// The operating system refused an `action`, such as `start a process`.
    pub(crate) fn system(action: &str, error: io::Error) -> Self {
        Self::new(ErrorKind::Harness, format!("cannot {action}: {}", describe(&error))).with_source(error)
    }

    /// A write failed after the work had begun.
    pub(crate) fn write(target: impl fmt::Display, error: io::Error) -> Self {
        let cause = match error.kind() {
            io::ErrorKind::BrokenPipe => "the pipe was closed".to_owned(),
            io::ErrorKind::StorageFull => format!("the disk is full ({})", describe(&error)),
            io::ErrorKind::FileTooLarge => {
                "it has reached the limit on a file's size; see `ulimit -f`".to_owned()
            }
            _ => describe(&error),
        };
        Self::new(ErrorKind::Io, format!("cannot write to {target}: {cause}")).with_source(error)
    }

    /// What kind of problem it is.
    pub fn kind(&self) -> ErrorKind {
        match &*self.0 {
            Repr::Input(error) => error.kind(),
            Repr::Other { kind, .. } => *kind,
        }
    }

    /// The file, line and cause, if the job was refused because of a setting or a file that it was given.
    pub fn as_input(&self) -> Option<&InputError> {
        match &*self.0 {
            Repr::Input(error) => Some(error),
            Repr::Other { .. } => None,
        }
    }
}

/// A clause that gives the text of a panic, such as `panicked: too large`.
pub(crate) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text =
        panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    format!("panicked: {}", text.unwrap_or("no message"))
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self(Box::new(Repr::Input(error)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Repr::Input(error) => error.fmt(f),
            Repr::Other { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &*self.0 {
            Repr::Input(error) => error.source(),
            Repr::Other { source, .. } => source.get(),
        }
    }
}
