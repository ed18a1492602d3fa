mod general;

pub(crate) use general::Risk;

use super::drops::{drops, is_drop};
use super::rules::TopOut;
use super::scoring::Chains;
use super::{Board, Clear, Piece, Placement, Placements, Rules, levels};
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
    /// Whether the short path serves: the rules are plain and the game is not lost.
    plain: bool,
    topped_out: bool,
    chains: Chains,
    /// Lines cleared, for the level. The short path has no levels, and does not count them.
    lines: u64,
}

/// Why the engine refused a move. The game or position is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// There is no piece left to play.
    #[error("the game is over")]
    GameOver,
    /// The rules have no hold, it has been used for this piece, or no piece is left to come out.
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
        let (board, chains) = (*rules.empty_board(), Chains::default());
        Self { board, rules, plain: rules.is_plain(), topped_out: false, chains, lines: 0 }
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
        Ok(Self { board, ..Self::new(rules) })
    }

    /// A position in the middle of a game, after `lines` lines. `board` has the size that `rules` give.
    pub(crate) fn restored(
        rules: &'r Rules,
        board: Board,
        combo: u32,
        back_to_back: bool,
        lines: u64,
    ) -> Self {
        let chains = Chains { combo: combo.try_into().unwrap_or(u16::MAX), back_to_back };
        Self { board, chains, lines, ..Self::new(rules) }
    }

    /// A copy that borrows `rules`, which must equal this position's rules.
    pub(crate) fn rebind<'new>(self, rules: &'new Rules) -> Position<'new> {
        debug_assert_eq!(self.rules, rules);
        let Self { board, rules: _, plain, topped_out, chains, lines } = self;
        Position { board, rules, plain, topped_out, chains, lines }
    }

    /// The position on a board in the form that [`Board::parse`] reads. Under rules that let play go on
    /// with cells in the hidden rows, the stack may reach into those.
    pub fn parse(rules: &'r Rules, text: &str) -> Result<Self, InputError> {
        let hidden = match rules.top_out() {
            TopOut::BlockedSpawn | TopOut::Overlap => rules.rotation().hidden_rows.into(),
            _ => 0,
        };
        Self::with_board(rules, Board::parse_with_hidden_rows(text, rules.width(), rules.height(), hidden)?)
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

    /// The level, which may set the gravity and multiply the score.
    pub fn level(&self) -> u32 {
        levels::level(self.rules.settings(), self.lines)
    }

    /// How many pieces in a row have just cleared lines. It stays 0 under rules that reward no chains.
    #[inline]
    pub fn combo(&self) -> u32 {
        self.chains.combo.into()
    }

    /// Whether a tetris or T-spin would now be back-to-back. Never under rules that reward no chains.
    #[inline]
    pub fn back_to_back(&self) -> bool {
        self.chains.back_to_back
    }

    /// Whether the last piece lost the game by where it locked. A game is also lost when the next
    /// piece has no placement: see [`can_place`](Self::can_place).
    #[inline]
    pub fn is_topped_out(&self) -> bool {
        self.topped_out
    }

    /// Every legal placement of `piece`: exactly those that [`play`](Self::play) accepts.
    ///
    /// Drops that lose are left out. Under other movement, placements that lose are legal.
    pub fn placements(&self, piece: Piece) -> Placements {
        if !self.rules.is_drop_movement() || self.topped_out {
            return self.placements_by_keys(piece);
        }
        let mut placements = Placements::default();
        drops(&self.board, piece).filter(|&drop| self.survives(drop)).for_each(|drop| placements.push(drop));
        placements
    }

    /// Whether `piece` has any legal placement.
    #[inline]
    pub fn can_place(&self, piece: Piece) -> bool {
        self.is_plain_and_roomy() || self.can_place_in_general(piece)
    }

    /// Whether the short path serves and any piece has a drop.
    #[inline(always)]
    pub(super) fn is_plain_and_roomy(&self) -> bool {
        self.plain && self.board.has_room_for_any_piece()
    }

    /// Whether the rules are plain drops with no hold, and the game is not lost.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.plain
    }

    /// Checks a placement, locks it and clears lines.
    #[inline(always)]
    pub fn play(&mut self, placement: Placement) -> Result<Clear, IllegalMove> {
        if self.plain { self.play_plain(placement) } else { self.play_in_general(placement) }
    }

    /// Plays a placement that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_unchecked(&mut self, placement: Placement) -> Clear {
        if self.plain { self.lock_plain(placement) } else { self.lock(placement) }
    }

    /// Whether the game goes on once a placement has locked, as far as `top_out` is concerned.
    #[inline]
    pub(crate) fn survives(&self, placement: Placement) -> bool {
        if self.plain { self.survives_plain(placement) } else { self.survives_in_general(placement) }
    }

    #[inline(always)]
    pub(super) fn play_plain(&mut self, placement: Placement) -> Result<Clear, IllegalMove> {
        if !is_drop(&self.board, placement) || !self.survives_plain(placement) {
            return Err(self.why_illegal(placement));
        }
        Ok(self.lock_plain(placement))
    }

    #[inline(always)]
    fn lock_plain(&mut self, placement: Placement) -> Clear {
        let lines = self.board.place(placement);
        let perfect = self.board.stack_height() == 0;
        Clear { lines, score: self.rules.line_score(lines), perfect, ..Clear::default() }
    }

    #[inline(always)]
    fn survives_plain(&self, drop: Placement) -> bool {
        drop.y() + drop.height() <= self.board.height() || self.clears_its_excess(drop)
    }

    /// Whether a drop that sticks out is saved by the lines that it clears.
    #[inline(never)]
    fn clears_its_excess(&self, drop: Placement) -> bool {
        let lines = self.board.rows_filled_by(drop).count_ones() as usize;
        self.rules.top_out() == TopOut::AfterClear && drop.y() + drop.height() - lines <= self.board.height()
    }

    #[cold]
    fn why_illegal(&self, placement: Placement) -> IllegalMove {
        if self.topped_out {
            IllegalMove::GameOver
        } else if !self.board.fits(placement) {
            IllegalMove::Collides(placement)
        } else if self.rules.is_drop_movement() && is_drop(&self.board, placement) {
            IllegalMove::SticksOut(placement)
        } else {
            IllegalMove::Unreachable(placement)
        }
    }
}
