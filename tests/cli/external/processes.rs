//! Nothing that a bot starts outlives the run.

use super::{PATIENT, command, play, sandbox};
use crate::harness::{Sandbox, rows};
use crate::stops::{Running, shell, wait_until};

/// It ignores `quit` and SIGTERM, and has a child. Only Linux lets us find one that has left its group.
const STUBBORN_BOT: &str = if cfg!(target_os = "linux") {
    "python3 mock.py stubborn child daemon"
} else {
    "python3 mock.py stubborn child"
};

fn any_alive(sandbox: &Sandbox) -> bool {
    let pids = sandbox.read("pids");
    assert!(pids.lines().count() >= 2);
    // A zombie, which has ended and waits for its parent, does not count.
    let listed = shell(sandbox, &format!("ps -o stat= -p {}", pids.trim().replace('\n', ",")));
    assert_eq!(listed.stderr, "");
    listed.stdout.lines().any(|state| !state.trim().starts_with('Z'))
}

#[test]
fn after_a_normal_end_the_bot_has_been_asked_to_quit_and_none_is_left() {
    let sandbox = sandbox();
    play(&sandbox, "--games 2 --max-pieces 3", STUBBORN_BOT, 0);
    assert!(sandbox.path("quit").exists() && !any_alive(&sandbox));
}

#[test]
fn after_a_timeout_none_is_left() {
    let sandbox = sandbox();
    assert_eq!(
        play(&sandbox, "--games 1 --timeout 200", &format!("{STUBBORN_BOT} sleep"), 1)[0]["end"],
        "timeout"
    );
    assert!(!any_alive(&sandbox));
}

#[test]
fn a_signal_stops_a_hung_bot_records_no_failure_and_leaves_none() {
    let arguments = "--seed 1 --games 2 --threads 1 --max-pieces 5 --out a.csv";
    for signal in ["INT", "TERM"] {
        let sandbox = sandbox();
        let running = Running::of(command(
            &sandbox,
            &format!("{arguments} {PATIENT}"),
            &format!("{STUBBORN_BOT} sleep"),
        ));
        wait_until(|| sandbox.path("hung").exists() && rows(&sandbox.read("a.csv")).len() == 1);
        let stopped = running.signal(signal);
        assert!(stopped.status == Some(130) && stopped.stderr.contains("--resume"), "{stopped:#?}");
        assert!(rows(&sandbox.read("a.csv")).len() == 1 && !any_alive(&sandbox));
    }
}

#[test]
fn a_signal_stops_every_command_that_waits_for_a_bot() {
    for (arguments, fault) in [
        ("run", "mute"),
        ("analyze --piece T", "mute"),
        ("check-bot", "mute"),
        ("run --move-time 600000 --protocol-log hung", ""),
    ] {
        let sandbox = sandbox();
        let running = Running::of(command(
            &sandbox,
            &format!("{arguments} {PATIENT}"),
            &format!("{STUBBORN_BOT} {fault}"),
        ));
        wait_until(|| {
            sandbox.path("hung").exists() && (fault == "mute" || sandbox.read("hung").contains("queue"))
        });
        let stopped = running.signal("INT");
        assert!(stopped.status == Some(130) && !any_alive(&sandbox), "{arguments}: {stopped:#?}");
    }
}

#[test]
fn a_second_ctrl_c_leaves_none() {
    let sandbox = sandbox();
    // Opening a pipe that nobody writes to keeps the first request from taking effect.
    assert_eq!(shell(&sandbox, "mkfifo pieces").status, Some(0));
    let mut running = Running::of(command(&sandbox, "--sequence pieces --protocol-log log", STUBBORN_BOT));
    wait_until(|| sandbox.path("log").exists() && sandbox.read("log").contains("ready"));
    wait_until(|| running.send("INT"));
    assert!(!any_alive(&sandbox));
}

#[test]
#[cfg(target_os = "linux")]
fn an_orphan_that_exits_does_not_stay_a_zombie_during_the_run() {
    let sandbox = sandbox();
    let _running =
        Running::of(command(&sandbox, "--games 1B --threads 1 --move-time 20", "python3 mock.py orphan"));
    wait_until(|| sandbox.path("orphan").exists() && sandbox.read("orphan").ends_with('\n'));
    wait_until(|| !std::path::Path::new("/proc").join(sandbox.read("orphan").trim()).exists());
}

#[test]
fn the_bot_and_its_group_end_even_when_we_are_killed() {
    let sandbox = sandbox();
    let running = Running::of(command(&sandbox, PATIENT, "python3 mock.py stubborn child mute"));
    wait_until(|| sandbox.path("hung").exists());
    assert!(any_alive(&sandbox));
    running.signal("KILL");
    wait_until(|| !any_alive(&sandbox));
}
