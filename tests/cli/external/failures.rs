//! A bot's failure ends one game, with its reason.

use serde_json::json;

use super::{PATIENT, logged, play, run, sandbox};
use crate::harness::{Finished, rows};

const TWO_GAMES: &str = "--games 2 --max-pieces 6";

#[test]
fn each_fault_ends_its_game_and_the_next_has_a_new_process() {
    for (fault, end, reason) in [
        ("exit", "crash", "it exited with status 3; standard error: ..."),
        ("exit child", "crash", "it exited with status 3"),
        ("abort", "crash", "it was ended by signal 9"),
        ("close", "crash", "it closed its standard output"),
        ("float", "illegal_move", "is not a resting place"),
        ("no_x", "crash", "malformed move: missing field `x`"),
        ("print", "crash", r#"not a JSON object, "thinking \u{1b}[2J""#),
        ("infinity", "crash", r#""move_info": {"value": Infinity}}"#),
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
            (
                "sleep",
                "timeout",
                "it sent no suggestion within the timeout of 3000 ms; check that it flushes",
            ),
            ("chatter", "timeout", "it sent no suggestion"),
            ("no_line_break", "timeout", "its last output has no line break"),
            ("give_up", "gave_up", "it suggested no move within the timeout of 3000 ms"),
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
    let rows =
        play(&sandbox(), "--games 1 --rules guideline --timeout 2000", "python3 mock.py never_reads", 1);
    assert_eq!((&*rows[0]["end"], &*rows[0]["detail"]), ("timeout", "it stopped reading its input"));
}

#[test]
fn a_bot_with_no_move_in_a_lost_position_tops_out_and_the_game_replays() {
    for rules in ["pivot --height 5", "guideline --height 5"] {
        let (sandbox, bot) = (sandbox(), "python3 mock.py resign");
        let arguments = format!("--games 2 --rules {rules} --out a.csv --record a.moves --protocol-log log");
        let finished = run(&sandbox, &format!("{arguments} {PATIENT}"), bot);
        assert_eq!(finished.status, Some(0), "{finished:#?}");
        assert!(logged(&sandbox, "log", "<").iter().any(|message| message["moves"] == json!([])));
        let games = rows(&sandbox.read("a.csv"));
        assert!(games.iter().all(|row| row["end"] == "top_out" && row["detail"].is_empty()), "{games:?}");

        assert!(sandbox.ok("replay a.csv --seed 1 --record a.moves").stdout.contains("matches"));
        std::fs::remove_file(sandbox.path("a.moves")).unwrap();
        let replayed = run(&sandbox, &format!("replay a.csv --seed 1 {PATIENT}"), bot);
        assert!(replayed.status == Some(0) && replayed.stdout.contains("matches"), "{replayed:#?}");
    }
}

#[test]
fn a_bot_with_no_move_in_a_lost_match_does_not_forfeit() {
    let arguments = format!("versus --bot heuristic --games 2 {PATIENT}");
    let games = play(&sandbox(), &arguments, "python3 mock.py resign", 0);
    let external: Vec<_> = games.iter().filter(|row| row["bot"].starts_with("tbp:")).collect();
    assert_eq!(external.len(), 2);
    assert!(external.iter().all(|row| row["end"] == "top_out" && row["result"] == "loss"), "{games:?}");
}

#[test]
fn a_late_answer_does_not_reach_the_next_game() {
    // After one piece the late answer is often a legal move in the next game. After 30 it never is.
    for (fault, pieces, processes) in
        [("late", 1, 1), ("late", 30, 1), ("late_after_start", 30, 4), ("late_in_next_game", 30, 1)]
    {
        let (sandbox, arguments) =
            (sandbox(), format!("--rules guideline --games 4 --max-pieces {pieces} {PATIENT}"));
        let results = |sandbox, bot: &str| -> Vec<_> {
            let games = play(sandbox, &arguments, bot, 0).into_iter();
            games.map(|row| ["pieces", "score", "end"].map(|column| row[column].clone())).collect()
        };
        let clean = super::sandbox();
        assert_eq!(
            results(&sandbox, &format!("python3 mock.py {fault}")),
            results(&clean, "python3 mock.py")
        );
        assert_eq!(sandbox.read("pids").lines().count(), processes, "{fault}");
    }
}

#[test]
fn a_bot_that_accepts_rules_only_once_is_restarted_only_once() {
    for fault in ["ignores_rules", "rejects_rules"] {
        let sandbox = sandbox();
        let arguments = format!("--games 4 --max-pieces 3 {PATIENT}");
        let games = play(&sandbox, &arguments, &format!("python3 mock.py {fault}"), 0);
        assert!(games.iter().all(|row| row["end"] == "piece_limit"), "{games:?}");
        assert_eq!(sandbox.read("pids").lines().count(), 2, "{fault}");
    }
}

#[test]
fn a_bot_that_does_not_flush_is_told_to() {
    let sandbox = sandbox();
    sandbox.write("greedy.py", sandbox.read("greedy.py").replace(", flush=True", ""));
    let finished = run(&sandbox, "--startup-timeout 500", "python3 -E greedy.py");
    assert!(finished.status == Some(2) && finished.stderr.contains("flushes its output"), "{finished:#?}");
}

#[test]
fn ten_megabytes_of_standard_error_and_answers_of_not_yet_do_no_harm() {
    for fault in ["flood_stderr", "not_yet"] {
        let sandbox = sandbox();
        let rows = play(&sandbox, &format!("{TWO_GAMES} {PATIENT}"), &format!("python3 mock.py {fault}"), 0);
        assert!(rows.iter().all(|row| row["pieces"] == "6"));
        assert_eq!(sandbox.read("pids").lines().count(), 1, "one process plays both games");
    }
}

#[test]
fn a_bot_that_cannot_play_is_rejected_before_any_game() {
    for (options, bot, cause) in [
        ("", "./missing", "cannot start \"./missing\": no such file"),
        ("", "./mock.py", "make it executable"),
        ("", "~/bot", "not run by a shell"),
        ("", "python3 'mock.py", "a quote that is not closed"),
        ("", "", "the command is missing"),
        ("", "python3 missing.py", "exited with status 2; standard error: "),
        ("", "python3 mock.py unsupported", "unsupported_rules"),
        ("--startup-timeout 50", "python3 mock.py mute", "no info within the startup timeout of 50 ms"),
        ("--rules classic", "python3 plain.py", "there is no hold; movement is drop, not reachable"),
        ("--rules guideline --height 10", "python3 plain.py", "the board is 10x10, not 10x20"),
        ("--timeout 0", "python3 mock.py", "milliseconds, from 1"),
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
        Finished::from(command.env("VERSION", version).output().unwrap())
    };
    assert_eq!(resume("--games 1", "1").status, Some(0));
    for (options, version, named) in
        [("--move-time 1", "1", "--move-time"), ("--timeout 9999", "1", "--timeout"), ("", "2", "mock 2")]
    {
        let rejected = resume(options, version);
        assert!(rejected.status == Some(2) && rejected.stderr.contains(named), "{rejected:#?}");
    }
    assert_eq!(resume("--games 2 --startup-timeout 99999", "1").status, Some(0));
}
