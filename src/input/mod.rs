//! What every reader of users' text shares: decoding, names, numbers and errors.

pub(crate) mod document;
mod error;
pub(crate) mod file;
pub(crate) mod name;
pub(crate) mod number;
pub(crate) mod printable;

pub use error::InputError;
