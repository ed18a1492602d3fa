//! A 10x20 board that is cheap to copy and to play on.

use crate::{Board, Placement};

pub(super) const WIDTH: usize = 10;
pub(super) const HEIGHT: usize = 20;
const FULL_ROW: u16 = (1 << WIDTH) - 1;

/// The same cells twice: bit `y` of `columns[x]`, and bit `x` of `rows[y]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stack {
    pub(super) columns: [u32; WIDTH],
    /// The four rows above the top are always empty.
    pub(super) rows: [u16; HEIGHT + 4],
}

impl Stack {
    /// The visible rows of a board.
    pub(super) fn of(board: &Board) -> Self {
        Self {
            columns: std::array::from_fn(|x| board.column(x) as u32 & ((1 << HEIGHT) - 1)),
            rows: std::array::from_fn(|y| if y < HEIGHT { board.row(y) } else { 0 }),
        }
    }

    /// The stack after a placement, and the lines that it clears. `None` if the piece overlaps or sticks out.
    #[inline(always)]
    pub(super) fn after(mut self, placement: Placement) -> Option<(Self, u8)> {
        for (x, y) in placement.cells() {
            if y >= HEIGHT || self.columns[x] >> y & 1 == 1 {
                return None;
            }
            self.columns[x] |= 1 << y;
            self.rows[y] |= 1 << x;
        }
        let mut lines = 0;
        for y in (placement.y()..placement.y() + placement.height()).rev() {
            if self.rows[y] == FULL_ROW {
                let below = (1 << y) - 1;
                self.columns = self.columns.map(|column| column & below | column >> 1 & !below);
                self.rows.copy_within(y + 1.., y);
                lines += 1;
            }
        }
        Some((self, lines))
    }

    #[inline(always)]
    pub(super) fn empty_cells_in_row(&self, y: usize) -> usize {
        WIDTH - self.rows[y].count_ones() as usize
    }
}
