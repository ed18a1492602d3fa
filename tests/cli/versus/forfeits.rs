use serde_json::json;

use super::count;
use crate::harness::{Sandbox, rows};

/// A sandbox with `quits`, an external bot that exits when it is first asked for a move.
fn with_a_quitter() -> Sandbox {
    let sandbox = Sandbox::new();
    let script = r#"echo '{"type":"info","name":"q","version":"1","author":"","features":[]}'
while read -r line; do case $line in *'"rules"'*) echo '{"type":"ready"}';; *suggest*) exit 3;; esac; done"#;
    sandbox.write("quits", script);
    sandbox
}

fn play(sandbox: &Sandbox, bots: [&str; 2], options: &str) -> serde_json::Value {
    let mut command = sandbox.command(&format!("versus {options} --max-pieces 5 --out a.csv --json"));
    let output = command.args(["--bot", bots[0], "--bot", bots[1]]).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_forfeit_is_no_win_and_replays_from_the_record() {
    let sandbox = with_a_quitter();
    let report = play(&sandbox, ["lee", "tbp:sh quits"], "--games 12 --record a.moves");
    assert_eq!([&report["wins"], &report["forfeits"]], [&json!([0, 0]), &json!([0, 12])]);
    let without = &report["without_forfeits"];
    assert!(report["win_rate"] == 1.0 && without["games"] == 0 && without["win_rate"].is_null());
    assert_eq!([&report["verdict"], &without["verdict"]], ["a", "inconclusive"]);
    let games = rows(&sandbox.read("a.csv"));
    let ends = games[..4].iter().map(|row| ["pieces", "end", "result"].map(|key| &row[key][..]).join(" "));
    assert!(ends.eq([
        "1 opponent_out win_by_forfeit",
        "0 crash forfeit",
        "0 crash forfeit",
        "1 opponent_out win_by_forfeit"
    ]));
    assert!(
        sandbox.ok("compare a.csv").stdout.contains("0 won on the board, 0 drawn at the cap, 12 forfeited")
    );

    std::fs::remove_file(sandbox.path("quits")).unwrap();
    let replayed = sandbox.ok("replay a.csv --seed 1").stdout;
    assert_eq!(
        replayed.matches("tbp:sh quits forfeits.\nThe replay of the moves in a.moves matches").count(),
        2
    );
    std::fs::rename(sandbox.path("a.moves"), sandbox.path("b.moves")).unwrap();
    sandbox.fails("replay a.csv --seed 1", 2, "the run's moves with --record");
    sandbox.ok("replay a.csv --seed 1 --record b.moves");
}

#[test]
fn bots_that_fail_in_the_same_round_both_forfeit() {
    let report = play(&with_a_quitter(), ["tbp:sh quits"; 2], "--games 2");
    assert_eq!(
        (&report["forfeits"], count(&report["wins"]), &report["win_rate"]),
        (&json!([2, 2]), 0, &json!(0.5))
    );
}
