//! The `tune` API.
