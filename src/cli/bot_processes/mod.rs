//! Makes sure that no process of an external bot outlives the command.
//!
//! The library kills each bot's process group. This module adds what only a program's owner may do: it
//! keeps a process-wide list for a second Ctrl-C, and on Linux it adopts processes that leave their group.

#[cfg(target_os = "linux")]
mod orphans;

use std::io;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::tbp::ProcessTree;

static BOTS: Mutex<Bots> = Mutex::new(Bots {
    trees: Vec::new(),
    is_exiting: false,
    #[cfg(target_os = "linux")]
    orphans: None,
});

struct Bots {
    trees: Vec<Weak<ProcessTree>>,
    is_exiting: bool,
    /// `None` until the first bot starts, so that a command with no external bot adopts nothing.
    #[cfg(target_os = "linux")]
    orphans: Option<orphans::Orphans>,
}

fn lock() -> MutexGuard<'static, Bots> {
    BOTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a bot and adds it to the list. The lock is held throughout, so the bot is never taken for an orphan.
pub(crate) fn spawn(command: Command) -> io::Result<Arc<ProcessTree>> {
    let mut bots = lock();
    if bots.is_exiting {
        return Err(io::Error::other("the program is exiting"));
    }
    #[cfg(target_os = "linux")]
    if bots.orphans.is_none() {
        std::thread::Builder::new().spawn(reap_orphans_forever)?;
        bots.orphans = Some(orphans::Orphans::adopt());
    }
    let tree = ProcessTree::spawn(command)?;
    bots.trees.retain(|tree| tree.strong_count() > 0);
    bots.trees.push(Arc::downgrade(&tree));
    Ok(tree)
}

/// Without this, a bot that leaves an orphan at each move would fill the process table with zombies.
#[cfg(target_os = "linux")]
fn reap_orphans_forever() {
    loop {
        std::thread::sleep(std::time::Duration::from_secs(1));
        let bots = lock();
        let trees: Vec<_> = bots.trees.iter().filter_map(Weak::upgrade).collect();
        if let Some(orphans) = &bots.orphans {
            orphans.reap_except(|id| trees.iter().any(|tree| tree.waits_for(id)));
        }
    }
}

/// Kills every bot and all its descendants, and lets no other bot start. Call it just before exiting.
pub(crate) fn kill_all() {
    // The lock is held throughout, so that no other thread can exit before this is done.
    let mut bots = lock();
    bots.is_exiting = true;
    for tree in bots.trees.iter().filter_map(Weak::upgrade) {
        tree.kill();
    }
    #[cfg(target_os = "linux")]
    if let Some(orphans) = &bots.orphans {
        orphans.kill_all();
    }
}

/// Calls [`kill_all`] when it is dropped, which also covers a panic.
pub(crate) struct KillOnExit;

impl Drop for KillOnExit {
    fn drop(&mut self) {
        kill_all();
    }
}
