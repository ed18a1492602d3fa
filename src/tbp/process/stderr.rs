//! A bot's standard error. It is always read, so that the bot never blocks on it, and its end is kept.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::tbp::log::{Entry, Log};

const TAIL_BYTES: usize = 4096;
/// How long to wait for the pipe to close after the bot has ended. A daemon of the bot can keep it open.
const TIME_TO_CLOSE: Duration = Duration::from_millis(200);

pub(super) struct Stderr {
    tail: Arc<Mutex<Vec<u8>>>,
    /// Nothing is sent: the sender is dropped at the end of the stream.
    closed: Option<Receiver<()>>,
}

impl Stderr {
    pub(super) fn capture(
        stream: impl Read + Send + 'static,
        process_id: u32,
        log: Option<Log>,
    ) -> io::Result<Self> {
        let (tail, (open, closed)) = (Arc::new(Mutex::new(Vec::new())), mpsc::channel());
        let shared_tail = Arc::clone(&tail);
        thread::Builder::new().spawn(move || {
            let (_open, mut stream, mut line) = (open, BufReader::new(stream), Vec::new());
            while let Ok(1..) = stream.by_ref().take(TAIL_BYTES as u64).read_until(b'\n', &mut line) {
                if let Some(log) = &log {
                    log.write(process_id, Entry::Stderr, &line);
                }
                let mut tail = shared_tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.append(&mut line);
                if tail.len() > 2 * TAIL_BYTES {
                    let excess = tail.len() - TAIL_BYTES;
                    tail.drain(..excess);
                }
            }
        })?;
        Ok(Self { tail, closed: Some(closed) })
    }

    /// Waits until everything has been read and logged. Call it only after the bot has ended.
    pub(super) fn wait_for_end(&mut self) {
        if let Some(closed) = self.closed.take() {
            let _ = closed.recv_timeout(TIME_TO_CLOSE);
        }
    }

    /// The end of what the bot wrote. Call it only after the bot has ended.
    pub(super) fn tail(&mut self) -> String {
        self.wait_for_end();
        String::from_utf8_lossy(&self.tail.lock().unwrap_or_else(PoisonError::into_inner)).into_owned()
    }
}
