//! `tetris-sim run`.

use crate::harness::{Finished, Sandbox, rows};

#[test]
fn a_run_writes_a_new_csv_and_manifest_under_results_and_names_it() {
    let sandbox = Sandbox::new();
    let outputs = [(); 2].map(|()| sandbox.ok("--bot heuristic --games 3 --max-pieces 50"));
    assert_eq!(sandbox.list("results").len(), 4);
    for Finished { stdout, stderr, .. } in outputs {
        let path = stdout.split_whitespace().find(|word| word.starts_with("results")).unwrap();
        let seeds: Vec<_> = rows(&sandbox.read(path)).iter().map(|row| row["seed"].clone()).collect();
        assert_eq!(seeds, ["0", "1", "2"]);
        let manifest: serde_json::Value =
            sandbox.read(&path.replace(".csv", ".manifest.json")).parse().unwrap();
        assert_eq!((&manifest["status"], &manifest["pieces"]), (&"complete".into(), &150.into()));
        assert!(!(stdout + &stderr).contains(['\x1b', '\r']));
    }
}

#[test]
fn the_csv_matches_the_frozen_sample_for_any_threads_and_back_end() {
    let sandbox = Sandbox::new();
    for (threads, backend) in [(1, "scalar"), (2, "auto"), (7, "auto")] {
        let run = "--bot dt20 --bot random --games 4 --height 6 --max-pieces 150 --out -";
        let csv = sandbox.ok(&format!("{run} --threads {threads} --backend {backend}")).stdout;
        let sample = include_str!("../data/formats/results-1.csv");
        assert_eq!(csv.lines().count(), sample.lines().count());
        // Later releases may add columns at the end, and nothing else.
        assert!(csv.lines().zip(sample.lines()).all(|(row, frozen)| row.starts_with(frozen)), "{csv}");
    }
    assert!(sandbox.list(".").is_empty());
}

#[test]
fn capped_games_are_marked_and_the_advised_command_plays_them_to_the_end() {
    let sandbox = Sandbox::new();
    let summary = sandbox.ok("--bot dellacherie --games 4 --max-pieces 100").stdout;
    assert!(
        summary.contains("≥ 100.0") && summary.contains("lower bound: 4 games stopped before the bot died"),
        "{summary}"
    );
    let advice = summary.lines().find_map(|line| line.split_once(" --bot")).unwrap().1;
    assert_eq!(advice, " dellacherie --games 4 --height 10 --max-pieces none");
    let Finished { stdout, stderr, .. } = sandbox.ok(&format!("--bot{advice} --out -"));
    assert!(rows(&stdout).iter().all(|row| row["end"] == "top_out" && row["max_pieces"] == "none"));
    assert!(!stderr.contains('≥'), "{stderr}");
}

#[test]
fn the_summary_shows_the_tetris_rate_the_peak_height_and_estimate_where_they_apply() {
    let sandbox = Sandbox::new();
    let summary = sandbox.ok("--bot dt20 --games 2 --max-pieces 100 --height 12 --out a.csv").stdout;
    let peaks: u32 =
        rows(&sandbox.read("a.csv")).iter().map(|row| row["peak_height"].parse::<u32>().unwrap()).sum();
    assert!(
        summary.contains("tetris rate  peak height\n")
            && summary.contains(&format!(" {:.1}\n", f64::from(peaks) / 2.0)),
        "{summary}"
    );
    assert!(summary.contains(" estimate --bot dt20 --height 12\n"), "{summary}");
    let summary = sandbox.ok("--bot dt20 --games 2 --rules sz --height 6").stdout;
    assert!(
        ["tetris rate", "peak height", "estimate"].iter().all(|words| !summary.contains(words)),
        "{summary}"
    );
}

#[test]
fn an_uncapped_run_is_not_advised_under_rules_in_which_bots_rarely_die() {
    let summary = Sandbox::new().ok("--bot dt20 --rules guideline --games 1 --max-pieces 20").stdout;
    assert!(summary.contains("--metric score") && !summary.contains("--max-pieces none"), "{summary}");
    let run = "--bot dt20 --rules guideline --games 1 --max-pieces 20 --metric score";
    assert!(!Sandbox::new().ok(run).stdout.contains("--metric"));
}

#[test]
fn an_existing_file_needs_force_and_an_input_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("old.csv", "precious").write("pieces.txt", "IOT").write("new.manifest.json", "mine");
    sandbox.fails("--bot random --out old.csv", 2, "--force");
    sandbox.fails("--bot random --out new.csv", 2, "new.manifest.json");
    sandbox.fails("--bot randon --out old.csv --force", 2, "unknown bot");
    sandbox.fails("--bot random --sequence pieces.txt --out ./pieces.txt --force", 2, "reads this file");
    assert_eq!(
        ["old.csv", "pieces.txt", "new.manifest.json"].map(|name| sandbox.read(name)),
        ["precious", "IOT", "mine"]
    );
    sandbox.write("w.toml", "holes = -1");
    sandbox.fails("--bot w.toml:holes=-2 --out w.toml --force", 2, "reads this file");
    sandbox.fails("--bot lookahead:weights=w.toml --out w.toml --force", 2, "reads this file");
    sandbox.ok("run --bot random --games 1 --out old.csv --force");
    sandbox.fails("--bot random --out old", 2, "would replace that of old.csv");
    assert_eq!(rows(&sandbox.read("old.csv")).len(), 1);
}

#[test]
fn a_sequence_is_dealt_to_its_end() {
    let sandbox = Sandbox::new();
    sandbox.write("squares.txt", "\u{feff}Five squares\r\no;o;o\r\n\r\nOO\r\n");
    let [row] = &rows(&sandbox.ok("--bot dellacherie --sequence squares.txt --out -").stdout)[..] else {
        panic!()
    };
    assert_eq!(
        ["pieces", "doubles", "score", "end"].map(|column| &row[column]),
        ["5", "1", "400", "sequence_end"]
    );
    assert!(row["sequence_id"].starts_with('s'));
}

#[test]
fn a_weights_file_plays_as_the_bot_with_its_weights() {
    let sandbox = Sandbox::new();
    sandbox.write("printed.toml", sandbox.ok("bots dellacherie").stdout);
    sandbox.write("frozen.toml", include_str!("../data/formats/weights-1.toml"));
    let run = "--bot DELLACHERIE --bot printed.toml --bot frozen.toml --rules Research --games 1 --max-pieces 1k --out -";
    let mut rows = rows(&sandbox.ok(run).stdout);
    let names: Vec<_> = rows.iter_mut().map(|row| row.remove("bot").unwrap()).collect();
    assert_eq!(names, ["DELLACHERIE", "printed.toml", "frozen.toml"]);
    assert!(rows.iter().all(|row| row == &rows[0] && row["rules"] == "research" && row["pieces"] == "1000"));
}

#[test]
fn a_label_stays_text() {
    let sandbox = Sandbox::new();
    let run = "--bot lee --bot lee --bot lee --label h,\"v2\" --label =1+1 --label \x1b[2J --games 1 --max-pieces 9 --out -";
    let Finished { stdout, stderr, .. } = sandbox.ok(run);
    let names: Vec<_> = rows(&stdout).iter().map(|row| row["bot"].clone()).collect();
    assert_eq!(names, ["h,\"v2\"", "'=1+1", "\\u{1b}[2J"]);
    assert!(!stderr.contains('\x1b'));
}

#[test]
fn the_last_seed_is_playable() {
    let csv = Sandbox::new().ok("--bot random --seed 18446744073709551615 --games 1 --out -").stdout;
    assert_eq!(rows(&csv)[0]["seed"], u64::MAX.to_string());
}

#[test]
fn the_listings_name_the_built_in_bots_features_and_rule_sets() {
    let sandbox = Sandbox::new();
    let listed = |listing: &str, name: &str| listing.lines().any(|line| line.split(' ').next() == Some(name));
    let (bots, rules) = (sandbox.ok("bots").stdout, sandbox.ok("rules").stdout);
    for name in
        ["heuristic", "random", "dellacherie", "bcts", "dt10", "dt20", "el-tetris", "lee", "hole_depth"]
    {
        assert!(listed(&bots, name), "{name}");
    }
    assert!(["classic", "research", "sz"].iter().all(|name| listed(&rules, name)));
}

#[test]
fn a_game_that_reaches_the_line_limit_is_complete() {
    let summary = Sandbox::new().ok("--bot dt20 --set line_limit=5 --games 2").stdout;
    assert!(summary.contains("mean lines") && !summary.contains('≥'), "{summary}");
}

#[test]
fn no_batch_does_not_change_the_csv() {
    let sandbox = Sandbox::new();
    let run = "--bot dt20 --height 6 --games 40 --max-pieces 100 --out -";
    assert_eq!(sandbox.ok(&format!("{run} --no-batch")).stdout, sandbox.ok(run).stdout);
}
