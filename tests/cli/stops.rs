//! Runs that are stopped by a signal or by a failed write, and two runs on one file.
#![cfg(unix)]

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{Finished, Sandbox, rows};
use crate::versus::QUICK;

/// More games than any test waits for.
const MANY: &str = "--games 1000000000";
const ONE_LONG_GAME: &str = "--bot dt20 --height 40 --max-pieces none --games 1";

/// A run in the background, which is killed if the test fails first.
pub struct Running(Option<Child>);

impl Running {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::of(sandbox.command(arguments))
    }

    pub fn of(mut command: Command) -> Self {
        Self(Some(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    /// Sends a signal, and returns whether the run has ended.
    pub fn send(&mut self, signal: &str) -> bool {
        let child = self.0.as_mut().unwrap();
        assert!(shell(&Sandbox::new(), &format!("kill -{signal} {}", child.id())).status == Some(0));
        child.try_wait().unwrap().is_some()
    }

    pub fn signal(mut self, signal: &str) -> Finished {
        self.send(signal);
        let child = self.0.as_mut().unwrap();
        wait_until(|| child.try_wait().unwrap().is_some());
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited a minute");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn shell(sandbox: &Sandbox, line: &str) -> Finished {
    Command::new("sh").args(["-c", line]).current_dir(sandbox.path(".")).output().unwrap().into()
}

fn advised_command(stopped: &Finished) -> &str {
    stopped.stderr.split_once("To resume:\n").unwrap_or_else(|| panic!("{stopped:?}")).1.trim()
}

#[test]
fn a_signal_leaves_whole_rows_and_a_command_that_finishes_them() {
    const RUN: &str = "--bot dt10 --bot lee --label it's --label --force --height 8";
    for signal in ["INT", "TERM", "KILL"] {
        let sandbox = Sandbox::new();
        let running = Running::start(&sandbox, &format!("{RUN} {MANY} --force"));
        let find_csv = || sandbox.list("results").into_iter().find(|name| name.ends_with(".csv"));
        wait_until(|| sandbox.path("results").exists() && find_csv().is_some());
        let csv = format!("results/{}", find_csv().unwrap());
        wait_until(|| sandbox.read(&csv).lines().count() > 5);
        let stopped = running.signal(signal);

        let games = format!("--games {}", sandbox.read(&csv).lines().count() / 2 + 10);
        if signal == "KILL" {
            sandbox.ok(&format!("{RUN} {games} --force --resume"));
        } else {
            let written = sandbox.read(&csv);
            assert!(stopped.status == Some(130) && written.ends_with('\n'), "{stopped:?}");
            let manifest: serde_json::Value =
                sandbox.read(&csv.replace(".csv", ".manifest.json")).parse().unwrap();
            assert!(manifest["status"] == "interrupted" && manifest["rows"] == rows(&written).len());
            assert_eq!(shell(&sandbox, &advised_command(&stopped).replace(MANY, &games)).status, Some(0));
        }
        assert_eq!(sandbox.read(&csv), sandbox.ok(&format!("{RUN} {games} --out -")).stdout, "{signal}");
    }
}

#[test]
fn a_signal_leaves_a_match_and_its_record_that_resume_to_the_same_bytes() {
    let versus = format!("versus --bot dt10 --bot lee {QUICK}");
    for signal in ["INT", "KILL"] {
        let sandbox = Sandbox::new();
        let running = Running::start(&sandbox, &format!("{versus} {MANY} --out a.csv --record a.moves"));
        wait_until(|| sandbox.path("a.csv").exists() && sandbox.read("a.csv").lines().count() > 5);
        let stopped = running.signal(signal);
        assert!(
            signal == "KILL" || advised_command(&stopped).ends_with("--record a.moves --out a.csv --resume")
        );

        let versus = format!("{versus} --games {}", sandbox.read("a.csv").lines().count() / 2 + 10);
        sandbox.ok(&format!("{versus} --out a.csv --record a.moves --resume"));
        sandbox.ok(&format!("{versus} --out b.csv --record b.moves"));
        assert_eq!(
            ["a.csv", "a.moves"].map(|file| sandbox.read(file)),
            ["b.csv", "b.moves"].map(|file| sandbox.read(file))
        );
    }
}

#[test]
fn a_record_that_cannot_be_written_stops_even_an_endless_game() {
    let sandbox = Sandbox::new();
    let limited = format!("trap '' XFSZ; ulimit -f 40; exec '{}'", env!("CARGO_BIN_EXE_tetris-sim"));
    let stopped = shell(&sandbox, &format!("{limited} {ONE_LONG_GAME} --out a.csv --record a.moves"));
    assert!(stopped.status == Some(1) && stopped.stderr.contains("cannot write to a.moves"), "{stopped:?}");
}

#[test]
fn ctrl_c_stops_inside_a_long_game_and_other_weights_cannot_resume_it() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", sandbox.ok("bots dt20").stdout);
    let run = ONE_LONG_GAME.replace("dt20", "mine.toml") + " --out a.csv";
    let running = Running::start(&sandbox, &run);
    wait_until(|| sandbox.path("a.manifest.json").exists());
    let stopped = running.signal("INT");
    assert_eq!((stopped.status, rows(&sandbox.read("a.csv")).len()), (Some(130), 0));
    assert!(advised_command(&stopped).ends_with(&format!("{run} --resume")));

    sandbox.write("mine.toml", "[weights]\nholes = -1");
    sandbox.fails(&format!("{run} --resume"), 2, "other settings: among the scaled weights of \"mine.toml\"");
}

#[test]
fn a_write_that_fails_half_way_leaves_whole_rows_and_a_command_that_finishes_them() {
    let sandbox = Sandbox::new();
    let run = "--bot random --games 2000";
    // A limit on the size of files accepts part of a write and then fails, as a full disk does.
    let limited = format!("trap '' XFSZ; ulimit -f 40; exec '{}'", env!("CARGO_BIN_EXE_tetris-sim"));
    let stopped = shell(&sandbox, &format!("{limited} {run} --out a.csv"));
    let (written, whole) = (sandbox.read("a.csv"), sandbox.ok(&format!("{run} --out -")).stdout);
    assert!(
        stopped.status == Some(1) && written.ends_with('\n') && whole.starts_with(&written),
        "{stopped:?}"
    );
    let manifest: serde_json::Value = sandbox.read("a.manifest.json").parse().unwrap();
    assert!(manifest["status"] == "failed" && manifest["rows"] == rows(&written).len());

    assert_eq!(shell(&sandbox, advised_command(&stopped)).status, Some(0));
    assert_eq!(sandbox.read("a.csv"), whole);

    assert_eq!(shell(&sandbox, &format!("{limited} merge a.csv --out b.csv")).status, Some(1));
    assert_eq!(sandbox.list("."), ["a.csv", "a.manifest.json"]);
}

#[test]
fn nothing_else_can_write_the_file_of_a_run_until_it_ends() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot random --out b.csv");
    let running = Running::start(&sandbox, &format!("{ONE_LONG_GAME} --out a.csv"));
    wait_until(|| sandbox.path("a.manifest.json").exists());
    std::os::unix::fs::symlink("a.csv", sandbox.path("link.csv")).unwrap();
    let before = (sandbox.read("a.csv"), sandbox.read("a.manifest.json"));
    for other_job in [
        "--bot random --out a.csv",
        "--bot random --out a.csv --force",
        "--bot random --out a.csv --resume",
        "--bot random --out link.csv --force",
        "merge b.csv --out a.csv --force",
    ] {
        sandbox.fails(other_job, 2, "another run is writing this file");
    }
    assert_eq!((sandbox.read("a.csv"), sandbox.read("a.manifest.json")), before);
    running.signal("KILL");
    sandbox.ok("--bot random --out a.csv --force");
}
