//! What standard error shows when bots panic.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::run::driver::is_worker_thread;

/// A broken bot may panic in every game, so only the first panic on a worker thread is printed, with its
/// location and backtrace. The job's results have the messages of the others.
pub(crate) fn show_only_the_first_panic() {
    let (report, shown) = (std::panic::take_hook(), AtomicBool::new(false));
    std::panic::set_hook(Box::new(move |panic| {
        if !is_worker_thread() || !shown.swap(true, Relaxed) {
            report(panic);
        }
    }));
}
