//! `tune`.

use std::sync::Arc;

use pyo3::prelude::*;
use tetris_sim::InputError;
use tetris_sim::tbp::PieceSource;
use tetris_sim::tune::{Event, Files, Method, Objective, Tuner, Tuning};

use super::{Formats, destination, formats};
use crate::arguments::{Options, SetIfSome};
use crate::errors::OrRaise;
use crate::supervisor::Supervisor;
use crate::{bots, rules};

/// See `tetris_sim.tune`. It also returns the spec of the tuned bot, and the learning curve.
#[pyfunction]
pub(crate) fn tune(options: Options<'_>) -> PyResult<(Formats, String, String)> {
    fn parse<T: std::str::FromStr<Err = InputError>>(name: Option<String>) -> PyResult<Option<T>> {
        name.map(|name| name.parse()).transpose().or_raise()
    }
    let (supervisor, rules) = (Supervisor::from_options(&options)?, rules::find(&options.object("rules")?)?);
    let (spec, maker) = (options.get::<String>("spec")?, options.get::<Option<Py<PyAny>>>("maker")?);
    let (features, params): (Vec<String>, Vec<String>) = (options.get("features")?, options.get("params")?);
    let (objective, method) =
        (parse::<Objective>(options.get("objective")?)?, parse::<Method>(options.get("method")?)?);
    let (units, max_pieces): (Vec<(String, f64)>, Option<u64>) =
        (options.get("units")?, options.get("max_pieces")?);
    let (budget, generations) = (options.get("budget")?, options.get("generations")?);
    let (population, spread, noise) =
        (options.get("population")?, options.get("spread")?, options.get("noise")?);
    let (seed, final_games, threads) =
        (options.get("seed")?, options.get("final_games")?, options.get("threads")?);
    let (board, garbage_rate) = (options.board(&rules)?, options.get("garbage_rate")?);
    let opponents = bots::Entrants::new(&options, &supervisor)?;
    let (out, existing) = destination(&options)?;
    supervisor.run(&options, move |supervisor| {
        let mut registry = bots::registry(supervisor);
        if let Some(maker) = maker {
            let supervisor = Arc::clone(supervisor);
            registry
                .register(&spec, "a Python function", move |params| bots::make(&maker, params, &supervisor));
        }
        let tuner = Tuner::new(&rules, &spec)
            .registry(&registry)
            .features(features)
            .params(params)
            .seed(seed)
            .garbage_rate(garbage_rate)
            .set_if_some(
                opponents.players(&rules, PieceSource::default(), supervisor)?.pop(),
                Tuner::opponent,
            )
            .set_if_some(board, Tuner::board)
            .set_if_some(objective, Tuner::objective)
            .set_if_some(method, Tuner::method)
            .set_if_some(max_pieces.map(Some), Tuner::max_pieces)
            .set_if_some(budget, Tuner::budget)
            .set_if_some(generations, Tuner::generations)
            .set_if_some(population, Tuner::population)
            .set_if_some(spread, Tuner::spread)
            .set_if_some(noise, Tuner::noise)
            .set_if_some(final_games, Tuner::final_games)
            .set_if_some(threads, Tuner::threads);
        let mut tuning = units.iter().fold(tuner, |tuner, (name, unit)| tuner.unit(name, *unit)).build()?;
        let progress = &mut |tuning: &Tuning<'_>, event| report(supervisor, tuning, event);
        let result = match out {
            Some(out) => tuning.run_and_save(&Files::new(out)?, existing, &supervisor.cancel, progress)?,
            None => tuning.run_with_progress(&supervisor.cancel, progress)?,
        };
        supervisor.warn(&result.warnings);
        Ok((formats(&result, &result.document()), result.spec.clone(), tuning.curve_svg()))
    })
}

fn report(supervisor: &Supervisor, tuning: &Tuning<'_>, event: Event) {
    match event {
        Event::Searching(fraction) => {
            let median =
                tuning.generations().last().map_or(String::new(), |last| format!(", median {}", last.median));
            supervisor
                .report(Some(fraction), format!("generation {}{median}", tuning.generations().len() + 1));
        }
        Event::Assessing => supervisor.report(None, "measuring the tuned bot".to_owned()),
        _ => {}
    }
}
