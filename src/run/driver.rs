//! The parallel driver: worker threads do numbered jobs, and the calling thread receives the results in order.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use super::play::catch_bug;
use super::window::{OwnCacheLine, Window};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::input::ErrorKind;
use crate::input::file::describe;

/// The longest that the calling thread sleeps between two ticks.
const TICK: Duration = Duration::from_millis(10);
/// Bots that search recursively get as much stack as a main thread has.
pub(crate) const STACK_BYTES: usize = 8 << 20;
const WORKER_NAME: &str = "tetris-sim worker";

/// The operating system would not start a thread.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(super) struct ThreadError(std::io::Error);

/// Receives results and progress on the calling thread. Either method can end the work early.
pub(crate) trait Consumer<T> {
    /// The next job in order has finished.
    fn receive(&mut self, result: T) -> ControlFlow<()>;

    /// Called about every 10 ms.
    fn tick(&mut self, _progress: Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// How far the workers are. They run ahead of the results that have been delivered.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub(crate) games_finished: u64,
    /// In all games, finished or not.
    pub(crate) pieces: u64,
    pub(crate) pieces_in_open_games: u64,
}

/// One worker's share of the progress, and the flag that tells it to stop.
pub(crate) struct Worker {
    stop: Cancel,
    games: AtomicU64,
    pieces_in_finished_games: AtomicU64,
    pieces_in_open_games: AtomicU64,
}

impl Worker {
    pub(super) fn new(stop: Cancel) -> Self {
        let (games, pieces_in_finished_games, pieces_in_open_games) = Default::default();
        Self { stop, games, pieces_in_finished_games, pieces_in_open_games }
    }

    /// Set when the job is cancelled, when another worker fails, and when the consumer needs no more results.
    pub(crate) fn stop(&self) -> &Cancel {
        &self.stop
    }

    /// Reports the pieces played in this worker's unfinished games. Call it between moves.
    #[inline]
    pub(crate) fn should_continue(&self, pieces_in_open_games: u64) -> bool {
        self.pieces_in_open_games.store(pieces_in_open_games, Relaxed);
        !self.stop.is_cancelled()
    }

    /// Reports a finished game.
    pub(crate) fn add_finished(&self, pieces: u64) {
        self.pieces_in_open_games.store(0, Relaxed);
        self.pieces_in_finished_games.fetch_add(pieces, Relaxed);
        self.games.fetch_add(1, Relaxed);
    }
}

/// Runs jobs on threads of its own, which end before each call returns.
///
/// The first error of a worker stops all of them, and a worker's panic becomes an error.
#[derive(Clone, Copy)]
pub(crate) struct Driver<'a> {
    threads: Option<usize>,
    cancel: &'a Cancel,
}

impl<'a> Driver<'a> {
    /// `threads` is one per core if it is `None`.
    pub(crate) fn new(threads: Option<usize>, cancel: &'a Cancel) -> Self {
        Self { threads, cancel }
    }

    /// The threads that were asked for, but no more than there are jobs.
    pub(crate) fn threads_for(&self, jobs: u64) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.threads.unwrap_or_else(cores).min(jobs.try_into().unwrap_or(usize::MAX)).max(1)
    }

    /// Does `job` for each item, and returns the results in the order of the items.
    pub(crate) fn map<I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        tick: &mut dyn FnMut(Progress),
        job: impl Fn(I, &Worker) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        struct Collect<'t, T>(Vec<T>, &'t mut dyn FnMut(Progress));
        impl<T> Consumer<T> for Collect<'_, T> {
            fn receive(&mut self, result: T) -> ControlFlow<()> {
                self.0.push(result);
                ControlFlow::Continue(())
            }

            fn tick(&mut self, progress: Progress) -> ControlFlow<()> {
                self.1(progress);
                ControlFlow::Continue(())
            }
        }
        let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
        let (jobs, mut collected) = (items.len() as u64, Collect(Vec::new(), tick));
        self.for_each(jobs, jobs, &mut collected, &|index, worker| {
            let item = items[index as usize].lock().ok().and_then(|mut item| item.take());
            job(item.expect("each job is claimed once"), worker)
        })?;
        Ok(collected.0)
    }

    /// Does the jobs `0..jobs`, one at a time on each thread. At most `backlog` results, plus two per
    /// thread, wait behind an unfinished job.
    ///
    /// A job returns [`Error::cancelled`] once its worker is told to stop.
    pub(crate) fn for_each<T: Send>(
        &self,
        jobs: u64,
        backlog: u64,
        consumer: &mut dyn Consumer<T>,
        job: &(dyn Fn(u64, &Worker) -> Result<T, Error> + Sync),
    ) -> Result<(), Error> {
        let window = Window::new(jobs, backlog.saturating_add(2 * self.threads_for(jobs) as u64));
        self.drive(&window, consumer, &|worker| {
            while let Some(index) = window.claim() {
                window.finish(index, job(index, worker)?);
            }
            Ok(())
        })
    }

    /// Runs `work` on each thread. It claims and finishes the jobs of `window` in any way that it likes.
    ///
    /// This succeeds if every result was delivered, or if the consumer ended the work.
    pub(super) fn drive<T: Send>(
        &self,
        window: &Window<T>,
        consumer: &mut dyn Consumer<T>,
        work: &(dyn Fn(&Worker) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        if window.is_drained() {
            return Ok(());
        }
        self.cancel.check()?;
        let new_worker = |_| OwnCacheLine(Worker::new(window.closed().clone()));
        let workers: Vec<_> = (0..self.threads_for(window.jobs())).map(new_worker).collect();
        let (caller, first_error) = (thread::current(), OnceLock::new());
        let fail = |error: Error| {
            let _ = first_error.set(error);
            window.close();
        };
        let delivered = thread::scope(|scope| {
            // Also if the consumer panics, since the scope waits for the workers.
            let _closer = CloseOnDrop(window);
            for worker in &workers {
                let builder = thread::Builder::new().name(WORKER_NAME.to_owned()).stack_size(STACK_BYTES);
                let spawned = builder.spawn_scoped(scope, || {
                    catch_bug(|| work(&worker.0)).unwrap_or_else(fail);
                    caller.unpark();
                });
                if let Err(error) = spawned {
                    fail(
                        Error::new(
                            ErrorKind::Harness,
                            format!("cannot start a thread: {}", describe(&error)),
                        )
                        .with_source(ThreadError(error)),
                    );
                    break;
                }
            }
            self.deliver(window, &workers, consumer)
        });
        if delivered { Ok(()) } else { Err(first_error.into_inner().unwrap_or_else(Error::cancelled)) }
    }

    /// Returns false if the job was cancelled or a worker failed. The results before that are still delivered.
    fn deliver<T>(
        &self,
        window: &Window<T>,
        workers: &[OwnCacheLine<Worker>],
        consumer: &mut dyn Consumer<T>,
    ) -> bool {
        loop {
            let (must_stop, mut wants_more) = (window.is_closed() || self.cancel.is_cancelled(), true);
            let count = window.drain(|result| {
                wants_more = consumer.receive(result).is_continue();
                wants_more
            });
            if !wants_more || consumer.tick(progress(workers)).is_break() || window.is_drained() {
                return true;
            }
            if must_stop {
                return false;
            }
            if count <= window.size() / 2 {
                thread::park_timeout(TICK);
            }
        }
    }
}

/// Whether this is one of a driver's threads.
pub(crate) fn is_worker_thread() -> bool {
    thread::current().name() == Some(WORKER_NAME)
}

struct CloseOnDrop<'a, T>(&'a Window<T>);

impl<T> Drop for CloseOnDrop<'_, T> {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn progress(workers: &[OwnCacheLine<Worker>]) -> Progress {
    let sum =
        |part: fn(&Worker) -> &AtomicU64| workers.iter().map(|worker| part(&worker.0).load(Relaxed)).sum();
    let pieces_in_open_games = sum(|worker| &worker.pieces_in_open_games);
    Progress {
        games_finished: sum(|worker| &worker.games),
        pieces: sum(|worker| &worker.pieces_in_finished_games) + pieces_in_open_games,
        pieces_in_open_games,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    fn wait_until_stopped(worker: &Worker) -> Result<(), Error> {
        loop {
            worker.stop().check()?;
            thread::yield_now();
        }
    }

    #[test]
    fn results_come_in_the_order_of_the_items() {
        let squares = Driver::new(Some(3), &Cancel::new()).map(0..1000, &mut |_| {}, |n: u64, _| Ok(n * n));
        assert_eq!(squares.unwrap(), (0..1000).map(|n| n * n).collect::<Vec<u64>>());
    }

    #[test]
    fn a_panic_of_the_harness_stops_every_worker_and_is_an_error() {
        let job =
            |n, worker: &Worker| if n == 1 { panic!("in the engine") } else { wait_until_stopped(worker) };
        let error = Driver::new(Some(2), &Cancel::new()).map(0..2, &mut |_| {}, job).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Harness);
        assert!(error.to_string().ends_with("panicked: in the engine"), "{error}");
    }

    #[test]
    fn cancelling_stops_jobs_in_progress() {
        let cancel = Cancel::new();
        let driver = Driver::new(Some(2), &cancel);
        let result = driver.map(0..4, &mut |_| cancel.cancel(), |_, worker| wait_until_stopped(worker));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Cancelled);
    }

    #[test]
    fn the_calling_thread_sleeps_while_a_single_job_runs() {
        let (mut ticks, started) = (0, Instant::now());
        let job = |(), _: &Worker| {
            thread::sleep(3 * TICK);
            Ok(())
        };
        Driver::new(Some(1), &Cancel::new()).map([()], &mut |_| ticks += 1, job).unwrap();
        // A busy machine can only make the ticks fewer.
        assert!(ticks <= started.elapsed().as_millis(), "{ticks} ticks");
    }
}
