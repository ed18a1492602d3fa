//! The conversations of a run, for people to read.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use crate::input::file::describe;
use crate::input::printable::printable;
use crate::input::{InputError, format};

const TITLE: &str = "# tetris-sim protocol log";
const FORMAT: u32 = 1;
const LEGEND: &str = "seconds, process, > to the bot, < from it, ! its standard error, * an event";

/// Shared by every process of a run.
#[derive(Clone)]
pub(crate) struct Log(Arc<Shared>);

struct Shared {
    opened: Instant,
    /// `None` once a write has failed.
    sink: Mutex<Option<Box<dyn Write + Send>>>,
}

impl Log {
    /// Adds to the end of a file that is new or a log already, or writes to standard error for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self, InputError> {
        let refuse = |cause: String| InputError::new(cause).in_file(path);
        let cannot = |error: io::Error| refuse(format!("cannot write the log: {}", describe(&error)));
        let mut sink: Box<dyn Write + Send> = if path == Path::new("-") {
            Box::new(io::stderr())
        } else {
            let other = || refuse("it exists and is not a protocol log; choose another name".to_owned());
            let stated = stated_format(path).map_err(cannot)?.ok_or_else(other)?;
            format::check(stated, FORMAT).map_err(|error| error.in_file(path))?;
            Box::new(File::options().create(true).append(true).open(path).map_err(cannot)?)
        };
        writeln!(sink, "{TITLE} {FORMAT}: {LEGEND}").map_err(cannot)?;
        Ok(Self(Arc::new(Shared { opened: Instant::now(), sink: Mutex::new(Some(sink)) })))
    }

    /// Writes each line of `text` at once, so that a run that is killed loses none.
    pub(super) fn write(&self, process: u32, mark: char, text: &[u8]) {
        let mut sink = self.0.sink.lock().unwrap_or_else(PoisonError::into_inner);
        let seconds = self.0.opened.elapsed().as_secs_f64();
        let entry = |line| format!("{seconds:.6} {process} {mark} {}\n", printable(line));
        let text = String::from_utf8_lossy(text);
        let entries: String = text.lines().map(entry).collect();
        if let Some(Err(error)) = sink.as_mut().map(|sink| sink.write_all(entries.as_bytes())) {
            *sink = None;
            let _ = writeln!(io::stderr(), "warning: the protocol log ends here: {}", describe(&error));
        }
    }
}

/// The version in a log's first line, or ours if there is nothing to read. `None` for another kind of file.
fn stated_format(path: &Path) -> io::Result<Option<u64>> {
    if !fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(Some(FORMAT.into()));
    }
    let mut start = Vec::new();
    File::open(path)?.take(TITLE.len() as u64 + 20).read_to_end(&mut start)?;
    let start = String::from_utf8_lossy(&start);
    Ok(start.strip_prefix(TITLE).and_then(|rest| rest.split_once(':')?.0.trim().parse().ok()))
}
