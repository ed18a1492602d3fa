//! The short games that `check-bot` plays. Each needs one thing more of a bot than those before it.

use crate::bot::View;
use crate::engine::{Game, Move, Position, Rules};
use crate::eval::Weights;

pub(super) struct Trial {
    pub(super) name: &'static str,
    /// What a pass shows.
    pub(super) shows: &'static str,
    pub(super) fix: &'static str,
    pub(super) seed: u64,
    pub(super) turns: usize,
    pub(super) game: fn(&Rules, u64) -> Game<'_>,
    /// The move to play in place of the bot's own.
    pub(super) instead: fn(&View<'_>) -> Option<Move>,
}

#[rustfmt::skip]
pub(super) const TRIALS: [Trial; 8] = [
    Trial {
        name: "suggest", shows: "it has a legal move on an empty board",
        fix: "Answer each suggest with one suggestion. x and y are the piece's SRS centre, from the left and the floor.",
        seed: 0, turns: 1, game: empty, instead: |_| None,
    },
    Trial {
        name: "stop", shows: "it starts another game in the same process",
        fix: "Keep running after stop, and take all of the state from the next start.",
        seed: 1, turns: 1, game: empty, instead: |_| None,
    },
    Trial {
        name: "start", shows: "it reads a position in the middle of a game",
        fix: "In start, board lists rows from the floor up, any cell but null is filled, and hold may be set.",
        seed: 2, turns: 1, game: with_garbage, instead: |_| None,
    },
    Trial {
        name: "play", shows: "it follows moves that it did not choose",
        fix: "Lock the move of each play, even if it is not yours, and add each new_piece to the end of the queue.",
        seed: 3, turns: 5, game: empty, instead: |view| view.best(&tidy()).map(Move::from),
    },
    Trial {
        name: "clears", shows: "it follows line clears",
        fix: "After each play, remove the full rows and let the rows above come down.",
        seed: 4, turns: 40, game: empty, instead: |view| view.best(&tidy()).map(Move::from),
    },
    Trial {
        name: "hold", shows: "it follows holds, if the rules have them",
        fix: "A play of another piece than the first in the queue is a hold. The first hold uses two of the queue.",
        seed: 5, turns: 12, game: empty, instead: after_hold,
    },
    Trial {
        name: "tall", shows: "it has legal moves over a tall stack",
        fix: "Suggest only what the piece can reach from its spawn, or list more moves: the first valid one is played.",
        seed: 6, turns: 3, game: tall, instead: |view| view.best_move(&tidy()),
    },
    Trial {
        name: "game", shows: "it plays 100 pieces of its own, or until it tops out",
        fix: "Suggest only what the piece can reach from its spawn, or list more moves: the first valid one is played.",
        seed: 7, turns: 100, game: empty, instead: |_| None,
    },
];

fn tidy() -> Weights {
    Weights::builtin("dellacherie").expect("it is built in")
}

fn empty(rules: &Rules, seed: u64) -> Game<'_> {
    Game::new(rules, seed)
}

fn with_garbage(rules: &Rules, seed: u64) -> Game<'_> {
    raised(rules, seed, rules.height() / 4)
        .holding(rules.pieces().last().copied().filter(|_| rules.has_hold()))
}

fn tall(rules: &Rules, seed: u64) -> Game<'_> {
    raised(rules, seed, rules.height().saturating_sub(6))
}

fn raised(rules: &Rules, seed: u64, rows: usize) -> Game<'_> {
    let mut position = Position::new(rules);
    (0..rows).for_each(|row| position.raise(3 * row % rules.width()));
    Game::from_position(position, seed)
}

/// A hold wherever the piece alone implies it.
fn after_hold(view: &View<'_>) -> Option<Move> {
    let other = view.piece_after_hold().filter(|&other| other != view.piece());
    let held = other.and_then(|other| view.evaluator().best(view.position(), other, &tidy()));
    held.map(Move::after_hold).or_else(|| view.best(&tidy()).map(Move::from))
}
