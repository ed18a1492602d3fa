//! Which piece each cell of a board came from. The engine knows only whether a cell is filled.

use crate::engine::{Board, Piece, Placement};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tile {
    Empty,
    Of(Piece),
    /// Garbage, or a cell whose piece is not known.
    Grey,
}

type Row = [Tile; Board::MAX_WIDTH];
const EMPTY_ROW: Row = [Tile::Empty; Board::MAX_WIDTH];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tiles {
    /// From the floor to the top of the stack.
    rows: Vec<Row>,
    width: usize,
}

impl Tiles {
    pub(crate) fn of(board: &Board) -> Self {
        let mut tiles = Self { rows: Vec::new(), width: board.width() };
        tiles.sync_with(board);
        tiles
    }

    pub(crate) fn tile(&self, x: usize, y: usize) -> Tile {
        self.rows.get(y).map_or(Tile::Empty, |row| row[x])
    }

    pub(crate) fn lock(&mut self, placement: Placement) {
        self.rows.resize(self.rows.len().max(placement.y() + placement.height()), EMPTY_ROW);
        placement.cells().into_iter().for_each(|(x, y)| self.rows[y][x] = Tile::Of(placement.piece()));
    }

    /// Applies what follows a [`lock`](Self::lock): removes the rows in the mask `cleared`, and adds
    /// `garbage` rows at the bottom. `board` is the result in the engine.
    pub(crate) fn settle(&mut self, cleared: u64, garbage: usize, board: &Board) {
        let kept = (0..).zip(&self.rows).filter(|(y, _)| cleared >> y & 1 == 0).map(|(_, row)| *row);
        self.rows = std::iter::repeat_n(EMPTY_ROW, garbage).chain(kept).collect();
        self.sync_with(board);
    }

    /// Makes the filled cells match those of `board`. Any new ones are grey.
    fn sync_with(&mut self, board: &Board) {
        self.rows.resize(board.stack_height(), EMPTY_ROW);
        for (y, row) in self.rows.iter_mut().enumerate() {
            for (x, tile) in row[..self.width].iter_mut().enumerate() {
                *tile = match (board.is_filled(x, y), *tile) {
                    (false, _) => Tile::Empty,
                    (true, Tile::Empty) => Tile::Grey,
                    (true, coloured) => coloured,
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
    fn colours_move_down_after_a_clear_and_up_after_garbage() {
        let rules = Rules::default().with_size(4, 8).unwrap();
        let board = |text| *Position::parse(&rules, text).unwrap().board();
        let mut tiles = Tiles::of(&board("#..."));
        tiles.lock(Placement::from_cells([(1, 0), (2, 0), (3, 0), (2, 1)]).unwrap());
        tiles.settle(0b1, 2, &board("..#.\n#.##\n.###"));
        let column = |x| [0, 1, 2, 3].map(|y| tiles.tile(x, y));
        assert_eq!(column(2), [Tile::Grey, Tile::Grey, Tile::Of(Piece::T), Tile::Empty]);
        assert_eq!(column(1), [Tile::Grey, Tile::Empty, Tile::Empty, Tile::Empty]);
    }
}
