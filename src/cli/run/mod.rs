//! `tetris-sim run`: seeded games into a CSV.

mod args;
mod output;
mod progress;
mod resume;
mod summary;

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

pub(super) use args::Args;

use self::output::Output;
use self::progress::ProgressDisplay;
use self::summary::Summary;
use super::compare::Tally;
use super::error::CliError;
use super::interrupt::Interrupt;
use super::terminal;
use crate::bot::Registry;
use crate::input::printable::printable;
use crate::results::Outcome;
use crate::results::manifest::Status;
use crate::run::{Observer, Progress};

pub(super) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?;
    let run = args.run(&rules, registry)?;
    run.rows()?;
    let interrupt = Interrupt::listen();
    let (mut summary, mut tally) = (Summary::new(run.labels()), args.tally(&run));
    let output = Output::open(args, &run, |earlier| {
        tally.iter_mut().for_each(|tally| tally.add(&earlier));
        summary.add_earlier(earlier);
        if interrupt.is_requested() {
            return Err(CliError::Interrupted("the file is as it was; the same command goes on".to_owned()));
        }
        Ok(())
    })?;
    let run = run.after(summary.rows());
    let progress = ProgressDisplay::new(run.rows()?, args.max_pieces.0, args.quiet);
    let mut session =
        Session { output, summary, tally, progress, interrupt, dropped_a_row: false, write_error: None };
    show_only_the_first_panic();

    let started = Instant::now();
    let finished = session.is_decided()
        || run.play_observed(&mut session)? && !session.dropped_a_row
        || session.is_decided();
    let elapsed = started.elapsed();
    let Session { mut output, summary, tally, progress, write_error, .. } = session;
    drop(progress);

    let written = write_error.map_or_else(|| output.flush(), Err);
    let status = match (&written, finished) {
        (Err(_), _) => Status::Failed,
        (Ok(()), true) => Status::Complete,
        (Ok(()), false) => Status::Interrupted,
    };
    written.and(output.close(status, &summary, elapsed)).map_err(|error| output.with_advice(error))?;
    let saved = summary.saved_to(&printable(&output.name()));
    if !finished {
        return Err(output.with_advice(CliError::Interrupted(format!("wrote {saved}"))));
    }

    let comparison = tally.and_then(Tally::finish);
    let report = format!("{}\nWrote {saved}\n", summary.report(args, &run, elapsed, comparison.as_ref()));
    if output.is_stdout() {
        terminal::note(report.trim_end());
    } else {
        terminal::print(&report)?;
    }
    summary.failures().map_or(Ok(()), |failures| Err(CliError::Failed(failures)))
}

/// Everything that listens while the games are played.
struct Session {
    output: Output,
    summary: Summary,
    tally: Option<Tally>,
    progress: ProgressDisplay,
    interrupt: Interrupt,
    dropped_a_row: bool,
    write_error: Option<CliError>,
}

impl Session {
    fn is_decided(&self) -> bool {
        self.tally.as_ref().is_some_and(Tally::is_decided)
    }

    fn go_on(&mut self, written: Result<(), CliError>) -> ControlFlow<()> {
        self.write_error = written.err();
        if self.write_error.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Observer for Session {
    fn outcome(&mut self, outcome: Outcome) -> ControlFlow<()> {
        // An interrupt makes outside bots fail, which is no result.
        if outcome.end.is_failure() && self.interrupt.is_requested() {
            self.dropped_a_row = true;
            return ControlFlow::Break(());
        }
        let written = self.output.write(&outcome);
        if let Some(tally) = &mut self.tally {
            tally.add(&outcome);
        }
        self.summary.add(outcome);
        self.go_on(written)?;
        if self.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn tick(&mut self, progress: Progress) -> ControlFlow<()> {
        self.progress.show(progress);
        let written =
            self.progress.line.out_of_the_way(self.output.shares_the_screen(), || self.output.flush());
        self.go_on(written)?;
        if self.interrupt.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// A broken bot may panic in every game. The first report has the place and the backtrace, and the
/// CSV has each message.
pub(super) fn show_only_the_first_panic() {
    let (report, shown) = (std::panic::take_hook(), AtomicBool::new(false));
    std::panic::set_hook(Box::new(move |panic| {
        if rayon::current_thread_index().is_none() || !shown.swap(true, Relaxed) {
            report(panic);
        }
    }));
}
