//! External bots: real processes, most of them in Python.
#![cfg(unix)]

mod check_bot;
mod failures;
mod harness_failures;
mod messages;
mod processes;
mod serve;
mod tune;

use std::collections::HashMap;
use std::process::Command;

use crate::harness::{Finished, Sandbox, rows};

/// Far longer than any test waits.
const PATIENT: &str = "--timeout 600000 --startup-timeout 600000";

/// A sandbox that has the mock and the examples.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("mock.py", include_str!("mock.py"))
        .write("greedy.py", include_str!("../../../bots/python/greedy.py"))
        .write("plain.py", include_str!("../../../bots/python/plain.py"));
    sandbox
}

/// The program with `arguments`, and one more bot that runs the command `bot`.
fn command(sandbox: &Sandbox, arguments: &str, bot: &str) -> Command {
    let mut command = sandbox.command(arguments);
    command.args(["--bot", &format!("tbp:{bot}")]);
    command
}

fn run(sandbox: &Sandbox, arguments: &str, bot: &str) -> Finished {
    command(sandbox, arguments, bot).output().unwrap().into()
}

/// The rows of a run on one thread that must have this exit status.
#[track_caller]
fn play(sandbox: &Sandbox, arguments: &str, bot: &str, status: i32) -> Vec<HashMap<String, String>> {
    let finished = run(sandbox, &format!("{arguments} --threads 1 --out -"), bot);
    assert_eq!(finished.status, Some(status), "{bot}: {finished:#?}");
    rows(&finished.stdout)
}

fn served(spec: &str) -> String {
    format!("'{}' serve --bot {spec}", env!("CARGO_BIN_EXE_tetris-sim"))
}

/// The messages of a log that went in one direction.
fn logged(sandbox: &Sandbox, log: &str, direction: &str) -> Vec<serde_json::Value> {
    let log = sandbox.read(log);
    let entries = log.lines().skip(1).map(|line| line.splitn(4, ' ').collect::<Vec<_>>());
    entries.filter(|entry| entry[2] == direction).map(|entry| entry[3].parse().unwrap()).collect()
}
