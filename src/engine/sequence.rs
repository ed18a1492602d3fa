use std::str::FromStr;
use std::sync::Arc;

use super::{Fingerprint, Piece, Rules};
use crate::input::printable::quoted;
use crate::input::{InputError, is_invisible};

/// Fixed pieces to deal in place of random ones. Cloning it is cheap.
///
/// It parses from piece letters in either case. Spaces, line breaks, commas, semicolons, a title
/// line and `#` comments are passed over.
///
/// ```
/// use tetris_sim::{Piece, Sequence};
///
/// let sequence: Sequence = "I, o  # the opening".parse()?;
/// assert_eq!(sequence.pieces(), [Piece::I, Piece::O]);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence(Arc<[Piece]>);

impl Sequence {
    /// The pieces, in the order dealt.
    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// What the `sequence_id` column holds.
    pub(crate) fn id(&self) -> String {
        let letters: String = self.0.iter().map(|piece| piece.letter()).collect();
        Fingerprint::of(&letters).with_prefix('s')
    }
}

impl FromIterator<Piece> for Sequence {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        Self(pieces.into_iter().collect())
    }
}

impl FromStr for Sequence {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        Self::read(text, |_| Ok(()))
    }
}

impl Rules {
    /// Refuses a piece that these rules never deal. `source` says where the pieces are from.
    pub(crate) fn check_dealt(&self, source: &str, pieces: &[Piece]) -> Result<(), InputError> {
        let Some(stray) = pieces.iter().find(|piece| !self.pieces().contains(piece)) else { return Ok(()) };
        let (name, dealt) = (quoted(self.name()), self.pieces().iter().map(|piece| piece.letter()));
        let dealt: String = dealt.collect();
        Err(InputError::new(format!(
            "{source} has {stray}, which {name} does not deal; its pieces are {dealt}"
        )))
    }
}

impl Sequence {
    /// Reads a sequence that has only pieces which `rules` deal.
    pub(crate) fn parse_under(rules: &Rules, text: &str) -> Result<Self, InputError> {
        Self::read(text, |piece| rules.check_dealt("the sequence", &[piece]))
    }

    fn read(text: &str, check: impl Fn(Piece) -> Result<(), InputError>) -> Result<Self, InputError> {
        let (mut pieces, mut title) = (Vec::new(), None);
        for (number, line) in (1..).zip(text.lines()) {
            let in_title = pieces.is_empty() && is_title(line);
            for symbol in symbols(line) {
                match Piece::from_letter(symbol) {
                    Some(_) if in_title => {}
                    Some(piece) => {
                        check(piece).map_err(|error| error.at_line(number))?;
                        pieces.push(piece);
                    }
                    None if in_title => _ = title.get_or_insert_with(|| not_a_piece(symbol, number)),
                    None => return Err(not_a_piece(symbol, number)),
                }
            }
        }
        if pieces.is_empty() {
            return Err(title.unwrap_or_else(|| InputError::new("there are no pieces in it")));
        }
        Ok(Self(pieces.into()))
    }
}

fn not_a_piece(symbol: char, line: u64) -> InputError {
    symbol.to_string().parse::<Piece>().expect_err("no piece has this letter").at_line(line)
}

fn symbols(line: &str) -> impl Iterator<Item = char> {
    let between =
        |c: &char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\'' | '[' | ']') || is_invisible(*c);
    line.chars().take_while(|&c| c != '#').filter(move |c| !between(c))
}

/// Words, as opposed to pieces with a slip, a label or odd separators among them.
fn is_title(line: &str) -> bool {
    let uncommented = line.split('#').next().unwrap_or_default();
    let words: Vec<&str> =
        uncommented.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let foreign = |word: &str| word.chars().filter(|&c| Piece::from_letter(c).is_none()).count();
    let could_be_pieces = |word: &&str| {
        let capitals = word.chars().all(char::is_uppercase);
        let long_or_alone = word.len() >= 7 || words.len() == 1;
        let one_case = capitals || word.chars().all(char::is_lowercase);
        word.len() >= 2 && foreign(word) * 3 < word.len() && (capitals || one_case && long_or_alone)
    };
    let is_word = |word: &&str| {
        let capitalised = word.len() >= 3
            && word.starts_with(char::is_uppercase)
            && word.chars().skip(1).all(char::is_lowercase);
        capitalised || word.len() >= 2 && foreign(word) > 0
    };
    let letters = words.iter().filter(|word| word.len() == 1 && foreign(word) == 0).count();
    words.iter().any(is_word) && !words.iter().any(could_be_pieces) && letters < 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_reads_the_same_however_it_was_typed() {
        for text in [
            "IOTS",
            "List\nIOTS",
            "Test 1\nIOTS",
            "i o\n\nt;s;",
            "Opening pieces\nI,O\nT,S # the end",
            "[\"I\", \"O\", \"T\", \"S\"]",
        ] {
            assert_eq!(
                text.parse(),
                Ok(Sequence::from_iter([Piece::I, Piece::O, Piece::T, Piece::S])),
                "{text}"
            );
        }
    }

    #[test]
    fn a_slip_is_never_taken_for_a_title() {
        for (text, line) in [
            ("IOXT\nIO", Some(1)),
            ("IO\nsome more words", Some(2)),
            ("only words", Some(1)),
            ("ioxt\nio", Some(1)),
            ("IOTS // bag one\nSZ", Some(1)),
            ("queue: IOTSZJL\nSZ", Some(1)),
            ("I-O-T-S\nSZ", Some(1)),
            ("Bag 1: I O T\nSZ", Some(1)),
            ("", None),
        ] {
            assert_eq!(text.parse::<Sequence>().unwrap_err().line(), line, "{text}");
        }
    }
}
