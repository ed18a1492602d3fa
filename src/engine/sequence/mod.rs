//! Fixed sequences of pieces.

mod parse;

use std::str::FromStr;
use std::sync::Arc;

use self::parse::SequenceParser;
use super::{Fingerprint, Piece, Rules};
use crate::input::InputError;
use crate::input::printable::quoted;

/// A fixed list of pieces to deal instead of random ones. It takes one byte per piece, and clones share it.
///
/// It parses from piece letters in upper or lower case. Spaces, line breaks, commas, semicolons, a title
/// and `#` comments are ignored. A solution-finder pattern such as `[SZ],[LJ]` is an error.
///
/// ```
/// use tetris_sim::{Piece, Sequence};
///
/// let sequence: Sequence = "I, o  # the opening".parse()?;
/// assert_eq!(sequence.pieces(), [Piece::I, Piece::O]);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
// Converting the `Vec` to an `Arc<[Piece]>` would copy it, and double the peak memory.
pub struct Sequence(Arc<Vec<Piece>>);

impl Sequence {
    /// The pieces, in the order that they are dealt.
    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// The value of the `sequence_id` column.
    pub(crate) fn id(&self) -> String {
        Fingerprint::of_bytes(self.0.iter().map(|piece| piece.letter() as u8)).with_prefix('s')
    }

    /// A parser for text that arrives in chunks. With `rules`, it rejects any piece that they do not deal.
    pub(crate) fn parser(rules: Option<&Rules>) -> SequenceParser<'_> {
        SequenceParser::new(rules)
    }
}

impl FromIterator<Piece> for Sequence {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        Self(Arc::new(pieces.into_iter().collect()))
    }
}

impl FromStr for Sequence {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        SequenceParser::new(None).parse(text, &mut Vec::new())
    }
}

impl Rules {
    /// Rejects a piece that these rules never deal. `source` says where the pieces came from.
    pub(crate) fn check_dealt(&self, source: &str, pieces: &[Piece]) -> Result<(), InputError> {
        let Some(piece) = pieces.iter().find(|piece| !self.pieces().contains(piece)) else { return Ok(()) };
        let dealt: String = self.pieces().iter().map(|piece| piece.letter()).collect();
        Err(InputError::new(format!(
            "{source} has {piece}, which {} does not deal; its pieces are {dealt}",
            quoted(self.name())
        )))
    }
}
