//! A bot's process: sends and receives lines within time limits, and leaves nothing running at the end.

#[cfg(unix)]
mod polled_pipes;
mod stderr;
#[cfg(any(not(unix), test))]
mod threaded_pipes;
mod tree;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

pub(crate) use tree::ProcessTree;

#[cfg(unix)]
use self::polled_pipes::Pipes;
use self::stderr::Stderr;
#[cfg(not(unix))]
use self::threaded_pipes::Pipes;
use super::failure::{BotFailure, Failure};
use super::log::{Entry, Log};
use super::messages::{self, FromBot, MAX_LINE_BYTES};
use super::options::Options;
use super::timer::Timer;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::input::file::describe;
use crate::input::printable::quoted;
use crate::results::End;

/// How long a bot gets to exit after it has closed a pipe, or after the job was cancelled.
const TIME_TO_EXIT: Duration = Duration::from_millis(300);
/// How long a bot gets to exit after `quit`, so that it can save what it has learned.
pub(super) const TIME_TO_QUIT: Duration = Duration::from_secs(2);

/// Dropping it kills the process and all its descendants. So does any failure.
pub(super) struct Process {
    tree: Arc<ProcessTree>,
    pipes: Pipes,
    stderr: Stderr,
    log: Option<Log>,
    cancel: Cancel,
    /// Output that has been read. It is parsed up to `parsed`, and has no line break from there to `searched`.
    output: Vec<u8>,
    parsed: usize,
    searched: usize,
    /// The number of known messages that arrived when no answer was due.
    pub(super) unexpected_messages: u64,
}

impl Process {
    /// `words` are the program and its arguments.
    pub(super) fn start(words: &[String], options: &Options, cancel: &Cancel) -> Result<Self, Failure> {
        cancel.check()?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let tree = (options.spawn)(command).map_err(|error| spawn_failure(&words[0], error))?;
        let (input, output, errors) = tree.take_streams().ok_or_else(Error::cancelled)?;
        let log = options.log.clone();
        if let Some(log) = &log {
            log.write(tree.bot_id(), Entry::Event, format!("started {words:?}").as_bytes());
        }
        let cannot_connect = |error| Error::system("start a thread or a pipe for an external bot", error);
        Ok(Self {
            pipes: Pipes::new(input, output).map_err(cannot_connect)?,
            stderr: Stderr::capture(errors, tree.bot_id(), log.clone()).map_err(cannot_connect)?,
            tree,
            log,
            cancel: cancel.clone(),
            output: Vec::new(),
            parsed: 0,
            searched: 0,
            unexpected_messages: 0,
        })
    }

    pub(super) fn send(&mut self, mut lines: &[u8], timer: &mut Timer) -> Result<(), Failure> {
        self.log(Entry::Sent, lines);
        while !lines.is_empty() {
            match self.pipes.write(lines, timer.next_wait()) {
                Ok(Some(written)) => lines = &lines[written..],
                Ok(None) => self.check_running()?,
                Err(error) if error.kind() == ErrorKind::BrokenPipe => return Err(self.pipe_closed("input")),
                Err(error) => return Err(self.abort(Error::system("write to an external bot", error))),
            }
            if !lines.is_empty() && timer.has_expired() {
                return Err(self.fail(BotFailure::new(End::Timeout, "it stopped reading its input")));
            }
        }
        Ok(())
    }

    /// The next message of a known type, or `None` if the timer expires. An `error` message is a failure.
    pub(super) fn receive(&mut self, timer: &mut Timer) -> Result<Option<FromBot>, Failure> {
        // There is one more read after the timer expires, so that our own delay is not held against the bot.
        let mut was_last_read = false;
        loop {
            if let Some(message) = self.buffered_message()? {
                return Ok(Some(message));
            }
            self.check_harness()?;
            if was_last_read {
                return Ok(None);
            }
            let wait = timer.next_wait();
            was_last_read = wait.is_zero();
            match self.pipes.read(&mut self.output, wait) {
                Ok(Some(0)) => return Err(self.pipe_closed("output")),
                Ok(Some(_)) => {}
                Ok(None) => self.check_running()?,
                Err(error) => return Err(self.abort(Error::system("read from an external bot", error))),
            }
        }
    }

    /// Waits, and discards the messages that arrive, because no answer is due.
    pub(super) fn idle(&mut self, time: Duration) -> Result<(), Failure> {
        let mut timer = Timer::start(time);
        loop {
            let message =
                if timer.has_expired() { self.buffered_message()? } else { self.receive(&mut timer)? };
            if message.is_none() {
                return Ok(());
            }
            self.unexpected_messages += 1;
        }
    }

    /// The next message of a known type in the output that has been read already.
    fn buffered_message(&mut self) -> Result<Option<FromBot>, Failure> {
        while let Some(length) = memchr::memchr(b'\n', &self.output[self.searched..]) {
            let line = &self.output[self.parsed..self.searched + length];
            self.log(Entry::Received, line);
            let message = messages::read(line);
            self.searched += length + 1;
            self.parsed = self.searched;
            match message {
                Ok(None | Some(FromBot::Unknown)) => {}
                Ok(Some(FromBot::Error { reason })) => {
                    return Err(
                        self.fail(BotFailure::crash(format!("it sent the error {}", quoted(&reason))))
                    );
                }
                Ok(message) => return Ok(message),
                Err(description) => return Err(self.fail(BotFailure::malformed(&description))),
            }
        }
        self.output.drain(..self.parsed);
        (self.parsed, self.searched) = (0, self.output.len());
        if self.output.len() > MAX_LINE_BYTES {
            let line = format!("a line of more than {} MiB", MAX_LINE_BYTES >> 20);
            return Err(self.fail(BotFailure::malformed(&line)));
        }
        Ok(None)
    }

    /// Whether the output ends in the middle of a line.
    pub(super) fn has_partial_line(&self) -> bool {
        self.parsed < self.output.len()
    }

    pub(super) fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// `None` if it is still running when the timer expires. Cancelling the job shortens the wait.
    pub(super) fn wait_for_exit(&mut self, timer: &mut Timer) -> Option<ExitStatus> {
        loop {
            let status = self.tree.exit_status();
            let is_cut_short = self.cancel.is_cancelled() && timer.elapsed() >= TIME_TO_EXIT;
            if status.is_some() || is_cut_short || timer.has_expired() {
                return status;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// A child of the bot can keep the pipes open after the bot has exited, so the pipes alone do not show it.
    fn check_running(&mut self) -> Result<(), Failure> {
        self.check_harness()?;
        if self.tree.exit_status().is_none() { Ok(()) } else { Err(self.pipe_closed("output")) }
    }

    /// Fails if the job was cancelled or the log cannot be written.
    fn check_harness(&mut self) -> Result<(), Failure> {
        let checked = self.cancel.check().and_then(|()| self.log.as_ref().map_or(Ok(()), Log::check));
        checked.map_err(|error| self.abort(error))
    }

    fn pipe_closed(&mut self, pipe: &str) -> Failure {
        let mut timer = Timer::start(TIME_TO_EXIT);
        let Some(status) = self.wait_for_exit(&mut timer) else {
            return self.fail(BotFailure::crash(format!("it closed its standard {pipe}")));
        };
        // A job scheduler signals every process of a job, and may reach the bot just before it reaches us.
        while was_asked_to_stop(status) && !self.cancel.is_cancelled() && !timer.has_expired() {
            thread::sleep(Duration::from_millis(1));
        }
        self.fail(BotFailure::crash(match status.code() {
            Some(code) => format!("it exited with status {code}"),
            None => format!("it was ended by {}", status.to_string().replace("signal:", "signal")),
        }))
    }

    /// Kills the bot for its own failure, and adds the end of its standard error to that.
    pub(super) fn fail(&mut self, mut failure: BotFailure) -> Failure {
        const MAX_LOGGED_BYTES: usize = 1000;
        // Whatever cancelled the job may also have caused this failure.
        if let Err(cancelled) = self.cancel.check() {
            return self.abort(cancelled);
        }
        self.tree.kill();
        let unparsed = &self.output[self.parsed..];
        self.log(Entry::Received, &unparsed[..unparsed.len().min(MAX_LOGGED_BYTES)]);
        failure.stderr = self.stderr.tail();
        self.log(Entry::Event, format!("{}: {}", failure.end, failure.reason).as_bytes());
        failure.into()
    }

    /// Kills the bot for a reason that is not its fault.
    fn abort(&mut self, error: Error) -> Failure {
        self.tree.kill();
        self.log(Entry::Event, format!("stopped: {error}").as_bytes());
        error.into()
    }

    fn log(&self, entry: Entry, text: &[u8]) {
        if let Some(log) = &self.log {
            log.write(self.tree.bot_id(), entry, text);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.tree.kill();
        if self.log.is_some() {
            self.stderr.wait_for_end();
        }
    }
}

/// Whether SIGHUP, SIGINT or SIGTERM ended a process. A shell reports that as 128 plus the signal's number.
fn was_asked_to_stop(status: ExitStatus) -> bool {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return matches!(signal, 1 | 2 | 15);
    }
    matches!(status.code(), Some(129 | 130 | 143))
}

fn spawn_failure(program: &str, error: io::Error) -> Failure {
    if is_out_of_resources(&error) {
        let message = format!(
            "cannot start a process for an external bot: {}; use fewer threads, or raise the system's limit",
            describe(&error)
        );
        return Error::new(crate::input::ErrorKind::Harness, message).with_source(error).into();
    }
    let hint = match error.kind() {
        ErrorKind::NotFound if program.contains(['~', '$', '=']) => "; the command is not run by a shell",
        ErrorKind::NotFound if !program.contains(['/', '\\']) && Path::new(program).is_file() => {
            "; put ./ or its interpreter before it"
        }
        ErrorKind::PermissionDenied => "; make it executable, or put its interpreter before it",
        _ => "",
    };
    BotFailure::crash(format!("cannot start {}: {}{hint}", quoted(program), describe(&error))).into()
}

/// Whether the system had no file descriptor, process or memory left. Then the command is not at fault.
fn is_out_of_resources(error: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(rustix::io::Errno::MFILE | rustix::io::Errno::NFILE) = rustix::io::Errno::from_io_error(error)
    {
        return true;
    }
    // `Other` never comes from the standard library. It is a failure to set up a job object.
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::OutOfMemory | ErrorKind::Other)
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_lack_of_resources_is_a_failure_of_the_harness_and_a_bad_command_is_not() {
        let is_harness = |errno: Errno| matches!(spawn_failure("bot", errno.into()), Failure::Harness(_));
        assert_eq!([Errno::MFILE, Errno::NFILE, Errno::AGAIN, Errno::NOMEM].map(is_harness), [true; 4]);
        assert_eq!([Errno::NOENT, Errno::ACCESS, Errno::NOEXEC, Errno::NOTDIR].map(is_harness), [false; 4]);
    }
}
