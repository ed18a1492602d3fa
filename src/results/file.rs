//! Where a run's rows go.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::input::InputError;
use crate::input::file::describe;

/// A CSV being written. A file on disk only ever ends on a whole row, unless the process is killed.
pub(crate) struct RowSink {
    target: Target,
    /// Whole rows, not yet written.
    pending: Vec<u8>,
}

enum Target {
    Stdout,
    /// A device or a pipe.
    Stream(PathBuf, File),
    Disk {
        path: PathBuf,
        file: File,
        length: u64,
    },
}

impl RowSink {
    pub(crate) fn stdout() -> Self {
        Self { target: Target::Stdout, pending: Vec::new() }
    }

    /// Creates the file and its folder. An existing file is only replaced with `force`.
    pub(crate) fn create(path: &Path, force: bool) -> Result<Self, InputError> {
        let unwritable = |error: io::Error| {
            InputError::new(format!("cannot write it: {}", describe(&error))).in_file(path)
        };
        let target = if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            Target::Stream(path.to_owned(), File::options().write(true).open(path).map_err(unwritable)?)
        } else {
            if let Some(folder) = path.parent().filter(|folder| !folder.exists()) {
                fs::create_dir_all(folder).map_err(unwritable)?;
            }
            let file = if force { File::create(path) } else { File::create_new(path) };
            let file = file.map_err(|error| match error.kind() {
                ErrorKind::AlreadyExists => already_exists(path),
                _ => unwritable(error),
            })?;
            Target::Disk { path: path.to_owned(), file, length: 0 }
        };
        Ok(Self { target, pending: Vec::new() })
    }

    /// Creates `stem.csv` in `folder`, or `stem-2.csv` and so on if that is taken.
    pub(crate) fn create_fresh(folder: &Path, stem: &str) -> Result<Self, InputError> {
        let mut path = folder.join(format!("{stem}.csv"));
        for attempt in 2.. {
            let taken =
                |path: &Path| path.symlink_metadata().is_ok() || super::manifest::path_beside(path).exists();
            if !taken(&path) {
                match Self::create(&path, false) {
                    Err(_) if taken(&path) => {}
                    created => return created,
                }
            }
            path = folder.join(format!("{stem}-{attempt}.csv"));
        }
        unreachable!("some number is free")
    }

    /// The path, if the rows go to a file on disk.
    pub(crate) fn disk_path(&self) -> Option<&Path> {
        match &self.target {
            Target::Disk { path, .. } => Some(path),
            _ => None,
        }
    }

    pub(crate) fn is_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
    }

    /// What to call it in a message.
    pub(crate) fn name(&self) -> String {
        match &self.target {
            Target::Stdout => "standard output".to_owned(),
            Target::Stream(path, _) | Target::Disk { path, .. } => path.display().to_string(),
        }
    }

    /// Lets `encode` append whole rows, and writes once enough are waiting.
    pub(crate) fn push(&mut self, encode: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
        encode(&mut self.pending);
        if self.pending.len() < 1 << 16 { Ok(()) } else { self.flush() }
    }

    /// Writes the waiting rows.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        let rows = &self.pending;
        let written = match &mut self.target {
            _ if rows.is_empty() => Ok(()),
            Target::Stdout => io::stdout().write_all(rows).and_then(|()| io::stdout().flush()),
            Target::Stream(_, file) => file.write_all(rows),
            Target::Disk { file, length, .. } => file
                .write_all(rows)
                .map(|()| *length += rows.len() as u64)
                // A full disk takes part of a write. The error to report is the first one.
                .inspect_err(|_| _ = file.set_len(*length)),
        };
        self.pending.clear();
        written
    }
}

pub(crate) fn already_exists(path: &Path) -> InputError {
    InputError::new("already exists; choose another --out, or add --force to overwrite it").in_file(path)
}
