//! Stops bots whose game has paused.
//!
//! A bot thinks until its next message, and meanwhile its search tree can grow by 100 MB per second.

use std::io;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::pool::PooledConnection;

const CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// One game's use of a process. The game and the watchdog share it, and it is locked during a move.
pub(super) struct Lease {
    /// The process, or why it is gone. `None` until it is first needed.
    pub(super) process: Option<Result<PooledConnection, Failure>>,
    pub(super) last_used: Instant,
}

/// Its thread ends when it is dropped.
pub(super) struct Watchdog(Arc<Mutex<Vec<Weak<Mutex<Lease>>>>>);

impl Watchdog {
    /// A bot whose lease is unused for longer than `max_pause` gets `stop`. Its next turn sends `start`.
    pub(super) fn start(max_pause: Duration) -> io::Result<Self> {
        let watchdog = Self(Arc::default());
        let watched = Arc::downgrade(&watchdog.0);
        thread::Builder::new().spawn(move || {
            while let Some(leases) = watched.upgrade() {
                let leases = leases.lock().unwrap_or_else(PoisonError::into_inner).clone();
                for lease in leases.iter().filter_map(Weak::upgrade) {
                    stop_if_paused(&lease, max_pause);
                }
                thread::sleep(CHECK_INTERVAL);
            }
        })?;
        Ok(watchdog)
    }

    pub(super) fn new_lease(&self) -> Arc<Mutex<Lease>> {
        let lease = Arc::new(Mutex::new(Lease { process: None, last_used: Instant::now() }));
        let mut leases = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        leases.retain(|lease| lease.strong_count() > 0);
        leases.push(Arc::downgrade(&lease));
        lease
    }
}

fn stop_if_paused(lease: &Mutex<Lease>, max_pause: Duration) {
    if let Ok(mut lease) = lease.try_lock()
        && lease.last_used.elapsed() > max_pause
        && let Some(Ok(pooled)) = &mut lease.process
        && let Err(failure) = pooled.connection.stop()
    {
        lease.process = Some(Err(failure));
    }
}
