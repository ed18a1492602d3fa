//! What the status line says while a bot is measured.

use std::time::Duration;

use super::report::lines;
use crate::cli::status::eta;
use crate::estimate::{Finding, Goal, margin};
use crate::input::printable::printable;
use crate::text::compact;

/// How long the bot should take in all, given that `finding` took `so_far`.
pub(super) fn expected_time(
    finding: &Finding,
    so_far: Duration,
    goal: Goal,
    time: Option<Duration>,
) -> Option<Duration> {
    let to_precision = margin(finding.lines).zip(goal.precision).map(|(now, wanted)| (now / wanted).powi(2));
    let to_budget = goal.pieces.map(|budget| budget as f64 / finding.pieces as f64);
    let after = |growth: f64| Duration::try_from_secs_f64(so_far.as_secs_f64() * growth).ok();
    [to_precision.and_then(after), to_budget.and_then(after), time].into_iter().flatten().min()
}

/// The share that is done, and the words.
pub(super) fn describe(
    bot: &str,
    finding: &Finding,
    elapsed: Duration,
    total: Option<Duration>,
) -> (f64, String) {
    let found = match (finding.method, finding.lines.value.zip(margin(finding.lines))) {
        (None, _) => return (0.0, format!("{}: pilot run", printable(bot))),
        (_, Some((value, margin))) => format!("{} lines ± {:.1}%", lines(value), 100.0 * margin),
        (_, None) => "too few deaths so far".to_owned(),
    };
    let left = eta(total.map(|total| total.saturating_sub(elapsed)));
    let done = total.map_or(0.0, |total| elapsed.div_duration_f64(total));
    (done, format!("{}: {found}, {} pieces, ETA {left}", printable(bot), compact(finding.pieces as f64)))
}
