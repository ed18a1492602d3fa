//! What every reader of users' text shares: decoding, names, numbers and errors.

pub(crate) mod document;
pub(crate) mod encoding;
mod error;
pub(crate) mod file;
pub(crate) mod format;
pub(crate) mod line;
pub(crate) mod name;
pub(crate) mod number;
pub(crate) mod printable;

pub(crate) use error::Source;
pub use error::{ErrorKind, InputError};
