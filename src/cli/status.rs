//! Progress on standard error: a bar in a terminal, and otherwise an occasional plain line.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::terminal;

const BAR_STEPS: u64 = 1_000_000;
const BAR_INTERVAL: Duration = Duration::from_millis(100);
/// The interval between plain lines starts at this value and grows, so that the log of a long run stays short.
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const MAX_LINE_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) struct StatusLine {
    bar: ProgressBar,
    started: Instant,
    /// When to show it next, counted from the start.
    due: Duration,
}

impl StatusLine {
    pub(crate) fn new(quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is valid");
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(BAR_STEPS).with_style(style) };
        let due = match (quiet, bar.is_hidden()) {
            (true, _) => Duration::MAX,
            (_, true) => FIRST_LINE_AFTER,
            (_, false) => Duration::ZERO,
        };
        Self { bar, started: Instant::now(), due }
    }

    /// Updates the line if that is due. `describe` gets the elapsed time, and returns the fraction that is
    /// done and the text to show.
    pub(crate) fn show(&mut self, describe: impl FnOnce(Duration) -> (f64, String)) {
        let elapsed = self.started.elapsed();
        if elapsed < self.due {
            return;
        }
        let (done, line) = describe(elapsed);
        if self.bar.is_hidden() {
            terminal::note(&line);
            self.due = elapsed + elapsed.min(MAX_LINE_INTERVAL);
        } else {
            self.bar.set_position((done * BAR_STEPS as f64) as u64);
            self.bar.set_message(line);
            self.due = elapsed + BAR_INTERVAL;
        }
    }

    /// Standard output, for text that is written while the bar is shown.
    pub(crate) fn stdout(&self) -> impl Write + use<> {
        SharedStdout(io::stdout().is_terminal().then(|| self.bar.clone()))
    }

    pub(crate) fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Standard output. If that is a terminal, the bar is hidden during each write, so that the two do not mix.
struct SharedStdout(Option<ProgressBar>);

impl Write for SharedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
        match &self.0 {
            Some(bar) => bar.suspend(write)?,
            None => write()?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The remaining time, such as `3m`.
pub(crate) fn eta(left: Option<Duration>) -> String {
    left.map_or("unknown".to_owned(), |left| format!("{:#}", HumanDuration(left)))
}
