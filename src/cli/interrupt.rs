//! Ctrl-C and SIGTERM.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::error::CliError;
use crate::protocol;

/// `timeout` and some job schedulers signal both a process and its group, which is one request.
const SAME_REQUEST: Duration = Duration::from_millis(500);

/// Whether the user has asked to stop.
#[derive(Clone)]
pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Starts listening, unless it has. A second request ends the process at once, for a bot that never returns.
    pub(super) fn listen() -> Self {
        static LISTENER: OnceLock<Interrupt> = OnceLock::new();
        LISTENER.get_or_init(Self::set_handler).clone()
    }

    fn set_handler() -> Self {
        let requested = Arc::new(AtomicBool::new(false));
        let (flag, mut first) = (Arc::clone(&requested), None);
        // This fails only if the program has a handler of its own, which then stays in charge.
        let _ = ctrlc::set_handler(move || {
            flag.store(true, SeqCst);
            protocol::interrupt();
            if first.get_or_insert_with(Instant::now).elapsed() > SAME_REQUEST {
                protocol::end_all();
                std::process::exit(CliError::INTERRUPTED.into());
            }
        });
        Self(requested)
    }

    pub(super) fn is_requested(&self) -> bool {
        self.0.load(SeqCst)
    }
}
