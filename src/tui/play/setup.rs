//! The settings for the next game.

use std::hash::{BuildHasher, RandomState};

use super::options::Options;
use crate::bot::Player;
use crate::engine::{OwnedGame, Rules, Scenario};
use crate::tui::screen::Waker;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Alone,
    TwoPlayers,
    AgainstBot,
}

impl Mode {
    /// Its name in the scores file.
    pub(super) fn key_name(self) -> &'static str {
        match self {
            Mode::Alone => "alone",
            Mode::TwoPlayers => "two_players",
            Mode::AgainstBot => "against_bot",
        }
    }
}

pub(super) struct Setup {
    /// The rules before the options are applied.
    pub(super) rules: Rules,
    pub(super) options: Options,
    pub(super) bot: Player,
    pub(super) seed: Option<u64>,
    pub(super) scenario: Scenario,
    pub(super) waker: Waker,
}

impl Setup {
    pub(super) fn ranked_rules(&self) -> Rules {
        with_options(&self.rules, &self.options, false)
    }

    pub(super) fn is_ranked(&self) -> bool {
        self.scenario.board.is_none() && self.scenario.sequence.is_none()
    }

    pub(super) fn next_seed(&self) -> u64 {
        // A short seed is easy to type again.
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000)
    }

    pub(super) fn game(&self, seed: u64, garbage: bool) -> OwnedGame {
        let rules = with_options(&self.rules, &self.options, garbage);
        OwnedGame::from(&self.scenario.game(&rules, seed))
    }
}

/// Applies the options to the rules. A key that the rules' spec already overrides keeps its value.
pub(super) fn with_options(rules: &Rules, options: &Options, garbage: bool) -> Rules {
    let overrides = Rules::split_spec(rules.name()).1.unwrap_or_default();
    let is_overridden =
        |key: &str| overrides.split(',').any(|setting| setting.split('=').next() == Some(key));
    let mut rules = rules.clone();
    if !options.hold && !is_overridden("hold") {
        apply_setting(&mut rules, "hold=none");
    }
    if let Some(seconds) = options.gravity
        && !is_overridden("gravity")
    {
        apply_setting(&mut rules, &format!("gravity={seconds}"));
    }
    if garbage {
        apply_setting(&mut rules, "attack=true");
    }
    rules
}

/// A setting that changes nothing is skipped, so that it does not appear in the rules' name.
fn apply_setting(rules: &mut Rules, setting: &str) {
    if let Ok(changed) = rules.clone().with_settings([setting])
        && changed.settings() != rules.settings()
    {
        *rules = changed;
    }
}
