//! A bot's processes on Unix.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

use super::family::kill;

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
        let bot = command.process_group(leader).spawn().inspect_err(|_| kill(guard.as_mut()))?;
        let id = Pid::from_child(guard.as_ref().unwrap_or(&bot));
        Ok((bot, Self { id, guard }))
    }

    #[cfg(target_os = "linux")]
    pub(super) fn is_led_by(&self, id: u32) -> bool {
        self.guard.as_ref().is_some_and(|guard| guard.id() == id)
    }

    pub(super) fn end(mut self, bot: Option<&mut Child>) {
        let _ = kill_process_group(self.id, Signal::KILL);
        kill(bot);
        kill(self.guard.as_mut());
        // Members that lost their parents have become our children.
        while kill_process_group(self.id, Signal::KILL).is_ok()
            && waitpgid(self.id, WaitOptions::empty()).is_ok()
        {}
    }
}
