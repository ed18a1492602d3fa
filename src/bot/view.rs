use std::fmt;

use crate::engine::{Board, Game, Piece, Placement, Placements, Position, Rules, Totals, Turn};
use crate::eval::{Evaluator, Scores, Weights};

/// What a player may know when it is to move. The pieces beyond the preview stay hidden.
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
    #[inline]
    pub fn placements(&self) -> Placements {
        self.position().placements(self.piece)
    }

    /// The run's evaluator, for positions other than this one.
    #[inline]
    pub fn evaluator(&self) -> Evaluator {
        self.evaluator
    }

    /// The piece's best placement by `weights`.
    #[inline]
    pub fn best(&self, weights: &Weights) -> Option<Placement> {
        self.evaluator.best(self.position(), self.piece, weights)
    }

    /// Fills `scores` with every legal placement of the piece and its value by `weights`.
    #[inline]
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
