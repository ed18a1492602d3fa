//! The jobs. Each reads its options, runs under a [`Supervisor`](crate::supervisor::Supervisor), and returns
//! its report.

pub(crate) mod compare;
pub(crate) mod estimate;
pub(crate) mod play;
pub(crate) mod tune;

use std::path::PathBuf;

use pyo3::prelude::*;
use serde::Serialize;
use tetris_sim::report::Document;
use tetris_sim::run::Existing;

use crate::arguments::Options;

/// A report as JSON, text, Markdown and HTML.
type Formats = (String, String, String, String);

fn formats(values: &impl Serialize, document: &Document) -> Formats {
    let json = serde_json::to_string(values).expect("a report has only text keys");
    (json, document.to_string(), document.to_markdown(), document.to_html())
}

/// The option `out`, and what to do if that file exists.
fn destination(options: &Options<'_>) -> PyResult<(Option<PathBuf>, Existing)> {
    let existing = match (options.get("resume")?, options.get("overwrite")?) {
        (false, false) => Existing::Refuse,
        (false, true) => Existing::Overwrite,
        (true, false) => Existing::Resume,
        (true, true) => Existing::ResumeOrOverwrite,
    };
    Ok((options.get("out")?, existing))
}
