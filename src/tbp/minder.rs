//! Stopping bots whose game has paused.
//!
//! A bot thinks until its next message, and a search tree can grow by 100 MB a second meanwhile.

use std::io;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::conversation::Conversation;
use super::failure::Failure;

const ROUNDS_EVERY: Duration = Duration::from_millis(250);

/// One game's conversation. It is locked while the game uses it.
pub(super) struct Talk {
    /// `None` until it is first needed.
    pub(super) state: Option<Result<Conversation, Failure>>,
    pub(super) last_used: Instant,
}

/// Its thread ends when it is dropped.
pub(super) struct Minder(Arc<Mutex<Vec<Weak<Mutex<Talk>>>>>);

impl Minder {
    /// A bot that has been left for longer than `patience` gets `stop`. Its next turn starts it again.
    pub(super) fn start(patience: Duration) -> io::Result<Self> {
        let minder = Self(Arc::default());
        let minded = Arc::downgrade(&minder.0);
        thread::Builder::new().spawn(move || {
            while let Some(talks) = minded.upgrade() {
                let talks = talks.lock().unwrap_or_else(PoisonError::into_inner).clone();
                talks.iter().filter_map(Weak::upgrade).for_each(|talk| stop_if_left(&talk, patience));
                thread::sleep(ROUNDS_EVERY);
            }
        })?;
        Ok(minder)
    }

    pub(super) fn new_talk(&self) -> Arc<Mutex<Talk>> {
        let talk = Arc::new(Mutex::new(Talk { state: None, last_used: Instant::now() }));
        let mut talks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        talks.retain(|talk| talk.strong_count() > 0);
        talks.push(Arc::downgrade(&talk));
        talk
    }
}

fn stop_if_left(talk: &Mutex<Talk>, patience: Duration) {
    if let Ok(mut talk) = talk.try_lock()
        && talk.last_used.elapsed() > patience
        && let Some(Ok(conversation)) = &mut talk.state
        && let Err(failure) = conversation.stop()
    {
        talk.state = Some(Err(failure));
    }
}
