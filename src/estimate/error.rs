//! What cannot be estimated, and why.

use crate::bot::Factory;
use crate::engine::Rules;
use crate::input::InputError;
use crate::input::printable::quoted;

/// Why there is no estimate.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EstimateError {
    /// The method does not hold for this bot or these rules.
    #[error(transparent)]
    Refused(#[from] InputError),
    /// The bot returned an error, panicked or made an illegal move. The text is the bot's own.
    #[error("{0}")]
    BotFailed(String),
    /// The caller asked to stop.
    #[error("stopped")]
    Stopped,
}

/// Refuses rules under which a late piece is not played like an early one.
pub(crate) fn check_rules(rules: &Rules) -> Result<(), InputError> {
    let (fault, remedy) = if rules.play_changes_with_level() {
        ("play changes with the level, as pieces fall faster", "--set levels=fixed")
    } else if rules.line_limit().is_some() {
        ("a game stops at a line limit", "--set line_limit=none")
    } else {
        return Ok(());
    };
    Err(InputError::new(format!(
        "cannot estimate under the rules {}: {fault}, and the method needs a game that stays the same \
         however long it lasts; add {remedy}, or play whole games with `run`",
        quoted(rules.name())
    )))
}

/// Refuses a bot that could tell a copy of a game from the original.
pub(crate) fn check_bot(factory: &Factory) -> Result<(), InputError> {
    if factory.is_memoryless() {
        return Ok(());
    }
    Err(InputError::new(
        "it does not declare that its move depends only on what it sees, so copies of its games would not \
         play as the originals do; declare that with `Factory::memoryless`, or play whole games with `run`",
    ))
}
