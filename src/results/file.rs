//! Replacing a text file.

use std::io;
use std::path::Path;

use crate::output::{Overwrite, write_text};

pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    write_text(path, Overwrite::Allow, text).map_err(io::Error::other)
}
