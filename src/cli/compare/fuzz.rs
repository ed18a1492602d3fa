//! The part of the `results` fuzz target that needs this module's insides.

use std::path::PathBuf;

use super::load::{Loaded, load};
use super::{Metric, html, json, markdown};
use crate::input::InputError;

/// Makes every form of the report on a file, and returns those that are for a terminal.
pub(crate) fn reports(file: PathBuf, metric: Metric) -> Result<[String; 2], InputError> {
    Ok(match load(&[file], metric, true)? {
        Loaded::Runs(comparison) => {
            drop((json::json(metric, Some(&comparison)), html::render(&comparison)));
            [comparison.to_string(), markdown::render(&comparison)]
        }
        Loaded::Versus(report, title) => {
            drop((report.json(), html::render_versus(&report, &title)));
            [format!("{title}\n{report}"), markdown::render_versus(&report, &title)]
        }
    })
}
