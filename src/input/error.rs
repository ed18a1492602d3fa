use std::fmt;
use std::path::{Path, PathBuf};

use super::printable::printable;

/// Bad input: its cause, and the file and line where they are known.
///
/// It prints as `mine.toml, line 3: unknown feature "hols"`, with no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    file: Option<PathBuf>,
    line: Option<u64>,
    cause: String,
}

impl InputError {
    /// An error with this cause and no place yet.
    pub fn new(cause: impl Into<String>) -> Self {
        Self { file: None, line: None, cause: cause.into() }
    }

    /// Names the line, counted from 1, unless one is named already.
    #[must_use]
    pub fn at_line(mut self, line: u64) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1.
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
        let place = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{}, line {line}: ", file.display()),
            (Some(file), None) => format!("{}: ", file.display()),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        // Other crates' messages quote a value whole, however long it is.
        const LONGEST: usize = 4000;
        let text = place + &self.cause;
        let end = text.floor_char_boundary(LONGEST);
        write!(f, "{}{}", printable(&text[..end]), if end < text.len() { "..." } else { "" })
    }
}

impl std::error::Error for InputError {}
