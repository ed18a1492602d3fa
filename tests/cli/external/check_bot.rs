//! `check-bot` finds the rule that a bot breaks.

use serde_json::Value;

use super::{PATIENT, run, sandbox, served};
use crate::harness::Sandbox;

/// The exit status, and the checks that ended in a warning or a failure.
fn check(sandbox: &Sandbox, options: &str, bot: &str) -> (Option<i32>, Vec<Value>) {
    check_for(&["warning", "failed"], sandbox, options, bot)
}

fn check_for(verdicts: &[&str], sandbox: &Sandbox, options: &str, bot: &str) -> (Option<i32>, Vec<Value>) {
    let finished = run(sandbox, &format!("check-bot --json {options}"), bot);
    let report: Value = finished.stdout.parse().unwrap_or_else(|_| panic!("{finished:#?}"));
    assert_eq!(report["passed"], finished.status == Some(0));
    let checks = report["checks"].as_array().unwrap().iter();
    let checks = checks.filter(|check| verdicts.iter().any(|verdict| check["verdict"] == *verdict));
    (finished.status, checks.cloned().collect())
}

#[test]
fn the_examples_and_a_served_bot_pass() {
    for (rules, bot) in [
        ("guideline", "python3 plain.py".to_owned()),
        ("classic --width 4 --height 4", "python3 greedy.py".to_owned()),
        ("nes", served("random")),
    ] {
        assert_eq!(
            check(&sandbox(), &format!("--rules {rules} {PATIENT}"), &bot),
            (Some(0), vec![]),
            "{bot}"
        );
    }
}

#[test]
fn each_mistake_in_the_example_fails_the_check_that_is_about_it() {
    for (right, wrong, failed, fix) in [
        ("    send(type=\"info\"", "    print('hi')\n    send(type=\"info\"", "info", "to standard error"),
        ("send(type=\"ready\")", "send(type=\"suggestion\", moves=[])", "rules", "ready"),
        ("and y >= 0", "and y >= 1", "suggest", "SRS centre"),
        ("case \"quit\"", "case \"stop\"", "stop", "Keep running"),
        (
            "enumerate(message[\"board\"])",
            "enumerate(message[\"board\"][::-1])",
            "start",
            "from the floor up",
        ),
        ("self.board = locked(self.board, location)", "pass", "play", "Lock the move"),
        (
            "self.board = locked(self.board, location)",
            "self.board |= location.cells()",
            "clears",
            "full rows",
        ),
        ("self.hold = current", "pass", "hold", "first hold"),
    ] {
        let sandbox = sandbox();
        let example =
            sandbox.read("plain.py").replace("for at in game.suggest()", "for at in game.suggest()[:1]");
        assert!(example.contains(right), "{right}");
        sandbox.write("plain.py", example.replace(right, wrong));
        let (status, found) = check(&sandbox, PATIENT, "python3 plain.py");
        assert!(status == Some(1) && found.len() == 1 && found[0]["check"] == failed, "{wrong}: {found:#?}");
        assert!(found[0]["fix"].as_str().unwrap().contains(fix), "{found:#?}");
    }
}

#[test]
fn a_bot_that_knows_a_move_only_by_its_own_orientation_gets_one_warning() {
    // The example names every shape by its first orientation. The second variant uses the last one.
    for (orientations, unknown) in [("ORIENTATIONS", "south west"), ("ORIENTATIONS[::-1]", "north east")] {
        for limit in ["[:1]", ""] {
            let sandbox = sandbox();
            let mishandled = format!(
                r#"if location.type in "TJL" or location.orientation not in "{unknown}":
            self.board = locked(self.board, location)"#
            );
            let example = sandbox
                .read("plain.py")
                .replace("for at in game.suggest()", &format!("for at in game.suggest(){limit}"))
                .replace("for orientation in ORIENTATIONS", &format!("for orientation in {orientations}"))
                .replace("self.board = locked(self.board, location)", &mishandled);
            sandbox.write("plain.py", example);
            let (status, found) = check(&sandbox, PATIENT, "python3 plain.py");
            assert!(
                status == Some(0) && found.len() == 1 && found[0]["check"] == "orientation",
                "{found:#?}"
            );
        }
    }
}

#[test]
fn a_check_that_can_show_nothing_is_not_applicable() {
    for (rules, bot, expected) in [
        ("guideline", "python3 plain.py".to_owned(), &[][..]),
        ("guideline", "python3 greedy.py".to_owned(), &["start", "play", "clears", "hold", "orientation"]),
        ("classic", served("lee"), &["hold"]),
        ("sz", served("lee"), &["play", "clears", "hold"]),
        ("guideline --set pieces=TJL", served("lee"), &["orientation"]),
    ] {
        let (status, found) =
            check_for(&["not_applicable"], &sandbox(), &format!("--rules {rules} {PATIENT}"), &bot);
        let names: Vec<_> = found.iter().map(|finding| finding["check"].as_str().unwrap()).collect();
        assert_eq!((status, &names[..]), (Some(0), expected), "{rules}, {bot}");
    }
}

#[test]
fn what_does_no_harm_here_is_only_a_warning() {
    let (status, found) =
        check(&sandbox(), &format!("--rules research {PATIENT}"), "python3 mock.py strict stubborn");
    let warnings: Vec<_> = found.iter().map(|finding| &finding["check"]).collect();
    assert!(status == Some(0) && warnings == ["unknown", "quit"], "{found:#?}");
}

#[test]
fn a_failure_shows_the_position_and_the_end_of_standard_error() {
    let finished = run(&sandbox(), &format!("check-bot {PATIENT}"), "python3 mock.py exit");
    for shown in
        ["FAILED   play", "exited with status 3", "move 3, queue ", "#", "KeyError: 'hold'", "to fix"]
    {
        assert!(finished.stdout.contains(shown), "{shown}: {}", finished.stdout);
    }
}

#[test]
fn a_second_answer_is_named_instead_of_the_move_that_it_would_be_taken_for() {
    let (status, found) = check(&sandbox(), PATIENT, "python3 mock.py twice");
    assert!(status == Some(1) && found[0]["check"] == "suggest", "{found:#?}");
    assert!(found[0]["detail"].as_str().unwrap().contains("second suggestion"), "{found:#?}");
}

#[test]
fn a_first_choice_that_is_skipped_comes_with_the_reason() {
    let (status, found) =
        check(&sandbox(), &format!("--rules research {PATIENT}"), "python3 mock.py fractional");
    assert!(status == Some(0) && found[0]["detail"].as_str().unwrap().contains("`4.0`"), "{found:#?}");
}
