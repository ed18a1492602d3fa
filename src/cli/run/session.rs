//! Everything that listens while `run` or `versus` plays.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use super::output::Output;
use super::plan::Plan;
use super::progress::ProgressDisplay;
use super::summary::Summary;
use crate::cancel::Cancel;
use crate::cli::error::CliError;
use crate::cli::interrupt::Interrupt;
use crate::cli::panics::show_only_the_first_panic;
use crate::cli::terminal;
use crate::error::Error;
use crate::input::printable::printable;
use crate::input::{ErrorKind, InputError};
use crate::results::Outcome;
use crate::results::manifest::Status;
use crate::run::Finished;
use crate::run::driver::{Consumer, Progress};

/// What compares the bots. It is given every row in order, those of a resumed file too.
pub(crate) trait Judge {
    fn add(&mut self, outcome: &Outcome);

    /// Whether the games so far are enough.
    fn is_decided(&self) -> bool;

    /// What the progress line ends with.
    fn standing(&self) -> String {
        String::new()
    }
}

pub(crate) struct Session<J> {
    output: Output,
    summary: Summary,
    judge: J,
    progress: ProgressDisplay,
    interrupt: Interrupt,
    write_error: Option<CliError>,
    games_kept: u64,
    dropped_a_game: bool,
}

/// A session that has played all that it had to.
pub(crate) struct Done {
    output: Output,
    pub(crate) summary: Summary,
    pub(crate) elapsed: Duration,
}

impl<J: Judge> Session<J> {
    /// Opens the files for `games` games in all.
    pub(crate) fn open(plan: &Plan<'_>, games: u64, mut judge: J) -> Result<Self, CliError> {
        let (interrupt, boards) = (Interrupt::listen(), plan.labels.boards() as u64);
        let (mut summary, mut rows) = (Summary::new(plan.labels.clone()), 0);
        let output = Output::open(plan, |earlier| {
            judge.add(&earlier);
            summary.add_earlier(earlier);
            rows += 1;
            if rows / boards > games {
                return Err(InputError::new("cannot resume: the file has more games; raise --games").into());
            }
            if interrupt.is_requested() {
                let what = "the file is as it was; the same command goes on";
                return Err(CliError::Interrupted(what.to_owned()));
            }
            Ok(())
        })?;
        let (games_kept, cap) = (rows / boards, plan.labels.max_pieces.map(|cap| cap.saturating_mul(boards)));
        let progress = ProgressDisplay::new(games - games_kept, cap, plan);
        Ok(Self {
            output,
            summary,
            judge,
            progress,
            interrupt,
            write_error: None,
            games_kept,
            dropped_a_game: false,
        })
    }

    /// The games that a resumed file has.
    pub(crate) fn games_kept(&self) -> u64 {
        self.games_kept
    }

    /// Listens to `play`. If it is to record the moves, it is
    /// given a folder for those of long games.
    pub(crate) fn play(
        mut self,
        play: impl FnOnce(&mut Self, Option<&Path>, &Cancel) -> Result<(), Error>,
    ) -> Result<(Done, J), CliError> {
        show_only_the_first_panic();
        let (started, folder) = (Instant::now(), self.output.spool_folder());
        let cancel = self.interrupt.cancel().clone();
        let played =
            if self.judge.is_decided() { Ok(()) } else { play(&mut self, folder.as_deref(), &cancel) };
        let finished = played.is_ok() && !self.dropped_a_game;
        let harness_error =
            played.err().filter(|error| error.kind() != ErrorKind::Cancelled).map(CliError::from);
        let elapsed = started.elapsed();
        let Self { mut output, summary, judge, progress, write_error, .. } = self;
        drop(progress);

        let written = output.flush();
        let written = write_error.or(harness_error).map_or(written, Err);
        let status = match (&written, finished) {
            (Err(_), _) => Status::Failed,
            (Ok(()), true) => Status::Complete,
            (Ok(()), false) => Status::Interrupted,
        };
        written.and(output.close(status, &summary, elapsed)).map_err(|error| output.with_advice(error))?;
        let done = Done { output, summary, elapsed };
        if !finished {
            return Err(done.output.with_advice(CliError::Interrupted(format!("wrote {}", done.saved()))));
        }
        Ok((done, judge))
    }

    fn go_on(&mut self, written: Result<(), CliError>) -> ControlFlow<()> {
        self.write_error = written.err();
        if self.write_error.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// An interrupt makes outside bots fail, which is no result.
    fn admit(&mut self, game: &[Outcome]) -> ControlFlow<()> {
        self.dropped_a_game = game.iter().any(|row| row.end.is_failure()) && self.interrupt.is_requested();
        if self.dropped_a_game { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn add(&mut self, game: impl AsRef<[Outcome]> + IntoIterator<Item = Outcome>) -> ControlFlow<()> {
        let written = self.output.write(game.as_ref());
        for row in game {
            self.judge.add(&row);
            self.summary.add(row);
        }
        self.go_on(written)?;
        if self.judge.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn show(&mut self, progress: Progress) -> ControlFlow<()> {
        self.progress.show(progress, || self.judge.standing());
        let written =
            self.progress.line.out_of_the_way(self.output.shares_the_screen(), || self.output.flush());
        self.go_on(written)
    }
}

impl<J: Judge> Consumer<Outcome> for Session<J> {
    fn receive(&mut self, outcome: Outcome) -> ControlFlow<()> {
        let game = [outcome];
        self.admit(&game)?;
        self.add(game)
    }

    fn tick(&mut self, progress: Progress) -> ControlFlow<()> {
        self.show(progress)
    }
}

impl<J: Judge> Consumer<Finished> for Session<J> {
    fn receive(&mut self, game: Finished) -> ControlFlow<()> {
        self.admit(&game.rows)?;
        let written = self.output.record(&game.rows, game.moves);
        self.go_on(written)?;
        self.add(game.rows)
    }

    fn tick(&mut self, progress: Progress) -> ControlFlow<()> {
        self.show(progress)
    }
}

impl Done {
    fn saved(&self) -> String {
        self.summary.saved_to(&printable(&self.output.name()))
    }

    /// Prints `report` and where the rows went, clear of a CSV on standard output. Fails if a bot did.
    pub(crate) fn report(&self, report: &str) -> Result<(), CliError> {
        let report = format!("{report}\nWrote {}\n", self.saved());
        if self.output.is_stdout() {
            terminal::note(report.trim_end());
        } else {
            terminal::print(&report)?;
        }
        self.status()
    }

    /// The same for a report in JSON.
    pub(crate) fn report_json(&self, report: &serde_json::Value) -> Result<(), CliError> {
        terminal::print_json(report)?;
        terminal::note(&format!("Wrote {}", self.saved()));
        self.status()
    }

    fn status(&self) -> Result<(), CliError> {
        self.summary.failures().map_or(Ok(()), |failures| Err(CliError::Failed(failures)))
    }
}
