//! The report of `run`.
