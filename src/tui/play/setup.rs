//! What the command line and the options say about the next game.

use std::hash::{BuildHasher, RandomState};

use super::options::Options;
use super::recruit::Recruit;
use crate::engine::{Board, Game, Position, Rules, Sequence};
use crate::tui::screen::Waker;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Alone,
    TwoPlayers,
    AgainstBot,
}

impl Mode {
    /// Its word in the file of scores.
    pub(super) fn word(self) -> &'static str {
        match self {
            Mode::Alone => "alone",
            Mode::TwoPlayers => "two_players",
            Mode::AgainstBot => "against_bot",
        }
    }
}

pub(super) struct Setup {
    /// Before the options change them.
    pub(super) rules: Rules,
    pub(super) options: Options,
    pub(super) bot: Recruit,
    pub(super) seed: Option<u64>,
    pub(super) board: Option<Board>,
    pub(super) sequence: Option<Sequence>,
    pub(super) waker: Waker,
}

impl Setup {
    pub(super) fn ranked_rules(&self) -> Rules {
        with_options(&self.rules, &self.options, false)
    }

    pub(super) fn is_ranked(&self) -> bool {
        self.board.is_none() && self.sequence.is_none()
    }

    pub(super) fn next_seed(&self) -> u64 {
        // Short enough to be typed again.
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000)
    }

    pub(super) fn game(&self, seed: u64, garbage: bool) -> Game<'static> {
        let rules = with_options(&self.rules, &self.options, garbage);
        // A bot that hangs keeps its game for good, so the rules must outlive every scope.
        let rules: &Rules = Box::leak(Box::new(rules));
        let given = self.board.and_then(|board| Position::with_board(rules, board).ok());
        let position = given.unwrap_or_else(|| Position::new(rules));
        match &self.sequence {
            Some(sequence) => Game::from_sequence(position, sequence.clone()),
            None => Game::from_position(position, seed),
        }
    }
}

/// The options give way to what `--set` has changed.
pub(super) fn with_options(rules: &Rules, options: &Options, garbage: bool) -> Rules {
    let was_set = |key: &str| {
        let overrides = Rules::split_spec(rules.name()).1.unwrap_or_default();
        overrides.split(',').any(|setting| setting.split('=').next() == Some(key))
    };
    let hold = (!options.hold && !was_set("hold")).then(|| "hold=none".to_owned());
    let gravity = options.gravity.filter(|_| !was_set("gravity")).map(|seconds| format!("gravity={seconds}"));
    let attack = garbage.then(|| "attack=true".to_owned());
    [hold, gravity, attack]
        .into_iter()
        .flatten()
        .fold(rules.clone(), |rules, setting| changed(rules, &setting))
}

/// A setting that changes nothing stays out of the name.
fn changed(rules: Rules, setting: &str) -> Rules {
    let changed = rules.clone().with_settings([setting]).ok();
    changed.filter(|changed| changed.settings() != rules.settings()).unwrap_or(rules)
}
