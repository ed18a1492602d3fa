//! Reads and writes with a timeout, on the calling thread.

use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;
use std::process::{ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

/// The capacity of a pipe, in bytes.
const CHUNK: usize = 1 << 16;

/// `read` and `write` return the number of bytes, or `None` if the wait timed out.
pub(super) struct Pipes {
    input: Option<ChildStdin>,
    output: ChildStdout,
}

impl Pipes {
    pub(super) fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&input, true)?;
        Ok(Self { input: Some(input), output })
    }

    pub(super) fn write(&mut self, bytes: &[u8], wait: Duration) -> io::Result<Option<usize>> {
        let input = self.input.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        loop {
            match input.write(bytes) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    if !is_ready(input, PollFlags::OUT, wait)? {
                        return Ok(None);
                    }
                }
                written => return written.map(Some),
            }
        }
    }

    /// Appends to `bytes`. Zero bytes means the end of the output.
    pub(super) fn read(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<Option<usize>> {
        if !is_ready(&self.output, PollFlags::IN, wait)? {
            return Ok(None);
        }
        bytes.reserve(CHUNK);
        Ok(Some(rustix::io::read(&self.output, spare_capacity(bytes))?))
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }
}

fn is_ready(pipe: &impl AsFd, to: PollFlags, wait: Duration) -> io::Result<bool> {
    let wait = Timespec::try_from(wait).map_err(io::Error::other)?;
    match poll(&mut [PollFd::new(pipe, to)], Some(&wait)) {
        Err(Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}
