//! Playing games on a pool of threads, while the calling thread hands them on in order.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use super::window::{OwnCacheLine, Window};
use super::{Finished, RunError};
use crate::results::Outcome;

/// How many finished games may wait behind one that is still going, besides two for each thread.
/// Recorded ones each hold their moves, in memory or in an open file.
const WAITING_GAMES: u64 = 1 << 13;
const WAITING_RECORDED_GAMES: u64 = 128;
/// How long the calling thread sleeps when it has little to hand on.
const TICK: Duration = Duration::from_millis(10);

/// Who is told how a run goes, on the calling thread. Either method can end the run early.
pub(crate) trait Observer<T = Outcome> {
    /// The next game in order has finished.
    fn outcome(&mut self, outcome: T) -> ControlFlow<()>;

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
pub(super) struct Meter {
    games: AtomicU64,
    pieces_in_finished_games: AtomicU64,
    pieces_in_open_games: AtomicU64,
}

impl Meter {
    #[inline]
    pub(super) fn set_open(&self, pieces: u64) {
        self.pieces_in_open_games.store(pieces, Relaxed);
    }

    pub(super) fn add_finished(&self, pieces: u64) {
        self.pieces_in_finished_games.fetch_add(pieces, Relaxed);
        self.games.fetch_add(1, Relaxed);
    }
}

/// Closes the window when a thread leaves it early, so that no other waits for ever.
struct CloseOnPanic<'a, T>(&'a Window<T>);

impl<T> Drop for CloseOnPanic<'_, T> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.close();
        }
    }
}

/// Runs `work` on each thread until the window is through. Returns whether every job was handed on.
pub(super) fn work_through<T: Send>(
    window: &Window<T>,
    threads: usize,
    observer: &mut dyn Observer<T>,
    work: impl Fn(&Meter) -> Option<()> + Sync,
) -> Result<bool, RunError> {
    if window.is_drained() {
        return Ok(true);
    }
    let meters: Vec<OwnCacheLine<Meter>> = (0..threads).map(|_| OwnCacheLine::default()).collect();
    let pool = thread_pool(threads)?;
    let caller = thread::current();
    pool.in_place_scope(|scope| {
        let _guard = CloseOnPanic(window);
        for meter in &meters {
            scope.spawn(|_| {
                let _guard = CloseOnPanic(window);
                work(&meter.0);
                caller.unpark();
            });
        }
        hand_on(window, &meters, observer);
        window.close();
    });
    Ok(window.is_drained())
}

/// Plays the games `0..games`, one at a time on each thread, and returns whether all were handed on.
///
/// `play` gets a function to call before each move, with the game's pieces so far. It must give the game up
/// once that returns false.
pub(crate) fn play_in_order(
    games: u64,
    threads: usize,
    recorded: bool,
    observer: &mut dyn Observer<Finished>,
    play: impl Fn(u64, &dyn Fn(u64) -> bool) -> Option<Finished> + Sync,
) -> Result<bool, RunError> {
    let waiting = if recorded { WAITING_RECORDED_GAMES } else { WAITING_GAMES };
    let window = Window::new(games, waiting + 2 * threads as u64);
    work_through(&window, threads, observer, |meter| {
        loop {
            let game = window.claim()?;
            let finished = play(game, &|pieces| {
                meter.set_open(pieces);
                !window.is_closed()
            })?;
            meter.set_open(0);
            meter.add_finished(finished.rows.iter().map(|row| row.totals.pieces).sum());
            window.finish(game, finished);
        }
    })
}

pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, RunError> {
    // Bots that search recursively get as much stack as a main thread has.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
    pool.map_err(|error| RunError::Threads(error.to_string()))
}

fn hand_on<T>(window: &Window<T>, meters: &[OwnCacheLine<Meter>], observer: &mut dyn Observer<T>) {
    let mut go_on = true;
    while !window.is_closed() {
        let handed_on = window.drain(|outcome| {
            go_on = observer.outcome(outcome).is_continue();
            go_on
        });
        if !go_on || observer.tick(progress(meters)).is_break() || window.is_drained() {
            return;
        }
        if handed_on <= window.size() / 2 {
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

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    struct Ticks(u128);

    impl Observer<()> for Ticks {
        fn outcome(&mut self, (): ()) -> ControlFlow<()> {
            ControlFlow::Continue(())
        }

        fn tick(&mut self, _progress: Progress) -> ControlFlow<()> {
            self.0 += 1;
            ControlFlow::Continue(())
        }
    }

    #[test]
    fn the_calling_thread_sleeps_while_a_single_game_is_played() {
        let (window, mut ticks, started) = (Window::new(1, WAITING_GAMES), Ticks(0), Instant::now());
        let through = work_through(&window, 1, &mut ticks, |_| {
            thread::sleep(3 * TICK);
            window.finish(window.claim()?, ());
            Some(())
        });
        assert!(through.unwrap());
        // A busy machine can only make the ticks fewer.
        assert!(ticks.0 <= started.elapsed().as_millis(), "{} ticks", ticks.0);
    }
}
