//! The lines of a move record that come before its first game.

use std::io::{self, Read};

use super::{FORMAT, TITLE};
use crate::engine::{Rules, Scenario, Sequence};
use crate::results::write::as_read;
use crate::results::{RunLabels, on_or_off};

const PIECES_PER_LINE: usize = 100;

pub(super) struct Heading {
    /// Everything but the sequence.
    settings: String,
    /// It may have millions of pieces, so its text is made one line at a time.
    sequence: Option<Sequence>,
}

/// How the start of a file compares with a heading.
pub(super) enum Match {
    /// The file starts with the whole heading, which has this many bytes.
    Whole(u64),
    /// The file ends inside the heading.
    Truncated,
    Different,
}

impl Heading {
    pub(super) fn new(rules: &Rules, scenario: &Scenario, labels: &RunLabels) -> Self {
        let mut settings = format!("{TITLE} {FORMAT}\nrules {}\n", as_read(rules.name()));
        for line in rules.to_toml().lines() {
            if !(line.is_empty() || line.starts_with('#') || line.starts_with("description")) {
                settings += &format!("rule {line}\n");
            }
        }
        if let Some(cap) = labels.max_pieces {
            settings += &format!("max_pieces {cap}\n");
        }
        if let Some(garbage) = labels.garbage() {
            settings += &format!("garbage {}\n", on_or_off(garbage));
        }
        if !scenario.garbage_rate.is_zero() {
            settings += &format!("garbage_rate {}\n", scenario.garbage_rate);
        }
        if let Some(board) = &scenario.board {
            settings.extend(board.to_string().lines().map(|row| format!("board {row}\n")));
        }
        Self { settings, sequence: scenario.sequence.clone() }
    }

    /// Its text, in parts that end with a line end.
    pub(super) fn parts(&self) -> impl Iterator<Item = String> {
        let lines = self.sequence.iter().flat_map(|sequence| sequence.pieces().chunks(PIECES_PER_LINE));
        let lines = lines.map(|pieces| {
            format!("sequence {}\n", pieces.iter().map(|piece| piece.letter()).collect::<String>())
        });
        std::iter::once(self.settings.clone()).chain(lines)
    }

    /// Reads `source` up to the end of the heading, and compares it with the heading.
    pub(super) fn compare(&self, source: &mut dyn Read) -> io::Result<Match> {
        let (mut found, mut length) = (Vec::new(), 0);
        for part in self.parts() {
            found.clear();
            length += source.take(part.len() as u64).read_to_end(&mut found)? as u64;
            if !part.as_bytes().starts_with(&found) {
                return Ok(Match::Different);
            }
            if found.len() < part.len() {
                return Ok(Match::Truncated);
            }
        }
        Ok(Match::Whole(length))
    }
}
