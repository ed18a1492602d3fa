//! The part of the `results` target that compares the bots in a file.

use std::path::PathBuf;

use clap::ValueEnum;

use super::{Verdict, assert_printable};
use crate::cli::compare::{self, Metric};

pub(super) fn reports(path: PathBuf, seed: u64) -> Verdict {
    let metric = Metric::value_variants()[seed as usize % 3];
    let reports = compare::fuzz::reports(path.clone(), Metric::default());
    let others = (metric != Metric::default()).then(|| compare::fuzz::reports(path, metric).ok()).flatten();
    reports?.iter().chain(others.iter().flatten()).for_each(|report| assert_printable(report));
    Ok(())
}
