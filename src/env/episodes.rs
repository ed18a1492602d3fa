//! How episodes start and end.

use std::convert::Infallible;
use std::sync::Arc;

use super::reward::{Events, Reward};
use crate::engine::{Board, Clear, Game, OwnedGame, Rules, Scenario, Turn};
use crate::input::InputError;

/// The settings that all episodes of an environment share.
#[derive(Clone, Debug)]
#[must_use]
pub struct Episodes {
    pub(crate) rules: Arc<Rules>,
    reward: Reward,
    pub(crate) max_pieces: Option<u64>,
    pub(crate) scenario: Scenario,
    /// It moves into the scenario once it has been checked.
    garbage_rate: f64,
}

/// The reward of a step, and whether it ended the episode.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Judgement {
    pub reward: f64,
    pub terminated: bool,
    pub truncated: bool,
}

impl Episodes {
    const DEFAULT_MAX_PIECES: u64 = 10_000;

    /// Episodes that reward each line, and are truncated after 10,000 pieces.
    pub fn new(rules: impl Into<Arc<Rules>>) -> Self {
        Self {
            rules: rules.into(),
            reward: Reward::default(),
            max_pieces: Some(Self::DEFAULT_MAX_PIECES),
            scenario: Scenario::default(),
            garbage_rate: 0.0,
        }
    }

    /// Sets the reward.
    pub fn reward(self, reward: Reward) -> Self {
        Self { reward, ..self }
    }

    /// Sets the number of pieces after which an episode is truncated. `None` removes the cap.
    pub fn max_pieces(self, max_pieces: Option<u64>) -> Self {
        Self { max_pieces, ..self }
    }

    /// Sets the board on which every episode starts.
    pub fn board(self, board: Board) -> Self {
        Self { scenario: Scenario { board: Some(board), ..self.scenario }, ..self }
    }

    /// Sets the mean lines of garbage that arrive per piece. See [`Game::with_garbage_rate`].
    pub fn garbage_rate(self, garbage_rate: f64) -> Self {
        Self { garbage_rate, ..self }
    }

    /// The rules of every episode.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn checked(mut self) -> Result<Self, InputError> {
        if self.max_pieces == Some(0) {
            return Err(InputError::new("the cap on pieces must be at least 1, or none"));
        }
        self.scenario.garbage_rate = self.garbage_rate.try_into()?;
        self.scenario.check(&self.rules)?;
        Ok(self)
    }

    pub(super) fn start(&self, seed: u64) -> OwnedGame {
        let Ok(game) = OwnedGame::try_build(Arc::clone(&self.rules), |rules| {
            Ok::<_, Infallible>(self.scenario.game(rules, seed))
        });
        game
    }

    /// Judges a step that left `game` waiting for `turn`. As in a run, a game that reaches the cap is not
    /// lost because its next piece would not fit.
    #[inline]
    pub(super) fn judge(&self, game: &Game<'_>, turn: Turn, clear: Option<Clear>) -> Judgement {
        let is_capped = self.max_pieces.is_some_and(|cap| game.totals().pieces >= cap);
        let lost = turn == Turn::ToppedOut && (!is_capped || game.position().is_topped_out());
        let won = !matches!(turn, Turn::Play(_) | Turn::ToppedOut | Turn::OutOfPieces);
        let reward = self.reward.of(Events { clear, lost, won });
        Judgement { reward, terminated: lost || won, truncated: is_capped && !lost && !won }
    }

    pub(crate) fn reward_for(&self, events: Events) -> f64 {
        self.reward.of(events)
    }

    /// The error of a step after the end.
    pub(crate) fn is_over() -> InputError {
        InputError::new("the episode is over; reset the environment before the next step")
    }
}
