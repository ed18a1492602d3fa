//! The parts that every reader of input shares: decoding, TOML, names, numbers, errors and warnings.

pub(crate) mod encoding;
mod error;
pub(crate) mod file;
pub(crate) mod format;
pub(crate) mod line;
pub(crate) mod name;
pub(crate) mod number;
pub(crate) mod printable;
pub(crate) mod toml_file;
mod warning;

pub(crate) use error::ErrorSource;
pub use error::{ErrorKind, InputError};
pub use warning::{InputWarning, WarningKind};

/// Whether a line opens or closes a Markdown code block, and has nothing else but the name of a language.
pub(crate) fn is_code_fence(line: &str) -> bool {
    line.trim()
        .strip_prefix("```")
        .is_some_and(|rest| rest.trim_start_matches('`').chars().all(|c| c.is_ascii_lowercase()))
}

/// Whether a character has no width and no meaning, so that the user cannot see it to remove it: the
/// zero-width spaces of pasted text, and the Ctrl-Z that `copy` appends on Windows.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}')
}
