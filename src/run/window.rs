//! Putting games that finish in any order back in seed order, in bounded memory.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::cancel::Cancel;

/// Prevents false sharing: a value that threads write often gets a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct OwnCacheLine<T>(pub(super) T);

/// A ring of slots that slides over the jobs `0..jobs`.
///
/// ```text
/// taken | done  playing  done  done | not yet claimable
///       ^ taken                     ^ taken + slots.len()
/// ```
pub(super) struct Window<T> {
    slots: Box<[Mutex<Option<T>>]>,
    jobs: u64,
    claimed: OwnCacheLine<AtomicU64>,
    taken: AtomicU64,
    closed: Cancel,
    waiting: Mutex<()>,
    moved: Condvar,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Window<T> {
    pub(super) fn new(jobs: u64, size: u64) -> Self {
        Self {
            slots: (0..size.min(jobs)).map(|_| Mutex::new(None)).collect(),
            jobs,
            claimed: OwnCacheLine::default(),
            taken: AtomicU64::new(0),
            closed: Cancel::new(),
            waiting: Mutex::new(()),
            moved: Condvar::new(),
        }
    }

    /// The next job, once its slot is free. `None` when all are claimed or the window is closed.
    pub(super) fn claim(&self) -> Option<u64> {
        let job =
            self.claimed.0.fetch_update(Relaxed, Relaxed, |job| (job < self.jobs).then(|| job + 1)).ok()?;
        let must_wait = || !self.is_closed() && job - self.taken.load(Acquire) >= self.slots.len() as u64;
        if must_wait() {
            drop(self.moved.wait_while(lock(&self.waiting), |()| must_wait()));
        }
        (!self.is_closed()).then_some(job)
    }

    /// The next job, if its slot is free now and `reserve` others remain. A worker that has a job
    /// open must not wait for a slot, since its own job may be the one that holds the window back.
    pub(super) fn claim_spare(&self, reserve: u64) -> Option<u64> {
        let end = self
            .taken
            .load(Acquire)
            .saturating_add(self.slots.len() as u64)
            .min(self.jobs.saturating_sub(reserve));
        self.claimed.0.fetch_update(Relaxed, Relaxed, |job| (job < end).then(|| job + 1)).ok()
    }

    /// How many jobs have not been claimed.
    pub(super) fn unclaimed(&self) -> u64 {
        self.jobs - self.claimed.0.load(Relaxed)
    }

    /// How many of those have a free slot now.
    pub(super) fn claimable(&self) -> u64 {
        let end = self.taken.load(Acquire).saturating_add(self.size()).min(self.jobs);
        end.saturating_sub(self.claimed.0.load(Relaxed))
    }

    pub(super) fn finish(&self, job: u64, result: T) {
        *lock(self.slot(job)) = Some(result);
    }

    /// Passes the next results in order to `take`, until that returns false or one window of them has passed.
    pub(super) fn drain(&self, mut take: impl FnMut(T) -> bool) -> u64 {
        let first = self.taken.load(Relaxed);
        let (mut next, end) = (first, self.jobs.min(first.saturating_add(self.slots.len() as u64)));
        while next < end {
            let Some(result) = lock(self.slot(next)).take() else { break };
            next += 1;
            if !take(result) {
                break;
            }
        }
        self.taken.store(next, Release);
        self.wake_workers();
        next - first
    }

    pub(super) fn jobs(&self) -> u64 {
        self.jobs
    }

    /// The flag that [`close`](Self::close) sets.
    pub(super) fn closed(&self) -> &Cancel {
        &self.closed
    }

    pub(super) fn size(&self) -> u64 {
        self.slots.len() as u64
    }

    pub(super) fn is_drained(&self) -> bool {
        self.taken.load(Relaxed) == self.jobs
    }

    /// Tells the workers to stop.
    pub(super) fn close(&self) {
        self.closed.cancel();
        self.wake_workers();
    }

    #[inline]
    pub(super) fn is_closed(&self) -> bool {
        self.closed.is_cancelled()
    }

    fn wake_workers(&self) {
        let _waiting = lock(&self.waiting);
        self.moved.notify_all();
    }

    fn slot(&self, job: u64) -> &Mutex<Option<T>> {
        &self.slots[(job % self.slots.len() as u64) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_jobs_finish_behind_a_slow_one_but_only_as_many_as_the_window_holds() {
        let window = Window::new(100, 4);
        let slow = window.claim().unwrap();
        let mut results = Vec::new();
        std::thread::scope(|scope| {
            scope.spawn(|| std::iter::from_fn(|| window.claim()).for_each(|job| window.finish(job, job)));
            while window.claimed.0.load(Relaxed) < 5 {
                std::thread::yield_now();
            }
            let waiting: Vec<_> = window.slots.iter().map(|slot| *lock(slot)).collect();
            window.finish(slow, slow);
            while !window.is_drained() {
                window.drain(|job| {
                    results.push(job);
                    true
                });
            }
            assert_eq!(waiting, [None, Some(1), Some(2), Some(3)]);
        });
        assert_eq!(results, (0..100).collect::<Vec<_>>());
    }
}
