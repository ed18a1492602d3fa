//! Reports for people to read: one document model, and its text, Markdown and HTML writers.

pub(crate) mod analyze;
pub(crate) mod axis;
pub(crate) mod chart;
pub(crate) mod compare;
pub(crate) mod document;
pub(crate) mod estimate;
mod game_picture;
pub(crate) mod html;
mod levels;
mod markdown;
pub(crate) mod numbers;
pub(crate) mod picture;
mod plain;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod table;
mod timing;
pub(crate) mod tune;
pub(crate) mod versus;

pub use document::Document;
pub use game_picture::GamePicture;
