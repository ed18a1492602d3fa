//! Playing a run's games on a pool of threads, while the calling thread hands on the outcomes.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use super::seats::{Seat, play_in_step};
use super::window::{OwnCacheLine, Window};
use super::{Run, RunError};
use crate::results::Outcome;

/// How many finished rows may wait behind a game that is still going: about 4 MB of them.
const WINDOW: u64 = 1 << 15;
/// A worker takes a second game only while this many are left for each of the others.
const GAMES_LEFT_FOR_EACH: u64 = 8;
/// How long the calling thread sleeps when it has little to hand on.
const TICK: Duration = Duration::from_millis(10);

/// Who is told how a run goes, on the calling thread. Either method can end the run early.
pub(crate) trait Observer {
    /// The next game in order has finished.
    fn outcome(&mut self, outcome: Outcome) -> ControlFlow<()>;

    /// Called about every 10 ms.
    fn tick(&mut self, _progress: Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// How far the workers are. They run ahead of the outcomes handed on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub(crate) games_finished: u64,
    /// In all games, finished or not.
    pub(crate) pieces: u64,
    pub(crate) pieces_in_open_games: u64,
}

/// One worker's part of [`Progress`]. Only that worker writes it.
#[derive(Default)]
struct Meter {
    games: AtomicU64,
    pieces_in_finished_games: AtomicU64,
    pieces_in_open_games: AtomicU64,
}

/// Closes the window when a thread leaves it early, so that no other waits for ever.
struct CloseOnPanic<'a>(&'a Window<Outcome>);

impl Drop for CloseOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.close();
        }
    }
}

impl Run<'_> {
    /// Plays the games, and returns whether all of them were handed on.
    pub(crate) fn play_observed(&self, observer: &mut dyn Observer) -> Result<bool, RunError> {
        let window = Window::new(self.rows()?, WINDOW);
        if window.is_drained() {
            return Ok(true);
        }
        let threads = self.thread_count();
        let meters: Vec<OwnCacheLine<Meter>> = (0..threads).map(|_| OwnCacheLine::default()).collect();
        let pool = thread_pool(threads)?;
        let caller = thread::current();
        pool.in_place_scope(|scope| {
            let _guard = CloseOnPanic(&window);
            for meter in &meters {
                scope.spawn(|_| {
                    let _guard = CloseOnPanic(&window);
                    self.work(&window, &meter.0, threads as u64 - 1);
                    caller.unpark();
                });
            }
            hand_on(&window, &meters, observer);
            window.close();
        });
        Ok(window.is_drained())
    }

    /// Plays games until none is left, two at a time where that is safe and leaves no other worker idle.
    fn work(&self, window: &Window<Outcome>, meter: &Meter, other_workers: u64) -> Option<()> {
        let in_pairs = self.players.iter().all(|player| player.factory().is_memoryless());
        let go_on = |pieces| {
            meter.pieces_in_open_games.store(pieces, Relaxed);
            !window.is_closed()
        };
        let mut open: Vec<(u64, Seat<'_>)> = Vec::with_capacity(2);
        while !window.is_closed() {
            if open.is_empty() {
                open.push(self.seat(window.claim()?));
            }
            if in_pairs {
                open.extend(
                    window.claim_spare(GAMES_LEFT_FOR_EACH * other_workers).map(|row| self.seat(row)),
                );
            }
            match &mut open[..] {
                [(_, first), (_, second)] => {
                    play_in_step([first, second], self.evaluator, self.max_pieces, go_on)
                }
                alone => play_in_step([&mut alone[0].1], self.evaluator, self.max_pieces, go_on),
            }
            meter.pieces_in_open_games.store(0, Relaxed);
            open.retain(|(row, seat)| {
                let Some((end, detail)) = seat.ending().cloned() else { return true };
                let ((bot, seed), totals) = (self.job(*row), *seat.totals());
                meter.pieces_in_finished_games.fetch_add(totals.pieces, Relaxed);
                meter.games.fetch_add(1, Relaxed);
                window.finish(*row, Outcome { bot, seed, totals, end, detail });
                false
            });
        }
        None
    }

    fn seat(&self, row: u64) -> (u64, Seat<'_>) {
        let (bot, seed) = self.job(row);
        (row, Seat::new(self.new_game(seed), self.players[bot].factory(), seed))
    }
}

pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, RunError> {
    // Bots that search recursively get as much stack as a main thread has.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
    pool.map_err(|error| RunError::Threads(error.to_string()))
}

fn hand_on(window: &Window<Outcome>, meters: &[OwnCacheLine<Meter>], observer: &mut dyn Observer) {
    let mut go_on = true;
    while !window.is_closed() {
        let handed_on = window.drain(|outcome| {
            go_on = observer.outcome(outcome).is_continue();
            go_on
        });
        if !go_on || observer.tick(progress(meters)).is_break() || window.is_drained() {
            return;
        }
        if handed_on < WINDOW / 2 {
            thread::park_timeout(TICK);
        }
    }
}

fn progress(meters: &[OwnCacheLine<Meter>]) -> Progress {
    let sum = |part: fn(&Meter) -> &AtomicU64| meters.iter().map(|meter| part(&meter.0).load(Relaxed)).sum();
    let pieces_in_open_games = sum(|meter| &meter.pieces_in_open_games);
    Progress {
        games_finished: sum(|meter| &meter.games),
        pieces: sum(|meter| &meter.pieces_in_finished_games) + pieces_in_open_games,
        pieces_in_open_games,
    }
}
