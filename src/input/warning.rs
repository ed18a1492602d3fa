use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::error::write_located;
use super::printable::quoted;

/// What an [`InputWarning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// The file has bytes that are not valid text. They were read as U+FFFD, the replacement character.
    InvalidText,
    /// Some text was ignored as a title or a note, although it could have been data.
    IgnoredText,
    /// A bot has a warning about its own settings, such as a weight that rounds to 0.
    Bot,
}

/// A problem that did not stop the input from being read: its cause, and the file and line if known.
///
/// It prints like an [`InputError`](super::InputError), as `board.txt, line 1: ...`, with no control
/// characters.
///
/// ```
/// use tetris_sim::Weights;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("mine.toml");
/// std::fs::write(&path, b"[weights]\nholes = -4  # caf\xe9, saved as Windows-1252")?;
///
/// let mut warnings = Vec::new();
/// Weights::load_with_warnings(&path, &mut warnings)?;
/// assert_eq!(warnings[0].line(), Some(2));
/// assert!(warnings[0].cause().contains("save it as UTF-8"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputWarning {
    kind: WarningKind,
    file: Option<PathBuf>,
    line: Option<u64>,
    cause: String,
}

impl InputWarning {
    pub(crate) fn new(kind: WarningKind, cause: impl Into<String>) -> Self {
        Self { kind, file: None, line: None, cause: cause.into() }
    }

    /// The warning for a line that was taken for a title. `data` says what else it could have been.
    pub(crate) fn ignored_title(line: &str, data: &str) -> Self {
        let cause = format!(
            "ignored {} as a title; correct the line if it is {data}, or else remove it",
            quoted(line.trim())
        );
        Self::new(WarningKind::IgnoredText, cause)
    }

    pub(crate) fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    /// What the warning is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The file that has the problem.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The first line that has the problem, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What the problem is, and how to fix it.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for InputWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, self.file(), self.line, &self.cause)
    }
}

/// A warning serializes as its message, like the `warnings` of every JSON report.
impl Serialize for InputWarning {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
