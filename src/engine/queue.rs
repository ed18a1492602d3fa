use super::Piece;

/// The current piece and the preview, in four bits per piece, with the current piece in the lowest bits. A
/// piece is stored as its index in [`Piece::ALL`] plus one, and 0 means no piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Queue {
    pieces: u64,
    len: u32,
}

impl Queue {
    pub(crate) const CAPACITY: usize = 15;

    #[inline]
    pub(crate) fn front(self) -> Option<Piece> {
        use Piece::*;
        // A match, unlike a table, compiles to a subtraction.
        Some(match self.pieces & 15 {
            1 => I,
            2 => O,
            3 => T,
            4 => S,
            5 => Z,
            6 => J,
            7 => L,
            _ => return None,
        })
    }

    #[inline]
    pub(crate) fn push(&mut self, piece: Piece) {
        self.pieces |= (piece as u64 + 1) << (4 * self.len);
        self.len += 1;
    }

    /// Puts `piece` in place of the last one, which must exist.
    #[inline]
    pub(crate) fn replace_back(&mut self, piece: Piece) {
        let shift = 4 * (self.len - 1);
        self.pieces = self.pieces & !(15 << shift) | (piece as u64 + 1) << shift;
    }

    /// The same without the last piece, which must exist.
    pub(crate) fn without_back(self) -> Self {
        Self { pieces: self.pieces & !(15 << (4 * (self.len - 1))), len: self.len - 1 }
    }

    pub(crate) fn push_front(&mut self, piece: Piece) {
        self.pieces = self.pieces << 4 | (piece as u64 + 1);
        self.len += 1;
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Piece> {
        let front = self.front()?;
        self.pieces >>= 4;
        self.len -= 1;
        Some(front)
    }

    #[inline]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = Piece> + Clone {
        std::iter::from_fn(move || self.pop())
    }
}
