//! Reading the arguments of a call, with errors that name the argument.

use std::path::PathBuf;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use tetris_sim::{Board, Feature, Position, Rules};

use crate::errors::{OrRaise, warn};

/// The keyword arguments that the Python half passes on.
#[derive(FromPyObject)]
pub(crate) struct Options<'py>(Bound<'py, PyDict>);

impl<'py> Options<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    /// An option that was not passed is `None`.
    pub fn object(&self, name: &str) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.0.get_item(name)?.unwrap_or_else(|| self.py().None().into_bound(self.py())))
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        extract(name, &self.object(name)?)
    }

    /// The options `board` and `page`.
    pub fn board(&self, rules: &Rules) -> PyResult<Option<Board>> {
        board(rules, &self.object("board")?, self.get("page")?)
    }
}

pub(crate) fn extract<'py, T: FromPyObjectOwned<'py>>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract::<T>().map_err(|error| name_argument(name, value, error.into()))
}

fn name_argument(name: &str, value: &Bound<'_, PyAny>, error: PyErr) -> PyErr {
    let py = value.py();
    if error.is_instance_of::<PyOverflowError>(py) {
        PyValueError::new_err(format!("{name} is negative or too large: {value}"))
    } else if error.is_instance_of::<PyTypeError>(py) {
        PyTypeError::new_err(format!("{name}: {}", error.value(py)))
    } else {
        error
    }
}

/// The board that a file, a fumen, rows of text or an array describe.
pub(crate) fn board(
    rules: &Rules,
    source: &Bound<'_, PyAny>,
    page: Option<usize>,
) -> PyResult<Option<Board>> {
    let py = source.py();
    if source.is_none() {
        return if page.is_some() {
            Err(PyValueError::new_err("page needs a board that is a fumen"))
        } else {
            Ok(None)
        };
    }
    let rows: Option<String> =
        py.import("tetris_sim._bridge")?.call_method1("board_rows", (source,))?.extract()?;
    let mut warnings = Vec::new();
    let position = match (rows, page) {
        (Some(rows), Some(page)) => Position::parse_page(rules, &rows, page),
        (Some(rows), None) => Position::parse(rules, &rows),
        (None, _) => Position::find(rules, extract::<PathBuf>("board", source)?, page, &mut warnings),
    };
    warn(py, warnings)?;
    Ok(Some(*position.or_raise()?.board()))
}

/// Features by name. `None` means no features.
pub(crate) fn features(names: &Bound<'_, PyAny>) -> PyResult<Vec<Feature>> {
    if names.is_none() {
        return Ok(Vec::new());
    }
    if names.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err(format!(
            "features must be a list of names, such as [{}]",
            names.repr()?
        )));
    }
    names.try_iter()?.map(|name| extract::<String>("features", &name?)?.parse().or_raise()).collect()
}

/// Applies a builder's method if there is a value for it.
pub(crate) trait SetIfSome: Sized {
    fn set_if_some<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<B> SetIfSome for B {}
