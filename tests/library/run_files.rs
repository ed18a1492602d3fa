//! The `run_files` API.
