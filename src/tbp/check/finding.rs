//! The results of checking a bot.

use serde::Serialize;

use crate::engine::{Game, Piece};
use crate::results::End;
use crate::tbp::failure::BotFailure;

/// How many of the last lines of standard error a finding keeps.
const STDERR_LINES: usize = 12;

/// The result of [`ExternalBot::check`](crate::tbp::ExternalBot::check). Its fields are the keys of
/// `check-bot --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// The bot's spec.
    pub bot: String,
    /// Whether no check failed. Warnings do not count as failures.
    pub passed: bool,
    /// The checks that were run, in order. A failed check is the last one.
    pub checks: Vec<Finding>,
}

impl CheckReport {
    /// The check that failed, if any.
    pub fn failure(&self) -> Option<&Finding> {
        self.checks.iter().find(|finding| finding.verdict == Verdict::Failed)
    }
}

/// How a bot did in one check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The bot passed.
    Ok,
    /// The bot breaks the specification in a way that does not affect games in tetris-sim.
    Warning,
    /// The bot would fail in real games.
    Failed,
    /// The check cannot show anything for this bot or these rules.
    NotApplicable,
}

/// The result of one check. Its text can include the bot's output, so escape it before showing it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The name of the check, such as `clears`.
    pub check: &'static str,
    /// How the bot did.
    pub verdict: Verdict,
    /// What the check showed, or what went wrong.
    pub detail: String,
    /// Advice, after a warning or a failure.
    pub fix: Option<String>,
    /// The position that the bot was asked about when it failed, as lines of text.
    pub position: Vec<String>,
    /// The last lines of the bot's standard error, if it failed.
    pub stderr: Vec<String>,
}

impl Finding {
    pub(super) fn passed(check: &'static str, detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self { check, verdict: Verdict::Ok, detail, fix: None, position: Vec::new(), stderr: Vec::new() }
    }

    pub(super) fn not_applicable(check: &'static str, reason: &str) -> Self {
        Self { verdict: Verdict::NotApplicable, ..Self::passed(check, format!("not applicable: {reason}")) }
    }

    pub(super) fn warning(check: &'static str, detail: String, fix: &str) -> Self {
        Self { verdict: Verdict::Warning, fix: Some(fix.to_owned()), ..Self::passed(check, detail) }
    }

    pub(super) fn failed(check: &'static str, failure: BotFailure, fix: &str) -> Self {
        let first_advice = match failure.end {
            End::Timeout => {
                "Flush standard output after each line. If the bot is only slow, raise the timeout. "
            }
            _ if failure.is_malformed => {
                "Write one JSON object per line to standard output, and everything else to standard error. "
            }
            End::Crash if !failure.stderr.is_empty() => "Read its standard error first. ",
            _ => "",
        };
        let fix = format!("{first_advice}{fix}");
        let lines: Vec<String> = failure.stderr.lines().map(str::to_owned).collect();
        let stderr = lines[lines.len().saturating_sub(STDERR_LINES)..].to_vec();
        Self { verdict: Verdict::Failed, stderr, ..Self::warning(check, failure.reason, &fix) }
    }

    pub(super) fn with_position(mut self, game: &Game<'_>) -> Self {
        let queue: String = game.current().into_iter().chain(game.preview()).map(Piece::letter).collect();
        let hold = game.held().map_or("empty".to_owned(), |piece| piece.to_string());
        self.position = vec![format!("move {}, queue {queue}, hold {hold}", game.totals().pieces + 1)];
        self.position.extend(game.board().to_string().lines().map(str::to_owned));
        self
    }
}
