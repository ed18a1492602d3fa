//! The report of `versus`.
