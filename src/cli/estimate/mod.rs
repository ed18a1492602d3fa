//! `tetris-sim estimate`: mean lines a game, for bots whose games are too long to play.

mod args;
mod progress;
mod report;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

pub(crate) use args::Args;
use rayon::ThreadPool;

use self::report::{Ending, Entry, Report};
use super::error::CliError;
use super::interrupt::Interrupt;
use super::panics::show_only_the_first_panic;
use super::status::StatusLine;
use super::terminal;
use crate::bot::{Player, Registry};
use crate::engine::Rules;
use crate::estimate::thread_pool;
use crate::estimate::{EstimateError, Finding, Goal, Subject, check_rules, survey};
use crate::input::printable::{printable, quoted};
use crate::run::Run;

const TICK: Duration = Duration::from_millis(20);

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let (rules, goal) = (args.rules.load()?, args.goal()?);
    check_rules(&rules)?;
    let players = args.players(registry)?;
    // The limits on bots and threads are those of a run.
    let run = players.iter().cloned().fold(Run::new(&rules), Run::player);
    let run = args.work.share_out(run);
    run.rows()?;
    let (pool, interrupt) = (thread_pool(run.thread_count())?, Interrupt::listen());
    let session = Session { args, rules: &rules, goal, pool, interrupt };
    show_only_the_first_panic();

    let started = Instant::now();
    let measure = |(done, player)| {
        let left = args.time.map(|time| time.saturating_sub(started.elapsed()));
        session.measure(player, left.map(|left| left / (players.len() - done) as u32))
    };
    let entries = players.iter().enumerate().map(measure).collect();
    let report = Report { rules: &rules, seed: args.seed, precision: goal.precision, entries };
    if args.json {
        terminal::print_json(&report.json())?;
    } else {
        terminal::print(&report.text(started.elapsed()))?;
    }
    status(&report.entries)
}

fn status(entries: &[Entry<'_>]) -> Result<(), CliError> {
    if entries.iter().any(|entry| entry.ending == Ending::Interrupted) {
        return Err(CliError::Interrupted("the figures are those found so far".to_owned()));
    }
    let failure = |entry: &Entry<'_>| match &entry.ending {
        Ending::BotFailed(why) => {
            Some(format!("bot {} failed: {}", quoted(entry.player.name()), printable(why)))
        }
        _ => None,
    };
    let failures: Vec<_> = entries.iter().filter_map(failure).collect();
    if failures.is_empty() { Ok(()) } else { Err(CliError::Failed(failures.join("; "))) }
}

struct Session<'a> {
    args: &'a Args,
    rules: &'a Rules,
    goal: Goal,
    pool: ThreadPool,
    interrupt: Interrupt,
}

impl Session<'_> {
    /// Surveys one bot on the pool, while this thread shows the progress and watches the clock.
    fn measure<'p>(&self, player: &'p Player, time: Option<Duration>) -> Entry<'p> {
        let (started, mut line) = (Instant::now(), StatusLine::new(self.args.work.quiet));
        let stop = &AtomicBool::new(self.interrupt.is_requested());
        let subject = Subject {
            rules: self.rules,
            factory: player.factory(),
            evaluator: self.args.backend.evaluator,
            stop,
        };
        let (seed, goal, (sender, findings)) = (self.args.seed, self.goal, mpsc::channel());
        let (mut finding, mut found_after, mut outcome) = (Finding::default(), Duration::ZERO, Ok(()));
        self.pool.in_place_scope(|scope| {
            let outcome = &mut outcome;
            scope.spawn(move |_| {
                *outcome = survey(subject, seed, goal, |found| sender.send(found).unwrap_or(()))
            });
            loop {
                match findings.recv_timeout(TICK) {
                    Ok(found) => (finding, found_after) = (found, started.elapsed()),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                if self.interrupt.is_requested() || time.is_some_and(|time| started.elapsed() >= time) {
                    stop.store(true, Relaxed);
                }
                line.show(|elapsed| {
                    let total = progress::expected_time(&finding, found_after, goal, time);
                    progress::describe(player.name(), &finding, elapsed, total)
                });
            }
        });
        let ending = match outcome {
            Ok(()) if finding.is_precise => Ending::Precise,
            Ok(()) if goal.persist => Ending::OutOfPieces,
            Ok(()) => Ending::GaveUp,
            Err(EstimateError::Stopped) if self.interrupt.is_requested() => Ending::Interrupted,
            Err(EstimateError::Stopped) => Ending::OutOfTime,
            Err(failure) => {
                // The games in which it did not fail are no fair sample of its games.
                finding.lines = Default::default();
                Ending::BotFailed(failure.to_string())
            }
        };
        Entry { player, finding, ending }
    }
}
