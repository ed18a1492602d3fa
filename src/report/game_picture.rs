//! One game as text, as SVG or as pixels.

use std::fmt;

use maud::html;

use crate::engine::shape::Shape;
use crate::engine::{Game, LiveGame, Piece, Placement, Turn};

type Colour = [u8; 3];

const BACKGROUND: Colour = [0x14, 0x16, 0x1c];
const EMPTY: Colour = [0x24, 0x28, 0x32];
const LOCKED: Colour = [0x9a, 0xa1, 0xb2];
/// In the order of [`Piece::ALL`].
const PIECES: [Colour; 7] = [
    [0x31, 0xc7, 0xef],
    [0xf7, 0xd3, 0x08],
    [0xb0, 0x5c, 0xd6],
    [0x42, 0xb6, 0x42],
    [0xef, 0x40, 0x49],
    [0x5a, 0x75, 0xe0],
    [0xef, 0x89, 0x21],
];
/// The rows above the visible ones. They show the piece to play, and any cells that are that high.
const SPAWN_ROWS: usize = 4;
/// A piece in a side panel takes 4 columns and 2 rows, with a gap after each.
const SLOT: (usize, usize) = (5, 3);
const PIXELS_PER_CELL: usize = 16;

/// A picture of a game: the hold on the left, the board with the piece to play above it, and the preview on
/// the right. Its size depends only on the rules, so the pictures of one game can be the frames of a video.
///
/// `Display` gives it as text.
///
/// ```
/// use tetris_sim::report::GamePicture;
/// use tetris_sim::{Game, Position, Rules};
///
/// let rules = Rules::default().with_size(6, 4)?;
/// let picture = GamePicture::new(&Game::from_sequence(Position::parse(&rules, "##..##")?, "OT".parse()?));
/// assert!(picture.to_string().contains("| # # . . # # |"));
/// let (width, height) = picture.size();
/// assert_eq!(picture.to_rgb().len(), width * height * 3);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct GamePicture {
    /// The top row first.
    rows: Vec<Vec<Cell>>,
    /// The board's columns, and the rows from its top visible one to its floor.
    well: (std::ops::Range<usize>, std::ops::Range<usize>),
    caption: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cell {
    Outside,
    Empty,
    Locked,
    Piece(Piece),
}

impl GamePicture {
    /// A game that is played by placements.
    pub fn new(game: &Game<'_>) -> Self {
        let board = game.board();
        let waiting = |piece| {
            let flat = flat(piece);
            Placement::new(flat.shape, ((board.width() - flat.width()) / 2) as u8, board.height() as u8 + 1)
        };
        Self::with_piece(game, if let Turn::Play(piece) = game.turn() { Some(waiting(piece)) } else { None })
    }

    /// A game that is played by keys, with its falling piece.
    pub fn of_live(live: &LiveGame<'_>) -> Self {
        Self::with_piece(live.game(), live.falling())
    }

    fn with_piece(game: &Game<'_>, piece: Option<Placement>) -> Self {
        let (board, rules, totals) = (game.board(), game.position().rules(), game.totals());
        let (left, board_rows) = (1 + SLOT.0 * usize::from(rules.has_hold()), board.height() + SPAWN_ROWS);
        let (right, slots_per_column) = (left + board.width() + 1, (board.height() + 1) / SLOT.1);
        let columns = right + SLOT.0 * rules.preview().div_ceil(slots_per_column);
        let mut rows = vec![vec![Cell::Outside; columns]; board_rows + 1];
        for (y, row) in rows[..board_rows].iter_mut().rev().enumerate() {
            let empty = if y < board.height() { Cell::Empty } else { Cell::Outside };
            for (x, cell) in row[left..][..board.width()].iter_mut().enumerate() {
                *cell = if board.is_filled(x, y) { Cell::Locked } else { empty };
            }
        }
        let mut draw = |placement: Placement, left: usize, floor: usize| {
            for (x, y) in placement.cells().into_iter().filter(|&(_, y)| y <= floor) {
                rows[floor - y][left + x] = Cell::Piece(placement.piece());
            }
        };
        piece.into_iter().for_each(|piece| draw(piece, left, board_rows - 1));
        game.held().into_iter().for_each(|held| draw(flat(held), 1, SPAWN_ROWS + 1));
        for (slot, next) in game.preview().enumerate() {
            let (column, row) = (slot / slots_per_column, slot % slots_per_column);
            draw(flat(next), right + SLOT.0 * column, SPAWN_ROWS + 1 + SLOT.1 * row);
        }
        let ending = if piece.is_none() { ", game over" } else { "" };
        let caption =
            format!("pieces {}, lines {}, score {}{ending}", totals.pieces, totals.lines, totals.score);
        Self { rows, well: (left..left + board.width(), SPAWN_ROWS..board_rows), caption }
    }

    /// The width and the height of [`to_rgb`](Self::to_rgb), in pixels.
    pub fn size(&self) -> (usize, usize) {
        (self.rows[0].len() * PIXELS_PER_CELL, self.rows.len() * PIXELS_PER_CELL)
    }

    /// The red, green and blue of each pixel, with the top row first.
    pub fn to_rgb(&self) -> Vec<u8> {
        let (width, height) = self.size();
        let pixel = |x: usize, y: usize| {
            let is_gap = x.is_multiple_of(PIXELS_PER_CELL) || y.is_multiple_of(PIXELS_PER_CELL);
            if is_gap { BACKGROUND } else { self.rows[y / PIXELS_PER_CELL][x / PIXELS_PER_CELL].colour() }
        };
        (0..width * height).flat_map(|index| pixel(index % width, index / width)).collect()
    }

    /// An SVG image, with the totals below the board.
    pub fn to_svg(&self) -> String {
        let ((width, height), size) = (self.size(), PIXELS_PER_CELL);
        // A character of the caption is about 7 pixels wide.
        let (width, caption_y) = (width.max(7 * self.caption.len() + 2 * size), height + size / 4);
        let hex = |[red, green, blue]: Colour| format!("#{red:02x}{green:02x}{blue:02x}");
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height + size) {
                rect width="100%" height="100%" fill=(hex(BACKGROUND)) {}
                @for (y, row) in self.rows.iter().enumerate() {
                    @for (x, cell) in row.iter().enumerate().filter(|(_, cell)| **cell != Cell::Outside) {
                        rect x=(x * size) y=(y * size) width=(size - 1) height=(size - 1) fill=(hex(cell.colour())) {}
                    }
                }
                text x=(size) y=(caption_y) fill=(hex(LOCKED)) font-family="monospace" font-size="11" { (self.caption) }
            }
        };
        svg.into_string()
    }
}

/// The piece as it is usually shown: lying down, on its longest side.
fn flat(piece: Piece) -> Placement {
    let shapes = Shape::indices(piece).map(|shape| Placement::new(shape, 0, 0));
    shapes
        .max_by_key(|shape| shape.shape().rows[0].count_ones() + shape.width() as u32)
        .expect("a piece has a shape")
}

impl Cell {
    fn colour(self) -> Colour {
        match self {
            Self::Outside => BACKGROUND,
            Self::Empty => EMPTY,
            Self::Locked => LOCKED,
            Self::Piece(piece) => PIECES[piece as usize],
        }
    }
}

impl fmt::Display for GamePicture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (columns, rows) = &self.well;
        let symbol = |x: usize, y: usize| {
            let is_wall = x + 1 == columns.start || x == columns.end;
            match self.rows[y][x] {
                Cell::Piece(piece) => piece.letter(),
                Cell::Locked => '#',
                Cell::Empty => '.',
                Cell::Outside if is_wall && rows.contains(&y) => '|',
                Cell::Outside if is_wall && y == rows.end => '+',
                Cell::Outside if columns.contains(&x) && y == rows.end => '-',
                Cell::Outside => ' ',
            }
        };
        let line = |y: usize| (0..self.rows[y].len()).flat_map(|x| [symbol(x, y), ' ']).collect::<String>();
        for line in (0..self.rows.len()).map(line).skip_while(|line| line.trim().is_empty()) {
            writeln!(f, "{}", line.trim_end())?;
        }
        f.write_str(&self.caption)
    }
}
