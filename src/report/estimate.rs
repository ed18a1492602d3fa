//! The report of `estimate`.
