use super::dealer::Dealer;
use super::queue::Queue;
use super::{Board, Clear, IllegalMove, Move, Piece, Position, Rules, Sequence};

/// One game, played a whole placement at a time. Cloning it saves it, future pieces included.
///
/// ```
/// use tetris_sim::{Game, Rules, Turn};
///
/// let rules = Rules::default();
/// let mut game = Game::new(&rules, 7);
/// while let Turn::Play(piece) = game.turn() {
///     game.play(game.position().placements(piece)[0].into())?;
/// }
/// assert_eq!(game.turn(), Turn::ToppedOut);
/// assert!(game.totals().pieces > 20);
/// # Ok::<(), tetris_sim::IllegalMove>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game<'r> {
    position: Position<'r>,
    queue: Queue,
    dealer: Dealer,
    totals: Totals,
}

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turn {
    /// This piece is to be played, and there is a legal move.
    Play(Piece),
    /// The game is lost.
    ToppedOut,
    /// A fixed sequence has been played to its end.
    OutOfPieces,
}

/// What a game has come to so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// Pieces locked.
    pub pieces: u64,
    /// Lines cleared.
    pub lines: u64,
    /// Points scored.
    pub score: u64,
    /// How many pieces cleared one, two, three and four lines.
    pub clears: [u64; 4],
    /// Lines of garbage earned, under rules that have attack.
    pub attack: u64,
}

impl Totals {
    #[inline]
    fn add(&mut self, clear: Clear) {
        self.pieces += 1;
        if clear.lines > 0 {
            self.lines += u64::from(clear.lines);
            self.score += clear.score;
            self.clears[usize::from(clear.lines - 1)] += 1;
        }
    }
}

impl<'r> Game<'r> {
    /// A game on an empty board, with the pieces of `seed`.
    pub fn new(rules: &'r Rules, seed: u64) -> Self {
        Self::from_position(Position::new(rules), seed)
    }

    /// A game that starts at `position`, with the pieces of `seed`.
    pub fn from_position(position: Position<'r>, seed: u64) -> Self {
        Self::dealt_by(position, Dealer::seeded(seed))
    }

    /// A game that starts at `position` and deals `sequence`. The preview runs out with it.
    pub fn from_sequence(position: Position<'r>, sequence: Sequence) -> Self {
        Self::dealt_by(position, Dealer::Fixed { sequence, next: 0 })
    }

    fn dealt_by(position: Position<'r>, dealer: Dealer) -> Self {
        let mut game = Self { position, queue: Queue::default(), dealer, totals: Totals::default() };
        (0..=position.rules().preview()).for_each(|_| game.deal());
        game
    }

    /// A copy with a fresh future: what the player has seen stays, and later pieces come from `seed`.
    #[must_use]
    pub fn fork(&self, seed: u64) -> Self {
        Self { dealer: Dealer::seeded(seed), ..*self }
    }

    /// The piece to play, or why there is none.
    #[inline]
    pub fn turn(&self) -> Turn {
        match self.queue.front() {
            Some(piece) if self.position.can_place(piece) => Turn::Play(piece),
            Some(_) => Turn::ToppedOut,
            None => Turn::OutOfPieces,
        }
    }

    /// Checks a move, plays it and deals the next piece.
    #[inline(always)]
    pub fn play(&mut self, chosen: Move) -> Result<Clear, IllegalMove> {
        let (piece, placement) = (self.queue.front().ok_or(IllegalMove::GameOver)?, chosen.placement());
        if chosen.holds() {
            return Err(IllegalMove::NoHold);
        }
        if placement.piece() != piece {
            return Err(IllegalMove::WrongPiece(placement, piece));
        }
        let clear = self.position.play(placement)?;
        self.totals.add(clear);
        self.queue.pop();
        self.deal();
        Ok(clear)
    }

    #[inline]
    fn deal(&mut self) {
        if let Some(piece) = self.dealer.deal(self.position.rules()) {
            self.queue.push(piece);
        }
    }

    /// The board and the rules.
    #[inline]
    pub fn position(&self) -> &Position<'r> {
        &self.position
    }

    /// The locked cells.
    #[inline]
    pub fn board(&self) -> &Board {
        self.position.board()
    }

    /// The pieces shown after the current one, the next one first.
    #[inline]
    pub fn preview(&self) -> impl Iterator<Item = Piece> + Clone + use<> {
        self.queue.iter().skip(1)
    }

    /// Pieces, lines and score so far.
    #[inline]
    pub fn totals(&self) -> &Totals {
        &self.totals
    }
}
