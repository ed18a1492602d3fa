//! Processes that leave a bot's group, as daemons do. Linux lets us adopt them when their parents end.

use std::fs;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Signal, WaitOptions, getpgrp, getpid, kill_process, set_child_subreaper, waitpid,
};

/// The children that we had before any bot, which a shell can leave to the program that it becomes.
static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

pub(super) fn adopt() {
    INHERITED.get_or_init(|| {
        let inherited = children_in_other_groups();
        let _ = set_child_subreaper(Some(getpid()));
        inherited
    });
}

/// Whether it is time to [`reap`]. It says so to one caller a second.
pub(super) fn are_due() -> bool {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    let Ok(mut last) = LAST.try_lock() else { return false };
    let is_due = last.get_or_insert_with(Instant::now).elapsed() > Duration::from_secs(1);
    last.take_if(|_| is_due).is_some()
}

/// Collects those that have exited, or a bot that leaves one at each move would fill the process table.
pub(super) fn reap(is_waited_for: impl Fn(u32) -> bool) {
    let Some(inherited) = INHERITED.get() else { return };
    for child in children_in_other_groups() {
        if !inherited.contains(&child) && !is_waited_for(child.as_raw_nonzero().get() as u32) {
            let _ = waitpid(Some(child), WaitOptions::NOHANG);
        }
    }
}

/// Kills them a generation at a time, since the children of each come to us as it ends.
pub(super) fn end() {
    let Some(inherited) = INHERITED.get() else { return };
    loop {
        let mut orphans = children_in_other_groups();
        orphans.retain(|orphan| !inherited.contains(orphan) && kill_process(*orphan, Signal::KILL).is_ok());
        if orphans.is_empty() {
            return;
        }
        orphans.into_iter().for_each(|orphan| _ = waitpid(Some(orphan), WaitOptions::empty()));
    }
}

/// No bot is in our own group, but the programs that a Rust bot starts are.
fn children_in_other_groups() -> Vec<Pid> {
    let (us, our_group) = (getpid(), getpgrp());
    let pid = |text: &str| Pid::from_raw(text.parse().ok().filter(|&id| id > 0)?);
    let child = |entry: fs::DirEntry| {
        let id = pid(entry.file_name().to_str()?)?;
        // "id (name) state parent group ...", where the name may hold anything.
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let mut fields = stat.rsplit_once(") ")?.1.split(' ').skip(1);
        (pid(fields.next()?)? == us && pid(fields.next()?)? != our_group).then_some(id)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}
