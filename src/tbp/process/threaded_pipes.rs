//! Reads and writes with a timeout, for systems that cannot poll pipes. Each pipe has its own thread.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

/// How many writes or reads may be queued.
const DEPTH: usize = 16;

/// `read` and `write` return the number of bytes, or `None` if the wait timed out.
pub(super) struct Pipes {
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
}

impl Pipes {
    pub(super) fn new(
        mut input: impl Write + Send + 'static,
        mut output: impl Read + Send + 'static,
    ) -> io::Result<Self> {
        let (to_writer, to_write) = mpsc::sync_channel::<Vec<u8>>(DEPTH);
        let (from_reader, read) = mpsc::sync_channel(DEPTH);
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|bytes| input.write_all(&bytes)))?;
        thread::Builder::new().spawn(move || {
            let mut chunk = vec![0; 1 << 16];
            while let Ok(length @ 1..) = output.read(&mut chunk)
                && from_reader.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(Self { input: Some(to_writer), output: read })
    }

    pub(super) fn write(&mut self, bytes: &[u8], wait: Duration) -> io::Result<Option<usize>> {
        match self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?.try_send(bytes.to_vec()) {
            Ok(()) => Ok(Some(bytes.len())),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
            Err(TrySendError::Full(_)) => {
                thread::sleep(wait.min(Duration::from_millis(1)));
                Ok(None)
            }
        }
    }

    /// Appends to `bytes`. Zero bytes means the end of the output.
    pub(super) fn read(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<Option<usize>> {
        match self.output.recv_timeout(wait) {
            Ok(chunk) => bytes.write(&chunk).map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Ok(Some(0)),
        }
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(60);

    #[test]
    fn bytes_come_through_and_then_the_end() {
        let (output, input) = io::pipe().unwrap();
        let (mut pipes, mut bytes) = (Pipes::new(input, output).unwrap(), Vec::new());
        assert_eq!(pipes.read(&mut bytes, Duration::ZERO).unwrap(), None);
        assert_eq!(pipes.write(b"ready", LONG).unwrap(), Some(5));
        pipes.close_input();
        while pipes.read(&mut bytes, LONG).unwrap() != Some(0) {}
        assert_eq!(bytes, b"ready");
    }

    #[test]
    fn a_write_that_nobody_reads_times_out() {
        let (_unread, input) = io::pipe().unwrap();
        let mut pipes = Pipes::new(input, io::empty()).unwrap();
        assert!((0..100).any(|_| pipes.write(&[0; 1 << 16], Duration::ZERO).unwrap().is_none()));
    }
}
