//! The `batch` API.
