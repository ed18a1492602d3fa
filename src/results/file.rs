//! Where a run's rows go.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::lock::{already_exists, claim};
use super::manifest::{self, Manifest};
use crate::input::InputError;
use crate::input::file::unwritable;
use crate::output::is_stream;

/// A CSV being written. A file on disk only ever ends on a whole row, unless the process is killed.
pub(crate) struct RowSink {
    target: Target,
    /// Whole rows, not yet written.
    pending: Vec<u8>,
    lost_rows: u64,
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
    fn new(target: Target) -> Self {
        Self { target, pending: Vec::new(), lost_rows: 0 }
    }

    pub(crate) fn stdout() -> Self {
        Self::new(Target::Stdout)
    }

    /// Creates the file and its folder. An existing file is only replaced with `force`, and never
    /// while another run writes it.
    pub(crate) fn create(path: &Path, force: bool) -> Result<Self, InputError> {
        if is_stream(path) {
            let file = File::options().write(true).open(path).map_err(|error| unwritable(path, &error))?;
            return Ok(Self::new(Target::Stream(path.to_owned(), file)));
        }
        // What a deleted CSV left behind describes nothing any more, but any other file is the user's.
        let beside = manifest::path_beside(path);
        if !force && !path.exists() && Manifest::beside(path).is_err() {
            return Err(already_exists(&beside));
        }
        let twins = [path.with_extension(""), path.with_added_extension("csv")];
        let shares_it =
            |twin: &&PathBuf| *twin != path && twin.is_file() && manifest::path_beside(twin) == beside;
        if let Some(twin) = twins.iter().find(shares_it).filter(|_| beside.exists()) {
            let cause =
                format!("its manifest would replace that of {}; choose another --out", twin.display());
            return Err(InputError::new(cause).in_file(path));
        }
        let file = claim(path, force)?;
        // If the run is cut short before it has its own manifest, an old one must not pass for it.
        let _ = fs::remove_file(beside);
        file.set_len(0).map_err(|error| unwritable(path, &error))?;
        Self::append(path, file)
    }

    /// Goes on at the end of a file that has been claimed.
    pub(crate) fn append(path: &Path, mut file: File) -> Result<Self, InputError> {
        let length = file.seek(SeekFrom::End(0)).map_err(|error| unwritable(path, &error))?;
        Ok(Self::new(Target::Disk { path: path.to_owned(), file, length }))
    }

    /// Creates `stem.csv` in `folder`, or `stem-2.csv` and so on if that is taken.
    pub(crate) fn create_fresh(folder: &Path, stem: &str) -> Result<Self, InputError> {
        let mut path = folder.join(format!("{stem}.csv"));
        for attempt in 2.. {
            let taken = |path: &Path| path.symlink_metadata().is_ok() || manifest::path_beside(path).exists();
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

    /// Whether it has nothing from an earlier run.
    pub(crate) fn needs_header(&self) -> bool {
        !matches!(self.target, Target::Disk { length: 1.., .. })
    }

    /// How many rows a full disk had no room for.
    pub(crate) fn lost_rows(&self) -> u64 {
        self.lost_rows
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
            Target::Disk { file, length, .. } => {
                file.write_all(rows).map(|()| *length += rows.len() as u64).inspect_err(|_| {
                    // A full disk takes part of a write. The error to report is the first one.
                    let taken = file.stream_position().map_or(0, |end| end.saturating_sub(*length));
                    let whole = memchr::memrchr(b'\n', &rows[..rows.len().min(taken as usize)]);
                    let whole = whole.map_or(0, |at| at + 1);
                    self.lost_rows = memchr::memchr_iter(b'\n', &rows[whole..]).count() as u64;
                    _ = file.set_len(*length + whole as u64);
                })
            }
        };
        self.pending.clear();
        written
    }
}

/// Replaces a file in one step, so that neither a reader nor a crash finds half of it.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let draft = manifest::with_suffix(path.to_owned(), ".partial");
    File::create(&draft)
        .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_data()))
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
