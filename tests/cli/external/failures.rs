//! A bot's failure ends one game, with its reason.

use super::{PATIENT, play, run, sandbox};

const TWO_GAMES: &str = "--games 2 --max-pieces 6";

#[test]
fn each_fault_ends_its_game_and_the_next_has_a_new_process() {
    for (fault, end, reason) in [
        ("exit", "crash", "it exited with status 3; standard error: ..."),
        ("exit child", "crash", "it exited with status 3"),
        ("abort", "crash", "it was ended by signal 9"),
        ("close", "crash", "it closed its standard output"),
        ("float", "illegal_move", "is not a resting place"),
        ("shapeless", "crash", "malformed move: missing field `x`"),
        ("print", "crash", r#"not a JSON object, "thinking \u{1b}[2J""#),
        ("endless_line", "crash", "a line of more than 4 MiB"),
        ("error", "crash", r#"it sent the error "out of ideas""#),
    ] {
        let rows =
            play(&sandbox(), &format!("{TWO_GAMES} {PATIENT}"), &format!("python3 mock.py {fault}"), 1);
        assert!(rows[0]["end"] == end && rows[0]["pieces"] == "2", "{fault}: {rows:?}");
        assert!(rows[0]["detail"].contains(reason), "{fault}: {rows:?}");
        assert!(!fault.starts_with("exit") || rows[0]["detail"].ends_with("trace | KeyError: 'hold'"));
        assert_eq!(rows[1]["end"], "piece_limit", "{fault}");
    }
}

#[test]
fn no_answer_is_a_timeout_and_no_move_is_giving_up() {
    std::thread::scope(|scope| {
        for (fault, end, reason) in [
            ("sleep", "timeout", "it sent no suggestion within 3000 ms (--timeout)"),
            ("chatter", "timeout", "it sent no suggestion"),
            ("no_line_break", "timeout", "its last output has no line break"),
            ("give_up", "gave_up", "it suggested no move for 3000 ms"),
        ] {
            scope.spawn(move || {
                let bot = format!("python3 mock.py {fault}");
                let rows = play(&sandbox(), "--games 1 --timeout 3000", &bot, 1);
                assert!(rows[0]["end"] == end && rows[0]["pieces"] == "2", "{fault}: {rows:?}");
                assert!(rows[0]["detail"].contains(reason), "{fault}: {rows:?}");
            });
        }
    });
}

#[test]
fn a_bot_that_never_reads_does_not_block_us() {
    let rows = play(&sandbox(), "--games 1 --rules guideline --timeout 2000", "python3 mock.py deaf", 1);
    assert_eq!((&*rows[0]["end"], &*rows[0]["detail"]), ("timeout", "it stopped reading its input"));
}

#[test]
fn a_bot_that_gives_up_a_lost_game_does_not_cost_the_timeout() {
    let rows = play(
        &sandbox(),
        &format!("--games 1 --rules pivot --height 5 {PATIENT}"),
        "python3 mock.py resign",
        1,
    );
    assert_eq!(
        (&*rows[0]["end"], &*rows[0]["detail"]),
        ("gave_up", "it suggested no move, and every legal one loses")
    );
}

#[test]
fn ten_megabytes_of_standard_error_and_answers_of_not_yet_do_no_harm() {
    for fault in ["shout", "hesitant"] {
        let sandbox = sandbox();
        let rows = play(&sandbox, &format!("{TWO_GAMES} {PATIENT}"), &format!("python3 mock.py {fault}"), 0);
        assert!(rows.iter().all(|row| row["pieces"] == "6"));
        assert_eq!(sandbox.read("pids").lines().count(), 1, "one process plays both games");
    }
}

#[test]
fn a_bot_that_cannot_play_is_refused_before_any_game() {
    for (options, bot, cause) in [
        ("", "./missing", "cannot start \"./missing\": no such file"),
        ("", "./mock.py", "make it executable"),
        ("", "~/bot", "no shell reads the command"),
        ("", "python3 'mock.py", "a quote that is not closed"),
        ("", "", "the command is missing"),
        ("", "python3 missing.py", "exited with status 2; standard error: "),
        ("", "python3 mock.py fussy", "unsupported_rules"),
        ("--startup-timeout 50", "python3 mock.py mute", "no info within 50 ms (--startup-timeout)"),
        ("--rules classic", "python3 plain.py", "there is no hold; movement is drop, not reachable"),
        ("--rules guideline --height 10", "python3 plain.py", "the board is 10x10, not 10x20"),
        ("--timeout 0", "python3 mock.py", "whole milliseconds, from 1"),
        ("--protocol-log plain.py", "python3 mock.py", "it exists and is not a protocol log"),
        ("--protocol-log a --out ./a --force", "python3 mock.py", "--protocol-log needs a file of its own"),
        ("--protocol-log a --record a --force", "python3 mock.py", "--protocol-log needs a file of its own"),
        ("estimate", "python3 mock.py", "cannot be estimated"),
    ] {
        let sandbox = sandbox();
        let finished = run(&sandbox, options, bot);
        assert!(finished.status == Some(2) && finished.stderr.contains(cause), "{bot}: {finished:#?}");
        assert!(!sandbox.path("results").exists());
    }
}

#[test]
fn resuming_needs_the_same_times_and_the_same_version() {
    let sandbox = sandbox();
    let resume = |options: &str, version: &str| {
        let mut command = super::command(
            &sandbox,
            &format!("--max-pieces 3 --out a.csv --resume {options}"),
            "python3 mock.py",
        );
        crate::harness::Finished::from(command.env("VERSION", version).output().unwrap())
    };
    assert_eq!(resume("--games 1", "1").status, Some(0));
    for (options, version, named) in
        [("--move-time 1", "1", "--move-time"), ("--timeout 9999", "1", "--timeout"), ("", "2", "mock 2")]
    {
        let refused = resume(options, version);
        assert!(refused.status == Some(2) && refused.stderr.contains(named), "{refused:#?}");
    }
    assert_eq!(resume("--games 2 --startup-timeout 99999", "1").status, Some(0));
}
