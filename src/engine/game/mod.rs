mod clock;
mod garbage;
mod reaction;
mod saved;

use super::dealer::Dealer;
use super::incoming::Incoming;
use super::pending::Pending;
use super::queue::Queue;
use super::rules::{Hold, Randomizer};
use super::{
    Board, Clear, Clock, IllegalMove, Move, Piece, Placement, Position, Random, Rules, Sequence, Totals,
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
    /// Whether the fast path applies: the position is plain, and there is no garbage to add or to count.
    plain: bool,
    clock: Clock,
    pending: Pending,
    /// The lines that it has sent after cancelling, up to the end of the opener.
    sent_in_opener: u32,
    incoming: Option<Box<Incoming>>,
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
    /// The rules' [`Goal`](super::Goal) has been reached.
    Goal,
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
    /// In a cheese race, an empty board gets its first rows of garbage. Any other board starts as it is, and
    /// the rows at its bottom that have exactly one hole count as garbage.
    ///
    /// ```
    /// # use tetris_sim::{Game, Position, Rules};
    /// let rules = Rules::default();
    /// let game = Game::from_position(Position::parse(&rules, "####..####")?, 7);
    /// assert_eq!(game.board().stack_height(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_position(position: Position<'r>, seed: u64) -> Self {
        Self::start(position, Dealer::seeded(seed), seed)
    }

    /// A game that starts at `position` and deals `sequence`. Near the end of the sequence, the preview
    /// gets shorter. A cheese race gets the holes of seed 0.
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
        Self::start(position, Dealer::fixed(sequence), 0)
    }

    /// `seed` decides the holes of a cheese race.
    pub(super) fn start(position: Position<'r>, dealer: Dealer, seed: u64) -> Self {
        let mut game = Self::without_pieces(position.with_garbage_rows(0), dealer, Totals::default());
        for _ in 0..=position.rules().preview() {
            game.deal();
        }
        game.totals.peak_height.raise_to(position.board().stack_height() as u64);
        if position.rules().settings().goal_garbage.is_some() {
            game.start_cheese(seed);
        }
        game
    }

    #[inline(always)]
    fn without_pieces(position: Position<'r>, dealer: Dealer, totals: Totals) -> Self {
        Self {
            position,
            queue: Queue::default(),
            dealer,
            totals,
            held: None,
            hold_used: false,
            plain: position.is_plain(),
            clock: position.rules().clock(),
            pending: Pending::default(),
            sent_in_opener: 0,
            incoming: None,
        }
    }

    /// A game in progress, from what its player sees. `queue` has the piece to play and the preview.
    pub(crate) fn restored(
        position: Position<'r>,
        queue: &[Piece],
        held: Option<Piece>,
        bag: &[Piece],
        totals: Totals,
    ) -> Self {
        let mut game = Self::without_pieces(position, Dealer::with_bag(bag), totals);
        for &piece in queue {
            game.queue.push(piece);
        }
        Self { held, plain: game.plain && position.garbage_rows() == 0, ..game }
    }

    /// A game in progress under plain rules. The next piece of `dealer` is the one to play.
    pub(crate) fn resumed(position: Position<'r>, dealer: Dealer, totals: Totals) -> Self {
        Self { totals, ..Self::start(position, dealer, 0) }
    }

    /// The same game with `piece` in hold, under rules that have one.
    pub(crate) fn holding(self, piece: Option<Piece>) -> Self {
        Self { held: piece, ..self }
    }

    /// A copy that borrows `rules`, which must equal this game's rules.
    pub(crate) fn rebind<'new>(&self, rules: &'new Rules) -> Game<'new> {
        let Self { queue, totals, held, hold_used, plain, clock, sent_in_opener, .. } = *self;
        Game {
            position: self.position.rebind(rules),
            dealer: self.dealer.clone(),
            pending: self.pending.clone(),
            incoming: self.incoming.clone(),
            queue,
            totals,
            held,
            hold_used,
            plain,
            clock,
            sent_in_opener,
        }
    }

    /// A copy with different future pieces. The pieces that the player has seen stay, and later ones come
    /// from `seed`. So does any garbage that the rules or a garbage rate have yet to send.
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
        let incoming = self.incoming.as_ref().map(|incoming| Box::new(incoming.reseeded(seed)));
        Self { dealer: self.dealer.reseeded(seed), pending: self.pending.clone(), incoming, ..*self }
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
            _ if self.reached_goal() => Turn::Goal,
            _ if position.is_topped_out() => Turn::ToppedOut,
            _ if rules.line_limit().is_some_and(|limit| self.totals.lines >= limit) => Turn::LineLimit,
            Some(piece) if position.can_place(piece) || saved_by_hold() => Turn::Play(piece),
            Some(_) => Turn::ToppedOut,
            None => Turn::OutOfPieces,
        }
    }

    /// Whether the rules have a [`Goal`](super::Goal), and the game has reached it.
    #[inline]
    pub fn reached_goal(&self) -> bool {
        self.position.rules().goal().is_some_and(|goal| goal.remaining(&self.totals) == 0)
    }

    /// Checks a move, plays it and deals the next piece. The garbage of a cheese race or of a
    /// [garbage rate](Self::with_garbage_rate) then enters.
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
        if !self.plain || chosen.holds() || self.queue.front() != Some(placement.piece()) {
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
        if self.has_clock() {
            self.wait_for_lock(placement);
        }
        let garbage_before = self.position.garbage_rows();
        let clear = self.position.lock(placement);
        self.hold_used = false;
        self.finish_turn(clear);
        if clear.lines > 0 && self.position.rules().has_nes_levels() {
            let lines_before = self.position.level_lines() - u64::from(clear.lines);
            self.totals.note_levels(self.position.rules().level_after(lines_before), self.position.level());
        }
        self.totals.garbage_cleared.add((garbage_before - self.position.garbage_rows()).into());
        if self.has_clock() {
            self.wait_for_spawn(&clear);
        }
        if self.incoming.is_some() {
            self.add_incoming(clear);
        }
        self.plain = self.position.is_plain()
            && self.garbage_rows() == 0
            && self.incoming.is_none()
            && !self.has_clock();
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
        self.totals.add(clear, self.position.board());
        self.queue.pop();
        self.deal();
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
