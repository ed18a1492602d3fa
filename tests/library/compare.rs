//! The `compare` API.
