use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::printable::printable;

/// What kind of problem an [`Error`](crate::Error) or an [`InputError`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting, or the content of a file, is not valid.
    InvalidInput,
    /// The input is past a limit on its size.
    TooLarge,
    /// A later release wrote the file, in a format that this one cannot read.
    NewerFormat,
    /// An output file exists, and overwriting it was not allowed.
    AlreadyExists,
    /// Another job is writing the file.
    InUse,
    /// A file could not be read or written.
    Io,
    /// A bot failed in a job that cannot record the failure as a game's result.
    Bot,
    /// The harness failed: it could not start a thread or a process, or it has a bug.
    Harness,
    /// The job was cancelled.
    Cancelled,
    /// A replayed game differs from the file that it was read from.
    Mismatch,
}

/// The error that caused another, if any. It takes no part in comparisons.
#[derive(Clone, Debug, Default)]
pub(crate) struct ErrorSource(Option<Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>>);

impl ErrorSource {
    pub(crate) fn new(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(AssertUnwindSafe(Box::new(error)))))
    }

    pub(crate) fn get(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.0.as_ref()?.0)
    }
}

impl PartialEq for ErrorSource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for ErrorSource {}

/// Bad input: its cause, and the file and line where they are known.
///
/// It prints as `mine.toml, line 3: unknown feature "hols"`, with no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    kind: ErrorKind,
    file: Option<PathBuf>,
    line: Option<u64>,
    cause: String,
    source: ErrorSource,
}

impl InputError {
    /// An error with this cause, and no file or line yet.
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::InvalidInput,
            file: None,
            line: None,
            cause: cause.into(),
            source: ErrorSource::default(),
        }
    }

    /// An error for input that is past a limit on its size.
    pub(crate) fn too_large(cause: impl Into<String>) -> Self {
        Self::new(cause).with_kind(ErrorKind::TooLarge)
    }

    /// Rewrites the cause, to add context or advice. The kind, source, file and line are kept.
    pub(crate) fn map_cause(self, rewrite: impl FnOnce(&str) -> String) -> Self {
        Self { cause: rewrite(&self.cause), ..self }
    }

    pub(crate) fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn with_source(self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { source: ErrorSource::new(source), ..self }
    }

    /// What kind of problem it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Sets the line, counted from 1, unless the error already has one.
    #[must_use]
    pub fn at_line(mut self, line: u64) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// Sets the file, unless the error already has one.
    #[must_use]
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// The file that has the error.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line that has the error, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, self.file(), self.line, &self.cause)
    }
}

/// Writes `FILE, line N: CAUSE`, with no control characters.
pub(super) fn write_located(
    f: &mut fmt::Formatter<'_>,
    file: Option<&Path>,
    line: Option<u64>,
    cause: &str,
) -> fmt::Result {
    // Other crates' messages quote a whole value, however long it is.
    const MAX_LENGTH: usize = 4000;
    let text = match (file, line) {
        (Some(file), Some(line)) => format!("{}, line {line}: {cause}", file.display()),
        (Some(file), None) => format!("{}: {cause}", file.display()),
        (None, Some(line)) => format!("line {line}: {cause}"),
        (None, None) => cause.to_owned(),
    };
    let end = text.floor_char_boundary(MAX_LENGTH);
    write!(f, "{}{}", printable(&text[..end]), if end < text.len() { "..." } else { "" })
}

impl std::error::Error for InputError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.get()
    }
}
