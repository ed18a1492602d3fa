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
    pub(super) cancel: Option<Cancel>,
    pub(super) adviser: Adviser,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            metric: Metric::default(),
            allow_mixed: false,
            sequential: false,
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
