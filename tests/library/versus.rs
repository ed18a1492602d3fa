//! The `versus` API.
