//! The `input` API.
