//! What standard error shows of bots that panic.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// A broken bot may panic in every game. The first report has the place and the backtrace, and the
/// CSV has each message.
pub(crate) fn show_only_the_first_panic() {
    let (report, shown) = (std::panic::take_hook(), AtomicBool::new(false));
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::run::driver::is_worker_thread() && rayon::current_thread_index().is_none()
            || !shown.swap(true, Relaxed)
        {
            report(panic);
        }
    }));
}
