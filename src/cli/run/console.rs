//! What the terminal shows during and after `run` and `versus`.

use serde::Serialize;

use super::advice;
use super::files::{FileArgs, Inputs};
use crate::cli::error::CliError;
use crate::cli::panics::show_only_the_first_panic;
use crate::cli::status::{StatusLine, eta};
use crate::cli::terminal;
use crate::error::Error;
use crate::input::printable::printable;
use crate::input::{ErrorKind, InputError};
use crate::results::Outcome;
use crate::run::{Observer, Output, Progress, Start, Summary, Warning};
use crate::text::{compact, counted, grouped};

/// Shows progress and warnings. It passes the rows to `inner`, which may stop the job.
pub(crate) struct Console<'a, O> {
    pub(crate) inner: O,
    /// Text for the end of the progress line.
    pub(crate) suffix: fn(&O) -> String,
    files: &'a FileArgs,
    line: StatusLine,
    quiet: bool,
    /// Whether the job may stop long before its last game.
    until_decided: bool,
    /// Known once the job has ended, unless it never started.
    summary: Option<Summary>,
}

impl<'a, O> Console<'a, O> {
    pub(crate) fn new(files: &'a FileArgs, quiet: bool, until_decided: bool, inner: O) -> Self {
        show_only_the_first_panic();
        let line = StatusLine::new(quiet);
        Self { inner, suffix: |_| String::new(), files, line, quiet, until_decided, summary: None }
    }

    /// The output that the options ask for.
    pub(crate) fn output(&self, inputs: &Inputs<'_>) -> Result<Output<'static>, InputError> {
        self.files.output(inputs, self.line.stdout())
    }

    /// The error that stopped the job, with advice on what to do next.
    pub(crate) fn explain(&self, error: Error) -> CliError {
        let cancelled = error.kind() == ErrorKind::Cancelled;
        match &self.summary {
            None if cancelled => {
                CliError::Interrupted("no file was changed; run the same command to continue".to_owned())
            }
            None => self.files.with_advice(error),
            Some(summary) => {
                let resume = advice::to_resume(summary.path.as_deref());
                if cancelled {
                    CliError::Interrupted(format!("wrote {}. {resume}", rows_written(self.files, summary)))
                } else if summary.path.is_some() {
                    CliError::Failed(format!("{error}. {resume}"))
                } else {
                    error.into()
                }
            }
        }
    }
}

impl<O: Observer> Observer for Console<'_, O> {
    fn row(&mut self, outcome: &Outcome) {
        self.inner.row(outcome);
    }

    fn should_stop(&self) -> bool {
        self.inner.should_stop()
    }

    fn start(&mut self, start: &Start) {
        if start.resumed && !self.quiet {
            let name = self.files.destination(start.path.as_deref());
            terminal::note(&printable(&format!("Resuming {name} after {}", counted(start.rows_kept, "row"))));
        }
    }

    fn progress(&mut self, progress: &Progress) {
        self.line.show(|_| {
            let line = progress_line(progress, self.until_decided) + &(self.suffix)(&self.inner);
            (progress.fraction_done(), line)
        });
    }

    fn warning(&mut self, warning: &Warning) {
        terminal::warn(&warning.to_string());
    }

    fn finish(&mut self, summary: &Summary) {
        self.line.clear();
        self.inner.finish(summary);
        self.summary = Some(summary.clone());
    }
}

fn progress_line(progress: &Progress, until_decided: bool) -> String {
    let time_left = match (progress.time_left(), progress.max_time_left()) {
        (Some(left), _) if !until_decided => format!("ETA {}", eta(Some(left))),
        (Some(left), _) | (None, Some(left)) => format!("ETA at most {}", eta(Some(left))),
        (None, None) => "no ETA yet".to_owned(),
    };
    format!(
        "{}/{} games, {} pieces, {}/s, {}{time_left}",
        grouped(progress.games_finished),
        grouped(progress.games),
        compact(progress.pieces as f64),
        compact(progress.pieces as f64 / progress.elapsed.as_secs_f64()),
        if until_decided { "undecided, " } else { "" },
    )
}

/// Prints `report` and where the rows went. If the CSV is on standard output, this goes to standard error.
/// It fails if a bot failed in any game.
pub(crate) fn print_report(files: &FileArgs, summary: &Summary, report: &str) -> Result<(), CliError> {
    let report = format!("{report}\nWrote {}\n", rows_written(files, summary));
    if files.is_stdout() {
        terminal::note(report.trim_end());
    } else {
        terminal::print(&report)?;
    }
    check_failures(summary)
}

/// The same for a report in JSON.
pub(crate) fn print_json(
    files: &FileArgs,
    summary: &Summary,
    report: &impl Serialize,
) -> Result<(), CliError> {
    terminal::print_json(report)?;
    terminal::note(&format!("Wrote {}", rows_written(files, summary)));
    check_failures(summary)
}

fn check_failures(summary: &Summary) -> Result<(), CliError> {
    match summary.failures() {
        Some(message) => Err(CliError::Failed(message)),
        None => Ok(()),
    }
}

/// Such as `40 rows to a.csv, which now has 100`.
fn rows_written(files: &FileArgs, summary: &Summary) -> String {
    let name = printable(&files.destination(summary.path.as_deref()));
    let written = format!("{} to {name}", counted(summary.rows - summary.rows_kept, "row"));
    if summary.rows_kept == 0 {
        written
    } else {
        format!("{written}, which now has {}", grouped(summary.rows))
    }
}
