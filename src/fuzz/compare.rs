//! The part of the `results` target that compares the bots in a file.

use std::path::{Path, PathBuf};

use super::{Verdict, assert_printable};
use crate::compare::load::{Loaded, load};
use crate::compare::{Metric, Options};
use crate::input::InputError;
use crate::results::read::RowReader;

pub(super) fn reports(path: PathBuf, seed: u64) -> Verdict {
    let metric = Metric::ALL[seed as usize % Metric::ALL.len()];
    if metric != Metric::default() {
        // Versus games reject any other metric.
        let _ = check_reports(&path, metric);
    }
    check_reports(&path, Metric::default())
}

/// Makes every form of the report, and checks those that are for a terminal.
fn check_reports(path: &Path, metric: Metric) -> Result<(), InputError> {
    let options = Options::new().metric(metric).allow_mixed(true);
    let loaded = load(&mut std::iter::once(RowReader::open(path)), &options)
        .map_err(|error| error.as_input().expect("only the input can be at fault").clone())?;
    let (document, json) = match loaded {
        Loaded::Runs(comparison) => (comparison.document(), serde_json::to_string(&comparison)),
        Loaded::Versus(report) => (report.document(), serde_json::to_string(&report)),
    };
    assert!(json.is_ok() && document.to_html().ends_with("</html>\n"));
    assert_printable(&document.to_string());
    assert_printable(&document.to_markdown());
    Ok(())
}
