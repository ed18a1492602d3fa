//! The report of `tune`.
