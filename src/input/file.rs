//! Reading a text file, however an editor saved it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::encoding::decode;
use super::{ErrorKind, InputError};

/// The most that a file typed by hand may hold: weights, rules or a board.
pub(crate) const TYPED_FILE_LIMIT: u64 = 1 << 20;

/// How long a named pipe may be without a writer. Once it has one, that may take its time.
const PIPE_WAIT: Duration = Duration::from_secs(3);

/// Reads a file of at most `limit` bytes and parses it, naming the file in any error.
pub(crate) fn parse_file<T>(
    path: &Path,
    limit: u64,
    parse: impl FnOnce(&str) -> Result<T, InputError>,
) -> Result<T, InputError> {
    read_bytes(path, limit)
        .and_then(|bytes| decode(&bytes))
        .and_then(|text| parse(&text))
        .map_err(|error| error.in_file(path))
}

/// Whether a word that is no known name was meant as a file.
pub(crate) fn is_path(word: &str) -> bool {
    word.contains(['/', '\\', '.']) || Path::new(word).is_file()
}

/// What went wrong, without the operating system's error number.
pub(crate) fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}

pub(crate) fn unreadable(error: io::Error) -> InputError {
    InputError::new(format!("cannot read it: {}", describe(&error)))
        .with_kind(ErrorKind::Io)
        .with_source(error)
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> InputError {
    InputError::new(format!("cannot write it: {}", describe(error))).with_kind(ErrorKind::Io).in_file(path)
}

/// Reads at most `limit` bytes, so that a device or a pipe without an end is refused too.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let (file, mut bytes) = (open(path)?, Vec::new());
    let too_large = || InputError::new(format!("larger than the limit of {} MiB", limit >> 20));
    if file.metadata().is_ok_and(|found| found.is_file() && found.len() > limit) {
        return Err(too_large());
    }
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Opens a file to read. Opening a named pipe waits for a writer, which may never come.
pub(crate) fn open(path: &Path) -> Result<File, InputError> {
    if !fs::metadata(path).is_ok_and(|found| is_pipe(&found)) {
        return File::open(path).map_err(unreadable);
    }
    let ((sender, opened), pipe) = (mpsc::channel(), path.to_owned());
    thread::Builder::new().spawn(move || sender.send(File::open(pipe))).map_err(unreadable)?;
    let opened = opened.recv_timeout(PIPE_WAIT).map_err(|_| {
        // Being the writer for a moment lets the thread go.
        drop(File::options().read(true).write(true).open(path));
        InputError::new("this is a pipe, and no program is writing to it")
    });
    opened?.map_err(unreadable)
}

#[cfg(unix)]
fn is_pipe(found: &fs::Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type())
}

#[cfg(not(unix))]
fn is_pipe(_: &fs::Metadata) -> bool {
    false
}
