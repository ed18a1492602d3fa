//! `compare`.

use std::path::PathBuf;

use pyo3::prelude::*;
use tetris_sim::compare::{Comparison, Metric, Options as Settings};
use tetris_sim::results::Reader;
use tetris_sim::versus::Report;

use super::{Formats, formats};
use crate::arguments::{Options, SetIfSome};
use crate::errors::OrRaise;
use crate::supervisor::Supervisor;

/// See `tetris_sim.compare`.
#[pyfunction]
pub(crate) fn compare(options: Options<'_>) -> PyResult<Formats> {
    let (supervisor, paths) = (Supervisor::from_options(&options)?, options.get::<Vec<PathBuf>>("paths")?);
    let metric =
        options.get::<Option<String>>("metric")?.map(|name| name.parse::<Metric>()).transpose().or_raise()?;
    let settings = Settings::new()
        .set_if_some(metric, Settings::metric)
        .set_if_some(options.get("max_slowdown")?, Settings::max_slowdown)
        .allow_mixed(options.get("allow_mixed")?)
        .sequential(options.get("sequential")?)
        .cancel_with(&supervisor.cancel);
    let all_pairs = options.get("all_pairs")?;
    supervisor.run(&options, move |_| {
        let first_row = paths.first().and_then(|path| Reader::open(path).ok()?.next()?.ok());
        if first_row.is_some_and(|row| row.versus.is_some()) {
            let report = Report::from_csv(&paths, settings)?;
            return Ok(formats(&report, &report.document()));
        }
        let comparison = Comparison::from_csv(&paths, settings)?;
        let document = if all_pairs { comparison.document_with_all_pairs() } else { comparison.document() };
        Ok(formats(&comparison, &document))
    })
}
