//! A bot's process and its descendants: a process group on Unix, and a job object on Windows.
//!
//! The separate group also keeps the terminal's Ctrl-C from reaching the bot before it reaches us.

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// Any thread can kill it, and so does dropping it.
pub(crate) struct ProcessTree {
    bot_id: u32,
    guard_id: Option<u32>,
    /// `None` once they have been killed.
    children: Mutex<Option<Children>>,
}

struct Children {
    bot: Box<dyn ChildWrapper>,
    /// A shell that leads the bot's process group, and kills the group when its pipe from us closes. So the
    /// group ends even if we get SIGKILL. Without a guard, the bot leads the group.
    guard: Option<Box<dyn ChildWrapper>>,
}

impl ProcessTree {
    pub(crate) fn spawn(command: Command) -> io::Result<Arc<Self>> {
        let children = spawn_children(CommandWrap::from(command))?;
        let (bot_id, guard_id) = (children.bot.id(), children.guard.as_ref().map(|guard| guard.id()));
        Ok(Arc::new(Self { bot_id, guard_id, children: Mutex::new(Some(children)) }))
    }

    pub(super) fn bot_id(&self) -> u32 {
        self.bot_id
    }

    /// Whether this tree waits for the process with this id, so that nobody else may reap it.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub(crate) fn waits_for(&self, id: u32) -> bool {
        id == self.bot_id || Some(id) == self.guard_id
    }

    pub(super) fn take_streams(&self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        let mut children = self.children();
        let bot = &mut children.as_mut()?.bot;
        Some((bot.stdin().take()?, bot.stdout().take()?, bot.stderr().take()?))
    }

    /// How the bot's own process exited. `None` if it is running, or if we killed it.
    pub(super) fn exit_status(&self) -> Option<ExitStatus> {
        // The outer wrapper would report on the whole group.
        self.children().as_mut()?.bot.inner_mut().try_wait().ok()?
    }

    pub(crate) fn kill(&self) {
        // The lock is held throughout, so that a second caller also returns only when the bot is gone.
        let mut children = self.children();
        let Some(Children { mut bot, mut guard }) = children.take() else { return };
        let leader = guard.as_mut().unwrap_or(&mut bot);
        let _ = leader.start_kill();
        for mut child in [Some(bot), guard].into_iter().flatten() {
            kill_and_reap(child.inner_mut());
        }
    }

    fn children(&self) -> MutexGuard<'_, Option<Children>> {
        self.children.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A process that cannot be killed, such as another user's, is not waited for.
fn kill_and_reap(process: &mut dyn ChildWrapper) {
    // A process that has been reaped must get no signal, because its id may have been reused.
    if let Ok(None) = process.try_wait() {
        let _ = process.kill();
    }
}

#[cfg(unix)]
fn spawn_children(mut command: CommandWrap) -> io::Result<Children> {
    use std::process::Stdio;

    use process_wrap::std::ProcessGroup;

    let mut shell = CommandWrap::with_new("/bin/sh", |shell| {
        shell.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]).env_clear();
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    });
    let mut guard = match shell.wrap(ProcessGroup::leader()).spawn() {
        Ok(guard) => guard,
        // Minimal containers have no shell.
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) => {
            return Ok(Children { bot: command.wrap(ProcessGroup::leader()).spawn()?, guard: None });
        }
        Err(error) => return Err(error),
    };
    match command.wrap(ProcessGroup::attach_to(guard.id())).spawn() {
        Ok(bot) => Ok(Children { bot, guard: Some(guard) }),
        Err(error) => {
            kill_and_reap(guard.inner_mut());
            Err(error)
        }
    }
}

/// With `KillOnDrop`, Windows kills the job when its handle closes, even if we are killed.
#[cfg(windows)]
fn spawn_children(mut command: CommandWrap) -> io::Result<Children> {
    use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    let bot =
        command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject).spawn()?;
    Ok(Children { bot, guard: None })
}
