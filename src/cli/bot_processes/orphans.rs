//! Processes that leave a bot's group, as daemons do. Linux lets us adopt them when their parents end.

use std::fs;

use rustix::process::{
    Pid, Signal, WaitOptions, getpgrp, getpid, kill_process, set_child_subreaper, waitpid,
};

pub(super) struct Orphans {
    /// The children that we had before any bot. A shell that calls `exec` passes its children on to us.
    inherited: Vec<Pid>,
}

impl Orphans {
    /// Makes this process the parent of every descendant whose own parent ends.
    pub(super) fn adopt() -> Self {
        let inherited = children_in_other_groups();
        let _ = set_child_subreaper(Some(getpid()));
        Self { inherited }
    }

    /// Reaps the orphans that have exited.
    pub(super) fn reap_except(&self, is_waited_for: impl Fn(u32) -> bool) {
        for orphan in self.list() {
            if !is_waited_for(orphan.as_raw_nonzero().get() as u32) {
                let _ = waitpid(Some(orphan), WaitOptions::NOHANG);
            }
        }
    }

    /// Kills one generation at a time, because the children of each orphan become ours when it ends.
    pub(super) fn kill_all(&self) {
        loop {
            let mut killed = self.list();
            killed.retain(|&orphan| kill_process(orphan, Signal::KILL).is_ok());
            if killed.is_empty() {
                return;
            }
            for orphan in killed {
                let _ = waitpid(Some(orphan), WaitOptions::empty());
            }
        }
    }

    fn list(&self) -> Vec<Pid> {
        children_in_other_groups().into_iter().filter(|child| !self.inherited.contains(child)).collect()
    }
}

/// Children in our own group are left alone: they were started by a Rust bot, not by an external one.
fn children_in_other_groups() -> Vec<Pid> {
    let (us, our_group) = (getpid(), getpgrp());
    let pid = |text: &str| Pid::from_raw(text.parse().ok().filter(|&id| id > 0)?);
    let child = |entry: fs::DirEntry| {
        let id = pid(entry.file_name().to_str()?)?;
        // "id (name) state parent group ...", where the name can contain any character.
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let mut fields = stat.rsplit_once(") ")?.1.split(' ').skip(1);
        (pid(fields.next()?)? == us && pid(fields.next()?)? != our_group).then_some(id)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}
