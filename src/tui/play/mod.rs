//! Games that people play at the keyboard. The engine applies every rule: this module only passes it keys
//! and time.

mod app;
mod bindings;
mod game_layout;
mod game_page;
mod key_state;
mod keys_page;
mod menu;
mod name_field;
mod opponent;
mod options;
mod options_page;
mod playfield;
mod ranking_page;
mod session;
mod setup;

use self::app::PlayApp;
pub(crate) use self::options::{Options, parse_pace};
pub(crate) use self::setup::Mode;
use self::setup::{Setup, with_options};
use super::screen::{self, Events};
use super::user_file;
use crate::bot::Player;
use crate::engine::{Rules, Scenario};
use crate::error::Error;

pub(crate) struct Settings {
    pub(crate) rules: Rules,
    /// The game to start with, or `None` to start at the menu.
    pub(crate) mode: Option<Mode>,
    /// Overrides the saved option for the bot's speed, in pieces per second.
    pub(crate) pace: Option<f64>,
    /// Overrides the saved option for garbage.
    pub(crate) garbage: Option<bool>,
    /// `None` draws a new seed for each game.
    pub(crate) seed: Option<u64>,
    pub(crate) scenario: Scenario,
}

/// Shows the menu or a game until the user quits. `find_bot` gets the rules of the first game against it.
pub(crate) fn run(
    settings: Settings,
    find_bot: impl FnOnce(&Rules) -> Result<Player, Error>,
    events: Events,
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    let Settings { rules, mode, pace, garbage, seed, scenario } = settings;
    let mut options: Options = user_file::load(warnings).unwrap_or_else(|error| {
        warnings.push(format!("{error}. The default options are used instead"));
        Options::default()
    });
    options.pace = pace.unwrap_or(options.pace);
    options.garbage = garbage.unwrap_or(options.garbage);
    let bot = find_bot(&with_options(&rules, &options, options.garbage))?;

    // A bot, a board or a sequence that the user gave has been checked against these rules only.
    let rules_locked =
        mode == Some(Mode::AgainstBot) || scenario.board.is_some() || scenario.sequence.is_some();
    let setup = Setup { rules, options, bot, seed, scenario, waker: events.waker() };
    let mut app = PlayApp::new(setup, mode, rules_locked, std::mem::take(warnings));
    let result = screen::run(&events, &mut app);
    *warnings = app.into_warnings();
    events.finish();
    result
}
