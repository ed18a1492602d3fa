use super::dealer::Dealer;
use super::queue::Queue;
use super::rules::{Hold, Randomizer};
use super::{
    Board, Clear, Exchange, Garbage, IllegalMove, Move, Piece, Placement, Position, Random, Rules, Sequence,
};

/// One game, played one placement at a time. A clone is a complete saved game, with the same future pieces.
///
/// It borrows its [`Rules`]. [`OwnedGame`](super::OwnedGame) is the version that owns them.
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
    held: Option<Piece>,
    /// Whether the current piece came out of a hold that is allowed only once per piece.
    hold_used: bool,
    pending_garbage: u32,
}

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turn {
    /// This is the piece to play, and there is a legal move. Under `drop` movement, every legal move may
    /// start with a hold.
    Play(Piece),
    /// The game is lost.
    ToppedOut,
    /// A fixed sequence has been played to its end.
    OutOfPieces,
    /// The rules' `line_limit` has been reached.
    LineLimit,
}

/// The totals of a game so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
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
    pub(crate) fn add(&mut self, clear: Clear) {
        self.pieces += 1;
        self.score = self.score.saturating_add(clear.score);
        if clear.lines > 0 {
            self.lines += u64::from(clear.lines);
            self.attack += u64::from(clear.attack);
            self.clears[usize::from(clear.lines - 1)] += 1;
        }
    }
}

impl<'r> Game<'r> {
    /// A game on an empty board, with the pieces of `seed`.
    ///
    /// ```
    /// # use tetris_sim::{Game, Piece, Rules, Turn};
    /// let rules = Rules::default();
    /// assert_eq!(Game::new(&rules, 0).turn(), Turn::Play(Piece::O));
    /// assert_eq!(Game::new(&rules, 1).turn(), Turn::Play(Piece::Z));
    /// ```
    pub fn new(rules: &'r Rules, seed: u64) -> Self {
        Self::from_position(Position::new(rules), seed)
    }

    /// A game that starts at `position`, with the pieces of `seed`.
    ///
    /// ```
    /// # use tetris_sim::{Game, Position, Rules};
    /// let rules = Rules::default();
    /// let game = Game::from_position(Position::parse(&rules, "####..####")?, 7);
    /// assert_eq!(game.board().stack_height(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_position(position: Position<'r>, seed: u64) -> Self {
        Self::dealt_by(position, Dealer::seeded(seed))
    }

    /// A game that starts at `position` and deals `sequence`. Near the end of the sequence, the preview
    /// gets shorter.
    ///
    /// ```
    /// # use tetris_sim::{Game, Piece, Position, Rules, Turn};
    /// let rules = Rules::default();
    /// let mut game = Game::from_sequence(Position::new(&rules), "T".parse()?);
    /// assert_eq!(game.turn(), Turn::Play(Piece::T));
    /// game.play(game.moves()[0])?;
    /// assert_eq!(game.turn(), Turn::OutOfPieces);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_sequence(position: Position<'r>, sequence: Sequence) -> Self {
        Self::dealt_by(position, Dealer::fixed(sequence))
    }

    fn dealt_by(position: Position<'r>, dealer: Dealer) -> Self {
        let (queue, totals) = Default::default();
        let mut game =
            Self { position, queue, dealer, totals, held: None, hold_used: false, pending_garbage: 0 };
        for _ in 0..=position.rules().preview() {
            game.deal();
        }
        game
    }

    /// A game in progress, from what its player sees. `queue` has the piece to play and the preview.
    pub(crate) fn restored(
        position: Position<'r>,
        queue: &[Piece],
        held: Option<Piece>,
        bag: &[Piece],
        totals: Totals,
    ) -> Self {
        let (dealer, shown) = (Dealer::with_bag(bag), queue);
        let mut queue = Queue::default();
        for &piece in shown {
            queue.push(piece);
        }
        Self { position, queue, dealer, totals, held, hold_used: false, pending_garbage: 0 }
    }

    /// A game in progress under plain rules. The next piece of `dealer` is the one to play.
    pub(crate) fn resumed(position: Position<'r>, dealer: Dealer, totals: Totals) -> Self {
        Self { totals, ..Self::dealt_by(position, dealer) }
    }

    /// The same game with `piece` in hold, under rules that have one.
    pub(crate) fn holding(self, piece: Option<Piece>) -> Self {
        Self { held: piece, ..self }
    }

    /// A copy that borrows `rules`, which must equal this game's rules.
    pub(crate) fn rebind<'new>(&self, rules: &'new Rules) -> Game<'new> {
        let Self { position, queue, dealer, totals, held, hold_used, pending_garbage } = self.clone();
        Game { position: position.rebind(rules), queue, dealer, totals, held, hold_used, pending_garbage }
    }

    /// A copy with different future pieces. The pieces that the player has seen stay, and later ones come
    /// from `seed`.
    ///
    /// ```
    /// # use tetris_sim::{Game, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let game = Game::new(&rules, 7);
    /// let rollout = game.fork(123);
    /// assert_eq!(rollout.turn(), game.turn());
    /// assert!(rollout.preview().eq(game.preview()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn fork(&self, seed: u64) -> Self {
        Self { dealer: self.dealer.reseeded(seed), ..*self }
    }

    /// Draws the newest piece of a seeded game again, from `random`. No move has depended on that piece
    /// yet, so clones that do this before each turn diverge one piece sooner than forks do.
    #[inline]
    pub(crate) fn redeal_newest(&mut self, random: &mut Random) {
        if let Some(piece) = self.dealer.redeal(self.position.rules(), random) {
            self.queue.replace_back(piece);
        }
    }

    /// The piece to play, or why there is none.
    ///
    /// ```
    /// # use tetris_sim::{Game, Rules, Turn};
    /// let rules = Rules::default();
    /// let mut game = Game::new(&rules, 7);
    /// while let Turn::Play(_) = game.turn() {
    ///     game.play(game.moves()[0])?;
    /// }
    /// assert_eq!(game.turn(), Turn::ToppedOut);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn turn(&self) -> Turn {
        match self.queue.front() {
            Some(piece) if self.position.is_plain_with_room() => Turn::Play(piece),
            _ => self.turn_in_general(),
        }
    }

    #[inline(never)]
    fn turn_in_general(&self) -> Turn {
        let (position, rules) = (&self.position, self.position.rules());
        // A piece that cannot spawn cannot be held either. A drop has no spawn, so there a hold can save
        // the game.
        let saved_by_hold = || {
            rules.is_drop_movement() && self.piece_after_hold().is_some_and(|piece| position.can_place(piece))
        };
        match self.queue.front() {
            _ if position.is_topped_out() => Turn::ToppedOut,
            _ if rules.line_limit().is_some_and(|limit| self.totals.lines >= limit) => Turn::LineLimit,
            Some(piece) if position.can_place(piece) || saved_by_hold() => Turn::Play(piece),
            Some(_) => Turn::ToppedOut,
            None => Turn::OutOfPieces,
        }
    }

    /// Checks a move, plays it and deals the next piece.
    ///
    /// ```
    /// # use tetris_sim::{Game, IllegalMove, Piece, Placement, Position, Rules};
    /// let rules = Rules::default();
    /// let mut game = Game::from_sequence(Position::parse(&rules, "######....")?, "IO".parse()?);
    /// let flat = Placement::from_cells([(6, 0), (7, 0), (8, 0), (9, 0)]).unwrap();
    /// let clear = game.play(flat.into())?;
    /// assert_eq!((clear.lines, clear.score), (1, 100));
    ///
    /// // An illegal move changes nothing.
    /// assert_eq!(game.play(flat.into()), Err(IllegalMove::WrongPiece(flat, Piece::O)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn play(&mut self, chosen: Move) -> Result<Clear, IllegalMove> {
        let placement = chosen.placement();
        if !self.position.is_plain() || chosen.holds() || self.queue.front() != Some(placement.piece()) {
            return self.play_in_general(chosen);
        }
        let clear = self.position.play_plain(placement)?;
        self.finish_turn(clear);
        Ok(clear)
    }

    #[inline(never)]
    fn play_in_general(&mut self, chosen: Move) -> Result<Clear, IllegalMove> {
        let (Turn::Play(current), placement) = (self.turn(), chosen.placement()) else {
            return Err(IllegalMove::GameOver);
        };
        let piece =
            if chosen.holds() { self.piece_after_hold().ok_or(IllegalMove::NoHold)? } else { current };
        if placement.piece() != piece {
            return Err(IllegalMove::WrongPiece(placement, piece));
        }
        self.position.check(placement)?;
        if chosen.holds() {
            self.hold();
        }
        Ok(self.lock(placement))
    }

    /// Locks the current piece wherever it is, and deals the next.
    pub(super) fn lock(&mut self, placement: Placement) -> Clear {
        let clear = self.position.lock(placement);
        self.hold_used = false;
        self.finish_turn(clear);
        clear
    }

    /// Holds the current piece. [`piece_after_hold`](Self::piece_after_hold) must have given one.
    pub(super) fn hold(&mut self) {
        match std::mem::replace(&mut self.held, self.queue.pop()) {
            Some(held) => self.queue.push_front(held),
            None => self.deal(),
        }
        self.hold_used = self.position.rules().settings().hold == Hold::Once;
    }

    #[inline(always)]
    fn finish_turn(&mut self, clear: Clear) {
        self.totals.add(clear);
        self.queue.pop();
        self.deal();
    }

    #[inline]
    fn deal(&mut self) {
        if let Some(piece) = self.dealer.deal(self.position.rules()) {
            self.queue.push(piece);
        }
    }

    /// Adds lines of pending garbage. They enter when the next lock is [settled](Self::settle).
    pub fn receive(&mut self, lines: u32) {
        self.pending_garbage = self.pending_garbage.saturating_add(lines);
    }

    /// Call this after each lock in a game with garbage. The attack of `clear` cancels pending lines one
    /// for one. Then up to 10 of the remaining lines enter from below.
    ///
    /// ```
    /// # use tetris_sim::{Game, Garbage, Placement, Position, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let tetris_ready = Position::parse(&rules, &"#########.\n".repeat(5))?;
    /// let mut game = Game::from_sequence(tetris_ready, "IO".parse()?);
    /// game.receive(6);
    ///
    /// let upright = Placement::from_cells([(9, 0), (9, 1), (9, 2), (9, 3)]).unwrap();
    /// let clear = game.play(upright.into())?;
    /// let exchange = game.settle(clear, &mut Garbage::new(0));
    /// // The tetris cancels four lines, and the other two enter.
    /// assert_eq!((clear.attack, exchange.sent, exchange.holes().len()), (4, 0, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn settle(&mut self, clear: Clear, garbage: &mut Garbage) -> Exchange {
        let width = self.board().width();
        let exchange = garbage.exchange(clear.attack.into(), &mut self.pending_garbage, width);
        for hole in exchange.holes() {
            self.position.raise(hole);
        }
        exchange
    }

    /// The lines of garbage that have been received, and have neither entered nor been cancelled.
    #[inline]
    pub fn pending_garbage(&self) -> u32 {
        self.pending_garbage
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
    ///
    /// ```
    /// # use tetris_sim::{Game, Piece, Position, Rules};
    /// let rules = Rules::default().with_settings(["preview=2"])?;
    /// let game = Game::from_sequence(Position::new(&rules), "TIOS".parse()?);
    /// assert!(game.preview().eq([Piece::I, Piece::O]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn preview(&self) -> impl Iterator<Item = Piece> + Clone + use<> {
        self.queue.iter().skip(1)
    }

    /// The piece to play, even if it has no legal placement.
    pub(crate) fn current(&self) -> Option<Piece> {
        self.queue.front()
    }

    /// The piece in hold.
    #[inline]
    pub fn held(&self) -> Option<Piece> {
        self.held
    }

    /// The piece that a hold would bring: the held one, or else the next. `None` if a hold is not allowed.
    ///
    /// ```
    /// # use tetris_sim::{Game, Move, Piece, Position, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let mut game = Game::from_sequence(Position::new(&rules), "TIO".parse()?);
    /// assert_eq!(game.piece_after_hold(), Some(Piece::I));
    /// game.play(Move::after_hold(game.position().placements(Piece::I)[0]))?;
    /// assert_eq!((game.held(), game.piece_after_hold()), (Some(Piece::T), Some(Piece::T)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn piece_after_hold(&self) -> Option<Piece> {
        let allowed = self.position.rules().has_hold() && !self.hold_used;
        if allowed { self.held.or_else(|| self.preview().next()) } else { None }
    }

    /// The pieces left in the bag after the last one previewed, in the order of [`Piece::ALL`].
    ///
    /// An empty bag is refilled at once, so this is empty only if the randomizer is not `bag`.
    ///
    /// ```
    /// # use tetris_sim::{Game, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// // The current piece and five previews leave one piece in the first bag.
    /// assert_eq!(Game::new(&rules, 7).bag().count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bag(&self) -> impl Iterator<Item = Piece> + Clone + use<'r> {
        let settings = self.position.rules().settings();
        self.dealer.memory().bag(settings).filter(|_| settings.randomizer == Randomizer::Bag)
    }

    /// Every legal move: the current piece's placements, and then those after a hold.
    ///
    /// ```
    /// # use tetris_sim::{Game, Position, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let game = Game::from_sequence(Position::new(&rules), "OI".parse()?);
    /// let holds = game.moves().iter().filter(|chosen| chosen.holds()).count();
    /// assert_eq!((game.moves().len(), holds), (9 + 17, 17));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn moves(&self) -> Vec<Move> {
        let Turn::Play(piece) = self.turn() else { return Vec::new() };
        let mut moves: Vec<Move> = self.position.placements(piece).into_iter().map(Move::from).collect();
        if let Some(other) = self.piece_after_hold() {
            moves.extend(self.position.placements(other).into_iter().map(Move::after_hold));
        }
        moves
    }

    /// Pieces, lines and score so far.
    ///
    /// ```
    /// # use tetris_sim::{Game, Rules};
    /// let rules = Rules::default();
    /// let mut game = Game::new(&rules, 7);
    /// game.play(game.moves()[0])?;
    /// assert_eq!((game.totals().pieces, game.totals().lines), (1, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn totals(&self) -> &Totals {
        &self.totals
    }
}
