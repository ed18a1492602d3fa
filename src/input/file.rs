//! Opening and reading input files, within a limit on their size.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::encoding::TextReader;
use super::{ErrorKind, InputError, InputWarning};

/// The size limit for a file that people write by hand, such as weights, rules or a board.
pub(crate) const TYPED_FILE_LIMIT: u64 = 1 << 20;

/// How long to wait for a program to open a named pipe for writing. Its data may then take any time.
const PIPE_WAIT: Duration = Duration::from_secs(3);

/// Reads a text file of at most `limit` bytes and parses it. Errors and warnings name the file.
pub(crate) fn load_file<T>(
    path: &Path,
    limit: u64,
    warnings: &mut Vec<InputWarning>,
    parse: impl FnOnce(&str, &mut Vec<InputWarning>) -> Result<T, InputError>,
) -> Result<T, InputError> {
    naming_file(path, warnings, |warnings| {
        let text = open_text(path, limit)?.read_all(warnings)?;
        parse(&text, warnings)
    })
}

/// Calls `read`, and adds `path` to its error and its warnings.
pub(crate) fn naming_file<T>(
    path: &Path,
    warnings: &mut Vec<InputWarning>,
    read: impl FnOnce(&mut Vec<InputWarning>) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let mut new_warnings = Vec::new();
    let result = read(&mut new_warnings);
    warnings.extend(new_warnings.into_iter().map(|warning| warning.in_file(path)));
    result.map_err(|error| error.in_file(path))
}

/// Whether a word that is not a known name was meant as the path of a file.
pub(crate) fn is_path(word: &str) -> bool {
    word.contains(['/', '\\', '.']) || Path::new(word).is_file()
}

/// The message of an I/O error, without the operating system's error number.
pub(crate) fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}

/// The error for a failed read. One of our readers may have wrapped an [`InputError`], which is unwrapped.
pub(crate) fn unreadable(error: io::Error) -> InputError {
    error.downcast().unwrap_or_else(|error| {
        let cause = format!("cannot read it: {}", describe(&error));
        InputError::new(cause).with_kind(ErrorKind::Io).with_source(error)
    })
}

/// The error for an output file that cannot be created or opened.
pub(crate) fn unwritable(path: &Path, error: &io::Error) -> InputError {
    // `io::Error` does not implement `Clone`.
    let source = match error.raw_os_error() {
        Some(code) => io::Error::from_raw_os_error(code),
        None => io::Error::new(error.kind(), error.to_string()),
    };
    let cause = format!("cannot write it: {}", describe(error));
    InputError::new(cause).with_kind(ErrorKind::Io).with_source(source).in_file(path)
}

/// A file that fails once it has given more than `limit` bytes, as a device or a pipe with no end does.
pub(crate) struct LimitedFile {
    file: io::Take<File>,
    limit: u64,
}

impl LimitedFile {
    fn open(path: &Path, limit: u64) -> Result<Self, InputError> {
        let file = open(path)?;
        if file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > limit) {
            return Err(too_large(limit));
        }
        Ok(Self { file: file.take(limit + 1), limit })
    }
}

impl Read for LimitedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        if self.file.limit() == 0 {
            return Err(io::Error::other(too_large(self.limit)));
        }
        Ok(length)
    }
}

fn too_large(limit: u64) -> InputError {
    InputError::too_large(format!("larger than the limit of {} MiB", limit >> 20))
}

/// Opens a text file of at most `limit` bytes.
pub(crate) fn open_text(path: &Path, limit: u64) -> Result<TextReader<LimitedFile>, InputError> {
    LimitedFile::open(path, limit).map(TextReader::new)
}

/// Opens a file for reading. Opening a named pipe blocks until it has a writer, so that has a time limit.
pub(crate) fn open(path: &Path) -> Result<File, InputError> {
    if !fs::metadata(path).is_ok_and(|metadata| is_pipe(&metadata)) {
        return File::open(path).map_err(unreadable);
    }
    let (sender, receiver) = mpsc::channel();
    let pipe = path.to_owned();
    thread::Builder::new().spawn(move || sender.send(File::open(pipe))).map_err(unreadable)?;
    let Ok(opened) = receiver.recv_timeout(PIPE_WAIT) else {
        // Opening the pipe for writing unblocks the thread.
        drop(File::options().read(true).write(true).open(path));
        let cause = "this is a pipe, and no program is writing to it";
        return Err(InputError::new(cause).with_kind(ErrorKind::Io));
    };
    opened.map_err(unreadable)
}

#[cfg(unix)]
fn is_pipe(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_fifo(&metadata.file_type())
}

#[cfg(not(unix))]
fn is_pipe(_: &fs::Metadata) -> bool {
    false
}
