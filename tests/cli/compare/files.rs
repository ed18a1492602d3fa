//! Which rows are one bot, which may be compared, and bad files.

use serde_json::json;

use super::*;

/// Plays 20 games on a low board into a file.
fn play(sandbox: &Sandbox, file: &str, arguments: &str) {
    let size = if arguments.contains("--height") { "" } else { "--height 6" };
    sandbox.ok(&format!("--games 20 {size} --out {file} {arguments}"));
}

#[test]
fn a_header_alone_is_an_error_that_says_so() {
    holding("").fails("compare r.csv", 2, "r.csv: the file has a header but no games");
}

#[test]
fn a_missing_file_a_folder_and_a_bad_value_are_named() {
    let sandbox = holding("a,classic,0,10,1,1,top_out\na,classic,1,1.234,1,1,top_out\n");
    sandbox.fails("compare r.csv", 2, "r.csv, line 3: in the column \"pieces\", \"1.234\" is ambiguous");
    sandbox.fails("compare absent.csv", 2, "absent.csv: cannot read it");
    sandbox.fails("compare .", 2, ".: cannot read it");
}

#[test]
fn other_rules_sizes_or_pieces_are_refused_by_name_unless_allowed() {
    let sandbox = Sandbox::new();
    sandbox.write("pieces.txt", "IOTSZJL");
    play(&sandbox, "a.csv", "--bot lee");
    for (arguments, difference) in [
        ("--height 7", "the board sizes differ (10x6 and 10x7)"),
        ("--rules research", "the rules differ (\"classic\" and \"research\")"),
        ("--sequence pieces.txt", "the pieces differ (dealt by seed and sequence"),
    ] {
        play(&sandbox, "b.csv", &format!("--bot lee --force {arguments}"));
        sandbox.fails("compare a.csv b.csv", 2, difference);
        let report = sandbox.json("compare a.csv b.csv --allow-mixed --json");
        assert_eq!(each(&report["bots"], "games"), json!([20, 20]));
        assert_says(&report["warnings"], "no fair contest");
    }
}

#[test]
fn rules_are_told_apart_by_fingerprint_and_failing_that_by_name() {
    let sandbox = holding("a,classic,0,9,1,1,top_out\nb,Classic,0,9,1,1,top_out\nc,sz,0,9,1,1,top_out\n");
    sandbox.fails("compare r.csv", 2, "r.csv (line 4), the rules differ");
    let with_ids = |second| format!("rules_id,{HEADER}r1,a,mine,0,9,1,1,top_out\n{second},0,9,1,1,top_out\n");
    sandbox.write("r.csv", with_ids("r2,b,mine")).fails(
        "compare r.csv",
        2,
        "two different rule sets are called \"mine\"",
    );
    sandbox.write("r.csv", with_ids("r1,b,renamed")).ok("compare r.csv");
}

fn untimed_bots(report: &Value) -> Value {
    let mut bots = report["bots"].clone();
    bots.as_array_mut().unwrap().iter_mut().for_each(|bot| bot["time_per_move"] = Value::Null);
    bots
}

#[test]
fn duplicate_rows_count_once_within_a_file_and_across_files() {
    let sandbox = Sandbox::new();
    play(&sandbox, "a.csv", "--bot lee");
    play(&sandbox, "b.csv", "--bot lee --seed 10");
    sandbox.ok("--bot lee --height 6 --games 30 --out whole.csv");
    sandbox.write("joined.csv", sandbox.read("b.csv") + &sandbox.read("a.csv"));
    sandbox.write("twice.csv", sandbox.read("whole.csv") + sandbox.read("a.csv").split_once('\n').unwrap().1);
    let whole = sandbox.json("compare whole.csv --json");
    for files in ["a.csv b.csv", "whole.csv whole.csv", "joined.csv", "twice.csv"] {
        let report = sandbox.json(&format!("compare {files} --json"));
        assert_eq!(untimed_bots(&report), untimed_bots(&whole), "{files}");
        assert_says(&report["warnings"], "Duplicate rows");
    }
}

#[test]
fn a_game_played_under_two_caps_counts_once_at_its_longest() {
    let sandbox = Sandbox::new();
    play(&sandbox, "short.csv", "--bot lee --max-pieces 40");
    play(&sandbox, "long.csv", "--bot lee");
    let bots = |files: &str| untimed_bots(&sandbox.json(&format!("compare {files} --json")));
    assert_ne!(bots("short.csv"), bots("long.csv"));
    assert_eq!(bots("short.csv long.csv"), bots("long.csv"));
}

#[test]
fn two_bots_under_one_name_stay_apart_even_on_different_seeds() {
    let sandbox = Sandbox::new();
    play(&sandbox, "old.csv", "--bot lee --label mine");
    play(&sandbox, "new.csv", "--bot dt10 --label mine --seed 100");
    let report = sandbox.json("compare old.csv new.csv --json");
    assert_eq!(each(&report["bots"], "bot"), json!(["mine (old.csv)", "mine (new.csv)"]));
    assert_says(&report["warnings"], "kept apart");
}

#[test]
fn without_fingerprints_other_results_on_a_seed_show_another_bot() {
    let (old, new) = (finished("a", [100; 9]), finished("a", [200; 9]));
    let sandbox = holding(&old);
    sandbox.write("new.csv", format!("{HEADER}{new}"));
    let report = sandbox.json("compare r.csv new.csv r.csv --json");
    assert_eq!(each(&report["bots"], "bot"), json!(["a (r.csv)", "a (new.csv)"]));
    assert_eq!(compare(&format!("{old}{HEADER}{new}"))["pairs"][0]["b"], "a (r.csv, line 12)");
    holding(&(old + &new)).fails(
        "compare r.csv",
        2,
        "line 11: \"a\" has another result for seed 0 on line 2",
    );
}

#[test]
fn the_order_of_rows_and_spreadsheet_formatting_change_nothing() {
    let rows =
        games("a", 0, exponential(50, 900.0, 7), 2000) + &games("b", 0, exponential(50, 700.0, 3), 2000);
    let mut shuffled: Vec<_> = rows.lines().collect();
    shuffled[1..].reverse();
    let saved =
        format!("\u{feff}Results\n\n{}{}\n", HEADER.to_uppercase(), shuffled.join("\n")).replace(',', "\t");
    let sandbox = Sandbox::new();
    sandbox.write(
        "r.txt",
        saved.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(sandbox.json("compare r.txt --json"), compare(&rows));
}

#[test]
fn a_cut_last_row_and_an_unknown_end_are_warned_of_by_line() {
    let report = compare("a,r,0,9,1,1,buried\na,r,1,9,1,1,score_limit\na,r,2,9");
    assert_eq!([&report["bots"][0]["deaths"], &report["bots"][0]["capped"]], [1, 1]);
    for warning in [
        "line 2: the end \\\"buried\\\" is unknown",
        "count as capped games",
        "line 4: the last row is cut short",
    ] {
        assert_says(&report["warnings"], warning);
    }
}

#[test]
fn a_dash_reads_standard_input() {
    let sandbox = holding(&finished("piped", [100, 200]));
    let output =
        sandbox.command("compare -").stdin(std::fs::File::open(sandbox.path("r.csv")).unwrap()).output();
    assert_eq!(output.unwrap().stdout, sandbox.ok("compare r.csv").stdout.as_bytes());
}

#[test]
fn each_unknown_end_is_named_once() {
    let report = compare("a,r,0,9,1,1,max_steps\na,r,1,9,1,1,truncated\na,r,2,9,1,1,max_steps\n");
    assert_eq!(report["warnings"].as_array().unwrap().len(), 2);
    assert_says(&report["warnings"][0], "max_steps");
    assert_says(&report["warnings"][1], "truncated");
}

#[test]
fn a_manifest_of_an_unfinished_run_gets_a_warning() {
    let sandbox = Sandbox::new();
    play(&sandbox, "a.csv", "--bot lee");
    assert!(!sandbox.ok("compare a.csv").stdout.contains("unfinished"));
    let manifest = sandbox.read("a.manifest.json");
    for status in ["running", "interrupted", "failed"] {
        sandbox.write("a.manifest.json", manifest.replace("\"complete\"", &format!("\"{status}\"")));
        assert_says(
            &sandbox.json("compare a.csv --json")["warnings"],
            "a.csv: its manifest says that the run is unfinished",
        );
    }
}

#[test]
fn as_many_bots_as_a_run_takes_are_accepted_and_no_more() {
    let rows = |bots| (0..bots).map(|bot| games(&format!("bot{bot}"), 0, [100], 50)).collect::<String>();
    assert!(holding(&rows(256)).ok("compare r.csv --markdown").stdout.contains("for 32,640 pairs"));
    holding(&rows(257)).fails("compare r.csv", 2, "limit of 256 bots");
}

#[test]
fn thousands_of_caps_are_one_bot_and_thousands_of_rule_sets_are_an_error() {
    let sandbox = Sandbox::new();
    let file =
        |row: fn(u64) -> String| format!("max_pieces,{HEADER}{}", (1..=4000).map(row).collect::<String>());
    sandbox.write("caps.csv", file(|i| format!("{i},a,r,{i},{i},1,1,piece_limit\n")));
    assert_eq!(each(&sandbox.json("compare caps.csv --json")["bots"], "games"), json!([4000]));
    sandbox.write("rules.csv", file(|i| format!("9,a,r{i},0,9,1,1,piece_limit\n")));
    sandbox.fails("compare rules.csv --allow-mixed", 2, "limit of 256 bots");
}
