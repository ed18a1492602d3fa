use std::cell::Cell;
use std::fmt;

use super::choice::safest_best_move;
use super::{BotError, custom};
use crate::engine::{
    Board, Game, Move, Pace, PendingAttack, Piece, Placement, Placements, Position, Risk, Rules, Timing,
    Totals, Turn,
};
use crate::eval::{AnyFeature, Evaluator, Scores, Weights};

/// Everything that a player is allowed to know on its turn. The pieces after the preview are hidden.
///
/// A bot receives a view on each turn. To try a bot on one position, make a view from a [`Game`]:
///
/// ```
/// use tetris_sim::{Evaluator, Game, Piece, Position, Rules, View, Weights};
///
/// let rules = Rules::default();
/// let game = Game::from_sequence(Position::parse(&rules, "######....")?, "IT".parse()?);
/// let view = View::new(&game, Evaluator::default()).expect("the game is not over");
/// assert_eq!((view.piece(), view.preview().next()), (Piece::I, Some(Piece::T)));
/// let best = view.best(&Weights::builtin("dt20")?).expect("there is room");
/// assert_eq!(best.cells(), [(6, 0), (7, 0), (8, 0), (9, 0)]);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Copy)]
pub struct View<'a> {
    game: &'a Game<'a>,
    piece: Piece,
    evaluator: Evaluator,
}

impl<'a> View<'a> {
    /// The view of a game, or `None` if it is over.
    pub fn new(game: &'a Game<'a>, evaluator: Evaluator) -> Option<Self> {
        match game.turn() {
            Turn::Play(piece) => Some(Self::of_turn(game, piece, evaluator)),
            _ => None,
        }
    }

    /// The view of a game whose turn is `Turn::Play(piece)`.
    #[inline]
    pub(crate) fn of_turn(game: &'a Game<'a>, piece: Piece, evaluator: Evaluator) -> Self {
        Self { game, piece, evaluator }
    }

    /// Whether a method of a view has panicked on this thread since the last call. Such a panic unwinds through
    /// the bot, but is not the bot's fault.
    pub(crate) fn take_engine_panic() -> bool {
        ENGINE_PANICKED.take()
    }

    /// The piece to play.
    #[inline]
    pub fn piece(&self) -> Piece {
        self.piece
    }

    /// The pieces shown after it, the next one first. Under rules with a reaction time, the newest one is
    /// missing until [`Bot::adjust`](crate::Bot::adjust).
    #[inline]
    pub fn preview(&self) -> impl Iterator<Item = Piece> + Clone + use<> {
        self.game.visible_preview()
    }

    /// The piece in hold.
    #[inline]
    pub fn held(&self) -> Option<Piece> {
        self.game.held()
    }

    /// The piece to place in a [`Move::after_hold`]: the held one, or else the next. `None` if a hold
    /// is not allowed.
    #[inline]
    pub fn piece_after_hold(&self) -> Option<Piece> {
        self.game.piece_after_hold()
    }

    /// The pieces left in the bag after the last previewed piece. It is empty unless the randomizer is
    /// `bag`.
    pub fn bag(&self) -> impl Iterator<Item = Piece> + Clone + use<'a> {
        self.game.visible_bag()
    }

    /// The level, which may set the gravity and multiply the score.
    pub fn level(&self) -> u32 {
        self.position().level()
    }

    /// How many pieces in a row have just cleared lines, under rules that reward it.
    pub fn combo(&self) -> u32 {
        self.position().combo()
    }

    /// Whether a tetris or T-spin would now be back-to-back, under rules that reward it.
    pub fn back_to_back(&self) -> bool {
        self.position().back_to_back()
    }

    /// The lines of pending garbage. This move's attack cancels them one for one. By default, up to 10 of the
    /// rest enter after the move.
    pub fn pending_garbage(&self) -> u32 {
        self.game.pending_garbage()
    }

    /// The attacks that make up the pending garbage, the oldest first, and when each may enter.
    pub fn pending_attacks(&self) -> impl Iterator<Item = PendingAttack> + Clone {
        self.game.pending_attacks()
    }

    /// What moves cost on the game's clock, or `None` if they take no time.
    pub fn timing(&self) -> Option<Timing> {
        self.game.timing()
    }

    pub(crate) fn pace(&self) -> Option<Pace> {
        self.game.pace()
    }

    /// How many rows at the bottom of the board are garbage.
    pub fn garbage_rows(&self) -> usize {
        self.game.garbage_rows()
    }

    /// The locked cells.
    #[inline]
    pub fn board(&self) -> &'a Board {
        self.game.board()
    }

    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> &'a Rules {
        self.game.position().rules()
    }

    /// Pieces, lines and score so far.
    #[inline]
    pub fn totals(&self) -> &'a Totals {
        self.game.totals()
    }

    /// The position. Copy it to search on it.
    ///
    /// ```
    /// # use tetris_sim::{Evaluator, Game, Rules, View};
    /// # let rules = Rules::default();
    /// # let game = Game::new(&rules, 7);
    /// # let view = View::new(&game, Evaluator::default()).unwrap();
    /// // The placement that leaves the lowest stack.
    /// let lowest = view.placements().into_iter().min_by_key(|&placement| {
    ///     let mut next = *view.position();
    ///     next.play(placement).unwrap();
    ///     next.board().stack_height()
    /// });
    /// assert_eq!(lowest.unwrap().y(), 0);
    /// ```
    #[inline]
    pub fn position(&self) -> &'a Position<'a> {
        self.game.position()
    }

    /// A game to play rollouts on. It has the pieces that the player has seen, and later ones come from `seed`.
    /// See [`Game::fork`].
    pub fn fork(&self, seed: u64) -> Game<'a> {
        self.game.visible_fork(seed)
    }

    /// The game itself, with the pieces that the bot may not see.
    pub(super) fn game(&self) -> &'a Game<'a> {
        self.game
    }

    /// Every legal placement of the piece, in the order that breaks ties.
    ///
    /// There is at least one, except under `drop` movement with hold, where every legal move may be a hold.
    ///
    /// ```
    /// # use tetris_sim::{Evaluator, Game, Position, Rules, View};
    /// let rules = Rules::default();
    /// let game = Game::from_sequence(Position::new(&rules), "O".parse()?);
    /// let view = View::new(&game, Evaluator::default()).unwrap();
    /// assert!(view.placements().iter().map(|placement| placement.x()).eq(0..9));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn placements(&self) -> Placements {
        in_engine(|| self.position().placements(self.piece))
    }

    /// Every legal move: the piece's placements, and then those after a hold.
    pub fn moves(&self) -> Vec<Move> {
        in_engine(|| self.game.moves())
    }

    /// The run's evaluator. Use it to score other positions than this one.
    #[inline]
    pub fn evaluator(&self) -> Evaluator {
        self.evaluator
    }

    /// The piece's best placement by `weights`.
    #[inline(always)]
    pub fn best(&self, weights: &Weights) -> Option<Placement> {
        in_engine(
            #[inline(always)]
            || self.evaluator.best(self.position(), self.piece, weights),
        )
    }

    /// The best move by `weights`. It holds only if that is strictly better.
    ///
    /// A move that tops out or blocks the next spawn is chosen only if there is no safer one.
    ///
    /// ```
    /// # use tetris_sim::{Evaluator, Game, Piece, Position, Rules, View, Weights};
    /// let rules = Rules::preset("guideline")?;
    /// let tetris_ready = Position::parse(&rules, &"#########.\n".repeat(5))?;
    /// let game = Game::from_sequence(tetris_ready, "SIO".parse()?);
    /// let view = View::new(&game, Evaluator::default()).unwrap();
    /// let chosen = view.best_move(&Weights::builtin("dellacherie")?).unwrap();
    /// assert!(chosen.holds());
    /// assert_eq!(chosen.placement().piece(), Piece::I);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn best_move(&self, weights: &Weights) -> Option<Move> {
        if self.position().is_plain() {
            self.best(weights).map(Move::from)
        } else {
            in_engine(|| safest_best_move(self, weights))
        }
    }

    /// The same move as [`best_move`](Self::best_move), as the result that [`Bot::choose`](crate::Bot::choose) returns.
    ///
    /// If a [`CustomFeature`](crate::CustomFeature) fails, this returns the reason, where `best_move` panics. It calls
    /// each custom feature once, with all the boards of the turn.
    #[inline(always)]
    pub fn try_best_move(&self, weights: &Weights) -> Result<Move, BotError> {
        if weights.has_custom() {
            return custom::best_move(*self, weights);
        }
        Ok(self.best_move(weights).ok_or("no legal move")?)
    }

    /// The weighted sum of a placement's features, including custom ones, in the units of the weights. It is
    /// `None` if the placement overlaps the stack or a wall.
    pub fn value(&self, weights: &Weights, placement: Placement) -> Option<f64> {
        let features: Vec<AnyFeature> = weights.terms().map(|(feature, _)| feature).collect();
        let rows = self.evaluator.feature_rows(self.position(), &[placement], &features);
        let row = rows.unwrap_or_else(|failure| failure.raise()).pop()?;
        Some(features.iter().zip(row).fold(0.0, |sum, (feature, value)| sum + weights.term(feature, value)))
    }

    /// Fills `scores` with the placements of any piece, and their values by the built-in features alone.
    pub(super) fn score_builtin(&self, piece: Piece, weights: &Weights, scores: &mut Scores) {
        in_engine(|| self.evaluator.score_builtin(self.position(), piece, weights, scores));
    }

    /// How likely a legal move is to end the game.
    pub(crate) fn risk(&self, candidate: Move) -> Risk {
        // A first hold uses up a piece of the preview.
        let next = self.preview().nth(usize::from(candidate.holds() && self.held().is_none()));
        self.position().risk(candidate.placement(), next)
    }

    /// Fills `scores` with every legal placement of the piece and its value by `weights`.
    ///
    /// ```
    /// # use tetris_sim::{Evaluator, Game, Rules, Scores, View, Weights};
    /// # let rules = Rules::default();
    /// # let game = Game::new(&rules, 7);
    /// # let view = View::new(&game, Evaluator::default()).unwrap();
    /// let mut scores = Scores::new();
    /// view.score_all(&Weights::builtin("dt20")?, &mut scores);
    /// // Add a term of your own: keep away from the left wall.
    /// scores.adjust(|placement| if placement.x() == 0 { -1_000_000 } else { 0 });
    /// assert!(scores.best().unwrap().placement.x() > 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn score_all(&self, weights: &Weights, scores: &mut Scores) {
        in_engine(
            #[inline(always)]
            || self.evaluator.score_all(self.position(), self.piece, weights, scores),
        );
    }
}

thread_local! {
    static ENGINE_PANICKED: Cell<bool> = const { Cell::new(false) };
}

/// Runs our own code on behalf of a bot, and records it if that panics.
///
/// It uses a drop guard, which costs nothing unless there is a panic. `catch_unwind` would slow every move.
#[inline(always)]
pub(super) fn in_engine<T>(work: impl FnOnce() -> T) -> T {
    struct RecordOnUnwind;

    impl Drop for RecordOnUnwind {
        #[cold]
        fn drop(&mut self) {
            ENGINE_PANICKED.set(true);
        }
    }

    let guard = RecordOnUnwind;
    let result = work();
    std::mem::forget(guard);
    result
}

impl fmt::Debug for View<'_> {
    // Not derived: that would print the hidden pieces.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("piece", &self.piece)
            .field("board", self.board())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{Bot, BotError, Factory, Player};
    use crate::results::End;
    use crate::run::{Run, RunError};

    struct Calls(fn() -> Move);

    impl Bot for Calls {
        fn choose(&mut self, _: &View<'_>) -> Result<Move, BotError> {
            Ok(self.0())
        }
    }

    fn ends_of_run(choose: fn() -> Move) -> (Vec<End>, Result<(), RunError>) {
        let (rules, mut ends) = (Rules::default(), Vec::new());
        let player = Player::new("calls", Factory::new(move |_| Calls(choose)));
        let result = Run::new(&rules).player(player).games(2).play(|outcome| ends.push(outcome.end));
        (ends, result)
    }

    #[test]
    fn a_panic_in_the_engine_stops_the_run_and_is_not_the_bots_result() {
        let (ends, result) = ends_of_run(|| in_engine(|| panic!("in the engine")));
        assert_eq!(ends, []);
        let Err(RunError::Harness(error)) = result else { panic!("{result:?}") };
        assert_eq!(error.to_string(), "a bug in tetris-sim stopped the job: it panicked: in the engine");
    }

    #[test]
    fn a_panic_in_the_bot_is_its_result() {
        let (ends, result) = ends_of_run(|| panic!("in the bot"));
        assert_eq!(ends, [End::Crash; 2]);
        assert!(result.is_ok());
    }
}
