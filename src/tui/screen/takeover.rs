//! Taking the terminal over, drawing on it, and giving it back.

use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, EnableBracketedPaste, EnableFocusChange,
    KeyboardEnhancementFlags, PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags,
};
use ratatui::crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, queue};

use super::{Look, Room, Sheet};

type Output = Box<dyn Write + Send>;

pub(super) struct Takeover {
    backend: CrosstermBackend<BufWriter<Output>>,
    /// What the terminal shows, if that is known.
    shown: Option<Buffer>,
    look: Look,
    /// The panic hook shares it, for a build in which a panic does not unwind.
    changes: Arc<Mutex<Changes>>,
}

/// All that has to be undone.
struct Changes {
    output: Output,
    entered: bool,
    releases: bool,
    #[cfg(unix)]
    capture: Option<super::capture::Capture>,
}

impl Takeover {
    pub(super) fn begin() -> io::Result<Self> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, output()?));
        let changes = Arc::new(Mutex::new(Changes {
            output: output()?,
            entered: false,
            releases: false,
            #[cfg(unix)]
            capture: Some(super::capture::Capture::begin()?),
        }));
        let (shared, owner, earlier) = (Arc::clone(&changes), thread::current().id(), panic::take_hook());
        panic::set_hook(Box::new(move |info| {
            // A bot's panic on its own thread ends only its game.
            if (thread::current().id() == owner || cfg!(panic = "abort"))
                && let Ok(mut changes) = shared.try_lock()
            {
                changes.undo();
            }
            earlier(info);
        }));
        let takeover = Self { backend, shown: None, look: Look::from_environment(), changes };
        takeover.changes().enter()?;
        Ok(takeover)
    }

    pub(super) fn room(&self) -> Room {
        // A terminal that does not know its size says 0.
        let size = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0);
        let (width, height) = size.unwrap_or((80, 24));
        Room { width: width.into(), height: height.into(), look: self.look }
    }

    /// Makes the next picture a whole one.
    pub(super) fn forget(&mut self) {
        self.shown = None;
    }

    pub(super) fn show(&mut self, sheet: &Sheet, room: Room, releases: bool, bell: bool) -> io::Result<()> {
        // A terminal that does not know this request may print a part of it, so all is drawn again.
        if self.changes().report_releases(releases) {
            self.forget();
        }
        let next = sheet.centred(room);
        let shown = match self.shown.take().filter(|shown| shown.area == next.area) {
            Some(shown) => shown,
            None => queue!(self.backend, Clear(ClearType::All)).map(|()| Buffer::empty(next.area))?,
        };
        if shown != next {
            self.backend.draw(shown.diff(&next).into_iter())?;
            // An input method shows its unfinished syllable at the cursor.
            match sheet.cursor(room) {
                Some((x, y)) => queue!(self.backend, cursor::MoveTo(x, y), cursor::Show)?,
                None => queue!(self.backend, cursor::Hide)?,
            }
        } else if let Some((x, y)) = sheet.cursor(room) {
            queue!(self.backend, cursor::MoveTo(x, y))?;
        }
        self.shown = Some(next);
        self.backend.write_all(if bell { b"\x07" } else { b"" })?;
        Write::flush(&mut self.backend)
    }

    /// Does what Ctrl-Z does outside raw mode, and returns when the shell brings the program back.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        self.forget();
        self.changes().leave();
        #[cfg(unix)]
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.changes().enter()
    }

    fn changes(&self) -> MutexGuard<'_, Changes> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        self.changes().undo();
    }
}

impl Changes {
    fn enter(&mut self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        self.entered = true;
        execute!(self.output, EnterAlternateScreen, cursor::Hide)?;
        // An old Windows console has neither.
        let _ = execute!(self.output, EnableBracketedPaste, EnableFocusChange);
        Ok(())
    }

    /// Turns the kitty keyboard protocol on or off, and says whether that is a change.
    ///
    /// The terminal is not asked first, which can take seconds. A release that arrives is the answer.
    fn report_releases(&mut self, wanted: bool) -> bool {
        let changed = std::mem::replace(&mut self.releases, wanted) != wanted;
        let flags = KeyboardEnhancementFlags::DISAMBIGUATE_ESCAPE_CODES
            | KeyboardEnhancementFlags::REPORT_EVENT_TYPES
            | KeyboardEnhancementFlags::REPORT_ALTERNATE_KEYS
            | KeyboardEnhancementFlags::REPORT_ALL_KEYS_AS_ESCAPE_CODES;
        let _ = match (changed, wanted) {
            (true, true) => execute!(self.output, PushKeyboardEnhancementFlags(flags)),
            (true, false) => execute!(self.output, PopKeyboardEnhancementFlags),
            (false, _) => Ok(()),
        };
        changed
    }

    /// Each step is tried whatever became of the one before.
    fn leave(&mut self) {
        if std::mem::take(&mut self.entered) {
            self.report_releases(false);
            let _ = execute!(self.output, DisableFocusChange, DisableBracketedPaste);
            let _ = execute!(self.output, LeaveAlternateScreen, cursor::Show);
            let _ = terminal::disable_raw_mode();
        }
    }

    fn undo(&mut self) {
        self.leave();
        #[cfg(unix)]
        drop(self.capture.take());
    }
}

/// A way to the terminal that stays open while standard output is captured.
#[cfg(unix)]
fn output() -> io::Result<Output> {
    use std::os::fd::AsFd;
    Ok(Box::new(std::fs::File::from(io::stdout().as_fd().try_clone_to_owned()?)))
}

#[cfg(not(unix))]
fn output() -> io::Result<Output> {
    Ok(Box::new(io::stdout()))
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::Takeover;

    const IN_TERMINAL: &str = "TETRIS_SIM_TEST_IN_TERMINAL";

    /// It runs itself again, in a terminal.
    #[test]
    fn after_a_panic_the_terminal_is_restored_and_then_shows_what_was_printed() {
        if std::env::var_os(IN_TERMINAL).is_some() {
            let _terminal = Takeover::begin().unwrap();
            println!("chatter\x07");
            panic!("on purpose");
        }
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "after_a_panic_the_terminal_is_restored"]);
        command.env(IN_TERMINAL, "1");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut written = Vec::new();
        let _ = pair.master.try_clone_reader().unwrap().read_to_end(&mut written);
        assert!(!child.wait().unwrap().success());

        let written = String::from_utf8_lossy(&written);
        let (_, afterwards) = written.split_once("\x1b[?1049l\x1b[?25h").unwrap();
        // Only a terminal that has left raw mode adds the carriage return.
        assert!(afterwards.contains("on purpose\r\n") && afterwards.contains("chatter\\u{7}"), "{written:?}");
    }
}
