//! Keeping two writers out of one file.
//!
//! The lock is the operating system's, on the file itself. It ends with the process, however that
//! ends, so there is never a stale one to clear.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;

use crate::input::InputError;
use crate::input::file::unwritable;

/// Opens a file as its only writer, and leaves what is in it. It and its folder are made if need be.
pub(super) fn claim(path: &Path, may_exist: bool) -> Result<File, InputError> {
    let in_use = || InputError::new("another run is writing this file; stop it, or wait until it ends");
    if let Some(folder) = path.parent().filter(|folder| !folder.exists()) {
        fs::create_dir_all(folder).map_err(|error| unwritable(path, &error))?;
    }
    let opened =
        File::options().read(true).write(true).create(true).truncate(false).create_new(!may_exist).open(path);
    let file = opened.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists if is_being_written(path) => in_use().in_file(path),
        ErrorKind::AlreadyExists => already_exists(path),
        _ => unwritable(path, &error),
    })?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(in_use().in_file(path)),
        // Some cluster file systems have no locks, which is no reason not to run on them.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// A file that was only just made is passed over, since even a look could take the lock from its maker.
fn is_being_written(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.len() > 0)
        && File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub(super) fn already_exists(path: &Path) -> InputError {
    InputError::new("already exists; choose another --out, or add --force to overwrite it").in_file(path)
}
