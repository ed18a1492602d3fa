//! Signals: Ctrl-C, SIGTERM and SIGXFSZ.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::bot_processes;
use super::error::CliError;
use crate::cancel::Cancel;

/// `timeout` and some job schedulers signal both a process and its group. Signals this close count as one.
const SAME_REQUEST: Duration = Duration::from_millis(500);

/// Called at once on each request.
static CALLBACK: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Makes a write past `ulimit -f` return an error. By default it would kill the process with no message.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

/// Whether the user has asked to stop.
#[derive(Clone)]
pub(crate) struct Interrupt(Cancel);

impl Interrupt {
    /// Installs the handler, once. A second request exits at once, in case a bot never returns from its move.
    pub(crate) fn listen() -> Self {
        static LISTENER: OnceLock<Interrupt> = OnceLock::new();
        LISTENER.get_or_init(Self::set_handler).clone()
    }

    /// Listens, and calls `callback` on each request, to wake a caller that is blocked. Only the first one is kept.
    pub(crate) fn listen_and(callback: impl Fn() + Send + Sync + 'static) {
        let callback = CALLBACK.get_or_init(|| Box::new(callback));
        if Self::listen().cancel().is_cancelled() {
            callback();
        }
    }

    fn set_handler() -> Self {
        let requested = Cancel::new();
        let (flag, mut first) = (requested.clone(), None);
        // This fails only if the program has a handler of its own, which then stays in charge.
        let _ = ctrlc::set_handler(move || {
            flag.cancel();
            if let Some(callback) = CALLBACK.get() {
                callback();
            }
            if first.get_or_insert_with(Instant::now).elapsed() > SAME_REQUEST {
                bot_processes::kill_all();
                std::process::exit(CliError::INTERRUPTED.into());
            }
        });
        Self(requested)
    }

    /// The flag to give to a job.
    pub(crate) fn cancel(&self) -> &Cancel {
        &self.0
    }
}
