//! Keeping what bots print off the screen, until the screen has closed.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use rustix::stdio::{dup2_stderr, dup2_stdout};

use crate::cli::terminal;
use crate::input::printable::printable;

/// Only the end is kept, since a bot may print at every move.
const KEPT_BYTES: usize = 8 << 10;
/// A bot's program may hold the pipe open, so its end is not waited for any longer.
const DRAIN: Duration = Duration::from_millis(200);

/// While it lives, standard output and error lead to a pipe. A stream that the user sent elsewhere stays so.
pub(super) struct Capture {
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    kept: Arc<Mutex<Vec<u8>>>,
    drained: Receiver<()>,
}

impl Capture {
    pub(super) fn begin() -> io::Result<Self> {
        let ((mut reader, writer), (done, drained)) = (io::pipe()?, mpsc::channel());
        let mut capture = Self { stdout: None, stderr: None, kept: Arc::default(), drained };
        // Without a controlling terminal, the size is asked of standard output.
        if File::open("/dev/tty").is_ok() {
            capture.stdout = Some(io::stdout().as_fd().try_clone_to_owned()?);
            dup2_stdout(&writer)?;
        }
        if io::stderr().is_terminal() {
            capture.stderr = Some(io::stderr().as_fd().try_clone_to_owned()?);
            dup2_stderr(&writer)?;
        }
        let kept = Arc::clone(&capture.kept);
        thread::spawn(move || {
            let mut chunk = [0; KEPT_BYTES];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend(&chunk[..count]);
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
            let _ = done.send(());
        });
        Ok(capture)
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        let _ = io::stdout().flush();
        let _ = (self.stdout.as_ref().map(dup2_stdout), self.stderr.as_ref().map(dup2_stderr));
        let _ = self.drained.recv_timeout(DRAIN);
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&kept).lines().for_each(|line| terminal::note(&printable(line)));
    }
}
