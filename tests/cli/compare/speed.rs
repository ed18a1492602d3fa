//! `--fail-if-slower`. The times are written into the manifests, so no test depends on the machine's speed.

use serde_json::json;

use super::*;

const RUN: &str = "--bot lee --height 6 --max-pieces 50 --threads 1 --games 8";
const GATE: &str = "compare old.csv new.csv --fail-if-slower";

/// Changes the `times` of the manifest of `NAME.csv`.
fn edit_times(sandbox: &Sandbox, name: &str, edit: impl FnOnce(&mut Value)) {
    let file = format!("{name}.manifest.json");
    let mut manifest: Value = sandbox.read(&file).parse().unwrap();
    edit(&mut manifest["times"]);
    sandbox.write(&file, manifest.to_string());
}

fn play(sandbox: &Sandbox, name: &str, options: &str, seconds_per_move: f64) {
    sandbox.ok(&format!("{RUN} {options} --out {name}.csv"));
    edit_times(sandbox, name, |times| times["bots"]["lee"]["mean_seconds"] = json!(seconds_per_move));
}

/// The same games of the same bot, which takes 20% longer in `new.csv`.
fn slower_rerun() -> Sandbox {
    let sandbox = Sandbox::new();
    play(&sandbox, "old", "", 0.5);
    play(&sandbox, "new", "", 0.6);
    sandbox
}

#[test]
fn a_bot_that_plays_the_same_games_more_slowly_fails_only_past_the_limit() {
    let sandbox = slower_rerun();
    for limit in ["10%", "19", "0"] {
        sandbox.fails(&format!("{GATE} {limit}"), 1, "% slower than lee (old.csv)");
    }
    let report = sandbox.json(&format!("{GATE} 21% --fail-if-worse --fail-if-untestable --json"));
    assert_eq!(report["speed_check"], json!({"max_slowdown": 0.21, "time_ratios": [1.0, 1.2], "slower": []}));
    assert_eq!(report["bots"][1]["time_per_move"]["clock"], "wall");
    assert!(!report["warnings"].to_string().contains("timed"), "{report}");
    sandbox.ok("compare new.csv old.csv --fail-if-slower 0%");

    // Without the gate, the same games are one bot.
    let report = sandbox.json("compare old.csv new.csv --json");
    assert_near(&report["bots"][0]["time_per_move"]["mean_seconds"], 0.55, 1e-9);
}

#[test]
fn the_shards_of_each_run_stay_together() {
    let sandbox = Sandbox::new();
    for (name, shard, seconds) in [("a1", 1, 1.0), ("a2", 2, 1.0), ("b1", 1, 2.0), ("b2", 2, 2.0)] {
        play(&sandbox, name, &format!("--shard {shard}/2"), seconds);
    }
    let report = sandbox.json("compare a1.csv a2.csv b1.csv b2.csv --fail-if-slower 150% --json");
    assert_eq!(each(&report["bots"], "games"), json!([8, 8]));
    assert_eq!(report["speed_check"]["time_ratios"], json!([1.0, 2.0]));
}

#[test]
fn times_that_cannot_be_trusted_get_a_warning() {
    for (key, value, warning) in [
        ("/machines/0/name", json!("elsewhere"), "on different machines"),
        ("/machines/0/threads", json!(8), "1 and 8 threads"),
        ("/bots/lee/batched_moves", json!(1000), "only one of them played in batches"),
        ("/bots/lee/mean_seconds", json!(1e-6), "too short to time"),
    ] {
        let sandbox = slower_rerun();
        edit_times(&sandbox, "new", |times| *times.pointer_mut(key).unwrap() = value);
        assert_says(&sandbox.json(&format!("{GATE} 50% --json"))["warnings"], warning);
    }
}

#[test]
fn a_gate_with_nothing_to_check_is_an_error() {
    let sandbox = slower_rerun();
    for limit in ["0.1", "-5%", "fast", "nan"] {
        sandbox.fails(&format!("{GATE} {limit}"), 2, "like 10%");
    }
    sandbox.fails("compare old.csv --fail-if-slower 10%", 2, "is the only bot");
    std::fs::remove_file(sandbox.path("old.manifest.json")).unwrap();
    sandbox.fails(&format!("{GATE} 10%"), 2, "has no time per move");
}

#[test]
fn every_report_says_which_clock_timed_the_moves() {
    let sandbox = Sandbox::new();
    for command in [format!("{RUN} --out a.csv"), format!("{RUN} --bot dt10"), "compare a.csv".to_owned()] {
        let report = sandbox.ok(&command).stdout;
        assert!(report.contains("Time per move") && report.contains("wall-clock"), "{report}");
    }
    let manifest: Value = sandbox.read("a.manifest.json").parse().unwrap();
    assert_eq!(manifest["times"]["bots"]["lee"]["moves"], manifest["pieces"]);
}
