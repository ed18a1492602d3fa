//! The checks that play short games. Each needs one more ability of the bot than the checks before it.

use std::cmp::Reverse;

use crate::bot::View;
use crate::engine::{Game, Move, Position, Rules};
use crate::eval::{Evaluator, Weights};
use crate::tbp::location::Location;

/// A scripted trial plays this many games, with the seeds among `SEEDS_SEARCHED` that suit its script best.
const SCRIPTED_GAMES: usize = 4;
const SEEDS_SEARCHED: u64 = 200;

pub(super) struct Trial {
    pub(super) name: &'static str,
    /// What it shows about a bot that passes.
    pub(super) shows: &'static str,
    pub(super) fix: &'static str,
    /// Whether it tests the bot's own copy of the game. A bot that is sent the legal moves needs no copy.
    pub(super) tests_state: bool,
    /// The most times that the bot is asked for a move in one game.
    pub(super) turns: usize,
    pub(super) new_game: fn(&Rules, u64) -> Game<'_>,
    pub(super) moves: Moves,
}

/// Which moves a trial plays after it has checked the bot's suggestion.
#[derive(Clone, Copy)]
pub(super) enum Moves {
    /// The bot's own moves, as in a real game.
    Own { seed: u64 },
    /// The bot's own cells, but named in another orientation where there is one.
    Renamed { seed: u64 },
    /// The moves of a script. A game ends when the script has no move.
    ///
    /// Scripts play only T, J and L, whose cells have a single name. Otherwise a failure could also mean
    /// that the bot expected another orientation.
    Scripted { script: fn(&View<'_>) -> Option<Move>, needs: &'static str },
}

const REACHABLE_FIX: &str = "Suggest only places that the piece can reach from where it spawns, or list more \
                             moves: the first valid one is played.";

pub(super) const SUGGEST: Trial = Trial {
    name: "suggest",
    shows: "it has a legal move on an empty board",
    fix: "Answer each suggest with one suggestion. x and y are the piece's SRS centre, counted from the left \
          and the floor.",
    tests_state: false,
    turns: 1,
    new_game: empty,
    moves: Moves::Own { seed: 0 },
};

/// A bot must pass these, in this order.
pub(super) const REQUIRED: [Trial; 8] = [
    SUGGEST,
    Trial {
        name: "stop",
        shows: "it starts another game in the same process",
        fix: "Keep running after stop, and take the whole state from the next start.",
        tests_state: false,
        turns: 1,
        new_game: empty,
        moves: Moves::Own { seed: 1 },
    },
    Trial {
        name: "start",
        shows: "it reads a position in the middle of a game",
        fix: "In start, board lists the rows from the floor up, every cell that is not null is filled, and \
              hold may be set.",
        tests_state: true,
        turns: 1,
        new_game: with_garbage,
        moves: Moves::Own { seed: 2 },
    },
    Trial {
        name: "play",
        shows: "it follows moves that it did not choose",
        fix: "Lock the move of each play, even if it is not yours, and add each new_piece to the end of the queue.",
        tests_state: true,
        turns: 5,
        new_game: empty,
        moves: Moves::Scripted { script: plain_move, needs: "a T, J or L" },
    },
    Trial {
        name: "clears",
        shows: "it follows line clears",
        fix: "After each play, remove the full rows and move the rows above them down.",
        tests_state: true,
        turns: 3,
        new_game: with_gap,
        moves: Moves::Scripted { script: clearing_move, needs: "a T, J or L that can clear a line" },
    },
    Trial {
        name: "hold",
        shows: "it follows holds",
        fix: "A play whose piece is not the first in the queue is a hold. The first hold uses two pieces of the queue.",
        tests_state: true,
        turns: 5,
        new_game: empty,
        moves: Moves::Scripted { script: holding_move, needs: "rules with a hold, and a T, J or L" },
    },
    Trial {
        name: "tall",
        shows: "it has legal moves over a tall stack",
        fix: REACHABLE_FIX,
        tests_state: false,
        turns: 3,
        new_game: tall,
        moves: Moves::Own { seed: 6 },
    },
    Trial {
        name: "game",
        shows: "it plays 100 pieces of its own, or until it tops out",
        fix: REACHABLE_FIX,
        tests_state: false,
        turns: 100,
        new_game: empty,
        moves: Moves::Own { seed: 7 },
    },
];

/// Failing this is only a warning, because real games send back the bot's own move unchanged.
pub(super) const ORIENTATION: Trial = Trial {
    name: "orientation",
    shows: "it follows a play that names the same cells in another orientation",
    fix: "Identify a move by its cells: I, S and Z have two names for them, and O has four. tetris-sim sends \
          back the bot's own name in real games, but other front ends may not.",
    tests_state: true,
    turns: 40,
    new_game: empty,
    moves: Moves::Renamed { seed: 7 },
};

impl Trial {
    /// The seeds of its games. There are none if its script has no move under these rules.
    pub(super) fn seeds(&self, rules: &Rules) -> Vec<u64> {
        let script = match self.moves {
            Moves::Own { seed } | Moves::Renamed { seed } => return vec![seed],
            Moves::Scripted { script, .. } => script,
        };
        let script_length = |seed| {
            let mut game = (self.new_game)(rules, seed);
            while game.totals().pieces < self.turns as u64
                && let Some(play) = View::new(&game, Evaluator::default()).and_then(|view| script(&view))
            {
                game.play(play).expect("a script plays legal moves");
            }
            game.totals().pieces
        };
        let mut longest_first: Vec<_> =
            (0..SEEDS_SEARCHED).map(|seed| (Reverse(script_length(seed)), seed)).collect();
        longest_first.retain(|&(Reverse(length), _)| length > 0);
        longest_first.sort_unstable();
        longest_first.into_iter().take(SCRIPTED_GAMES).map(|(_, seed)| seed).collect()
    }
}

fn empty(rules: &Rules, seed: u64) -> Game<'_> {
    Game::new(rules, seed)
}

fn with_garbage(rules: &Rules, seed: u64) -> Game<'_> {
    let held = if rules.has_hold() { rules.pieces().last().copied() } else { None };
    with_garbage_rows(rules, seed, rules.height() / 4).holding(held)
}

fn tall(rules: &Rules, seed: u64) -> Game<'_> {
    with_garbage_rows(rules, seed, rules.height().saturating_sub(6))
}

fn with_garbage_rows(rules: &Rules, seed: u64, rows: usize) -> Game<'_> {
    let mut position = Position::new(rules);
    for row in 0..rows {
        position.raise(3 * row % rules.width());
    }
    Game::from_position(position, seed)
}

/// One row with a gap of three cells, which a flat T, J or L fills: `###...####`.
fn with_gap(rules: &Rules, seed: u64) -> Game<'_> {
    let gap_start = (rules.width() - 3) / 2;
    let mut board = *rules.empty_board();
    for x in (0..gap_start).chain(gap_start + 3..rules.width()) {
        board.fill(x, 0);
    }
    Game::from_position(Position::with_board(rules, board).expect("the row is not full"), seed)
}

/// A move with no hold that clears no line.
fn plain_move(view: &View<'_>) -> Option<Move> {
    best_move(view, false, 0)
}

/// The first move clears a line, and the later ones are plain.
fn clearing_move(view: &View<'_>) -> Option<Move> {
    best_move(view, false, u8::from(view.totals().pieces == 0))
}

/// A hold that brings another kind of piece, so that the piece alone shows the hold.
fn holding_move(view: &View<'_>) -> Option<Move> {
    if view.piece_after_hold() == Some(view.piece()) { None } else { best_move(view, true, 0) }
}

/// The best move by simple weights among those that have one name, clear exactly `lines`, and do not top out.
fn best_move(view: &View<'_>, holds: bool, lines: u8) -> Option<Move> {
    let piece = if holds { view.piece_after_hold()? } else { view.piece() };
    let weights = Weights::builtin("dellacherie").expect("it is built in");
    let mut candidates = Vec::new();
    for &placement in view.position().placements(piece).iter() {
        let mut after = *view.position();
        let is_wanted = after.play_unchecked(placement).lines == lines && !after.is_topped_out();
        if is_wanted && Location::all_of(placement).count() == 1 {
            candidates
                .push((weights.value(&view.evaluator().features(view.position(), placement)?), placement));
        }
    }
    let (_, best) = candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(if holds { Move::after_hold(best) } else { best.into() })
}
