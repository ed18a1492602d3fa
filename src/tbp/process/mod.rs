//! A bot's process: lines in and out by a deadline, and an end that leaves nothing running.

mod family;
#[cfg(unix)]
mod group;
#[cfg(windows)]
mod job;
#[cfg(target_os = "linux")]
mod orphans;
#[cfg(unix)]
mod polled_pipes;
mod stderr;
#[cfg(any(not(unix), test))]
mod threaded_pipes;

use std::io::{self, ErrorKind};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

pub(crate) use family::end_all;

use self::family::Family;
#[cfg(unix)]
use self::polled_pipes::Pipes;
use self::stderr::Stderr;
#[cfg(not(unix))]
use self::threaded_pipes::Pipes;
use super::failure::Failure;
use super::log::Log;
use super::messages::{self, FromBot, LONGEST_LINE};
use crate::input::file::describe;
use crate::input::printable::quoted;
use crate::results::End;

/// The longest wait between looks at whether the bot has exited or the user has interrupted.
const SLICE: Duration = Duration::from_millis(50);
/// How long a bot that has closed a pipe gets to exit, so that its status can be reported.
const TIME_TO_EXIT: Duration = Duration::from_millis(300);
/// How long a bot has after `quit`, to save what it has learnt.
pub(super) const TIME_TO_QUIT: Duration = Duration::from_secs(2);

// Signals come to the process as a whole, so these are global.
static INTERRUPT: AtomicBool = AtomicBool::new(false);
static CUT_SHORT: AtomicBool = AtomicBool::new(false);

/// Makes every wait for a bot fail from now on. The games that this ends must not be recorded.
pub(crate) fn interrupt() {
    INTERRUPT.store(true, SeqCst);
}

/// Whether [`interrupt`] has made a wait fail.
pub(crate) fn was_interrupted() -> bool {
    CUT_SHORT.load(SeqCst)
}

pub(super) fn deadline_to_quit() -> Instant {
    Instant::now() + if INTERRUPT.load(SeqCst) { TIME_TO_EXIT } else { TIME_TO_QUIT }
}

/// Dropping it kills it, along with all that it started. So does a failure.
pub(super) struct Process {
    family: Family,
    pipes: Pipes,
    stderr: Stderr,
    log: Option<Log>,
    /// Output that has been read. Messages are taken up to `taken`, and no line break is before `searched`.
    output: Vec<u8>,
    taken: usize,
    searched: usize,
    /// Known messages that came when no answer was due.
    pub(super) unasked: u64,
}

impl Process {
    pub(super) fn start(words: &[String], log: Option<Log>) -> Result<Self, Failure> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let start = || {
            let mut family = Family::start(command)?;
            let (input, output, errors) = family.streams().ok_or(ErrorKind::BrokenPipe)?;
            log.iter().for_each(|log| log.write(family.id(), '*', format!("started {words:?}").as_bytes()));
            let (pipes, stderr) =
                (Pipes::new(input, output)?, Stderr::follow(errors, family.id(), log.clone())?);
            Ok(Self { family, pipes, stderr, log, output: Vec::new(), taken: 0, searched: 0, unasked: 0 })
        };
        start().map_err(|error| cannot_start(&words[0], &error))
    }

    pub(super) fn send(&mut self, mut lines: &[u8], deadline: Instant) -> Result<(), Failure> {
        family::tidy();
        self.note('>', lines);
        while !lines.is_empty() {
            match self.pipes.write(lines, slice_until(deadline)) {
                Ok(Some(written)) => lines = &lines[written..],
                Ok(None) => self.check_on_it()?,
                Err(_) => return Err(self.gone("input")),
            }
            if !lines.is_empty() && Instant::now() >= deadline {
                return Err(self.fail(Failure::new(End::Timeout, "it stopped reading its input")));
            }
        }
        Ok(())
    }

    /// The next message of a known type, or `None` at the deadline. An `error` is a failure.
    pub(super) fn receive(&mut self, deadline: Instant) -> Result<Option<FromBot>, Failure> {
        // The last read comes after the deadline, so that a delay of our own is not held against the bot.
        let mut is_late = false;
        loop {
            if let Some(message) = self.message_at_hand()? {
                return Ok(Some(message));
            }
            self.check_for_interrupt()?;
            if is_late {
                return Ok(None);
            }
            is_late = Instant::now() >= deadline;
            match self.pipes.read(&mut self.output, slice_until(deadline)) {
                Ok(Some(1..)) => {}
                Ok(None) => self.check_on_it()?,
                Ok(Some(0)) | Err(_) => return Err(self.gone("output")),
            }
        }
    }

    /// Waits, and drops what the bot says meanwhile, which answers nothing.
    pub(super) fn idle_until(&mut self, time: Instant) -> Result<(), Failure> {
        loop {
            let message = if Instant::now() < time { self.receive(time)? } else { self.message_at_hand()? };
            if message.is_none() {
                return Ok(());
            }
            self.unasked += 1;
        }
    }

    fn message_at_hand(&mut self) -> Result<Option<FromBot>, Failure> {
        while let Some(length) = memchr::memchr(b'\n', &self.output[self.searched..]) {
            let line = &self.output[self.taken..self.searched + length];
            self.note('<', line);
            let message = messages::read(line);
            self.searched += length + 1;
            self.taken = self.searched;
            match message {
                Ok(None | Some(FromBot::Unknown)) => {}
                Ok(Some(FromBot::Error { reason })) => {
                    return Err(self.fail(Failure::crash(format!("it sent the error {}", quoted(&reason)))));
                }
                Ok(message) => return Ok(message),
                Err(fault) => return Err(self.fail(Failure::malformed(&fault))),
            }
        }
        self.output.drain(..self.taken);
        (self.taken, self.searched) = (0, self.output.len());
        if self.output.len() > LONGEST_LINE {
            let line = format!("a line of more than {} MiB", LONGEST_LINE >> 20);
            return Err(self.fail(Failure::malformed(&line)));
        }
        Ok(None)
    }

    pub(super) fn is_running(&mut self) -> bool {
        self.family.status().is_none()
    }

    /// Closes its input and waits for it to exit.
    pub(super) fn exit_by(&mut self, deadline: Instant) -> Option<ExitStatus> {
        self.pipes.close_input();
        self.status_by(deadline)
    }

    pub(super) fn status_by(&mut self, mut deadline: Instant) -> Option<ExitStatus> {
        while self.is_running() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
            deadline = deadline.min(deadline_to_quit());
        }
        self.family.status()
    }

    /// After a wait in vain. A child of the bot may keep the pipes open when the bot is gone.
    fn check_on_it(&mut self) -> Result<(), Failure> {
        self.check_for_interrupt()?;
        if self.is_running() { Ok(()) } else { Err(self.gone("output")) }
    }

    fn check_for_interrupt(&mut self) -> Result<(), Failure> {
        if !INTERRUPT.load(SeqCst) {
            return Ok(());
        }
        CUT_SHORT.store(true, SeqCst);
        Err(self.fail(Failure::crash("it was interrupted")))
    }

    fn gone(&mut self, pipe: &str) -> Failure {
        let reason = match self.status_by(Instant::now() + TIME_TO_EXIT) {
            Some(status) => match status.code() {
                Some(code) => format!("it exited with status {code}"),
                None => format!("it was ended by {}", status.to_string().replace("signal:", "signal")),
            },
            None => format!("it closed its standard {pipe}"),
        };
        self.fail(Failure::crash(reason))
    }

    /// Kills it, and adds the end of its standard error to `failure`.
    pub(super) fn fail(&mut self, mut failure: Failure) -> Failure {
        self.family.end();
        let unfinished = &self.output[self.taken..];
        if !unfinished.is_empty() && failure.end == End::Timeout {
            failure.reason += "; its last output has no line break";
        }
        self.note('<', &unfinished[..unfinished.len().min(1000)]);
        failure.stderr = self.stderr.last_words();
        self.note('*', format!("{}: {}", failure.end, failure.reason).as_bytes());
        failure
    }

    fn note(&self, mark: char, text: &[u8]) {
        if let Some(log) = &self.log {
            log.write(self.family.id(), mark, text);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.family.end();
        // The log is to have all of its standard error.
        self.log.iter().for_each(|_| drop(self.stderr.last_words()));
    }
}

fn slice_until(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now()).min(SLICE)
}

fn cannot_start(program: &str, error: &io::Error) -> Failure {
    let hint = match error.kind() {
        ErrorKind::NotFound if program.contains(['~', '$', '=']) => "; no shell reads the command",
        ErrorKind::NotFound if !program.contains(['/', '\\']) && std::path::Path::new(program).is_file() => {
            "; put ./ or its interpreter before it"
        }
        ErrorKind::PermissionDenied => "; make it executable, or put its interpreter before it",
        _ => "",
    };
    Failure::crash(format!("cannot start {}: {}{hint}", quoted(program), describe(error)))
}
