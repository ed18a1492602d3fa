//! The `estimate` API.
