//! The command lines, keys and statuses that scripts depend on. They are only ever added to.

use serde_json::Value;

use crate::harness::{Sandbox, rows};

const BOARD: &str = "--rules research --width 8 --height 6";

#[track_caller]
fn assert_has(object: &Value, keys: &str) {
    assert!(keys.split(' ').all(|key| object.get(key).is_some()), "{keys}: {object:#}");
}

fn without_times(mut report: Value) -> Value {
    for bot in report["bots"].as_array_mut().unwrap() {
        assert_has(
            &bot["time_per_move"].take(),
            "clock mean_seconds worst_seconds worst_is_upper_bound moves",
        );
    }
    report
}

#[test]
fn run_merge_and_compare_take_their_flags_and_give_their_columns_and_keys() {
    let sandbox = Sandbox::new();
    let run =
        format!("--bot lee --bot dt10:holes=-1 --games 4 --seed 7 --max-pieces none --threads 2 {BOARD}");
    let whole = sandbox.ok(&format!("{run} --move-time 10 --timeout 1000 --out -")).stdout;
    let games = rows(&whole);
    assert!(
        ["bot", "rules", "seed", "pieces", "lines", "score", "end"]
            .iter()
            .all(|it| games[0].contains_key(*it))
    );
    assert_eq!([&games[7]["bot"], &games[7]["seed"], &games[7]["end"]], ["dt10:holes=-1", "10", "top_out"]);

    sandbox.ok(&format!("run {run} --shard 1/2 --out 1.csv --force"));
    sandbox.ok(&format!("run {run} --shard 2/2 --out 2.csv --resume"));
    sandbox.ok("merge 1.csv 2.csv --out all.csv");
    assert_eq!(sandbox.read("all.csv"), whole);

    for metric in ["lines", "score", "pieces"] {
        let report = sandbox.json(&format!("compare all.csv --metric {metric} --json --html page.html"));
        assert_has(&report["bots"][0], "bot games deaths mean_lines expected_lines");
        assert_has(&report["pairs"][0], "a b verdict reason");
        assert_eq!(
            without_times(report),
            without_times(sandbox.json(&format!("{run} --metric {metric} --json")))
        );
    }
    assert_eq!(sandbox.ok("compare all.csv --metric pieces --html -").stdout, sandbox.read("page.html"));
}

#[test]
fn a_run_starts_at_seed_0_with_a_cap_of_10000_and_goes_straight_into_results() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "[weights]\nholes = -1\nlanding_height = -1").write("pieces.txt", "IOT");
    sandbox.ok("--bot mine.toml --sequence pieces.txt");
    let row = &rows(&sandbox.read(&format!("results/{}", sandbox.list("results")[0])))[0];
    assert_eq!([&row["seed"], &row["max_pieces"], &row["end"]], ["0", "10000", "sequence_end"]);
}

#[test]
fn every_json_object_starts_with_its_format_and_has_its_keys() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", "##....##\n");
    for (command, path, keys) in [
        ("analyze --board board.txt --piece T --bot lee", "/placements/0", "cells lines value features"),
        ("perft --queue TI --board board.txt --spins", "", "nodes"),
        ("estimate --bot lee --precision 20% --seed 1", "", "lines low high pieces_simulated"),
        ("versus --bot lee --bot dt10 --games 2 --threads 1 --move-time 1", "", "wins forfeits draws"),
        ("run --bot lee --games 2", "/bots/0", "bot games"),
        ("tune --objective lines --budget 2k --generations 1 --final-games 2", "", "values pieces_simulated"),
        ("scores", "", "rankings"),
    ] {
        let object = sandbox.json(&format!("{command} {BOARD} --json"));
        assert_eq!(object.as_object().unwrap().iter().next(), Some((&"format".to_owned(), &1.into())));
        assert_has(object.pointer(path).unwrap(), keys);
    }
}

#[test]
fn two_outputs_never_share_standard_output() {
    for command in ["--bot lee --out -", "versus --bot lee --bot dt10 --out -", "compare a.csv --html -"] {
        Sandbox::new().fails(&format!("{command} --json"), 2, "both need standard output");
    }
}
