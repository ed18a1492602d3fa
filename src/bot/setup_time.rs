//! Time that passes during a bot's turn but is no part of its move, such as starting its process.

use std::cell::Cell;
use std::time::{Duration, Instant};

thread_local! {
    static SETUP_TIME: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Runs `setup`, and leaves its time out of the time per move.
pub(crate) fn exclude<T>(setup: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = setup();
    SETUP_TIME.set(SETUP_TIME.get() + started.elapsed());
    result
}

/// The time that was excluded on this thread since the last call.
#[inline]
pub(crate) fn take() -> Duration {
    SETUP_TIME.take()
}
