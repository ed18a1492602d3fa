//! The settings of a comparison.

use super::{Advice, Adviser, Metric};
use crate::cancel::Cancel;
use crate::error::Error;

/// How to compare. The default ranks by lines, and takes the number of games as fixed in advance.
///
/// ```
/// use tetris_sim::compare::{Metric, Options};
///
/// let options = Options::new().metric(Metric::Score).sequential(true);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) metric: Metric,
    pub(super) allow_mixed: bool,
    pub(super) sequential: bool,
    pub(super) max_slowdown: Option<f64>,
    pub(super) cancel: Option<Cancel>,
    pub(super) adviser: Adviser,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            metric: Metric::default(),
            allow_mixed: false,
            sequential: false,
            max_slowdown: None,
            cancel: None,
            adviser: Advice::in_words,
        }
    }
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what the bots are ranked and judged by.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Sets whether files with different rules, board sizes or piece sequences give a warning instead of
    /// an error.
    pub fn allow_mixed(self, allow_mixed: bool) -> Self {
        Self { allow_mixed, ..self }
    }

    /// Sets whether to use the sequential test, which stays valid if the results decided when to stop.
    /// [`Comparison::from_run`](super::Comparison::from_run) then stops as soon as every pair has a verdict.
    pub fn sequential(self, sequential: bool) -> Self {
        Self { sequential, ..self }
    }

    /// Asks for a [`SpeedCheck`](super::SpeedCheck), in which a bot may take this share longer per move than
    /// the baseline: 0.1 for 10%. The comparison then fails if a bot has no time per move.
    ///
    /// A bot that played the same seeds in two files is then counted as two bots, even if its results are the
    /// same, since its speed may have changed.
    pub fn max_slowdown(self, share: f64) -> Self {
        Self { max_slowdown: Some(share), ..self }
    }

    /// Sets the flag that stops the reading or the playing early.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    pub(super) fn check_cancel(&self) -> Result<(), Error> {
        self.cancel.as_ref().map_or(Ok(()), Cancel::check)
    }

    /// Sets the wording of the advice in error messages.
    pub(crate) fn adviser(self, adviser: Adviser) -> Self {
        Self { adviser, ..self }
    }
}
