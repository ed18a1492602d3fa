//! `tetris-sim estimate`.

use crate::harness::Sandbox;

const SMALL: &str = "estimate --rules research --height 6";

#[test]
fn the_result_is_within_the_precision_and_the_same_for_any_threads_and_without_batches() {
    let sandbox = Sandbox::new();
    for (option, method) in [("", "plain"), ("--split", "splitting")] {
        let on =
            |threads| sandbox.json(&format!("{SMALL} --bot dellacherie {option} --threads {threads} --json"));
        let result = on(1);
        assert_eq!(result, on(3));
        assert_eq!(result, sandbox.json(&format!("{SMALL} --bot dellacherie {option} --no-batch --json")));
        let [low, lines, high] = ["low", "lines", "high"].map(|key| result[key].as_f64().unwrap());
        assert!(0.95 * lines <= low && low < lines && lines < high && high <= 1.05 * lines, "{result}");
        assert!((66.0..82.0).contains(&lines), "whole games average 73.8 lines: {result}");
        assert!(result["method"] == method && result["pieces_simulated"].as_u64() > Some(0));
    }
}

#[test]
fn several_bots_are_ranked_with_ratios_and_the_first_is_repeated_at_the_top_of_the_json() {
    let (sandbox, command) = (Sandbox::new(), format!("{SMALL} --bot lee --bot dt10"));
    let result = sandbox.json(&format!("{command} --json"));
    assert_eq!(
        [&result["bot"], &result["bots"][0]["bot"], &result["pairs"][0]["a"]],
        ["lee", "dt10", "dt10"]
    );
    assert!(result["pairs"][0]["ratio_low"].as_f64() > Some(1.0));
    assert!(sandbox.ok(&command).stdout.contains("better"));
}

#[test]
fn a_bot_that_cannot_die_gets_only_a_lower_bound() {
    let command =
        "estimate --bot dellacherie --rules research --set pieces=O --height 8 --budget 300k --json";
    let finished = Sandbox::new().ok(command);
    let result: serde_json::Value = finished.stdout.parse().unwrap();
    assert!(result["lines"].is_null() && result["high"].is_null() && result["low"].as_f64() > Some(100.0));
    assert!(finished.stderr.contains("only a lower bound"));
}

#[test]
fn a_time_limit_stops_the_work_before_the_precision_is_reached() {
    let result = Sandbox::new().json("estimate --bot dt20 --precision 0.01% --time 100ms --json");
    assert_eq!(result["end"], "time");
}

#[test]
fn what_cannot_be_estimated_is_rejected_with_the_reason() {
    let sandbox = Sandbox::new();
    for (options, reason) in [
        ("--rules nes", "play changes with the level"),
        ("--set line_limit=40", "line limit"),
        ("--precision 0", "not a precision"),
        ("--time soon", "not a time"),
        ("--budget 0", "at least 1"),
        ("--threads 0", "threads"),
        ("--bot dt20", "two bots"),
    ] {
        sandbox.fails(&format!("estimate --bot dt20 {options}"), 2, reason);
    }
}

#[test]
fn the_same_seed_gives_the_estimates_of_the_first_release() {
    let frozen: serde_json::Value = include_str!("../data/formats/estimate-1.json").parse().unwrap();
    let result = Sandbox::new().json(&format!("{SMALL} --bot dellacherie --bot dt10 --json"));
    assert_eq!(result["bots"], frozen["bots"]);
}

#[test]
fn the_json_keeps_every_key_of_format_1() {
    let frozen: serde_json::Value = include_str!("../data/formats/estimate-1.json").parse().unwrap();
    let result = Sandbox::new().json(&format!("{SMALL} --bot dellacherie --bot dt10 --json"));
    for path in ["", "/bots/0", "/pairs/0"] {
        let [then, now] = [&frozen, &result].map(|json| json.pointer(path).unwrap().as_object().unwrap());
        assert!(then.keys().all(|key| now.contains_key(key)), "{path}");
    }
}

#[test]
fn a_goal_or_a_starting_board_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for rules in ["sprint", "cheese"] {
        sandbox.fails(&format!("estimate --bot dt20 --rules {rules}"), 2, "games stop at their goal");
    }
    sandbox.fails("estimate --bot dt20 --board v115@bhI8KeAgH", 2, "run --board");
}
