//! Rule sets.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString, PyType};

use crate::errors::{OrRaise, warn};

/// A rule set.
///
/// `spec` is what `--rules` takes: the name of a preset or the path of a file, which may be followed by
/// `:key=value,...`. Keyword arguments change more keys, as in `Rules("guideline", height=10, preview=1)`.
#[pyclass(module = "tetris_sim", frozen)]
pub(crate) struct Rules(pub Arc<tetris_sim::Rules>);

/// The rules that an argument means. `None` means the default rules.
pub(crate) fn find(spec: &Bound<'_, PyAny>) -> PyResult<Arc<tetris_sim::Rules>> {
    if let Ok(rules) = spec.cast::<Rules>() {
        return Ok(Arc::clone(&rules.get().0));
    }
    if spec.is_none() {
        return Ok(Arc::default());
    }
    let Ok(text) = spec.extract::<PathBuf>() else {
        return Err(PyTypeError::new_err(format!(
            "rules must be a name, a path or a Rules, not {}",
            spec.repr()?
        )));
    };
    let mut warnings = Vec::new();
    let rules = tetris_sim::Rules::find_with_warnings(&text.to_string_lossy(), &mut warnings);
    warn(spec.py(), warnings)?;
    rules.map(Arc::new).or_raise()
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (spec=None, /, **settings))]
    fn new(
        py: Python<'_>,
        spec: Option<Bound<'_, PyAny>>,
        settings: Option<Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let rules = find(&spec.unwrap_or_else(|| py.None().into_bound(py)))?;
        let mut pairs = Vec::new();
        for (key, value) in settings.into_iter().flatten() {
            let is_word = value.is_none() || value.is_instance_of::<PyBool>();
            let text = value.str()?.to_string();
            pairs.push(format!("{key}={}", if is_word { text.to_lowercase() } else { text }));
        }
        let rules = Arc::unwrap_or_clone(rules).with_settings(pairs.iter().map(String::as_str));
        Ok(Self(Arc::new(rules.or_raise()?)))
    }

    /// The rule set in the text of a rules file.
    #[classmethod]
    fn parse(_class: &Bound<'_, PyType>, name: &str, text: &str) -> PyResult<Self> {
        Ok(Self(Arc::new(tetris_sim::Rules::parse(name, text).or_raise()?)))
    }

    /// The names of the built-in rule sets.
    #[staticmethod]
    fn presets() -> Vec<String> {
        tetris_sim::Rules::presets().map(|rules| rules.name().to_owned()).collect()
    }

    /// The name, as in the `rules` column of the results.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The columns of the board.
    #[getter]
    fn width(&self) -> usize {
        self.0.width()
    }

    /// The visible rows of the board.
    #[getter]
    fn height(&self) -> usize {
        self.0.height()
    }

    /// How many pieces are shown after the current one.
    #[getter]
    fn preview(&self) -> usize {
        self.0.preview()
    }

    /// The frames until a bot sees the newest piece of the preview, and may adjust its move.
    #[getter]
    fn reaction_time(&self) -> u32 {
        self.0.reaction_time()
    }

    /// Whether a piece can be held.
    #[getter]
    fn has_hold(&self) -> bool {
        self.0.has_hold()
    }

    /// Whether clears send garbage.
    #[getter]
    fn has_attack(&self) -> bool {
        self.0.has_attack()
    }

    /// Every setting, as the text of a rules file.
    fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.to_toml() == other.0.to_toml()
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        PyString::new(py, &self.0.to_toml()).hash()
    }

    fn __repr__(&self) -> String {
        format!("<Rules {}, {}x{}>", self.0.name(), self.0.width(), self.0.height())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (&str, String))> {
        Ok((py.get_type::<Self>().getattr("parse")?, (self.0.name(), self.0.to_toml())))
    }
}
