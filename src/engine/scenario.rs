//! What a game has besides its rules and its seed.

use super::dealer::Dealer;
use super::{Board, Game, GarbageRate, Position, Rules, Sequence};
use crate::input::InputError;

/// The default is an empty board, random pieces and no attacks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scenario {
    pub(crate) board: Option<Board>,
    pub(crate) sequence: Option<Sequence>,
    pub(crate) garbage_rate: GarbageRate,
}

impl Scenario {
    /// Fails if a game under `rules` cannot start on the board.
    pub(crate) fn check(&self, rules: &Rules) -> Result<(), InputError> {
        let Some(board) = self.board else { return Ok(()) };
        Position::with_board(rules, board)?;
        // A board from a game under other rules may be too tall for these, or have a full row.
        let parsed = Position::parse(rules, &board.to_string());
        parsed.map(drop).map_err(|error| InputError::new(format!("in the starting board, {}", error.cause())))
    }

    /// The board to start on, unless it is empty. An empty board gives the same games as none.
    pub(crate) fn starting_board(&self) -> Option<&Board> {
        self.board.as_ref().filter(|board| board.stack_height() > 0)
    }

    /// The value of the `board_id` column.
    pub(crate) fn board_id(&self) -> String {
        self.board.as_ref().map(Board::id).unwrap_or_default()
    }

    /// The game of `seed`. The board must have the size that `rules` give.
    pub(crate) fn game<'r>(&self, rules: &'r Rules, seed: u64) -> Game<'r> {
        let position = match self.board {
            Some(board) => Position::with_board(rules, board).expect("the board has been checked"),
            None => Position::new(rules),
        };
        let dealer = self.sequence.clone().map_or_else(|| Dealer::seeded(seed), Dealer::fixed);
        let mut game = Game::start(position, dealer, seed);
        game.set_garbage_rate(self.garbage_rate, seed);
        game
    }
}

/// How a board and a garbage rate are named among a run's settings, as in `, garbage rate 0.2`.
pub(crate) fn describe_scenario(board_id: &str, garbage_rate: GarbageRate) -> String {
    let mut text = String::new();
    if !board_id.is_empty() {
        text += &format!(", from board {board_id}");
    }
    if !garbage_rate.is_zero() {
        text += &format!(", garbage rate {garbage_rate}");
    }
    text
}
