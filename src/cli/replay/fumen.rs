//! A game as a fumen, the diagram format that players share.

use std::collections::VecDeque;

use fumen::{CellColor, Fumen, Page, PieceType, RotationState};

use super::Step;
use super::text::clear_name;
use crate::engine::{Board, Piece, Placement, Rules};
use crate::input::InputError;

const WIDTH: usize = 10;
pub(super) const HEIGHT: usize = 23;

type Row = [CellColor; WIDTH];

/// The latest moves as pages, one a move.
pub(super) struct Pages {
    /// The board, with each cell in the colour of its piece.
    field: Vec<Row>,
    /// A narrower board has a grey wall to its right, so that its rows fill as a fumen's do.
    empty_row: Row,
    pages: VecDeque<Page>,
    most: usize,
    /// The latest move that had cells above the top of a fumen.
    clipped: Option<u64>,
    moves: u64,
}

impl Pages {
    /// Keeps the last `most` moves.
    pub(super) fn new(rules: &Rules, most: usize) -> Result<Self, InputError> {
        if rules.width() > WIDTH {
            let cause = format!("a fumen is {WIDTH} columns wide, and this board has {}", rules.width());
            return Err(InputError::new(cause));
        }
        let empty_row =
            std::array::from_fn(|x| if x < rules.width() { CellColor::Empty } else { CellColor::Grey });
        let (field, pages) = (vec![empty_row; Board::ROWS], VecDeque::new());
        Ok(Self { field, empty_row, pages, most, clipped: None, moves: 0 })
    }

    pub(super) fn add(&mut self, step: &Step<'_>) {
        let placement = step.play.placement();
        let (before, fits) = (self.visible(), placement.y() + placement.height() <= HEIGHT);
        for (x, y) in placement.cells() {
            self.field[y][x] = kind(placement.piece()).into();
        }
        self.moves = step.totals.pieces;
        if !fits || step.before.board().stack_height() > HEIGHT {
            self.clipped = Some(self.moves);
        }
        // A fumen's piece cannot stick out, so what shows of such a one is drawn into the field.
        let (field, piece) = if fits { (before, centred(placement)) } else { (self.visible(), None) };
        self.pages.push_back(Page { field, piece, comment: Some(Self::comment(step)), ..Page::default() });
        if self.pages.len() > self.most {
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
    pub(super) fn is_clipped(&self) -> bool {
        self.clipped.is_some_and(|latest| self.moves - latest < self.pages.len() as u64)
    }

    /// The pages, and one more with the last board and `ending`.
    pub(super) fn encode(self, ending: String) -> String {
        let last = Page { field: self.visible(), comment: Some(ending), ..Page::default() };
        let mut pages: Vec<Page> = self.pages.into_iter().chain([last]).collect();
        // A comment stays until another replaces it.
        let mut shown = String::new();
        for page in &mut pages {
            page.comment = page
                .comment
                .take()
                .filter(|comment| std::mem::replace(&mut shown, comment.clone()) != *comment);
        }
        Fumen { pages, guideline: true }.encode()
    }

    fn visible(&self) -> [Row; HEIGHT] {
        std::array::from_fn(|y| self.field[y])
    }

    fn comment(step: &Step<'_>) -> String {
        let held = if step.play.holds() { Some(step.piece) } else { step.held };
        let hold = held.map(|piece| format!("hold: {piece}"));
        let clear = Some(clear_name(&step.clear)).filter(|name| !name.is_empty());
        hold.into_iter().chain(clear).collect::<Vec<_>>().join(", ")
    }
}

fn kind(piece: Piece) -> PieceType {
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

/// The same cells as a fumen gives them: by the piece's centre under SRS, and the way that it faces.
fn centred(placement: Placement) -> Option<fumen::Piece> {
    // The cells beside the centre when it faces north.
    let mut others: [(isize, isize); 3] = match placement.piece() {
        Piece::I => [(-1, 0), (1, 0), (2, 0)],
        Piece::O => [(1, 0), (0, 1), (1, 1)],
        Piece::T => [(-1, 0), (1, 0), (0, 1)],
        Piece::S => [(-1, 0), (0, 1), (1, 1)],
        Piece::Z => [(1, 0), (0, 1), (-1, 1)],
        Piece::J => [(-1, 0), (1, 0), (-1, 1)],
        Piece::L => [(-1, 0), (1, 0), (1, 1)],
    };
    let cells = placement.cells();
    for rotation in [RotationState::North, RotationState::East, RotationState::South, RotationState::West] {
        let is_centre = |&&(x, y): &&(usize, usize)| {
            others
                .iter()
                .all(|&(dx, dy)| cells.contains(&(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))))
        };
        if let Some(&(x, y)) = cells.iter().find(is_centre) {
            return Some(fumen::Piece { kind: kind(placement.piece()), rotation, x: x as u32, y: y as u32 });
        }
        others = others.map(|(dx, dy)| (dy, -dx));
    }
    None
}
