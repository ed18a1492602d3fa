//! A failure that is not the bot's fault stops the job, and is never a row.

use super::{PATIENT, run, sandbox, served};
use crate::harness::{Finished, Sandbox, rows};
use crate::stops::shell;

/// Runs the program with `arguments` and an external bot, under a `ulimit`.
fn run_limited(sandbox: &Sandbox, limit: &str, arguments: &str, bot: &str) -> Finished {
    let program = env!("CARGO_BIN_EXE_tetris-sim");
    shell(sandbox, &format!("ulimit {limit}; '{program}' {arguments} {PATIENT} --bot \"tbp:{bot}\""))
}

fn ends(sandbox: &Sandbox) -> Vec<String> {
    rows(&sandbox.read("a.csv")).into_iter().map(|row| row["end"].clone()).collect()
}

#[test]
fn running_out_of_file_descriptors_stops_the_run_and_resume_finishes_it() {
    let (sandbox, bot) = (sandbox(), served("dt10"));
    let games = "--games 64 --max-pieces 10 --move-time 10 --out a.csv";
    let stopped = run_limited(&sandbox, "-Sn 32", &format!("{games} --threads 32"), &bot);
    assert!(stopped.status == Some(1) && stopped.stderr.contains("too many open files"), "{stopped:#?}");
    assert!(ends(&sandbox).iter().all(|end| end == "piece_limit"));

    let resumed = run(&sandbox, &format!("{games} {PATIENT} --threads 4 --resume"), &bot);
    assert_eq!(resumed.status, Some(0), "{resumed:#?}");
    assert_eq!(ends(&sandbox), ["piece_limit"; 64]);
}

#[test]
fn running_out_of_file_descriptors_is_no_forfeit_and_no_failed_check() {
    let sandbox = sandbox();
    let versus = "versus --bot lee --games 64 --max-pieces 10 --move-time 10 --threads 32 --out a.csv";
    let stopped = run_limited(&sandbox, "-Sn 32", versus, &served("dt10"));
    assert!(stopped.status == Some(1) && stopped.stderr.contains("too many open files"), "{stopped:#?}");
    assert!(!sandbox.read("a.csv").contains("forfeit"));

    let stopped = run_limited(&sandbox, "-Sn 9", "check-bot", &served("dt10"));
    assert!(stopped.status == Some(1) && stopped.stderr.contains("too many open files"), "{stopped:#?}");
    assert_eq!(stopped.stdout, "");
}

#[test]
fn a_protocol_log_that_cannot_be_written_stops_the_job() {
    for job in ["--out a.csv --games 50 --max-pieces 5 --threads 1", "check-bot"] {
        let sandbox = sandbox();
        let stopped =
            run_limited(&sandbox, "-f 200", &format!("{job} --protocol-log log"), "python3 mock.py");
        assert_eq!(stopped.status, Some(1), "{stopped:#?}");
        assert!(stopped.stderr.contains("cannot write to the protocol log log"), "{stopped:#?}");
        if job == "check-bot" {
            assert!(!stopped.stdout.contains("FAILED"), "{stopped:#?}");
        } else {
            assert!(ends(&sandbox).iter().all(|end| end == "piece_limit"));
        }
    }
}

#[test]
fn a_bot_that_does_not_come_back_the_same_stops_the_run_and_its_crash_is_kept() {
    for (fault, cause) in [
        ("new_version", r#"changed from "mock 1" to "mock 2""#),
        ("starts_once", "a new process failed before its first game: it exited with status 1"),
    ] {
        let sandbox = sandbox();
        let arguments = format!("--games 3 --max-pieces 6 --threads 1 --out a.csv {PATIENT}");
        let stopped = run(&sandbox, &arguments, &format!("python3 mock.py exit {fault}"));
        assert!(stopped.status == Some(1) && stopped.stderr.contains(cause), "{stopped:#?}");
        assert_eq!(ends(&sandbox), ["crash"], "{fault}");
    }
}

#[test]
fn a_signal_that_reaches_the_bot_first_is_not_a_crash() {
    let sandbox = sandbox();
    let arguments = format!("--seed 1 --games 2 --max-pieces 6 --threads 1 --out a.csv {PATIENT}");
    let stopped = run(&sandbox, &arguments, "python3 mock.py signal_job");
    assert_eq!(stopped.status, Some(130), "{stopped:#?}");
    assert!(ends(&sandbox).iter().all(|end| end == "piece_limit"), "{:?}", ends(&sandbox));
}
