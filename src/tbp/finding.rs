//! What one check of a bot found.

use serde::Serialize;

use super::failure::Failure;
use crate::engine::{Game, Piece};
use crate::results::End;

/// How many of the last lines of standard error are shown.
const STDERR_LINES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Ok,
    /// Against the specification, but no harm here.
    Warning,
    Failed,
}

/// Its fields are the keys of `check-bot --json`.
#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    pub(crate) check: &'static str,
    pub(crate) verdict: Verdict,
    pub(crate) detail: String,
    pub(crate) fix: Option<String>,
    /// What the bot was asked about when it failed, as lines of text.
    pub(crate) position: Vec<String>,
    pub(crate) stderr: Vec<String>,
}

impl Finding {
    pub(super) fn passed(check: &'static str, detail: String) -> Self {
        Self { check, verdict: Verdict::Ok, detail, fix: None, position: Vec::new(), stderr: Vec::new() }
    }

    pub(super) fn warning(check: &'static str, detail: String, fix: &str) -> Self {
        Self { verdict: Verdict::Warning, fix: Some(fix.to_owned()), ..Self::passed(check, detail) }
    }

    pub(super) fn failed(check: &'static str, failure: Failure, fix: &str) -> Self {
        let fix = match failure.end {
            End::Timeout => {
                format!("Flush after each line, and raise the limit if the bot is only slow. {fix}")
            }
            _ if failure.is_malformed => {
                format!(
                    "Write one JSON object a line to standard output, and all else to standard error. {fix}"
                )
            }
            End::Crash if !failure.stderr.is_empty() => format!("See its standard error first. {fix}"),
            _ => fix.to_owned(),
        };
        let lines: Vec<String> = failure.stderr.lines().map(str::to_owned).collect();
        let stderr = lines[lines.len().saturating_sub(STDERR_LINES)..].to_vec();
        Self { verdict: Verdict::Failed, stderr, ..Self::warning(check, failure.reason, &fix) }
    }

    pub(super) fn at(mut self, game: &Game<'_>) -> Self {
        let queue: String = game.current().into_iter().chain(game.preview()).map(Piece::letter).collect();
        let hold = game.held().map_or("empty".to_owned(), |piece| piece.to_string());
        self.position = vec![format!("move {}, queue {queue}, hold {hold}", game.totals().pieces + 1)];
        self.position.extend(game.board().to_string().lines().map(str::to_owned));
        self
    }
}
