//! The `external` API.
