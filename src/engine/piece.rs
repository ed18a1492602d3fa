use std::fmt;
use std::str::FromStr;

use crate::input::InputError;
use crate::input::printable::quoted;

/// One of the seven tetrominoes.
///
/// ```
/// # use tetris_sim::Piece;
/// assert_eq!("t".parse::<Piece>()?, Piece::T);
/// assert_eq!(String::from_iter(Piece::ALL.map(Piece::letter)), "IOTSZJL");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Piece {
    I,
    O,
    T,
    S,
    Z,
    J,
    L,
}

impl Piece {
    /// Every piece, in the order that the piece stream numbers them.
    pub const ALL: [Piece; 7] = [Piece::I, Piece::O, Piece::T, Piece::S, Piece::Z, Piece::J, Piece::L];

    /// The piece's capital letter.
    pub const fn letter(self) -> char {
        b"IOTSZJL"[self as usize] as char
    }

    /// The piece with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Piece> {
        Piece::ALL.into_iter().find(|piece| piece.letter() == letter.to_ascii_uppercase())
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

impl FromStr for Piece {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        text.trim().parse().ok().and_then(Piece::from_letter).ok_or_else(|| {
            InputError::new(format!("{} is not a piece; the pieces are I, O, T, S, Z, J and L", quoted(text)))
        })
    }
}
