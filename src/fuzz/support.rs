//! Helpers for the fuzz targets.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

/// Writes a file in this thread's temporary folder.
pub(super) fn in_file(name: &str, bytes: &[u8]) -> PathBuf {
    thread_local!(static FOLDER: TempDir = TempDir::new().expect("there is a folder for temporary files"));
    let path = FOLDER.with(|folder| folder.path().join(name));
    // Some file systems wait for the disk when a file is overwritten.
    let _ = fs::remove_file(&path);
    fs::write(&path, bytes).expect("the folder can be written to");
    path
}
