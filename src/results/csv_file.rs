//! The destination of a run's rows: a locked file on disk, or a stream.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::lock::open_locked;
use super::manifest;
use crate::error::Error;
use crate::input::file::unwritable;
use crate::input::{ErrorKind, InputError};
use crate::output::{Overwrite, is_stream};

/// Rows are written once this many bytes of them are waiting.
const BUFFER_BYTES: usize = 1 << 16;

/// A CSV that is being written. A file on disk always ends with a whole row, unless the process is killed.
pub(crate) struct CsvFile<'w> {
    target: Target<'w>,
    /// Whole rows that have not been written yet.
    pending: Vec<u8>,
    lost_rows: u64,
}

enum Target<'w> {
    Stream { name: String, writer: Box<dyn Write + 'w> },
    Disk { path: PathBuf, file: File, length: u64 },
}

impl<'w> CsvFile<'w> {
    fn new(target: Target<'w>) -> Self {
        Self { target, pending: Vec::new(), lost_rows: 0 }
    }

    /// `name` is what errors call the writer.
    pub(crate) fn stream(name: String, writer: Box<dyn Write + 'w>) -> Self {
        Self::new(Target::Stream { name, writer })
    }

    /// Creates the file and its folder. A file that another run is writing is never replaced.
    pub(crate) fn create(path: &Path, overwrite: Overwrite) -> Result<Self, InputError> {
        if is_stream(path) {
            let file = File::options().write(true).open(path).map_err(|error| unwritable(path, &error))?;
            return Ok(Self::stream(path.display().to_string(), Box::new(file)));
        }
        manifest::check_overwrite_beside(path, overwrite)?;
        let file = open_locked(path, overwrite)?;
        // If the run is killed before it writes its manifest, an old manifest must not be taken for it.
        let _ = fs::remove_file(manifest::path_beside(path));
        file.set_len(0).map_err(|error| unwritable(path, &error))?;
        Self::append(path, file)
    }

    /// Continues at the end of a file that is already locked.
    pub(crate) fn append(path: &Path, mut file: File) -> Result<Self, InputError> {
        let length = file.seek(SeekFrom::End(0)).map_err(|error| unwritable(path, &error))?;
        Ok(Self::new(Target::Disk { path: path.to_owned(), file, length }))
    }

    /// Creates `stem.csv` in `folder`, or `stem-2.csv` and so on if that name is taken.
    pub(crate) fn create_unique(folder: &Path, stem: &str) -> Result<Self, InputError> {
        let mut path = folder.join(format!("{stem}.csv"));
        for attempt in 2.. {
            if !manifest::path_beside(&path).exists() && path.symlink_metadata().is_err() {
                match Self::create(&path, Overwrite::Refuse) {
                    // Another run took the name first.
                    Err(error) if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::InUse) => {}
                    created => return created,
                }
            }
            path = folder.join(format!("{stem}-{attempt}.csv"));
        }
        unreachable!("some number is free")
    }

    /// The path, if the rows go to a file on disk.
    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.target {
            Target::Disk { path, .. } => Some(path),
            Target::Stream { .. } => None,
        }
    }

    /// False for a resumed file that already has its header.
    pub(crate) fn needs_header(&self) -> bool {
        !matches!(self.target, Target::Disk { length: 1.., .. })
    }

    /// The rows that did not fit on a full disk.
    pub(crate) fn lost_rows(&self) -> u64 {
        self.lost_rows
    }

    /// Lets `encode` append whole rows, and writes them once enough are waiting.
    pub(crate) fn push(&mut self, encode: impl FnOnce(&mut Vec<u8>)) -> Result<(), Error> {
        encode(&mut self.pending);
        if self.pending.len() < BUFFER_BYTES { Ok(()) } else { self.flush() }
    }

    /// Writes the waiting rows.
    pub(crate) fn flush(&mut self) -> Result<(), Error> {
        let rows = &self.pending;
        if rows.is_empty() {
            return Ok(());
        }
        let written = match &mut self.target {
            Target::Stream { name, writer } => writer
                .write_all(rows)
                .and_then(|()| writer.flush())
                .map_err(|error| Error::write(name, error)),
            Target::Disk { path, file, length } => match file.write_all(rows) {
                Ok(()) => {
                    *length += rows.len() as u64;
                    Ok(())
                }
                Err(error) => {
                    // If this fails too, the first error is the one to report.
                    self.lost_rows = remove_partial_row(file, *length, rows).unwrap_or(0);
                    Err(Error::write(path.display(), error))
                }
            },
        };
        self.pending.clear();
        written
    }
}

/// A full disk accepts only part of a write. This truncates the file after the last whole one of `rows`,
/// which were written from the offset `start`, and returns the number of rows that are lost.
fn remove_partial_row(file: &mut File, start: u64, rows: &[u8]) -> io::Result<u64> {
    let accepted = rows.len().min(file.stream_position()?.saturating_sub(start) as usize);
    let kept = memchr::memrchr(b'\n', &rows[..accepted]).map_or(0, |at| at + 1);
    file.set_len(start + kept as u64)?;
    Ok(memchr::memchr_iter(b'\n', &rows[kept..]).count() as u64)
}
