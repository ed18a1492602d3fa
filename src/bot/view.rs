use std::fmt;

use super::choice::safest_best_move;
use crate::engine::{Board, Game, Move, Piece, Placement, Placements, Position, Rules, Totals, Turn};
use crate::eval::{Evaluator, Scores, Weights};

/// What a player may know when it is to move. The pieces beyond the preview stay hidden.
///
/// A bot is handed one each turn. To try a bot on one position, make one from a [`Game`]:
///
/// ```
/// use tetris_sim::{Evaluator, Game, Piece, Position, Rules, View, Weights};
///
/// let rules = Rules::default();
/// let game = Game::from_sequence(Position::parse(&rules, "######....")?, "IT".parse()?);
/// let view = View::new(&game, Evaluator::default()).expect("the game goes on");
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

    /// The piece to play.
    #[inline]
    pub fn piece(&self) -> Piece {
        self.piece
    }

    /// The pieces shown after it, the next one first.
    #[inline]
    pub fn preview(&self) -> impl Iterator<Item = Piece> + Clone + use<> {
        self.game.preview()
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

    /// The pieces left in the bag after the last one previewed. There are none under other randomizers.
    pub fn bag(&self) -> impl Iterator<Item = Piece> + Clone + use<'a> {
        self.game.bag()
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

    /// The lines of garbage that wait. This move's attack cancels them one for one, and up to 10 of the
    /// rest enter after it.
    pub fn pending_garbage(&self) -> u32 {
        self.game.pending_garbage()
    }

    /// The locked cells.
    #[inline]
    pub fn board(&self) -> &'a Board {
        self.game.board()
    }

    /// The rules in force.
    #[inline]
    pub fn rules(&self) -> &'a Rules {
        self.game.position().rules()
    }

    /// Pieces, lines and score so far.
    #[inline]
    pub fn totals(&self) -> &'a Totals {
        self.game.totals()
    }

    /// The position, to copy and search on.
    #[inline]
    pub fn position(&self) -> &'a Position<'a> {
        self.game.position()
    }

    /// Every legal placement of the piece, in the order that breaks ties.
    ///
    /// There is at least one, except under `drop` movement with hold, where every legal move may be a hold.
    #[inline]
    pub fn placements(&self) -> Placements {
        self.position().placements(self.piece)
    }

    /// Every legal move: the piece's placements, and then those after a hold.
    pub fn moves(&self) -> Vec<Move> {
        self.game.moves()
    }

    /// The run's evaluator, for positions other than this one.
    #[inline]
    pub fn evaluator(&self) -> Evaluator {
        self.evaluator
    }

    /// The piece's best placement by `weights`.
    #[inline(always)]
    pub fn best(&self, weights: &Weights) -> Option<Placement> {
        self.evaluator.best(self.position(), self.piece, weights)
    }

    /// The best move by `weights`, with a hold where that is strictly better.
    ///
    /// Where the rules offer moves that top out or block the next spawn, any other comes before them.
    #[inline(always)]
    pub fn best_move(&self, weights: &Weights) -> Option<Move> {
        if self.position().is_plain() {
            self.best(weights).map(Move::from)
        } else {
            safest_best_move(self, weights)
        }
    }

    /// Fills `scores` with every legal placement of the piece and its value by `weights`.
    #[inline(always)]
    pub fn score_all(&self, weights: &Weights, scores: &mut Scores) {
        self.evaluator.score_all(self.position(), self.piece, weights, scores);
    }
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
