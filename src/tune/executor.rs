//! Runs the parallel parts of a job, and counts the pieces that they play.

use crate::cancel::Cancel;
use crate::error::Error;
use crate::run::driver::{Driver, Worker};

/// One generation makes several calls to the driver, and this adds up their progress.
pub(super) struct Executor<'a> {
    driver: Driver<'a>,
    cancel: &'a Cancel,
    /// The pieces that the workers reported in earlier calls.
    pieces: u64,
    /// It is given the pieces played so far.
    tick: &'a mut dyn FnMut(u64),
}

impl<'a> Executor<'a> {
    pub fn new(threads: Option<usize>, cancel: &'a Cancel, tick: &'a mut dyn FnMut(u64)) -> Self {
        Self { driver: Driver::new(threads, cancel), cancel, pieces: 0, tick }
    }

    pub fn cancel(&self) -> &'a Cancel {
        self.cancel
    }

    /// The number of threads that `jobs` jobs would run on.
    pub fn threads_for(&self, jobs: usize) -> usize {
        self.driver.threads_for(jobs as u64)
    }

    /// Does `job` for each item, and returns the results in order.
    pub fn map<I: Send, T: Send>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        job: impl Fn(I, &Worker) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let earlier = self.pieces;
        self.driver.map(
            items,
            &mut |progress| {
                self.pieces = earlier + progress.pieces;
                (self.tick)(self.pieces);
            },
            job,
        )
    }
}
