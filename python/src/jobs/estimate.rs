//! `estimate`.

use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tetris_sim::InputError;
use tetris_sim::estimate::{Estimator, Progress};

use super::{Formats, formats};
use crate::arguments::{Options, SetIfSome};
use crate::bots::Entrants;
use crate::rules;
use crate::supervisor::Supervisor;

/// See `tetris_sim.estimate`.
#[pyfunction]
pub(crate) fn estimate(options: Options<'_>) -> PyResult<Formats> {
    let (supervisor, rules) = (Supervisor::from_options(&options)?, rules::find(&options.object("rules")?)?);
    let (bots, seed, threads) =
        (Entrants::new(&options, &supervisor)?, options.get("seed")?, options.get("threads")?);
    let (precision, budget) = (options.get("precision")?, options.get("budget")?);
    let time = options.get::<Option<f64>>("seconds")?.map(Duration::try_from_secs_f64).transpose();
    let time = time.map_err(|_| PyValueError::new_err("seconds must be finite and not negative"))?;
    supervisor.run(&options, move |supervisor| {
        let players = bots.players(&rules, Default::default(), supervisor)?;
        let (first, others) =
            players.split_first().ok_or_else(|| InputError::new("there is no bot to estimate"))?;
        let estimator = Estimator::new(&rules, first)
            .seed(seed)
            .set_if_some(precision, Estimator::precision)
            .set_if_some(budget, Estimator::budget)
            .set_if_some(time, Estimator::time)
            .set_if_some(threads, Estimator::threads);
        let ranking =
            estimator.rank(others, &supervisor.cancel, &mut |progress| report(supervisor, progress))?;
        supervisor.warn(&ranking.warnings);
        Ok(formats(&ranking, &ranking.document()))
    })
}

fn report(supervisor: &Supervisor, progress: &Progress<'_>) {
    let fraction = progress.expected.map(|total| progress.elapsed.div_duration_f64(total).min(1.0));
    let state = match progress.lines.zip(progress.precision) {
        Some((lines, precision)) => format!("{lines:.0} lines ± {:.1}%", 100.0 * precision),
        None => "no estimate yet".to_owned(),
    };
    supervisor.report(fraction, format!("{}: {state}, {} pieces", progress.bot, progress.pieces_simulated));
}
