//! Captures what bots print while the screen is open, and shows it afterwards.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use rustix::stdio::{dup2_stderr, dup2_stdout};

use crate::input::printable::printable;

/// Only the end is kept, since a bot may print at every move.
const KEPT_BYTES: usize = 8 << 10;
/// An external bot may keep the pipe open, so the wait for its end has a limit.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(200);

/// Redirects standard output and error to a pipe until it is dropped. A stream that the user has
/// redirected is left alone.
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
        // Without a controlling terminal, the screen size is read from standard output, so that must stay.
        if File::open("/dev/tty").is_ok() {
            capture.stdout = Some(io::stdout().as_fd().try_clone_to_owned()?);
            dup2_stdout(&writer)?;
        }
        if io::stderr().is_terminal() {
            capture.stderr = Some(io::stderr().as_fd().try_clone_to_owned()?);
            dup2_stderr(&writer)?;
        }
        let kept = Arc::clone(&capture.kept);
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; KEPT_BYTES];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend(&chunk[..count]);
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
            let _ = done.send(());
        })?;
        Ok(capture)
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        let _ = io::stdout().flush();
        let _ = (self.stdout.as_ref().map(dup2_stdout), self.stderr.as_ref().map(dup2_stderr));
        let _ = self.drained.recv_timeout(DRAIN_TIMEOUT);
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        for line in String::from_utf8_lossy(&kept).lines() {
            let _ = writeln!(io::stderr(), "{}", printable(line));
        }
    }
}
