//! A bot's processes on Windows.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

use super::family::kill;

/// It keeps the console's Ctrl-C from reaching the bot before us.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// A job, whose processes the system kills when its handle closes.
pub(super) struct Group(Job);

impl Group {
    pub(super) fn start(mut command: Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut bot = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        job.assign_process(bot.as_raw_handle() as isize).inspect_err(|_| kill(Some(&mut bot)))?;
        Ok((bot, Self(job)))
    }

    pub(super) fn end(self, bot: Option<&mut Child>) {
        drop(self.0);
        kill(bot);
    }
}
