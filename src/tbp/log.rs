//! The protocol log.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use crate::error::Error;
use crate::input::file::describe;
use crate::input::printable::printable;
use crate::input::{ErrorKind, InputError, format};

const TITLE: &str = "# tetris-sim protocol log";
const FORMAT: u32 = 1;
const LEGEND: &str = "seconds, process, > to the bot, < from it, ! its standard error, * an event";

/// A text log of every message to and from external bots, and of their standard error.
///
/// Each line has the time and the bot's process id. Clones write to the same log. If a write fails, the
/// job stops with that error the next time that it waits for a bot.
#[derive(Clone)]
pub struct Log(Arc<Shared>);

struct Shared {
    opened: Instant,
    writer: Mutex<Box<dyn Write + Send>>,
    /// What to call the log in an error message.
    name: String,
    /// The first write that failed. Nothing is written after it.
    error: OnceLock<Error>,
}

/// What a line of the log holds. Each value is its marker in the log.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Entry {
    Sent = b'>',
    Received = b'<',
    Stderr = b'!',
    Event = b'*',
}

impl Log {
    /// Creates a log file, or appends to an existing one. Any other existing file is rejected.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, InputError> {
        Self::open_path(path.as_ref()).map_err(|error| error.in_file(path.as_ref()))
    }

    fn open_path(path: &Path) -> Result<Self, InputError> {
        let Some(version) = format_version(path).map_err(unwritable)? else {
            return Err(InputError::new("it exists and is not a protocol log; choose another name")
                .with_kind(ErrorKind::AlreadyExists));
        };
        format::check(version, FORMAT)?;
        let file = File::options().create(true).append(true).open(path).map_err(unwritable)?;
        Self::start(Box::new(file), format!("the protocol log {}", path.display()))
    }

    /// Writes the log to `writer`, such as standard error.
    pub fn to_writer(writer: impl Write + Send + 'static) -> Result<Self, InputError> {
        Self::start(Box::new(writer), "the protocol log".to_owned())
    }

    fn start(mut writer: Box<dyn Write + Send>, name: String) -> Result<Self, InputError> {
        writeln!(writer, "{TITLE} {FORMAT}: {LEGEND}").and_then(|()| writer.flush()).map_err(unwritable)?;
        let (writer, error) = (Mutex::new(writer), OnceLock::new());
        Ok(Self(Arc::new(Shared { opened: Instant::now(), writer, name, error })))
    }

    /// Fails if any write has failed. Call it after dropping the players, to cover their last messages too.
    pub fn check(&self) -> Result<(), Error> {
        match self.0.error.get() {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Writes each line of `text` without buffering, so that a job that is killed loses no line.
    pub(super) fn write(&self, process_id: u32, entry: Entry, text: &[u8]) {
        let mut writer = self.0.writer.lock().unwrap_or_else(PoisonError::into_inner);
        if self.0.error.get().is_some() {
            return;
        }
        let (seconds, marker) = (self.0.opened.elapsed().as_secs_f64(), char::from(entry as u8));
        let format_line = |line| format!("{seconds:.6} {process_id} {marker} {}\n", printable(line));
        let lines: String = String::from_utf8_lossy(text).lines().map(format_line).collect();
        if let Err(error) = writer.write_all(lines.as_bytes()).and_then(|()| writer.flush()) {
            self.0.error.get_or_init(|| Error::write(&self.0.name, error));
        }
    }
}

impl fmt::Debug for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Log").field("name", &self.0.name).finish_non_exhaustive()
    }
}

fn unwritable(error: io::Error) -> InputError {
    InputError::new(format!("cannot write the log: {}", describe(&error)))
        .with_kind(ErrorKind::Io)
        .with_source(error)
}

/// The version in a log's first line, or ours if there is nothing to read. `None` for another kind of file.
fn format_version(path: &Path) -> io::Result<Option<u64>> {
    if !fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(Some(FORMAT.into()));
    }
    let mut start = Vec::new();
    File::open(path)?.take(TITLE.len() as u64 + 20).read_to_end(&mut start)?;
    let start = String::from_utf8_lossy(&start);
    Ok(start.strip_prefix(TITLE).and_then(|rest| rest.split_once(':')?.0.trim().parse().ok()))
}
