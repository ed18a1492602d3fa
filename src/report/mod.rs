//! Reports for people to read: one document model, and its text, Markdown and HTML writers.

pub(crate) mod analyze;
pub(crate) mod axis;
pub(crate) mod compare;
pub(crate) mod estimate;
pub(crate) mod numbers;
pub(crate) mod picture;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod table;
pub(crate) mod tune;
pub(crate) mod versus;
