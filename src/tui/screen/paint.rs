//! Which piece each cell of a board came from. The engine knows only whether a cell is filled.

use crate::engine::{Board, Piece, Placement};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tile {
    Empty,
    Of(Piece),
    /// Garbage, or a cell that was there before anyone looked.
    Grey,
}

type Row = [Tile; Board::MAX_WIDTH];
const EMPTY_ROW: Row = [Tile::Empty; Board::MAX_WIDTH];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Paint {
    /// From the floor to the top of the stack.
    rows: Vec<Row>,
    width: usize,
}

impl Paint {
    pub(crate) fn of(board: &Board) -> Self {
        let mut paint = Self { rows: Vec::new(), width: board.width() };
        paint.agree_with(board);
        paint
    }

    pub(crate) fn tile(&self, x: usize, y: usize) -> Tile {
        self.rows.get(y).map_or(Tile::Empty, |row| row[x])
    }

    pub(crate) fn lock(&mut self, placement: Placement) {
        self.rows.resize(self.rows.len().max(placement.y() + placement.height()), EMPTY_ROW);
        placement.cells().into_iter().for_each(|(x, y)| self.rows[y][x] = Tile::Of(placement.piece()));
    }

    /// Follows what came after a [`lock`](Self::lock): the rows in the mask `cleared` went, `garbage` rows
    /// entered, and that left `board`.
    pub(crate) fn settle(&mut self, cleared: u64, garbage: usize, board: &Board) {
        let kept = (0..).zip(&self.rows).filter(|(y, _)| cleared >> y & 1 == 0).map(|(_, row)| *row);
        self.rows = std::iter::repeat_n(EMPTY_ROW, garbage).chain(kept).collect();
        self.agree_with(board);
    }

    /// The engine has the last word on which cells are filled.
    fn agree_with(&mut self, board: &Board) {
        self.rows.resize(board.stack_height(), EMPTY_ROW);
        for (y, row) in self.rows.iter_mut().enumerate() {
            for (x, tile) in row[..self.width].iter_mut().enumerate() {
                *tile = match (board.is_filled(x, y), *tile) {
                    (false, _) => Tile::Empty,
                    (true, Tile::Empty) => Tile::Grey,
                    (true, painted) => painted,
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Position, Rules};

    #[test]
    fn colours_come_down_with_a_clear_and_go_up_with_garbage() {
        let rules = Rules::default().with_size(4, 8).unwrap();
        let board = |text| *Position::parse(&rules, text).unwrap().board();
        let mut paint = Paint::of(&board("#..."));
        paint.lock(Placement::from_cells([(1, 0), (2, 0), (3, 0), (2, 1)]).unwrap());
        paint.settle(0b1, 2, &board("..#.\n#.##\n.###"));
        let column = |x| [0, 1, 2, 3].map(|y| paint.tile(x, y));
        assert_eq!(column(2), [Tile::Grey, Tile::Grey, Tile::Of(Piece::T), Tile::Empty]);
        assert_eq!(column(1), [Tile::Grey, Tile::Empty, Tile::Empty, Tile::Empty]);
    }
}
