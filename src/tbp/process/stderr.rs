//! A bot's standard error: always drained, so that it never blocks, and with its end kept.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::tbp::log::Log;

/// In bytes.
const KEPT: usize = 4096;
/// How long the pipe may stay open after the bot is gone, which a process that it left behind can cause.
const TIME_TO_CLOSE: Duration = Duration::from_millis(200);

pub(super) struct Stderr {
    tail: Arc<Mutex<Vec<u8>>>,
    /// Nothing is sent: the sender is dropped at the end of the stream.
    closed: Option<Receiver<()>>,
}

impl Stderr {
    pub(super) fn follow(
        stream: impl Read + Send + 'static,
        process: u32,
        log: Option<Log>,
    ) -> io::Result<Self> {
        let (tail, (open, closed)) = (Arc::new(Mutex::new(Vec::new())), mpsc::channel());
        let kept = Arc::clone(&tail);
        thread::Builder::new().spawn(move || {
            let (_open, mut stream, mut line) = (open, BufReader::new(stream), Vec::new());
            while let Ok(1..) = stream.by_ref().take(KEPT as u64).read_until(b'\n', &mut line) {
                log.iter().for_each(|log| log.write(process, '!', &line));
                let mut tail = kept.lock().unwrap_or_else(PoisonError::into_inner);
                tail.append(&mut line);
                if tail.len() > 2 * KEPT {
                    let excess = tail.len() - KEPT;
                    tail.drain(..excess);
                }
            }
        })?;
        Ok(Self { tail, closed: Some(closed) })
    }

    /// The end of what a bot wrote, once it is gone.
    pub(super) fn last_words(&mut self) -> String {
        let _ = self.closed.take().map(|closed| closed.recv_timeout(TIME_TO_CLOSE));
        String::from_utf8_lossy(&self.tail.lock().unwrap_or_else(PoisonError::into_inner)).into_owned()
    }
}
