use std::fmt;

use super::shape::{SHAPES, Shape};
use super::{Board, Piece};

/// Whether a placement is a spin. It is always `None` under rules without T-spins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Spin {
    /// No spin.
    #[default]
    None,
    /// A mini T-spin, or the spin of another piece under rules that have `all_spins`.
    Mini,
    /// A full T-spin.
    Full,
}

/// Where a piece comes to rest: its four cells, and the spin that put it there.
///
/// `x` counts from the left and `y` from the floor, both from 0. Placements sort by orientation and
/// then from left to right, which is the order that breaks ties.
///
/// ```
/// use tetris_sim::{Piece, Placement};
///
/// let flat = Placement::from_cells([(3, 0), (4, 0), (5, 0), (6, 0)]).unwrap();
/// assert_eq!((flat.piece(), flat.x(), flat.y()), (Piece::I, 3, 0));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(C, align(4))]
pub struct Placement {
    /// An index into [`SHAPES`].
    pub(crate) shape: u8,
    pub(crate) x: u8,
    pub(crate) y: u8,
    pub(crate) spin: Spin,
}

impl Placement {
    #[inline]
    pub(crate) fn new(shape: u8, x: u8, y: u8) -> Self {
        Self { shape, x, y, spin: Spin::None }
    }

    /// The placement with these `(x, y)` cells, in any order.
    ///
    /// Returns `None` if the cells are not a tetromino, or lie outside the largest board.
    ///
    /// ```
    /// # use tetris_sim::{Piece, Placement};
    /// let tee = Placement::from_cells([(4, 1), (3, 0), (4, 0), (5, 0)]).unwrap();
    /// assert_eq!((tee.piece(), tee.width(), tee.height()), (Piece::T, 3, 2));
    /// assert_eq!(Placement::from_cells([(0, 0), (1, 0), (2, 0), (4, 0)]), None);
    /// ```
    pub fn from_cells(mut cells: [(usize, usize); 4]) -> Option<Self> {
        if cells.iter().any(|&(x, y)| x >= Board::MAX_WIDTH || y >= Board::ROWS) {
            return None;
        }
        cells.sort_by_key(|&(x, y)| (y, x));
        let left = cells.iter().map(|&(x, _)| x).min()?;
        let bottom = cells[0].1;
        let cells = cells.map(|(x, y)| ((x - left) as u8, (y - bottom) as u8));
        let shape = SHAPES.iter().position(|shape| shape.cells == cells)?;
        Some(Self::new(shape as u8, left as u8, bottom as u8))
    }

    /// The same cells, reached with this spin.
    ///
    /// ```
    /// # use tetris_sim::{Placement, Position, Rules, Spin};
    /// let rules = Rules::preset("guideline")?;
    /// let mut position = Position::parse(&rules, "##........\n#...######\n##.#######")?;
    /// let slot = Placement::from_cells([(1, 1), (2, 1), (3, 1), (2, 0)]).unwrap();
    /// let clear = position.play(slot.with_spin(Spin::Full))?;
    /// assert_eq!((clear.lines, clear.score), (2, 1200));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_spin(self, spin: Spin) -> Self {
        Self { spin, ..self }
    }

    /// The piece that has this shape.
    #[inline]
    pub fn piece(self) -> Piece {
        self.shape().piece
    }

    /// The `(x, y)` of each cell, from the bottom row up and then from left to right.
    ///
    /// ```
    /// # use tetris_sim::Placement;
    /// let tee = Placement::from_cells([(4, 1), (5, 0), (4, 0), (3, 0)]).unwrap();
    /// assert_eq!(tee.cells(), [(3, 0), (4, 0), (5, 0), (4, 1)]);
    /// ```
    #[inline]
    pub fn cells(self) -> [(usize, usize); 4] {
        self.shape().cells.map(|(x, y)| (usize::from(self.x + x), usize::from(self.y + y)))
    }

    /// The leftmost column that the piece fills.
    #[inline]
    pub fn x(self) -> usize {
        self.x.into()
    }

    /// The lowest row that the piece fills.
    #[inline]
    pub fn y(self) -> usize {
        self.y.into()
    }

    /// How many columns the piece spans.
    #[inline]
    pub fn width(self) -> usize {
        self.shape().width.into()
    }

    /// How many rows the piece spans.
    #[inline]
    pub fn height(self) -> usize {
        self.shape().height.into()
    }

    /// The spin that it is reached with.
    #[inline]
    pub fn spin(self) -> Spin {
        self.spin
    }

    /// The height of its middle, in half rows.
    #[inline]
    pub(crate) fn half_rows_up(self) -> i32 {
        i32::from(2 * self.y + self.shape().height - 1)
    }

    #[inline]
    pub(crate) fn shape(self) -> &'static Shape {
        &SHAPES[usize::from(self.shape)]
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at", self.piece())?;
        self.cells().iter().try_for_each(|(x, y)| write!(f, " ({x},{y})"))?;
        match self.spin {
            Spin::None => Ok(()),
            Spin::Mini => write!(f, " as a mini {}-spin", self.piece()),
            Spin::Full => f.write_str(" as a T-spin"),
        }
    }
}

impl fmt::Debug for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One turn: a placement, and whether to hold first.
///
/// A move without a hold is `placement.into()`.
///
/// ```
/// # use tetris_sim::{Move, Placement};
/// let square = Placement::from_cells([(0, 0), (1, 0), (0, 1), (1, 1)]).unwrap();
/// let chosen = Move::from(square);
/// assert_eq!((chosen.placement(), chosen.holds()), (square, false));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    placement: Placement,
    hold: bool,
}

impl Move {
    /// Holds the current piece, then places the one that comes out.
    ///
    /// ```
    /// # use tetris_sim::{Game, Move, Piece, Position, Rules, Turn};
    /// let rules = Rules::preset("guideline")?;
    /// let mut game = Game::from_sequence(Position::new(&rules), "TOI".parse()?);
    /// // The hold is empty, so holding the T brings the O.
    /// let square = game.position().placements(Piece::O)[0];
    /// game.play(Move::after_hold(square))?;
    /// assert_eq!((game.held(), game.turn()), (Some(Piece::T), Turn::Play(Piece::I)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn after_hold(placement: Placement) -> Self {
        Self { placement, hold: true }
    }

    /// Where the piece goes.
    #[inline]
    pub fn placement(self) -> Placement {
        self.placement
    }

    /// Whether the move starts with a hold.
    #[inline]
    pub fn holds(self) -> bool {
        self.hold
    }
}

impl From<Placement> for Move {
    #[inline]
    fn from(placement: Placement) -> Self {
        Self { placement, hold: false }
    }
}
