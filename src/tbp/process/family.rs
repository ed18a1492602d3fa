//! A process and all that it starts, ended as one.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(unix)]
use super::group::Group;
#[cfg(windows)]
use super::job::Group;

/// The groups that are alive, by the id of their bot, for a signal handler to find. `None` once all are ended.
static GROUPS: Mutex<Option<Vec<(u32, Group)>>> = Mutex::new(Some(Vec::new()));

fn groups() -> MutexGuard<'static, Option<Vec<(u32, Group)>>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every bot and all that it started, and lets no other start. Call it just before exiting.
pub(crate) fn end_all() {
    // The lock is held throughout, so that no other thread can exit before this is done.
    let mut groups = groups();
    groups.take().into_iter().flatten().for_each(|(_, group)| group.end(None));
    #[cfg(target_os = "linux")]
    super::orphans::end();
}

/// Clears away what bots have left behind. It is cheap enough to call at every move.
pub(super) fn tidy() {
    #[cfg(target_os = "linux")]
    if super::orphans::are_due() {
        let groups = groups();
        super::orphans::reap(|id| {
            groups.iter().flatten().any(|(bot, group)| *bot == id || group.is_led_by(id))
        });
    }
}

pub(super) struct Family {
    bot: Child,
    ended: bool,
}

impl Family {
    pub(super) fn start(command: Command) -> io::Result<Self> {
        let mut groups = groups();
        let groups = groups.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        #[cfg(target_os = "linux")]
        super::orphans::adopt();
        let (bot, group) = Group::start(command)?;
        groups.push((bot.id(), group));
        Ok(Self { bot, ended: false })
    }

    pub(super) fn id(&self) -> u32 {
        self.bot.id()
    }

    pub(super) fn streams(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        Some((self.bot.stdin.take()?, self.bot.stdout.take()?, self.bot.stderr.take()?))
    }

    /// How the bot exited, if it has.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        self.bot.try_wait().ok().flatten()
    }

    pub(super) fn end(&mut self) {
        let mut groups = groups();
        let Some(groups) = groups.as_mut().filter(|_| !self.ended) else { return };
        self.ended = true;
        if let Some(place) = groups.iter().position(|(id, _)| *id == self.bot.id()) {
            groups.swap_remove(place).1.end(Some(&mut self.bot));
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.end();
    }
}

/// A process that cannot be killed, such as another user's, is not waited for.
pub(super) fn kill(child: Option<&mut Child>) {
    let _ = child.map(|child| child.kill().and_then(|()| child.wait()));
}
