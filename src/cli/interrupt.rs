//! Signals: Ctrl-C, SIGTERM and SIGXFSZ.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::error::CliError;
use crate::cancel::Cancel;
use crate::tbp;

/// `timeout` and some job schedulers signal both a process and its group, which is one request.
const SAME_REQUEST: Duration = Duration::from_millis(500);

/// What to do at once on a request.
static ALARM: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Makes a write past `ulimit -f` fail as one to a full disk does. Otherwise it kills the process unannounced.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

/// Whether the user has asked to stop.
#[derive(Clone)]
pub(crate) struct Interrupt(Cancel);

impl Interrupt {
    /// Starts listening, unless it has. A second request ends the process at once, for a bot that never returns.
    pub(crate) fn listen() -> Self {
        static LISTENER: OnceLock<Interrupt> = OnceLock::new();
        LISTENER.get_or_init(Self::set_handler).clone()
    }

    /// Listens, and calls `alarm` on each request, for a caller that sleeps. Only the first alarm is kept.
    pub(crate) fn listen_and(alarm: impl Fn() + Send + Sync + 'static) {
        let alarm = ALARM.get_or_init(|| Box::new(alarm));
        if Self::listen().is_requested() {
            alarm();
        }
    }

    fn set_handler() -> Self {
        let requested = Cancel::new();
        let (flag, mut first) = (requested.clone(), None);
        // This fails only if the program has a handler of its own, which then stays in charge.
        let _ = ctrlc::set_handler(move || {
            flag.cancel();
            ALARM.get().inspect(|alarm| alarm());
            tbp::interrupt();
            if first.get_or_insert_with(Instant::now).elapsed() > SAME_REQUEST {
                tbp::end_all();
                std::process::exit(CliError::INTERRUPTED.into());
            }
        });
        Self(requested)
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.0.is_cancelled()
    }

    /// The flag to give to a job.
    pub(crate) fn cancel(&self) -> &Cancel {
        &self.0
    }
}
