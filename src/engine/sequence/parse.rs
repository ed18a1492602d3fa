//! Sequences from text, which may arrive in chunks.

use std::sync::Arc;

use super::Sequence;
use crate::engine::{Piece, Rules};
use crate::input::{InputError, InputWarning, is_code_fence, is_invisible};

/// A longer line is parsed in parts, so that it is never in memory as text and as pieces at once.
const MAX_BUFFERED: usize = 1 << 20;

/// English words that are spelled with piece letters only. Among other words, they are not pieces.
const COMMON_WORDS: [&str; 11] =
    ["is", "it", "its", "list", "lists", "loss", "lost", "slot", "so", "to", "too"];

/// Turns text into a [`Sequence`]. Call [`push`](Self::push) for each chunk, then [`finish`](Self::finish).
#[derive(Default)]
pub(crate) struct SequenceParser<'a> {
    /// If given, the sequence may have only the pieces that these rules deal.
    rules: Option<&'a Rules>,
    pieces: Vec<Piece>,
    /// The part of the current line that has not been parsed yet.
    buffer: String,
    finished_lines: u64,
    in_comment: bool,
    /// The number of pieces since a `[`, if there has been nothing else since then.
    pieces_in_brackets: Option<usize>,
    /// The error to report if all the text turns out to be titles.
    first_title_error: Option<InputError>,
    warning: Option<InputWarning>,
}

impl<'a> SequenceParser<'a> {
    pub(super) fn new(rules: Option<&'a Rules>) -> Self {
        Self { rules, ..Self::default() }
    }

    pub(crate) fn parse(
        mut self,
        text: &str,
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Sequence, InputError> {
        self.push(text)?;
        self.finish(warnings)
    }

    pub(crate) fn push(&mut self, chunk: &str) -> Result<(), InputError> {
        for part in chunk.split_inclusive('\n') {
            self.buffer.push_str(part);
            if part.ends_with('\n') {
                self.parse_buffer()?;
                self.finished_lines += 1;
                self.in_comment = false;
            } else if self.buffer.len() > MAX_BUFFERED {
                self.parse_buffer()?;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, warnings: &mut Vec<InputWarning>) -> Result<Sequence, InputError> {
        self.parse_buffer()?;
        if self.pieces.is_empty() {
            return Err(self
                .first_title_error
                .unwrap_or_else(|| InputError::new("there are no pieces in it")));
        }
        warnings.extend(self.warning);
        self.pieces.shrink_to_fit();
        Ok(Sequence(Arc::new(self.pieces)))
    }

    fn parse_buffer(&mut self) -> Result<(), InputError> {
        let mut buffer = std::mem::take(&mut self.buffer);
        if !self.in_comment && !is_code_fence(&buffer) {
            let line = self.finished_lines + 1;
            let text = buffer.split('#').next().unwrap_or_default();
            self.in_comment = text.len() < buffer.len();
            let is_title = self.pieces.is_empty() && is_title(text);
            let result = if is_title { self.skip_title(text, line) } else { self.add_pieces(text) };
            result.map_err(|error| error.at_line(line))?;
        }
        buffer.clear();
        self.buffer = buffer;
        Ok(())
    }

    fn skip_title(&mut self, title: &str, line: u64) -> Result<(), InputError> {
        if is_labelled_pieces(title) {
            return Err(InputError::new(
                "this line has a label and then pieces; remove the label, or start the line with # to ignore it",
            ));
        }
        if self.warning.is_none() && could_have_pieces(title) {
            self.warning = Some(InputWarning::ignored_title(title, "part of the sequence").at_line(line));
        }
        if self.first_title_error.is_none() {
            let symbol = title.chars().find(|&c| !is_separator(c) && !is_piece(c));
            self.first_title_error = symbol.map(|symbol| not_a_piece(symbol).at_line(line));
        }
        Ok(())
    }

    fn add_pieces(&mut self, text: &str) -> Result<(), InputError> {
        for symbol in text.chars() {
            if let Some(piece) = Piece::from_letter(symbol) {
                if let Some(rules) = self.rules {
                    rules.check_dealt("the sequence", &[piece])?;
                }
                self.pieces.push(piece);
                self.pieces_in_brackets = self.pieces_in_brackets.map(|count| count + 1);
            } else if symbol == ']' && self.pieces_in_brackets > Some(1) {
                return Err(pattern_error());
            } else if is_separator(symbol) {
                self.pieces_in_brackets = (symbol == '[').then_some(0);
            } else {
                return Err(not_a_piece(symbol));
            }
        }
        Ok(())
    }
}

fn pattern_error() -> InputError {
    InputError::new(
        "this is solution-finder's pattern notation, in which [SZ] and * are a choice of pieces; \
         write one fixed order instead, such as SZLJ",
    )
}

fn not_a_piece(symbol: char) -> InputError {
    match symbol {
        '*' | '^' => pattern_error(),
        _ => symbol.to_string().parse::<Piece>().expect_err("no piece has this letter"),
    }
}

fn is_piece(c: char) -> bool {
    Piece::from_letter(c).is_some()
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || is_invisible(c) || matches!(c, ',' | ';' | '"' | '\'' | '[' | ']')
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect()
}

fn count_other_letters(word: &str) -> usize {
    word.chars().filter(|&c| !is_piece(c)).count()
}

/// Whether a word is written like `List`.
fn is_capitalized(word: &str) -> bool {
    word.len() >= 3 && word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase)
}

/// Whether a line is words, and not pieces with a typo or with unusual separators.
fn is_title(line: &str) -> bool {
    let words = words(line);
    let is_mostly_pieces = |word: &str| {
        let is_upper_case = word.chars().all(char::is_uppercase);
        let is_lower_case = word.chars().all(char::is_lowercase);
        let is_long_or_alone = word.len() >= 7 || words.len() == 1;
        word.len() >= 2
            && count_other_letters(word) * 3 < word.len()
            && (is_upper_case || is_lower_case && is_long_or_alone)
    };
    let is_prose = |word: &str| is_capitalized(word) || word.len() >= 2 && count_other_letters(word) > 0;
    let single_pieces = words.iter().filter(|word| word.len() == 1 && count_other_letters(word) == 0).count();
    words.iter().any(|word| is_prose(word))
        && !words.iter().any(|word| is_mostly_pieces(word))
        && single_pieces < 3
}

/// Whether a title is like `Next: T I`, with only pieces after its label.
fn is_labelled_pieces(title: &str) -> bool {
    let Some((_, after_label)) = title.rsplit_once([':', '=']) else { return false };
    let words = words(after_label);
    !words.is_empty()
        && !words.iter().any(|word| is_capitalized(word))
        && after_label.chars().all(|c| is_piece(c) || is_separator(c))
}

/// Whether a title has a word that is all pieces, or is one word of which at least half is pieces.
fn could_have_pieces(title: &str) -> bool {
    let title = title.replace("'s ", " ").replace("’s ", " ");
    let is_common =
        |word: &str| COMMON_WORDS.contains(&word.to_lowercase().as_str()) && word != word.to_uppercase();
    match words(&title)[..] {
        [word] => count_other_letters(word) * 2 <= word.chars().count(),
        ref words => words.iter().any(|word| count_other_letters(word) == 0 && !is_common(word)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The letters of the sequence, and the line of its warning.
    fn parse(text: &str) -> Result<(String, Option<u64>), InputError> {
        let mut warnings = Vec::new();
        let sequence = SequenceParser::new(None).parse(text, &mut warnings)?;
        let letters = sequence.pieces().iter().map(|piece| piece.letter()).collect();
        Ok((letters, warnings.first().and_then(InputWarning::line)))
    }

    #[test]
    fn a_sequence_reads_the_same_however_it_was_typed() {
        for text in [
            "IOTS",
            "Ann's list of pieces to deal\nIOTS",
            "i o\n\nt;s;",
            "Opening pieces:\nI,O\nT,S # the end",
            "[\"I\", \"O\", \"T\", \"S\"]",
            "[I, O], [T S]",
            "[\"IOTS\"]",
            "```text\nIOTS\n```",
        ] {
            assert_eq!(parse(text), Ok(("IOTS".to_owned(), None)), "{text}");
        }
    }

    #[test]
    fn pieces_with_a_typo_or_a_label_are_an_error() {
        for (text, line) in [
            ("IOXT\nIO", Some(1)),
            ("IO\nsome more words", Some(2)),
            ("only words", Some(1)),
            ("ioxt\nio", Some(1)),
            ("IOTS // bag one\nSZ", Some(1)),
            ("queue: IOTSZJL\nSZ", Some(1)),
            ("I-O-T-S\nSZ", Some(1)),
            ("Bag 1: I O T\nSZ", Some(1)),
            ("Next: T I\nSZ", Some(1)),
            ("My game\nBag 1: tios\nSZ", Some(2)),
            ("hold = t\nSZ", Some(1)),
            ("", None),
        ] {
            assert_eq!(parse(text).unwrap_err().line(), line, "{text}");
        }
    }

    #[test]
    fn a_title_that_could_have_pieces_gets_a_warning() {
        for title in ["List", "Tios", "Test 1", "tixx", "Next T I", "tios first", "T I (opening)"] {
            assert_eq!(parse(&format!("\n{title}\nSZ")), Ok(("SZ".to_owned(), Some(2))), "{title}");
        }
    }

    #[test]
    fn a_solution_finder_pattern_is_an_error_that_names_the_notation() {
        for text in ["[SZ],[LJ]", "T,[sz]", "[SZLJ]p2", "*p7", "T,*!", "[^T]"] {
            assert!(parse(text).unwrap_err().cause().contains("solution-finder"), "{text}");
        }
    }

    #[test]
    fn lines_longer_than_the_buffer_keep_their_pieces_and_comments() {
        let text = format!("{} # {}\nT", "I".repeat(MAX_BUFFERED + 5000), "o".repeat(2 * MAX_BUFFERED));
        let mut parser = SequenceParser::new(None);
        for start in (0..text.len()).step_by(4096) {
            parser.push(&text[start..text.len().min(start + 4096)]).unwrap();
            assert!(parser.buffer.len() <= MAX_BUFFERED);
        }
        let sequence = parser.finish(&mut Vec::new()).unwrap();
        assert_eq!(sequence.pieces().len(), MAX_BUFFERED + 5001);
        assert!(text.parse() == Ok(sequence));
    }
}
