//! The report of `replay`.
