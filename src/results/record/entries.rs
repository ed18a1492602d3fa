//! Reads a move record line by line. The first word of a line says what it holds.

use std::path::Path;

use super::TITLE;
use crate::input::{InputError, file, is_invisible};
use crate::results::read::lines::Lines;

/// The most lines of other text that may come before the title.
const TITLE_LIMIT: u64 = 100;

/// The lines of a record that are neither empty nor comments.
pub(super) struct Entries {
    pub lines: Lines,
    pub bytes: Vec<u8>,
    /// The first word of the current line in lower case, and the rest of that line.
    pub word: String,
    pub rest: String,
}

impl Entries {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let lines = Lines::new(file::open(path)?)?;
        Ok(Self { lines, bytes: Vec::new(), word: String::new(), rest: String::new() })
    }

    /// Moves to the next entry. At the end of the file it returns false, and `word` is empty.
    pub fn advance(&mut self) -> Result<bool, InputError> {
        self.word.clear();
        while self.word.is_empty() && self.lines.read(&mut self.bytes)? {
            let line = String::from_utf8_lossy(&self.bytes);
            let (word, rest) = first_word(&line);
            if !word.starts_with('#') && !word.starts_with("```") {
                (self.word, self.rest) = (word.to_lowercase(), rest.to_owned());
            }
        }
        Ok(!self.word.is_empty())
    }

    /// Reads up to the title, and returns the version in it.
    pub fn version(&mut self) -> Option<String> {
        while self.lines.number <= TITLE_LIMIT && self.advance().ok()? {
            let (second, version) = first_word(&self.rest);
            if format!("{} {second}", self.word).eq_ignore_ascii_case(TITLE) {
                return Some(version.to_owned());
            }
        }
        None
    }
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c));
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
