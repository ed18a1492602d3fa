//! Collects the results of a run or a tournament: writes them to its files, counts them, and tells the observer.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use super::driver::{self, Consumer};
use super::files::Files;
use super::observer::{Observer, Start};
use super::output::Output;
use super::plan::Plan;
use super::progress::Progress;
use super::recorded::Finished;
use super::stopwatch::PlayerTimes;
use super::summary::{RunningTotals, Summary};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::input::{ErrorKind, InputError};
use crate::results::record::Spool;
use crate::results::resume::TOO_MANY_GAMES;
use crate::results::{Outcome, Status};

/// A job whose files are open, and whose remaining games have not been played yet.
pub(crate) struct Session<'a, 'w> {
    plan: &'a Plan<'a>,
    files: Files<'w>,
    counts: RunningTotals,
}

impl<'a, 'w> Session<'a, 'w> {
    /// Opens the files. The observer gets the rows of a resumed file, and any warnings.
    pub(crate) fn open(
        plan: &'a Plan<'a>,
        output: Output<'w>,
        observer: &mut dyn Observer,
    ) -> Result<Self, Error> {
        let cancel = plan.run.cancel_flag();
        cancel.check()?;
        let (mut counts, mut warnings) = (RunningTotals::new(&plan.labels), Vec::new());
        let files = Files::open(plan, output, &mut warnings, &mut |row| {
            cancel.check()?;
            counts.add_kept(&row);
            // A tournament can end between the games of one seed, which the check of the seeds does not see.
            if counts.games_kept() > plan.total_games {
                return Err(InputError::new(TOO_MANY_GAMES).into());
            }
            observer.row(&row);
            Ok(())
        });
        warnings.iter().for_each(|warning| observer.warning(warning));
        Ok(Self { plan, files: files?, counts })
    }

    /// The games that a resumed file already has.
    pub(crate) fn games_kept(&self) -> u64 {
        self.counts.games_kept()
    }

    /// Calls `play`, which must deliver the remaining games in order, and then closes the files.
    ///
    /// If moves are to be recorded, `play` gets a folder for the moves of long games. The rows so far are
    /// kept however it ends, and the manifest says how that was.
    pub(crate) fn play(
        self,
        observer: &mut dyn Observer,
        play: impl FnOnce(&mut Collector<'_, 'w>, Option<&Path>, &Cancel) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let (cancel, spool_folder) = (self.plan.run.cancel_flag(), self.files.spool_folder());
        let mut collector = Collector::new(self, observer);
        let mut played = collector.files.start();
        if played.is_ok() && !collector.observer.should_stop() {
            played = play(&mut collector, spool_folder.as_deref(), &cancel);
        }
        collector.finish(played)
    }
}

/// Receives the games from the driver.
pub(crate) struct Collector<'a, 'w> {
    plan: &'a Plan<'a>,
    files: Files<'w>,
    counts: RunningTotals,
    observer: &'a mut dyn Observer,
    started: Instant,
    /// Why it told the driver to stop, unless the observer asked for that.
    error: Option<Error>,
}

impl<'a, 'w> Collector<'a, 'w> {
    fn new(Session { plan, files, counts }: Session<'a, 'w>, observer: &'a mut dyn Observer) -> Self {
        observer.start(&Start {
            path: files.path().map(Path::to_owned),
            resumed: files.is_resumed(),
            rows_kept: counts.rows_kept(),
            games: plan.total_games - counts.games_kept(),
        });
        Self { plan, files, counts, observer, started: Instant::now(), error: None }
    }

    pub(super) fn add_times(&mut self, times: PlayerTimes) {
        self.files.add_times(times.into_vec());
    }

    fn finish(mut self, played: Result<(), Error>) -> Result<Summary, Error> {
        let elapsed = self.started.elapsed();
        let played = self.error.map_or(played, Err);
        let ended = worse(played, self.files.flush());
        let status = match &ended {
            Ok(()) => Status::Complete,
            Err(error) if error.kind() == ErrorKind::Cancelled => Status::Interrupted,
            Err(_) => Status::Failed,
        };
        let mut summary = self.counts.summary(self.plan, self.files.path(), status, elapsed);
        summary.rows = summary.rows.saturating_sub(self.files.lost_rows());
        for bot in &mut summary.bots {
            bot.time_per_move = self.files.times().bots.get(&bot.bot).copied();
        }
        let closed = self.files.close(&summary);
        if closed.is_err() {
            summary.status = Status::Failed;
        }
        self.observer.finish(&summary);
        worse(ended, closed).map(|()| summary)
    }

    fn add(&mut self, game: &[Outcome], moves: Option<Spool>) -> ControlFlow<()> {
        let written = self.write(game, moves);
        self.stop_on_error(written)?;
        if self.observer.should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn write(&mut self, game: &[Outcome], moves: Option<Spool>) -> Result<(), Error> {
        // The signal that cancels a job may also have killed an external bot. That is not the bot's result.
        if game.iter().any(|row| row.end.is_failure()) {
            self.plan.run.cancel_flag().check()?;
        }
        self.files.write_moves(game, moves)?;
        for row in game {
            self.counts.add(row);
            self.observer.row(row);
        }
        self.files.write_rows(game)
    }

    fn report_progress(&mut self, progress: driver::Progress) -> ControlFlow<()> {
        let labels = &self.plan.labels;
        self.observer.progress(&Progress {
            games: self.plan.total_games - self.counts.games_kept(),
            games_finished: progress.games_finished,
            pieces: progress.pieces,
            elapsed: self.started.elapsed(),
            pieces_in_open_games: progress.pieces_in_open_games,
            max_pieces: labels.max_pieces.map(|cap| cap.saturating_mul(labels.boards() as u64)),
        });
        let flushed = self.files.flush();
        self.stop_on_error(flushed)
    }

    fn stop_on_error(&mut self, result: Result<(), Error>) -> ControlFlow<()> {
        self.error = result.err();
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The first error, except that a failure matters more than a cancellation.
fn worse(first: Result<(), Error>, second: Result<(), Error>) -> Result<(), Error> {
    match &first {
        Err(error) if error.kind() == ErrorKind::Cancelled => second.and(first),
        _ => first.and(second),
    }
}

impl Consumer<Outcome> for Collector<'_, '_> {
    fn receive(&mut self, outcome: Outcome) -> ControlFlow<()> {
        self.add(&[outcome], None)
    }

    fn tick(&mut self, progress: driver::Progress) -> ControlFlow<()> {
        self.report_progress(progress)
    }
}

impl Consumer<Finished> for Collector<'_, '_> {
    fn receive(&mut self, game: Finished) -> ControlFlow<()> {
        self.add(&game.rows, game.moves)
    }

    fn tick(&mut self, progress: driver::Progress) -> ControlFlow<()> {
        self.report_progress(progress)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::bot::{Bot, BotError, Factory, Player, View};
    use crate::engine::{Move, Rules};
    use crate::results::manifest::Manifest;
    use crate::run::{Existing, Run};

    const GAMES: u64 = 8;
    const FAILING_SEED: u64 = 5;

    /// Plays its first legal move, unless the harness is to fail in its game.
    struct FirstMove {
        harness_fails: bool,
    }

    impl Bot for FirstMove {
        fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
            if self.harness_fails {
                return Err(BotError::harness(Error::system(
                    "start a process",
                    std::io::Error::other("no files"),
                )));
            }
            Ok(view.placements()[0].into())
        }
    }

    fn run(rules: &Rules, failing_seed: Option<u64>) -> Run<'_> {
        let factory =
            Factory::new(move |game| FirstMove { harness_fails: Some(game.seed()) == failing_seed });
        Run::new(rules).player(Player::new("first", factory)).games(GAMES).threads(1)
    }

    /// Checks what a run that failed in the game of `FAILING_SEED` has left, and then resumes it.
    fn assert_failed_and_resumable(result: Result<Summary, Error>, path: &Path, rules: &Rules) {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Harness);
        let manifest = Manifest::beside(path).unwrap().unwrap();
        assert_eq!((manifest.status, manifest.rows), (Status::Failed, FAILING_SEED));

        let resumed = run(rules, None).write_csv(path, Existing::Resume, &mut ()).unwrap();
        assert_eq!((resumed.rows_kept, resumed.rows, resumed.failed_games), (FAILING_SEED, GAMES, 0));
        let mut uninterrupted = Vec::new();
        run(rules, None).write(Output::writer("memory", &mut uninterrupted), &mut ()).unwrap();
        assert_eq!(fs::read(path).unwrap(), uninterrupted);
    }

    #[test]
    fn an_error_of_the_harness_stops_the_run_and_is_never_a_row() {
        let (rules, folder) = (Rules::default(), tempfile::tempdir().unwrap());
        let (plain, recorded) = (folder.path().join("plain.csv"), folder.path().join("recorded.csv"));
        let with_record = Output::file(&recorded).record(folder.path().join("a.moves"));
        for (output, path) in [(Output::file(&plain), &plain), (with_record, &recorded)] {
            assert_failed_and_resumable(run(&rules, Some(FAILING_SEED)).write(output, &mut ()), path, &rules);
        }
    }

    #[test]
    fn a_panic_of_the_harness_stops_the_run_and_is_never_a_row() {
        let (rules, folder) = (Rules::default(), tempfile::tempdir().unwrap());
        let (run, path, mut games) = (run(&rules, None), folder.path().join("a.csv"), Vec::new());
        run.play(|outcome| games.push(outcome)).unwrap();
        let plan = Plan { run: &run, labels: run.labels(), games: GAMES, total_games: GAMES, versus: None };
        let session = Session::open(&plan, Output::file(&path), &mut ()).unwrap();
        let result = session.play(&mut (), |collector, _, cancel| {
            run.driver(cancel).for_each::<Outcome>(GAMES, GAMES, collector, &|game, _| {
                assert!(game != FAILING_SEED, "a bug in the engine");
                Ok(games[game as usize].clone())
            })
        });
        assert_failed_and_resumable(result, &path, &rules);
    }
}
