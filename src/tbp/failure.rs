//! Why an external bot cannot continue, and whose fault that is.

use std::fmt;

use crate::bot::BotError;
use crate::error::Error;
use crate::results::End;

#[derive(Clone, Debug)]
pub(super) enum Failure {
    /// The bot is at fault. This is the result of its game.
    Bot(BotFailure),
    /// The harness failed or the job was cancelled. The job stops, and the game has no result.
    Harness(Error),
}

impl Failure {
    /// For a caller that has no game in which to record a failure of the bot.
    pub(super) fn into_error(self, describe: impl FnOnce(BotFailure) -> Error) -> Error {
        match self {
            Self::Bot(failure) => describe(failure),
            Self::Harness(error) => error,
        }
    }
}

impl From<BotFailure> for Failure {
    fn from(failure: BotFailure) -> Self {
        Self::Bot(failure)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Harness(error)
    }
}

/// What the bot did wrong.
#[derive(Clone, Debug)]
pub(super) struct BotFailure {
    pub(super) end: End,
    /// A clause whose subject is "it", the bot.
    pub(super) reason: String,
    /// The last lines of its standard error.
    pub(super) stderr: String,
    /// Whether it wrote something that is not a message.
    pub(super) is_malformed: bool,
}

impl BotFailure {
    pub(super) fn new(end: End, reason: impl Into<String>) -> Self {
        Self { end, reason: reason.into(), stderr: String::new(), is_malformed: false }
    }

    pub(super) fn crash(reason: impl Into<String>) -> Self {
        Self::new(End::Crash, reason)
    }

    pub(super) fn malformed(output: &str) -> Self {
        Self { is_malformed: true, ..Self::crash(format!("it sent {output}")) }
    }
}

/// One line that fits in a row's `detail`. Standard error is cut at its start, because the cause is at its end.
impl fmt::Display for BotFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SEPARATOR: &str = "; standard error: ...";
        let reason: String = self.reason.chars().take(BotError::MAX_MESSAGE_CHARS / 2).collect();
        let lines: Vec<&str> = self.stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        if lines.is_empty() {
            return f.write_str(&reason);
        }
        let (stderr, room) =
            (lines.join(" | "), BotError::MAX_MESSAGE_CHARS - reason.chars().count() - SEPARATOR.len());
        match stderr.char_indices().nth_back(room - 1) {
            Some((start @ 1.., _)) => write!(f, "{reason}{SEPARATOR}{}", &stderr[start..]),
            _ => write!(f, "{reason}{}{stderr}", SEPARATOR.trim_end_matches('.')),
        }
    }
}

impl From<Failure> for BotError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Bot(failure) => BotError::ending(failure.end, failure.to_string()),
            Failure::Harness(error) => BotError::harness(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_standard_error_survives_a_long_reason_and_a_long_trace() {
        let stderr = "é line of a trace\n".repeat(100) + "KeyError: 'hold'\n";
        let line = BotFailure { stderr, ..BotFailure::crash("why ".repeat(200)) }.to_string();
        assert_eq!(line.chars().count(), BotError::MAX_MESSAGE_CHARS);
        assert!(line.starts_with("why") && line.ends_with("trace | KeyError: 'hold'"), "{line}");
    }
}
