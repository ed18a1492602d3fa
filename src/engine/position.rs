use super::drops::{drops, is_drop};
use super::rules::TopOut;
use super::{Board, Piece, Placement, Placements, Rules};
use crate::input::InputError;

/// A board under a rule set, with no pieces to come: the cheap copy that a search plays on.
///
/// ```
/// use tetris_sim::{Piece, Position, Rules};
///
/// let rules = Rules::default();
/// let start = Position::new(&rules);
/// let mut next = start;
/// next.play(start.placements(Piece::O)[0])?;
/// assert_eq!((start.board().stack_height(), next.board().stack_height()), (0, 2));
/// # Ok::<(), tetris_sim::IllegalMove>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Position<'r> {
    board: Board,
    rules: &'r Rules,
}

/// What locking one piece earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clear {
    /// Lines cleared, from 0 to 4.
    pub lines: u8,
    /// Points scored.
    pub score: u64,
}

/// Why the engine refused a move. The game or position is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// There is no piece left to play.
    #[error("the game is over")]
    GameOver,
    /// The rules have no hold.
    #[error("there is no hold to use")]
    NoHold,
    /// The cells have the shape of another piece than the one to play, which is given.
    #[error("{0} was played, but the piece is {1}")]
    WrongPiece(Placement, Piece),
    /// A cell is filled already, or outside the walls.
    #[error("{0} overlaps the stack or a wall")]
    Collides(Placement),
    /// The cells are free, but the rules' movement does not lead there.
    #[error("{0} is not a resting place that the piece can reach")]
    Unreachable(Placement),
    /// It is a drop that loses, and those are not offered.
    #[error("{0} sticks out above the top")]
    SticksOut(Placement),
}

impl<'r> Position<'r> {
    /// The empty board of `rules`.
    pub fn new(rules: &'r Rules) -> Self {
        Self { board: *rules.empty_board(), rules }
    }

    /// A position on `board`, which must have the size that `rules` give.
    pub fn with_board(rules: &'r Rules, board: Board) -> Result<Self, InputError> {
        let (width, height) = (board.width(), board.height());
        if (width, height) != (rules.width(), rules.height()) {
            let cause = format!(
                "the board is {width}x{height}, but the rules are for {}x{}",
                rules.width(),
                rules.height()
            );
            return Err(InputError::new(cause));
        }
        Ok(Self { board, rules })
    }

    /// The locked cells.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules in force.
    #[inline]
    pub fn rules(&self) -> &'r Rules {
        self.rules
    }

    /// Every legal placement of `piece`: exactly those that [`play`](Self::play) accepts.
    pub fn placements(&self, piece: Piece) -> Placements {
        let mut placements = Placements::default();
        drops(&self.board, piece).filter(|&drop| self.survives(drop)).for_each(|drop| placements.push(drop));
        placements
    }

    /// Whether `piece` has any legal placement.
    #[inline]
    pub fn can_place(&self, piece: Piece) -> bool {
        // Every piece can lie flat in two rows.
        self.board.stack_height() + 2 <= self.board.height() || self.any_drop_survives(piece)
    }

    fn any_drop_survives(&self, piece: Piece) -> bool {
        drops(&self.board, piece).any(|drop| self.survives(drop))
    }

    /// Checks a placement, locks it and clears lines.
    #[inline(always)]
    pub fn play(&mut self, placement: Placement) -> Result<Clear, IllegalMove> {
        if !is_drop(&self.board, placement) || !self.survives(placement) {
            return Err(self.why_illegal(placement));
        }
        Ok(self.play_unchecked(placement))
    }

    /// Plays a placement that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_unchecked(&mut self, placement: Placement) -> Clear {
        let lines = self.board.place(placement);
        Clear { lines, score: self.rules.line_score(lines) }
    }

    /// Whether a drop leaves the stack inside the visible rows, when the rules look.
    #[inline]
    pub(crate) fn survives(&self, drop: Placement) -> bool {
        let excess = (drop.y() + drop.height()).saturating_sub(self.board.height());
        excess == 0
            || self.rules.top_out() == TopOut::AfterClear
                && excess <= self.board.rows_filled_by(drop).count_ones() as usize
    }

    #[cold]
    fn why_illegal(&self, placement: Placement) -> IllegalMove {
        if !self.board.fits(placement) {
            IllegalMove::Collides(placement)
        } else if is_drop(&self.board, placement) {
            IllegalMove::SticksOut(placement)
        } else {
            IllegalMove::Unreachable(placement)
        }
    }
}
