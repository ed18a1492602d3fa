//! The built-in features, and those that are written in Python.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tetris_sim::{CustomFeature, Feature, Registry, Rules};

use crate::arrays::{Rows, convert_values};
use crate::errors::{OrRaise, blame};
use crate::interpreter::ThreadState;
use crate::supervisor::{OnError, Supervisor};

/// The name and the definition of each built-in feature.
#[pyfunction]
pub(crate) fn features() -> Vec<(&'static str, &'static str)> {
    Feature::ALL.iter().map(|feature| (feature.name(), feature.description())).collect()
}

/// Raises unless a custom feature may have this name.
#[pyfunction]
pub(crate) fn check_feature_name(name: &str) -> PyResult<()> {
    Registry::builtin().register_feature(CustomFeature::new(name, |_| 0.0)).or_raise()
}

/// The nonzero weights of a built-in bot or of a weights file.
#[pyfunction]
pub(crate) fn weights(spec: &str) -> PyResult<Vec<(String, f64)>> {
    let player = registry(&Supervisor::new(OnError::Raise)).find(spec).or_raise()?;
    let bot = player.factory().make(&Rules::default(), 0);
    let weights =
        bot.weights().ok_or_else(|| PyValueError::new_err(format!("the bot {spec:?} has no weights")))?;
    let builtin = weights.iter().map(|(feature, weight)| (feature.name().to_owned(), weight));
    Ok(builtin.chain(weights.custom().map(|(feature, weight)| (feature.name().to_owned(), weight))).collect())
}

/// The built-in bots, and the features of `tetris_sim.register_feature`.
pub(crate) fn registry(supervisor: &Arc<Supervisor>) -> Registry {
    let registered = Python::attach(|py| {
        let registered = py.import("tetris_sim.features")?.getattr("_registered")?.call_method0("values")?;
        registered
            .try_iter()?
            .map(|feature| feature?.extract())
            .collect::<PyResult<Vec<(String, String, Py<PyAny>)>>>()
    });
    let mut registry = Registry::builtin();
    for (name, identity, function) in registered.unwrap_or_default() {
        let feature = feature(&name, function, Arc::clone(supervisor)).identity(&identity);
        registry.register_feature(feature).expect("the name was checked when it was registered");
    }
    registry
}

fn feature(name: &str, function: Py<PyAny>, supervisor: Arc<Supervisor>) -> CustomFeature {
    CustomFeature::batched(name, move |boards, values| {
        let images = Rows::of_boards(boards);
        supervisor.call(&ThreadState::keep(), |py| {
            let function = function.bind(py);
            let result = function.call1((images.into_array(py),))?;
            let converted = convert_values(&result, values.len(), "board");
            values.copy_from_slice(&converted.map_err(|error| blame(function, error))?);
            Ok(())
        })
    })
}
