//! The `tetris-sim` command.

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::bots;
use crate::supervisor::{OnError, Supervisor};

/// Runs the command line, and returns its exit status. It takes over the process's signals.
#[pyfunction]
pub(crate) fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| tetris_sim::main_with_arguments(bots::registry(&Supervisor::new(OnError::Print)), arguments))
}
