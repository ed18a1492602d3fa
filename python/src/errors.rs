//! The library's errors and warnings as Python's.

use std::error::Error as _;
use std::io;

use pyo3::exceptions::{PyFileExistsError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use tetris_sim::{Error, ErrorKind};

pyo3::import_exception!(tetris_sim.errors, BotError);

pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(&error.into()))
    }
}

fn exception(error: &Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::InvalidInput | ErrorKind::TooLarge | ErrorKind::NewerFormat => {
            PyValueError::new_err(message)
        }
        ErrorKind::AlreadyExists => {
            PyFileExistsError::new_err(format!("{message}; pass overwrite=True to replace it"))
        }
        ErrorKind::Io | ErrorKind::InUse => {
            match error.source().and_then(|source| source.downcast_ref::<io::Error>()) {
                // This picks the subclass, such as FileNotFoundError.
                Some(source) => io::Error::new(source.kind(), message).into(),
                None => PyOSError::new_err(message),
            }
        }
        ErrorKind::Bot => BotError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

pub(crate) fn warn(py: Python<'_>, warnings: impl IntoIterator<Item = impl ToString>) -> PyResult<()> {
    for warning in warnings {
        py.import("tetris_sim.errors")?.call_method1("warn", (warning.to_string(),))?;
    }
    Ok(())
}

/// Names the function in an error about its result, because the traceback has none of its lines.
pub(crate) fn blame(function: &Bound<'_, PyAny>, error: PyErr) -> PyErr {
    let py = function.py();
    let bridge = py.import("tetris_sim._bridge");
    bridge.and_then(|bridge| bridge.call_method1("blame", (function, error.value(py)))).err().unwrap_or(error)
}
