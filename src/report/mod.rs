//! Reports for people to read: one document model, and its text, Markdown and HTML writers.

pub(crate) mod axis;
pub(crate) mod numbers;
pub(crate) mod picture;
pub(crate) mod table;
