//! The bitboard: collision, drop, lock and line clear.

mod fumen;
mod text;

use std::ops::RangeInclusive;

use super::shape::Shape;
use super::{Fingerprint, Placement};
use crate::input::InputError;

/// Sixteen rows of the board, as one `u16` per column. That is the size of a 256-bit vector.
pub(crate) type Band = [u16; 16];

/// The locked cells. `x` counts from the left and `y` from the floor, both from 0.
///
/// ```
/// use tetris_sim::Board;
///
/// let board = Board::parse("#...\n#.##", 4, 6)?;
/// assert!(board.is_filled(0, 1));
/// assert_eq!(board.heights(), [2, 0, 1, 1]);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
//
// The cells are held both by column and by row. Holes and wells are questions about columns, full
// rows and collisions are questions about rows, and keeping both costs less than one transposition.
//
//            bands[0][x], bit y          rows[y], bit x
//   y = 1      # . . .                     0b0001
//   y = 0      # . # #                     0b1101
//              3 0 1 1
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, align(32))]
pub struct Board {
    bands: [Band; Board::ROWS / 16],
    rows: [u16; Board::ROWS],
    /// Padded, so that four heights can be read starting at any column.
    heights: [u8; Board::MAX_WIDTH + 4],
    full_row: u16,
    width: u8,
    height: u8,
    /// The greatest of `heights`.
    top: u8,
}

impl Board {
    pub(crate) const MAX_WIDTH: usize = 16;
    /// The rows stored, visible and hidden.
    pub(crate) const ROWS: usize = 64;
    pub(crate) const WIDTHS: RangeInclusive<usize> = 4..=Self::MAX_WIDTH;
    pub(crate) const HEIGHTS: RangeInclusive<usize> = 4..=40;

    /// An empty board, 4 to 16 wide and 4 to 40 high.
    ///
    /// ```
    /// # use tetris_sim::Board;
    /// let board = Board::new(10, 20)?;
    /// assert_eq!((board.width(), board.height(), board.stack_height()), (10, 20, 0));
    /// assert!(Board::new(17, 20).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(width: usize, height: usize) -> Result<Board, InputError> {
        for (what, size, range) in [("width", width, Self::WIDTHS), ("height", height, Self::HEIGHTS)] {
            if !range.contains(&size) {
                let (least, most) = range.into_inner();
                return Err(InputError::new(format!(
                    "the {what} must be from {least} to {most}, not {size}"
                )));
            }
        }
        Ok(Board {
            bands: Default::default(),
            rows: [0; Self::ROWS],
            heights: [0; _],
            full_row: u16::MAX >> (16 - width),
            width: width as u8,
            height: height as u8,
            top: 0,
        })
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// The number of visible rows. Some rule sets let cells lock in hidden rows above them.
    #[inline]
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// Whether a cell is locked there. Nothing is locked outside the board.
    ///
    /// ```
    /// # use tetris_sim::Board;
    /// let board = Board::parse("#...\n#.##", 4, 6)?;
    /// assert!(board.is_filled(2, 0));
    /// assert!(!board.is_filled(1, 0));
    /// assert!(!board.is_filled(4, 0)); // beyond the right wall
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn is_filled(&self, x: usize, y: usize) -> bool {
        x < self.width() && self.row(y) >> x & 1 == 1
    }

    /// Row `y`, with bit `x` set for each filled cell.
    ///
    /// ```
    /// # use tetris_sim::Board;
    /// let board = Board::parse("#...\n#.##", 4, 6)?;
    /// assert_eq!(board.row(0), 0b1101); // the leftmost cell is the lowest bit
    /// assert_eq!(board.row(1), 0b0001);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn row(&self, y: usize) -> u16 {
        self.rows.get(y).copied().unwrap_or(0)
    }

    /// Column `x`, with bit `y` set for each filled cell.
    ///
    /// ```
    /// # use tetris_sim::Board;
    /// let board = Board::parse("#...\n#...\n.###", 4, 6)?;
    /// assert_eq!(board.column(0), 0b110);
    /// let holes = u32::from(board.heights()[0]) - board.column(0).count_ones();
    /// assert_eq!(holes, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn column(&self, x: usize) -> u64 {
        self.bands
            .iter()
            .rev()
            .fold(0, |above, band| above << 16 | u64::from(band.get(x).copied().unwrap_or(0)))
    }

    /// For each column, one more than the `y` of its highest cell, or 0 if it is empty.
    ///
    /// ```
    /// # use tetris_sim::Board;
    /// let board = Board::parse("#...\n#.##", 4, 6)?;
    /// assert_eq!(board.heights(), [2, 0, 1, 1]);
    /// let bumpiness: u8 = board.heights().windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum();
    /// assert_eq!(bumpiness, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn heights(&self) -> &[u8] {
        &self.heights[..self.width()]
    }

    /// The greatest column height.
    ///
    /// ```
    /// # use tetris_sim::Board;
    /// assert_eq!(Board::parse("#...\n#.##", 4, 6)?.stack_height(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn stack_height(&self) -> usize {
        self.top.into()
    }

    /// Whether the placement's cells are all empty and between the walls.
    ///
    /// ```
    /// # use tetris_sim::{Board, Placement};
    /// let board = Board::parse("#...", 4, 6)?;
    /// let square_at = |x| Placement::from_cells([(x, 0), (x + 1, 0), (x, 1), (x + 1, 1)]).unwrap();
    /// assert!(board.fits(square_at(1)));
    /// assert!(!board.fits(square_at(0))); // overlaps the stack
    /// assert!(!board.fits(square_at(3))); // overlaps the wall
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn fits(&self, placement: Placement) -> bool {
        let shape = placement.shape();
        placement.x + shape.width <= self.width
            && placement.y() + 4 <= Self::ROWS
            && self.rows_at(placement.y) & rows_of(placement) == 0
    }

    #[inline]
    pub(crate) fn bands(&self) -> &[Band; Board::ROWS / 16] {
        &self.bands
    }

    #[inline]
    pub(crate) fn rows(&self) -> &[u16; Board::ROWS] {
        &self.rows
    }

    /// The heights of all 16 columns: 0 beyond the right wall.
    #[inline]
    pub(crate) fn padded_heights(&self) -> &[u8; 16] {
        self.heights.first_chunk().expect("there are more than 16")
    }

    #[inline]
    pub(crate) fn full_row(&self) -> u16 {
        self.full_row
    }

    /// Whether four columns side by side have two free rows at the top. Every piece can lie flat in those.
    #[inline(always)]
    pub(crate) fn has_room_for_any_piece(&self) -> bool {
        self.top + 2 <= self.height || {
            let free = !(self.row(self.height() - 1) | self.row(self.height() - 2)) & self.full_row;
            let pairs = free & free >> 1;
            pairs & pairs >> 2 != 0 && self.top <= self.height
        }
    }

    /// The `y` at which a shape comes to rest when it falls from above the stack at `x`.
    #[inline]
    pub(crate) fn landing_row(&self, shape: &Shape, x: u8) -> u8 {
        let heights = self.heights_at(x).to_le_bytes();
        let rest = |i: usize| heights[i].saturating_sub(shape.bottoms[i]);
        rest(0).max(rest(1)).max(rest(2).max(rest(3)))
    }

    /// Whether a placement between the walls is on its landing row: no column of the stack reaches
    /// into it or past it, and one touches it.
    #[inline(always)]
    pub(crate) fn has_landed(&self, placement: Placement) -> bool {
        let bottoms = u32::from(placement.y) * EACH_BYTE + u32::from_le_bytes(placement.shape().bottoms);
        let heights = self.heights_at(placement.x);
        at_least(bottoms, heights) == TOP_BITS && at_least(heights, bottoms) != 0
    }

    /// The rows that a placement would fill: bit `i` for row `y + i`.
    #[inline(always)]
    pub(crate) fn rows_filled_by(&self, placement: Placement) -> u8 {
        const EACH_ROW: u64 = 0x0001_0001_0001_0001;
        const LOW_BITS: u64 = 0x7fff * EACH_ROW;
        let gaps = (self.rows_at(placement.y) | rows_of(placement)) ^ (u64::from(self.full_row) * EACH_ROW);
        // Any gap in a row carries into that row's top bit. The multiplication then gathers the
        // four top bits at the top of the word.
        let filled = !(((gaps & LOW_BITS) + LOW_BITS) | gaps | LOW_BITS);
        (filled.wrapping_mul(1 << 45 | 1 << 30 | 1 << 15 | 1) >> 60) as u8
    }

    /// How many of the lowest `rows` rows a placement would fill.
    #[inline]
    pub(crate) fn lowest_rows_filled_by(&self, placement: Placement, rows: u8) -> u8 {
        match rows.saturating_sub(placement.y) {
            0 => 0,
            overlap => (self.rows_filled_by(placement) & !(u8::MAX << overlap.min(4))).count_ones() as u8,
        }
    }

    /// The value of the `board_id` column. It is empty for an empty board, which is how a game usually starts.
    pub(crate) fn id(&self) -> String {
        if self.top == 0 {
            return String::new();
        }
        Fingerprint::of(&self.to_string()).with_prefix('p')
    }

    /// Bit `y` is set for each row that is removed when `placement` clears `lines`. A lock that loses may
    /// fill rows without clearing them.
    pub(crate) fn rows_cleared_by(&self, placement: Placement, lines: u8) -> u64 {
        if lines > 0 { u64::from(self.rows_filled_by(placement)) << placement.y() } else { 0 }
    }

    /// Locks a placement that fits, clears the rows that it fills, and returns how many those were.
    #[inline(always)]
    pub(crate) fn place(&mut self, placement: Placement) -> u8 {
        let mut filled = self.rows_filled_by(placement);
        self.lock(placement);
        let mut lines = 0;
        while filled != 0 {
            self.remove_row(placement.y() + filled.trailing_zeros() as usize - usize::from(lines));
            filled &= filled - 1;
            lines += 1;
        }
        lines
    }

    /// Fills the cells of a placement that fits, and clears nothing.
    #[inline(always)]
    pub(crate) fn lock(&mut self, placement: Placement) {
        let (shape, Placement { x, y, .. }) = (placement.shape(), placement);
        if y > 12 {
            return self.lock_high(placement);
        }
        // Each array is stored whole, since the evaluator's wide loads would wait for narrow stores.
        let (rows, columns, headroom) = (*shape.rows_at(y), *shape.columns_at(x), *shape.headroom_at(x));
        for (row, cells) in self.rows.iter_mut().zip(rows) {
            *row |= cells << (x % 16);
        }
        for (column, cells) in self.bands[0].iter_mut().zip(columns) {
            *column |= cells << y;
        }
        for (height, headroom) in self.heights.iter_mut().zip(headroom) {
            *height = (*height).max((y + 4).saturating_sub(headroom));
        }
        self.top = self.top.max(y + shape.height);
    }

    #[inline(never)]
    fn lock_high(&mut self, placement: Placement) {
        for (x, y) in placement.cells() {
            self.fill(x, y);
        }
    }

    /// Takes row `y` out, and moves what is above it down by one.
    #[inline(always)]
    fn remove_row(&mut self, y: usize) {
        if self.top > 16 {
            return self.remove_row_from_tall_stack(y);
        }
        let y = y % 16;
        self.rows.copy_within(y + 1..y + 17, y);
        let (below, mut heights) = ((1 << y) - 1, [0; 16]);
        for (column, height) in self.bands[0].iter_mut().zip(&mut heights) {
            *column = *column & below | *column >> 1 & !below;
            *height = bit_length(*column);
        }
        self.heights[..16].copy_from_slice(&heights);
        self.top = heights.into_iter().fold(0, u8::max);
    }

    fn remove_row_from_tall_stack(&mut self, y: usize) {
        self.rows.copy_within(y + 1.., y);
        self.rows[Self::ROWS - 1] = 0;
        let below = (1 << y) - 1;
        for x in 0..self.width() {
            let column = self.column(x);
            self.set_column(x, column & below | column >> 1 & !below);
        }
        self.top = self.heights.into_iter().fold(0, u8::max);
    }

    /// Moves every cell up a row, and fills the floor except at `hole`. The highest stored row must be empty.
    pub(crate) fn raise(&mut self, hole: usize) {
        self.rows.copy_within(..Self::ROWS - 1, 1);
        self.rows[0] = self.full_row & !(1 << hole);
        for x in 0..self.width() {
            self.set_column(x, self.column(x) << 1 | u64::from(x != hole));
        }
        self.top += 1;
    }

    /// Sets a column and its height. The caller must update `rows` and `top`.
    fn set_column(&mut self, x: usize, column: u64) {
        for (i, band) in self.bands.iter_mut().enumerate() {
            band[x] = (column >> (16 * i)) as u16;
        }
        self.heights[x] = (u64::BITS - column.leading_zeros()) as u8;
    }

    /// Fills one cell.
    pub(crate) fn fill(&mut self, x: usize, y: usize) {
        self.rows[y] |= 1 << x;
        self.bands[y / 16][x] |= 1 << (y % 16);
        self.heights[x] = self.heights[x].max(y as u8 + 1);
        self.top = self.top.max(y as u8 + 1);
    }

    /// The heights of columns `x` to `x + 3`, one byte each.
    #[inline(always)]
    fn heights_at(&self, x: u8) -> u32 {
        u32::from_le_bytes(*self.heights[usize::from(x % 16)..].first_chunk().expect("four heights are left"))
    }

    /// Rows `y` to `y + 3`, 16 bits each.
    #[inline(always)]
    fn rows_at(&self, y: u8) -> u64 {
        packed(self.rows[usize::from(y)..].first_chunk().expect("four rows above a placement"))
    }
}

const EACH_BYTE: u32 = 0x0101_0101;
const TOP_BITS: u32 = 0x80 * EACH_BYTE;

/// Compares four pairs of bytes below 128 at once. Where `a >= b`, the subtraction leaves the top bit alone.
#[inline(always)]
fn at_least(a: u32, b: u32) -> u32 {
    ((a | TOP_BITS) - b) & TOP_BITS
}

/// A placement's four rows, 16 bits each.
#[inline]
fn rows_of(placement: Placement) -> u64 {
    packed(&placement.shape().rows) << placement.x
}

#[inline]
fn packed(rows: &[u16; 4]) -> u64 {
    rows.iter().rev().fold(0, |above, &row| above << 16 | u64::from(row))
}

/// The number of bits needed to write `column`, taken from its exponent as a float. Unlike `leading_zeros`,
/// this compiles to vector instructions on every CPU.
#[inline]
fn bit_length(column: u16) -> u8 {
    ((f32::from(column).to_bits() >> 23) as u8).saturating_sub(126)
}
