//! A process and all that it starts, ended as one.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::system::Group;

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
fn kill(child: Option<&mut Child>) {
    let _ = child.map(|child| child.kill().and_then(|()| child.wait()));
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

    /// A process group, which also keeps the terminal's Ctrl-C from reaching the bot before us.
    pub(super) struct Group {
        id: Pid,
        /// Its leader, which waits for the end of a pipe from us and then kills the group. So the group
        /// ends even when we are killed outright.
        guard: Option<Child>,
    }

    impl Group {
        pub(super) fn start(mut command: Command) -> io::Result<(Child, Self)> {
            let mut guard = Command::new("/bin/sh")
                .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
                .env_clear()
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()
                .ok();
            // Where there is no shell, the bot leads the group.
            let leader = guard.as_ref().map_or(0, |guard| guard.id() as i32);
            let bot = command.process_group(leader).spawn().inspect_err(|_| super::kill(guard.as_mut()))?;
            let id = Pid::from_child(guard.as_ref().unwrap_or(&bot));
            Ok((bot, Self { id, guard }))
        }

        pub(super) fn end(mut self, bot: Option<&mut Child>) {
            let _ = kill_process_group(self.id, Signal::KILL);
            super::kill(bot);
            super::kill(self.guard.as_mut());
            // Members that lost their parents have become our children.
            while kill_process_group(self.id, Signal::KILL).is_ok()
                && waitpgid(self.id, WaitOptions::empty()).is_ok()
            {}
        }
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    /// It keeps the console's Ctrl-C from reaching the bot before us.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    /// A job, whose processes the system kills when its handle closes.
    pub(super) struct Group(Job);

    impl Group {
        pub(super) fn start(mut command: Command) -> io::Result<(Child, Self)> {
            let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let mut bot = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            job.assign_process(bot.as_raw_handle() as isize).inspect_err(|_| super::kill(Some(&mut bot)))?;
            Ok((bot, Self(job)))
        }

        pub(super) fn end(self, bot: Option<&mut Child>) {
            drop(self.0);
            super::kill(bot);
        }
    }
}
