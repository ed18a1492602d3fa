//! Puts the terminal in full-screen raw mode, draws on it, and restores it on drop or on a panic.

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

use super::{Canvas, ColourMode, Viewport};

type Output = Box<dyn Write + Send>;

pub(super) struct TerminalGuard {
    backend: CrosstermBackend<BufWriter<Output>>,
    /// What the terminal shows, if that is known.
    shown: Option<Buffer>,
    colour_mode: ColourMode,
    /// Shared with the panic hook, because a build that aborts on a panic does not run `drop`.
    changes: Arc<Mutex<Changes>>,
}

/// The changes to the terminal that must be undone.
struct Changes {
    output: Output,
    entered: bool,
    releases: bool,
    #[cfg(unix)]
    capture: Option<super::capture::Capture>,
}

impl TerminalGuard {
    pub(super) fn begin() -> io::Result<Self> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, output()?));
        let changes = Arc::new(Mutex::new(Changes {
            output: output()?,
            entered: false,
            releases: false,
            #[cfg(unix)]
            capture: Some(super::capture::Capture::begin()?),
        }));
        let (shared, owner, previous_hook) =
            (Arc::clone(&changes), thread::current().id(), panic::take_hook());
        panic::set_hook(Box::new(move |info| {
            // A bot's panic on its own thread ends only its game.
            if (thread::current().id() == owner || cfg!(panic = "abort"))
                && let Ok(mut changes) = shared.try_lock()
            {
                changes.undo();
            }
            previous_hook(info);
        }));
        let guard = Self { backend, shown: None, colour_mode: ColourMode::from_environment(), changes };
        guard.changes().enter()?;
        Ok(guard)
    }

    pub(super) fn viewport(&self) -> Viewport {
        // A terminal that does not know its size reports 0.
        let size = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0);
        let (width, height) = size.unwrap_or((80, 24));
        Viewport { width: width.into(), height: height.into(), colour_mode: self.colour_mode }
    }

    /// Makes the next frame redraw the whole screen.
    pub(super) fn invalidate(&mut self) {
        self.shown = None;
    }

    pub(super) fn show(
        &mut self,
        canvas: &Canvas,
        viewport: Viewport,
        releases: bool,
        bell: bool,
    ) -> io::Result<()> {
        // A terminal that does not support this request may print part of it, so the screen is redrawn.
        if self.changes().report_releases(releases) {
            self.invalidate();
        }
        let next = canvas.centred(viewport);
        let shown = match self.shown.take().filter(|shown| shown.area == next.area) {
            Some(shown) => shown,
            None => queue!(self.backend, Clear(ClearType::All)).map(|()| Buffer::empty(next.area))?,
        };
        if shown != next {
            self.backend.draw(shown.diff(&next).into_iter())?;
            // An input method shows its unfinished syllable at the cursor.
            match canvas.cursor(viewport) {
                Some((x, y)) => queue!(self.backend, cursor::MoveTo(x, y), cursor::Show)?,
                None => queue!(self.backend, cursor::Hide)?,
            }
        } else if let Some((x, y)) = canvas.cursor(viewport) {
            queue!(self.backend, cursor::MoveTo(x, y))?;
        }
        self.shown = Some(next);
        self.backend.write_all(if bell { b"\x07" } else { b"" })?;
        Write::flush(&mut self.backend)
    }

    /// Does what Ctrl-Z does outside raw mode, and returns when the shell brings the program back.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        self.invalidate();
        self.changes().leave();
        #[cfg(unix)]
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.changes().enter()
    }

    fn changes(&self) -> MutexGuard<'_, Changes> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for TerminalGuard {
    fn drop(&mut self) {
        self.changes().undo();
    }
}

impl Changes {
    fn enter(&mut self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        self.entered = true;
        execute!(self.output, EnterAlternateScreen, cursor::Hide)?;
        // An old Windows console supports neither.
        let _ = execute!(self.output, EnableBracketedPaste, EnableFocusChange);
        Ok(())
    }

    /// Turns the kitty keyboard protocol on or off, and returns whether that is a change.
    ///
    /// Asking whether the terminal supports it can take seconds, so support is assumed only once a
    /// release event has arrived.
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

    /// Every step is tried, even if an earlier one failed.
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

/// A handle to the terminal that still works while standard output is captured.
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

    use super::TerminalGuard;

    const IN_TERMINAL: &str = "TETRIS_SIM_TEST_IN_TERMINAL";

    /// This test starts itself again in a pseudo-terminal.
    #[test]
    fn after_a_panic_the_terminal_is_restored_and_then_shows_what_was_printed() {
        if std::env::var_os(IN_TERMINAL).is_some() {
            let _terminal = TerminalGuard::begin().unwrap();
            println!("bot output\x07");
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
        assert!(
            afterwards.contains("on purpose\r\n") && afterwards.contains("bot output\\u{7}"),
            "{written:?}"
        );
    }
}
