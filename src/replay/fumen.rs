//! Exporting a game as a fumen, the diagram format that Tetris players share.

use std::collections::VecDeque;

use fumen::{CellColor, Page, PieceType, RotationState};
use serde::Serialize;

use super::{Replay, Step, Summary, describe_clear, describe_ending};
use crate::engine::{Board, Piece, Placement};
use crate::error::Error;
use crate::input::InputError;
use crate::tbp::{Location, Orientation};
use crate::text::grouped;

const WIDTH: usize = 10;
const HEIGHT: usize = 23;
/// The pages are held in memory, so their number is limited.
pub(crate) const MAX_FUMEN_MOVES: usize = 100_000;

type Row = [CellColor; WIDTH];

/// A game in the fumen format, version 115. [`Replay::fumen`] makes one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fumen {
    /// One `v115@...` string per board, by seat. Each has a page per move and a page for the final board.
    pub boards: Vec<String>,
    /// Whether some cells were left out, because a fumen has only 23 rows.
    pub clipped: bool,
    /// How the game ended, and whether that matches the file.
    pub summary: Summary,
}

impl Replay {
    /// Plays the game and exports its `last` moves, or all of them if that is `None`.
    ///
    /// The limits are 100,000 moves and 10 columns. A narrower board gets a grey wall on its right.
    pub fn fumen(&self, last: Option<usize>) -> Result<Fumen, Error> {
        let moves = last.map_or(self.saved_pieces(), |last| self.saved_pieces().min(last as u64));
        if moves > MAX_FUMEN_MOVES as u64 {
            let limit = grouped(MAX_FUMEN_MOVES as u64);
            let cause = format!("a fumen can have at most {limit} moves; export only the game's last moves");
            return Err(InputError::too_large(cause).into());
        }
        let mut playback = self.playback()?;
        let pages = Pages::new(playback.games()[0].board(), last.unwrap_or(MAX_FUMEN_MOVES))?;
        let mut boards = vec![pages; self.rows.len()];
        while let Some(step) = playback.step()? {
            boards[step.seat].add(&step);
        }
        let summary = playback.finish()?;
        let clipped = boards.iter().any(Pages::is_clipped);
        let endings = summary
            .outcomes
            .iter()
            .zip(playback.games())
            .map(|(outcome, game)| describe_ending(outcome, game));
        let boards = boards.into_iter().zip(endings).map(|(pages, ending)| pages.encode(ending)).collect();
        Ok(Fumen { boards, clipped, summary })
    }
}

/// The latest moves of one board, with one page per move.
#[derive(Clone)]
struct Pages {
    /// The board, with each cell in the colour of its piece.
    field: Vec<Row>,
    /// A narrower board has a grey wall on its right, so that a fumen viewer clears its full rows.
    empty_row: Row,
    pages: VecDeque<Page>,
    max_pages: usize,
    /// The latest move that had cells above the top of a fumen.
    last_clipped: Option<u64>,
    moves: u64,
}

impl Pages {
    /// The cells of the board at the `start` are grey.
    fn new(start: &Board, max_pages: usize) -> Result<Self, InputError> {
        if start.width() > WIDTH {
            let cause = format!("a fumen is {WIDTH} columns wide, and this board has {}", start.width());
            return Err(InputError::new(cause));
        }
        let cell = |x, y| {
            if x >= start.width() || start.is_filled(x, y) { CellColor::Grey } else { CellColor::Empty }
        };
        let row = |y| std::array::from_fn(|x| cell(x, y));
        let (field, empty_row, pages) =
            ((0..Board::ROWS).map(row).collect(), row(Board::ROWS), VecDeque::new());
        Ok(Self { field, empty_row, pages, max_pages, last_clipped: None, moves: 0 })
    }

    fn add(&mut self, step: &Step<'_>) {
        let placement = step.chosen.placement();
        let (before, fits) = (self.visible(), placement.y() + placement.height() <= HEIGHT);
        for (x, y) in placement.cells() {
            self.field[y][x] = piece_type(placement.piece()).into();
        }
        self.moves = step.totals.pieces;
        if !fits || step.before.board().stack_height() > HEIGHT {
            self.last_clipped = Some(self.moves);
        }
        // A page's piece must be inside the field. If it is not, its visible cells are drawn as blocks.
        let (field, piece) =
            if fits { (before, Some(fumen_piece(placement))) } else { (self.visible(), None) };
        self.pages.push_back(Page { field, piece, comment: Some(Self::comment(step)), ..Page::default() });
        if self.pages.len() > self.max_pages {
            self.pages.pop_front();
        }
        if step.clear.lines > 0 {
            self.field.retain(|row| row.contains(&CellColor::Empty));
            self.field.resize(Board::ROWS, self.empty_row);
        }
        for hole in step.exchange.holes() {
            self.field.pop();
            self.field.insert(
                0,
                std::array::from_fn(|x| if x == hole { CellColor::Empty } else { CellColor::Grey }),
            );
        }
    }

    /// Whether any page leaves out cells above its top.
    fn is_clipped(&self) -> bool {
        self.last_clipped.is_some_and(|latest| self.moves - latest < self.pages.len() as u64)
    }

    /// Adds a page for the final board, with `ending` as its comment.
    fn encode(self, ending: String) -> String {
        let last = Page { field: self.visible(), comment: Some(ending), ..Page::default() };
        let mut pages: Vec<Page> = self.pages.into_iter().chain([last]).collect();
        // A viewer shows a comment until another replaces it, so a repeated comment is left out.
        let mut shown = Some(String::new());
        for page in &mut pages {
            if page.comment == shown {
                page.comment = None;
            } else {
                shown.clone_from(&page.comment);
            }
        }
        fumen::Fumen { pages, guideline: true }.encode()
    }

    fn visible(&self) -> [Row; HEIGHT] {
        std::array::from_fn(|y| self.field[y])
    }

    fn comment(step: &Step<'_>) -> String {
        let held = if step.chosen.holds() { Some(step.piece) } else { step.held };
        let clear = describe_clear(&step.clear, step.chosen.placement().piece());
        match held {
            Some(piece) if clear.is_empty() => format!("hold: {piece}"),
            Some(piece) => format!("hold: {piece}, {clear}"),
            None => clear,
        }
    }
}

fn piece_type(piece: Piece) -> PieceType {
    match piece {
        Piece::I => PieceType::I,
        Piece::O => PieceType::O,
        Piece::T => PieceType::T,
        Piece::S => PieceType::S,
        Piece::Z => PieceType::Z,
        Piece::J => PieceType::J,
        Piece::L => PieceType::L,
    }
}

/// A fumen gives a piece by its SRS centre and its rotation, as the Tetris Bot Protocol does.
fn fumen_piece(placement: Placement) -> fumen::Piece {
    let Location { orientation, x, y, .. } = Location::of(placement);
    let rotation = match orientation {
        Orientation::North => RotationState::North,
        Orientation::East => RotationState::East,
        Orientation::South => RotationState::South,
        Orientation::West => RotationState::West,
    };
    fumen::Piece { kind: piece_type(placement.piece()), rotation, x: x as u32, y: y as u32 }
}
