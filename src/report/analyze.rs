//! The report of `analyze`.
