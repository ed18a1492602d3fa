//! What an outside bot did wrong.

use std::fmt;

use crate::bot::BotError;
use crate::results::End;

#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub(super) end: End,
    /// A clause about "it", the bot.
    pub(super) reason: String,
    /// The last lines of its standard error.
    pub(super) stderr: String,
    /// Whether it wrote something that is no message.
    pub(super) is_malformed: bool,
}

impl Failure {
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

/// One line that fits a row's `detail`. Standard error gives up its start, since the cause is at its end.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const JOINT: &str = "; standard error: ...";
        let reason: String = self.reason.chars().take(BotError::MAX_MESSAGE_CHARS / 2).collect();
        let lines: Vec<&str> = self.stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        if lines.is_empty() {
            return f.write_str(&reason);
        }
        let (stderr, room) =
            (lines.join(" | "), BotError::MAX_MESSAGE_CHARS - reason.chars().count() - JOINT.len());
        match stderr.char_indices().nth_back(room - 1) {
            Some((start @ 1.., _)) => write!(f, "{reason}{JOINT}{}", &stderr[start..]),
            _ => write!(f, "{reason}{}{stderr}", JOINT.trim_end_matches('.')),
        }
    }
}

impl From<Failure> for BotError {
    fn from(failure: Failure) -> Self {
        BotError::ending(failure.end, failure.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_standard_error_survives_a_long_reason_and_a_long_trace() {
        let stderr = "é line of a trace\n".repeat(100) + "KeyError: 'hold'\n";
        let line = Failure { stderr, ..Failure::crash("why ".repeat(200)) }.to_string();
        assert_eq!(line.chars().count(), BotError::MAX_MESSAGE_CHARS);
        assert!(line.starts_with("why") && line.ends_with("trace | KeyError: 'hold'"), "{line}");
    }
}
