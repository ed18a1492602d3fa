//! The `replay` API.
