//! `--resume` on files that were truncated, edited or made with other settings.

use crate::harness::{Sandbox, in_first_layout, rows};

const RUN: &str = "--bot dt10 --bot random --height 6 --seed 7";

/// A folder with a finished `a.csv` of 12 games, and that file's text.
fn finished() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --games 12 --out a.csv"));
    let whole = sandbox.read("a.csv");
    (sandbox, whole)
}

fn remove_manifest(sandbox: &Sandbox) {
    std::fs::remove_file(sandbox.path("a.manifest.json")).unwrap();
}

#[test]
fn a_file_truncated_anywhere_resumes_to_the_same_bytes_with_or_without_its_manifest() {
    let (sandbox, whole) = finished();
    let line_ends = whole.match_indices('\n').map(|(at, _)| at);
    let near_line_ends = line_ends.clone().take(3).chain(line_ends.skip(23)).flat_map(|at| at - 2..=at + 1);
    for (i, length) in (0..whole.len()).step_by(211).chain(near_line_ends).enumerate() {
        if i % 2 == 0 {
            remove_manifest(&sandbox);
        }
        sandbox.write("a.csv", &whole[..length]).ok(&format!("{RUN} --games 12 --out a.csv --resume"));
        assert_eq!(sandbox.read("a.csv"), whole, "cut at {length}");
    }
    assert_eq!(sandbox.list("."), ["a.csv", "a.manifest.json"]);
}

#[test]
fn the_zeros_and_the_empty_manifest_that_a_power_cut_leaves_are_replaced() {
    let (sandbox, whole) = finished();
    sandbox.write("a.csv", whole[..900].to_owned() + &"\0".repeat(100_000)).write("a.manifest.json", "");
    let resumed = sandbox.ok(&format!("{RUN} --games 12 --out a.csv --resume"));
    assert!(resumed.stderr.contains("only the rows are checked"), "{resumed:?}");
    assert_eq!(sandbox.read("a.csv"), whole);
}

#[test]
fn kept_rows_are_not_played_again_even_with_force() {
    let (sandbox, whole) = finished();
    let pieces = &rows(&whole)[0]["pieces"];
    let edited = whole.replacen(&format!(",7,{pieces},"), ",7,9999,", 1);
    sandbox.write("a.csv", &edited[..900]).ok(&format!("{RUN} --games 12 --out a.csv --force --resume"));
    assert!(sandbox.read("a.csv") == edited && edited != whole);
}

#[test]
fn a_failure_among_the_kept_rows_keeps_its_reason_and_fails_the_resumed_run() {
    let (sandbox, whole) = finished();
    for reason in ["NaN", r#""'-1, ""why""""#] {
        let failed = whole.replacen("top_out,,", &format!("crash,{reason},"), 1);
        sandbox.write("a.csv", &failed[..900]);
        sandbox.fails(&format!("{RUN} --games 12 --out a.csv --resume"), 1, "a bot failed in 1 game");
        assert_eq!(sandbox.read("a.csv"), failed);
        assert_eq!(sandbox.ok("merge a.csv --out -").stdout, failed);
    }
}

/// The words of a report that are the same in every run.
fn without_times(report: &str) -> Vec<&str> {
    let varies = |line: &str| {
        ["per second", "Wrote", "Time per move", "wall-clock"].iter().any(|it| line.contains(it))
    };
    let mut words = Vec::new();
    for word in report.lines().filter(|line| !varies(line)).flat_map(str::split_whitespace) {
        match word {
            "ns" | "µs" | "ms" | "s" => drop(words.pop()),
            "≤" => {}
            _ => words.push(word),
        }
    }
    words
}

#[test]
fn a_finished_run_is_extended_and_its_report_covers_the_whole_file() {
    let sandbox = Sandbox::new();
    for (name, run) in [("a", RUN), ("b", "--bot dt10 --height 6"), ("c", "--bot random --shard 2/3")] {
        let unbroken = sandbox.ok(&format!("{run} --games 30 --out whole.csv --force")).stdout;
        sandbox.ok(&format!("{run} --games 10 --out {name}.csv --resume"));
        // The second time there is nothing left to play.
        for _ in 0..2 {
            let resumed = sandbox.ok(&format!("{run} --games 30 --out {name}.csv --resume")).stdout;
            assert_eq!(sandbox.read(&format!("{name}.csv")), sandbox.read("whole.csv"));
            assert_eq!(without_times(&resumed), without_times(&unbroken));
        }
    }
    let manifest: serde_json::Value = sandbox.read("a.manifest.json").parse().unwrap();
    assert!(
        manifest["rows"] == 60 && manifest["settings"]["games"] == 30 && manifest["status"] == "complete"
    );
}

#[test]
fn a_sequential_run_stops_at_the_same_row_when_resumed() {
    let sandbox = Sandbox::new();
    let run = format!("{RUN} --until-decided --out a.csv");
    sandbox.ok(&run);
    let whole = sandbox.read("a.csv");
    for length in [whole.len() / 2, whole.len() - 5, whole.len()] {
        sandbox.write("a.csv", &whole[..length]).ok(&format!("{run} --resume"));
        assert_eq!(sandbox.read("a.csv"), whole);
    }
}

#[test]
fn other_settings_are_refused_by_name_and_the_file_is_left_alone() {
    let (sandbox, whole) = finished();
    let cut = &whole[..whole.len() - 9];
    sandbox.write("a.csv", cut).write("pieces.txt", "IOT");
    // Each change, and its message with the manifest and without it.
    let changes = [
        ("--seed 7", "--seed 8", ["the first seed is 7 in the file, but 8 now", "would have seed 8"]),
        (
            "--height 6",
            "--height 7",
            ["height is 6 in the file, but 7", "the height is 6 in this row, but 7"],
        ),
        ("--bot random", "", ["number of bots is 2", "line 3: cannot resume with other settings: the bot"]),
        ("dt10", "dt20", ["bot 1 is \"dt10\" in the file, but \"dt20\"", "the bot is \"dt10\""]),
        ("dt10", "dt10:holes=-1 --label dt10 --label random", ["weights of \"dt10\", holes", "its weights"]),
        ("--seed", "--rules research --seed", ["the rule set is \"classic\""; 2]),
        ("--seed", "--max-pieces none --seed", ["the cap on pieces is 10000"; 2]),
        ("--seed", "--sequence pieces.txt --seed", ["the sequence is none"; 2]),
        ("--seed", "--shard 1/2 --seed", ["the shard is none in the file, but 1/2", "the shard differs"]),
        ("--games 12", "--games 5", ["line 12: cannot resume: the file has more games"; 2]),
    ];
    for without_manifest in [0, 1] {
        for (from, to, messages) in changes {
            let run = format!("{RUN} --games 12 --out a.csv --resume").replace(from, to);
            sandbox.fails(&run, 2, messages[without_manifest]);
            assert_eq!(sandbox.read("a.csv"), cut);
        }
        if without_manifest == 0 {
            remove_manifest(&sandbox);
        }
    }
}

#[test]
fn a_file_that_is_not_the_start_of_the_run_is_refused() {
    let (sandbox, whole) = finished();
    let lines: Vec<_> = whole.split_inclusive('\n').collect();
    for (text, message) in [
        ("my notes".to_owned(), "found no header"),
        ([&lines[..3], &lines[5..]].concat().concat(), "line 4: cannot resume: this row has seed 9"),
        (whole.replace("singles", "ones"), "its column \"singles\""),
    ] {
        sandbox.write("a.csv", &text).fails(&format!("{RUN} --out a.csv --resume"), 2, message);
        assert_eq!(sandbox.read("a.csv"), text);
    }
    sandbox.fails(&format!("{RUN} --out - --resume"), 2, "the output must be a file");
    sandbox.write("a.manifest.json", r#"{"format": 2}"#);
    sandbox.fails(&format!("{RUN} --out a.csv --resume"), 2, "upgrade tetris-sim");
}

#[test]
fn a_file_that_a_spreadsheet_saved_is_restored_and_its_copy_kept() {
    let (sandbox, whole) = finished();
    let start: String = whole.split_inclusive('\n').take(8).collect();
    let saved = format!("\u{feff}{}", start.replace(',', ";").replace('\n', ";my note\r\n"));
    sandbox.write("a.csv", &saved).ok(&format!("{RUN} --games 12 --out a.csv --resume"));
    assert_eq!((sandbox.read("a.csv"), sandbox.read("a.csv.orig")), (whole, saved));
}

#[test]
fn without_out_it_finds_the_run_with_the_same_settings() {
    let (sandbox, whole) = finished();
    sandbox.fails(
        &format!("{RUN} --resume"),
        2,
        "results/: found no run to resume in this folder; name its file with --out",
    );
    sandbox.ok(&format!("{RUN} --games 5"));
    let names = sandbox.list("results");
    sandbox.ok("--bot random");
    sandbox.ok(&format!("{RUN} --games 12 --resume"));
    assert_eq!(sandbox.read(&format!("results/{}", names[0])), whole);
    sandbox.fails(&format!("{RUN} --width 9 --resume"), 2, "width is 10 in the file, but 9 now");
    assert_eq!(sandbox.list("results").len(), 4);
}

#[test]
fn the_frozen_samples_can_be_extended() {
    let sandbox = Sandbox::new();
    let manifest = include_str!("../data/formats/results-1.manifest.json");
    sandbox.write("a.csv", include_str!("../data/formats/results-1.csv")).write("a.manifest.json", manifest);
    let run = "--bot dt20 --bot random --games 6 --height 6 --max-pieces 150";
    assert!(sandbox.ok(&format!("{run} --out a.csv --resume")).stderr.contains("columns have been added"));
    let (resumed, whole) = (sandbox.read("a.csv"), sandbox.ok(&format!("{run} --out -")).stdout);
    assert_eq!(in_first_layout(&resumed), in_first_layout(&whole));
    // The counts that the old games lack are empty, and not zero.
    assert!(resumed.lines().skip(1).take(8).all(|row| row.ends_with(",1,,,,,,0")), "{resumed}");
    assert!(resumed.lines().skip(9).eq(whole.lines().skip(9)));
    assert!(!sandbox.ok(&format!("{run} --out a.csv --resume")).stderr.contains("warning"));
    assert!(sandbox.read("a.csv") == resumed && !sandbox.path("a.csv.orig").exists());
    sandbox.ok("replay a.csv --seed 0");
    let [old, new] =
        [manifest, &sandbox.read("a.manifest.json")].map(|text| text.parse::<serde_json::Value>().unwrap());
    assert!(new["started"] == old["started"] && new["seconds"].as_f64() > old["seconds"].as_f64());
}

#[test]
fn awkward_names_survive_a_resume_a_merge_and_a_replay() {
    let sandbox = Sandbox::new();
    for label in ["h,\"v2\"", "=1+1", "<b>", " '@ two\nlines ", "NA"] {
        let run = |options: &str| {
            let mut command = sandbox.command(&format!("--bot dt10 --height 6 {options} --label"));
            assert!(command.arg(label).output().unwrap().status.success(), "{label}: {options}");
        };
        run("--games 6 --out whole.csv --force");
        run("--games 3 --out a.csv --force");
        run("--games 6 --out a.csv --resume");
        assert_eq!(sandbox.read("a.csv"), sandbox.read("whole.csv"));
        assert!(!sandbox.path("a.csv.orig").exists());
        sandbox.ok("replay a.csv --seed 4");
        remove_manifest(&sandbox);
        assert_eq!(sandbox.ok("merge a.csv --out -").stdout, sandbox.read("whole.csv"));
    }
}
