//! Keeps two jobs from writing the same file.
//!
//! The lock is the operating system's, on the file itself. It is released when the process ends for any
//! reason, so there is never a stale lock to remove.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;

use crate::input::InputError;
use crate::input::file::unwritable;
use crate::output::{Overwrite, already_exists, in_use, is_being_written};

/// Opens and locks a file for reading and writing, without changing its content. The file and its folder
/// are created if they do not exist.
pub(super) fn open_locked(path: &Path, overwrite: Overwrite) -> Result<File, InputError> {
    if let Some(folder) = path.parent()
        && !folder.exists()
    {
        fs::create_dir_all(folder).map_err(|error| unwritable(path, &error))?;
    }
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false).create_new(overwrite == Overwrite::Refuse);
    let file = options.open(path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists if is_being_written(path) => in_use(path),
        ErrorKind::AlreadyExists => already_exists(path),
        _ => unwritable(path, &error),
    })?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(in_use(path)),
        // Some cluster file systems have no locks. Runs must still work there.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
