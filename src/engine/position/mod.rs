mod general;
mod reaction;

pub(crate) use general::Risk;

use super::drops::{drops_of_shape, is_drop};
use super::rules::TopOut;
use super::scoring::Chains;
use super::shape::Shape;
use super::{Board, Clear, Piece, Placement, Placements, Rules, levels};
use crate::input::InputError;

/// A board under a rule set, without a piece queue. It is cheap to copy, so searches play on it.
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
    /// Whether the fast path applies: the rules are plain and the game is not lost.
    plain: bool,
    topped_out: bool,
    chains: Chains,
    /// The lines cleared, which set the level. The fast path has no levels, and does not count them.
    lines: u64,
    /// Garbage enters from below, so its rows are always the lowest ones. The fast path does not count them.
    garbage_rows: u8,
    /// The frames from the margin time to the latest lock.
    overtime: u32,
    /// Where the falling piece was going when the reaction time was up.
    planned: Option<Placement>,
}

/// Why the engine rejected a move. The game or position is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// There is no piece left to play.
    #[error("the game is over")]
    GameOver,
    /// The rules have no hold, it has been used for this piece, or no piece is left to come out.
    #[error("there is no hold to use")]
    NoHold,
    /// The placement is for the wrong piece. The second field is the piece to play.
    #[error("{0} was played, but the piece is {1}")]
    WrongPiece(Placement, Piece),
    /// A cell is filled already, or outside the walls.
    #[error("{0} overlaps the stack or a wall")]
    Collides(Placement),
    /// The cells are free, but the rules' movement does not lead there.
    #[error("{0} is not a resting place that the piece can reach")]
    Unreachable(Placement),
    /// The drop would top out, and such drops are not legal.
    #[error("{0} sticks out above the top")]
    SticksOut(Placement),
    /// A move was [planned](super::Game::plan) twice, or under rules that have no reaction time.
    #[error("there is no reaction time to plan for")]
    NoReactionTime,
}

impl<'r> Position<'r> {
    /// The empty board of `rules`.
    pub fn new(rules: &'r Rules) -> Self {
        let (board, chains) = (*rules.empty_board(), Chains::default());
        Self {
            board,
            rules,
            plain: rules.is_plain(),
            topped_out: false,
            chains,
            lines: 0,
            garbage_rows: 0,
            overtime: 0,
            planned: None,
        }
    }

    /// A position on `board`, which must have the size that `rules` give.
    ///
    /// ```
    /// # use tetris_sim::{Board, Position, Rules};
    /// let rules = Rules::default();
    /// assert!(Position::with_board(&rules, Board::new(10, 20)?).is_ok());
    /// assert!(Position::with_board(&rules, Board::new(6, 20)?).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
        difficult_clears: u32,
        lines: u64,
    ) -> Self {
        let [combo, difficult_clears] =
            [combo, difficult_clears].map(|count| count.try_into().unwrap_or(u16::MAX));
        let chains = Chains { combo, difficult_clears };
        Self { board, chains, lines, ..Self::new(rules) }
    }

    /// The same position, but topped out.
    pub(super) fn lost(self) -> Self {
        Self { topped_out: true, plain: false, ..self }
    }

    /// The lines that set the level.
    pub(super) fn level_lines(&self) -> u64 {
        self.lines
    }

    /// A copy that borrows `rules`, which must equal this position's rules.
    pub(crate) fn rebind<'new>(self, rules: &'new Rules) -> Position<'new> {
        debug_assert_eq!(self.rules, rules);
        let Self { board, rules: _, plain, topped_out, chains, lines, garbage_rows, overtime, planned } =
            self;
        Position { board, rules, plain, topped_out, chains, lines, garbage_rows, overtime, planned }
    }

    /// The position on a board in the format that [`Board::parse`] reads. If the rules allow cells in the
    /// hidden rows, the stack may reach into them.
    ///
    /// ```
    /// # use tetris_sim::{Position, Rules};
    /// let rules = Rules::default();
    /// let position = Position::parse(&rules, "#.........\n####..####")?;
    /// assert_eq!(position.board().heights(), [2, 1, 1, 1, 0, 0, 1, 1, 1, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse(rules: &'r Rules, text: &str) -> Result<Self, InputError> {
        Self::parse_with_warnings(rules, text, None, &mut Vec::new())
    }

    /// The locked cells.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> &'r Rules {
        self.rules
    }

    /// The level, which may set the gravity and multiply the score.
    ///
    /// ```
    /// # use tetris_sim::{Position, Rules};
    /// assert_eq!(Position::new(&Rules::preset("nes")?).level(), 18);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn level(&self) -> u32 {
        levels::level(self.rules.settings(), self.lines)
    }

    /// How many pieces in a row have just cleared lines. It is always 0 if the rules have no combo score,
    /// back-to-back factor or attack.
    #[inline]
    pub fn combo(&self) -> u32 {
        self.chains.combo.into()
    }

    /// Whether a tetris or T-spin would now be back-to-back. It is always false if the rules have no combo
    /// score, back-to-back factor or attack.
    #[inline]
    pub fn back_to_back(&self) -> bool {
        self.chains.difficult_clears > 0
    }

    /// How many of the last clears in a row were tetrises or spins. All but the first were back-to-back.
    #[inline]
    pub fn difficult_clears(&self) -> u32 {
        self.chains.difficult_clears.into()
    }

    #[inline]
    pub(crate) fn garbage_rows(&self) -> u8 {
        self.garbage_rows
    }

    /// The same position, with this many of its lowest rows counted as garbage.
    #[inline]
    pub(crate) fn with_garbage_rows(self, garbage_rows: u8) -> Self {
        Self { garbage_rows, ..self }
    }

    /// Sets the frame of the next lock, which may raise its attack.
    pub(super) fn set_time(&mut self, frames: u64) {
        if let Some(seconds) = self.rules.settings().margin_time {
            let margin = u64::from(seconds * levels::FRAMES_PER_SECOND);
            self.overtime = frames.saturating_sub(margin).try_into().unwrap_or(u32::MAX);
        }
    }

    /// Whether the last piece lost the game by where it locked. A game is also lost when the next
    /// piece has no placement: see [`can_place`](Self::can_place).
    #[inline]
    pub fn is_topped_out(&self) -> bool {
        self.topped_out
    }

    /// Every legal placement of `piece`: exactly those that [`play`](Self::play) accepts.
    ///
    /// Under `drop` movement, placements that top out are left out. Under other movement they are legal.
    /// Once a move is [planned](super::Game::plan), its piece has only the [`adjustments`](Self::adjustments).
    ///
    /// ```
    /// # use tetris_sim::{Piece, Placement, Position, Rules};
    /// // Only rules that move the piece with keys can tuck it under the overhang.
    /// let tuck = Placement::from_cells([(0, 0), (1, 0), (2, 0), (3, 0)]).unwrap();
    /// for (name, is_offered) in [("classic", false), ("guideline", true)] {
    ///     let rules = Rules::preset(name)?;
    ///     let position = Position::parse(&rules, "##........\n..........")?;
    ///     assert_eq!(position.placements(Piece::I).contains(&tuck), is_offered);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn placements(&self, piece: Piece) -> Placements {
        if !self.rules.is_drop_movement() || self.topped_out {
            return self.placements_in_general(piece);
        }
        let mut placements = Placements::default();
        for shape in Shape::indices(piece) {
            for drop in drops_of_shape(&self.board, shape) {
                if self.survives(drop) {
                    placements.push(drop);
                }
            }
        }
        placements
    }

    /// Whether `piece` has any legal placement.
    ///
    /// ```
    /// # use tetris_sim::{Piece, Position, Rules};
    /// let rules = Rules::preset("research")?.with_size(4, 4)?;
    /// let position = Position::parse(&rules, &"###.\n".repeat(4))?;
    /// assert!(position.can_place(Piece::I));
    /// assert!(!position.can_place(Piece::O));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn can_place(&self, piece: Piece) -> bool {
        self.is_plain_with_room() || self.can_place_in_general(piece)
    }

    /// Whether the fast path applies and every piece has a drop.
    #[inline(always)]
    pub(super) fn is_plain_with_room(&self) -> bool {
        self.plain && self.board.has_room_for_any_piece()
    }

    /// Whether the rules are plain drops with no hold, and the game is not lost.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.plain
    }

    /// Checks a placement, locks it and clears lines.
    ///
    /// ```
    /// # use tetris_sim::{Piece, Position, Rules};
    /// let rules = Rules::default();
    /// let start = Position::parse(&rules, "####..####\n####..####")?;
    /// let lines_cleared = |placement| {
    ///     let mut copy = start;
    ///     copy.play(placement).unwrap().lines
    /// };
    /// assert_eq!(start.placements(Piece::O).into_iter().map(lines_cleared).max(), Some(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn play(&mut self, placement: Placement) -> Result<Clear, IllegalMove> {
        if self.plain { self.play_plain(placement) } else { self.play_in_general(placement) }
    }

    /// Plays a placement that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_unchecked(&mut self, placement: Placement) -> Clear {
        if self.plain { self.lock_plain(placement) } else { self.lock(placement) }
    }

    /// Whether the `top_out` rule lets the game continue after this placement locks.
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
        drop.y() + drop.height() <= self.board.height() || self.fits_after_clearing(drop)
    }

    /// Whether a drop that sticks out is saved by the lines that it clears.
    #[inline(never)]
    fn fits_after_clearing(&self, drop: Placement) -> bool {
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
