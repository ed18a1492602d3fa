//! Boards and pieces as the numbers of an array, for models and for other languages.

use crate::engine::{Board, Piece};

/// The number that stands for no piece. Those of the pieces are their places in [`Piece::ALL`].
pub const NO_PIECE: u8 = 7;

/// The number of a piece in an array: 0 to 6 for I, O, T, S, Z, J and L, or [`NO_PIECE`].
#[inline]
pub fn piece_number(piece: Option<Piece>) -> u8 {
    piece.map_or(NO_PIECE, |piece| piece as u8)
}

/// For each byte, its bits as eight bytes, the lowest bit first.
static SPREAD_BITS: [[u8; 8]; 256] = {
    let (mut table, mut i) = ([[0; 8]; 256], 0);
    while i < 256 * 8 {
        table[i / 8][i % 8] = ((i / 8) >> (i % 8) & 1) as u8;
        i += 1;
    }
    table
};

/// Writes the lowest rows of a board as an image: the top row first, with 1 for a filled cell and 0 for an
/// empty one. It writes as many whole rows as `image` has room for, so the floor is the last of them.
///
/// ```
/// use tetris_sim::Board;
/// use tetris_sim::batch::write_cells;
///
/// let mut image = [9; 12];
/// write_cells(&Board::parse("#...\n##.#", 4, 4)?, &mut image);
/// assert_eq!(image, [0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1]);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
pub fn write_cells(board: &Board, image: &mut [u8]) {
    let (width, rows) = (board.width(), image.len() / board.width());
    let (image, occupied) = (&mut image[..rows * width], board.stack_height().min(rows));
    let mut start = (rows - occupied) * width;
    image[..start].fill(0);
    for y in (0..occupied).rev() {
        let halves = board.row(y).to_le_bytes().map(|bits| SPREAD_BITS[usize::from(bits)]);
        // A copy of a fixed size is one instruction. The next row overwrites what is too much.
        match image.get_mut(start..start + 16) {
            Some(cells) => cells.copy_from_slice(halves.as_flattened()),
            None => image[start..start + width].copy_from_slice(&halves.as_flattened()[..width]),
        }
        start += width;
    }
}
