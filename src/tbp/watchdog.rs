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
pub(super) struct Session {
    /// The process, or why it is gone. `None` until it is first needed.
    pub(super) process: Option<Result<PooledConnection, Failure>>,
    pub(super) last_used: Instant,
}

/// Its thread ends when it is dropped.
pub(super) struct Watchdog(Arc<Mutex<Vec<Weak<Mutex<Session>>>>>);

impl Watchdog {
    /// A bot whose session is unused for longer than `max_pause` gets `stop`. Its next turn sends `start`.
    pub(super) fn start(max_pause: Duration) -> io::Result<Self> {
        let watchdog = Self(Arc::default());
        let watched = Arc::downgrade(&watchdog.0);
        thread::Builder::new().spawn(move || {
            while let Some(sessions) = watched.upgrade() {
                let sessions = sessions.lock().unwrap_or_else(PoisonError::into_inner).clone();
                for session in sessions.iter().filter_map(Weak::upgrade) {
                    stop_if_paused(&session, max_pause);
                }
                thread::sleep(CHECK_INTERVAL);
            }
        })?;
        Ok(watchdog)
    }

    pub(super) fn new_session(&self) -> Arc<Mutex<Session>> {
        let session = Arc::new(Mutex::new(Session { process: None, last_used: Instant::now() }));
        let mut sessions = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        sessions.retain(|session| session.strong_count() > 0);
        sessions.push(Arc::downgrade(&session));
        session
    }
}

fn stop_if_paused(session: &Mutex<Session>, max_pause: Duration) {
    if let Ok(mut session) = session.try_lock()
        && session.last_used.elapsed() > max_pause
        && let Some(Ok(pooled)) = &mut session.process
        && let Err(failure) = pooled.connection.stop()
    {
        session.process = Some(Err(failure));
    }
}
