//! `tetris-sim tune`.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::harness::{Sandbox, rows};

/// Games on this board last a few dozen pieces.
const SMALL: &str = "tune --rules research --height 6 --final-games 200";
const FILES: [&str; 4] = [".toml", ".log.csv", ".curve.svg", ".checkpoint.json"];

/// The job that wrote the frozen samples. The checkpoint is from the middle of it.
const FROZEN: &str = "--objective lines --features dellacherie --budget 200k --generations 8 --population 12";

fn files(sandbox: &Sandbox, stem: &str) -> [String; 4] {
    FILES.map(|end| sandbox.read(&format!("{stem}{end}")))
}

#[test]
fn each_method_learns_from_zero_and_run_reproduces_its_final_mean() {
    let sandbox = Sandbox::new();
    for method in ["cma-es", "cross-entropy"] {
        let job = format!("{SMALL} --method {method} --objective lines --budget 1M --generations 12");
        let result = sandbox.json(&format!("{job} --force --json"));
        let games = sandbox.ok("--rules research --height 6 --bot tuned.toml --games 200 --out -").stdout;
        let lines: f64 = rows(&games).iter().map(|row| row["lines"].parse::<f64>().unwrap()).sum();
        assert_eq!(result["tuned"]["mean"], lines / 200.0);
        // Dellacherie's weights clear 74.
        assert!(lines / 200.0 > 65.0, "{result}");
    }
}

#[test]
fn the_seed_changes_the_files_and_the_thread_count_does_not() {
    let sandbox = Sandbox::new();
    for objective in ["lines", "survival"] {
        let job =
            format!("{SMALL} --objective {objective} --budget 200k --population 8 --generations 3 --force");
        for (stem, options) in [("one", "--threads 1"), ("five", "--threads 5"), ("other", "--seed 1")] {
            sandbox.ok(&format!("{job} {options} --out {stem}.toml"));
        }
        assert_eq!(files(&sandbox, "one"), files(&sandbox, "five"));
        assert_ne!(sandbox.read("one.toml"), sandbox.read("other.toml"));
    }
}

#[test]
fn a_killed_job_resumes_to_the_same_files() {
    for options in ["--objective survival --population 8", "--objective lines --method cross-entropy"] {
        let sandbox = Sandbox::new();
        let job = format!("{SMALL} {options} --budget 600k --generations 12");
        let mut child = sandbox.command(&job).stderr(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(120);
        while std::fs::read_to_string(sandbox.path("tuned.log.csv")).map_or(0, |log| log.lines().count()) < 4
        {
            assert!(Instant::now() < deadline);
            std::thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(sandbox.ok(&format!("{job} --resume")).stderr.contains("Resuming after generation"));
        sandbox.ok(&format!("{job} --out whole.toml"));
        assert_eq!(files(&sandbox, "tuned"), files(&sandbox, "whole"));
    }
}

#[test]
fn the_frozen_checkpoint_resumes_to_the_frozen_log_as_a_new_job_does() {
    let sandbox = Sandbox::new();
    sandbox.write("old.checkpoint.json", include_str!("../data/formats/tune-1.checkpoint.json"));
    let resumed = sandbox.ok(&format!("{SMALL} {FROZEN} --out old.toml --resume"));
    assert!(resumed.stderr.contains("Resuming after generation") && resumed.stderr.contains("8/8"));
    sandbox.ok(&format!("{SMALL} {FROZEN} --out new.toml"));
    for log in ["old.log.csv", "new.log.csv"] {
        assert_eq!(sandbox.read(log), include_str!("../data/formats/tune-1.log.csv"));
    }
}

#[test]
fn a_survival_checkpoint_of_the_first_release_resumes_to_the_log_of_that_release() {
    let sandbox = Sandbox::new();
    sandbox.write("tuned.checkpoint.json", include_str!("../data/tune/survival.checkpoint.json"));
    let job = "tune --rules research --height 8 --bot lee --budget 400k --generations 3 --population 4";
    assert!(sandbox.ok(&format!("{job} --resume")).stderr.contains("Resuming after generation"));
    assert_eq!(sandbox.read("tuned.log.csv"), include_str!("../data/tune/survival.log.csv"));
}

#[test]
fn the_budget_is_spent_when_games_end_at_a_line_limit_or_by_death() {
    for options in [
        "--rules research --bot dt20 --set line_limit=10 --objective score --generations 5",
        "--rules research --height 5 --objective score --generations 5",
        // These games are so short that each candidate plays thousands of them.
        "--rules research --bot dt20 --set line_limit=1 --objective lines --generations 1",
    ] {
        let job = format!("tune {options} --budget 200k --population 4 --final-games 2 --json");
        let pieces = Sandbox::new().json(&job)["pieces_simulated"].as_u64().unwrap();
        assert!((198_000..=202_000).contains(&pieces), "{options}: {pieces}");
    }
}

#[test]
fn a_checkpoint_of_another_job_or_a_damaged_one_is_rejected_and_kept() {
    let (sandbox, frozen) = (Sandbox::new(), include_str!("../data/formats/tune-1.checkpoint.json"));
    for (checkpoint, options, message) in [
        (frozen.to_owned(), "--seed 3", "made with seed 0, not 3"),
        (frozen.to_owned(), "--width 8", "made with rules"),
        (frozen.to_owned(), "--bot dellacherie", "made with start"),
        (frozen.replacen("\"format\":1", "\"format\":2", 1), "", "its format is 2"),
        (frozen.replacen("\"failed\":0", "\"failed\":1", 1), "", "checksum"),
        (frozen[..200].to_owned(), "", "tuned.checkpoint.json: not a checkpoint"),
    ] {
        sandbox.write("tuned.checkpoint.json", &checkpoint);
        sandbox.fails(&format!("{SMALL} {FROZEN} --resume {options}"), 2, message);
        assert_eq!(sandbox.read("tuned.checkpoint.json"), checkpoint);
    }
}

#[test]
fn features_that_are_not_chosen_keep_their_weights() {
    let sandbox = Sandbox::new();
    let job = format!("{SMALL} --bot dellacherie --features Holes,hole-depth --budget 50k --generations 2");
    let result = sandbox.json(&format!("{job} --json"));
    assert_eq!(result["values"].as_object().unwrap().keys().collect::<Vec<_>>(), ["holes", "hole_depth"]);
    assert!(result["start"]["mean"].as_f64().unwrap() > 50.0);
    let weights = sandbox.read("tuned.toml");
    assert!(weights.contains("row_transitions = -1.0\n") && !weights.contains("holes = -4.0\n"), "{weights}");
}

#[test]
fn score_and_attack_rise_above_those_of_a_bot_that_only_survives() {
    for (objective, rules) in [("score", "classic"), ("attack", "guideline")] {
        let result = Sandbox::new().json(&format!(
            "tune --bot dellacherie --features dellacherie,lines_cleared --objective {objective} --rules {rules} \
             --max-pieces 100 --budget 60k --generations 10 --population 16 --spread 1 --final-games 50 --json"
        ));
        assert!(result["tuned"]["low"].as_f64() > result["start"]["high"].as_f64(), "{result}");
    }
}

#[test]
fn garbage_ends_games_that_would_reach_the_cap() {
    let job = "tune --bot dt20 --budget 1k --generations 1 --max-pieces 200 --final-games 20 --force --json";
    let lines = |more: &str| Sandbox::new().json(&format!("{job} {more}"))["start"]["mean"].as_f64().unwrap();
    assert!(lines("") > 75.0 && lines("--garbage-rate 2") < 20.0);
    Sandbox::new().fails("tune --objective survival --garbage-rate 1", 2, "remove the garbage rate");
}

#[test]
fn games_that_never_end_give_a_bound_and_a_warning() {
    let job = "tune --bot dt20 --objective lines --spread 0.01 --budget 10k --generations 1 --json";
    let result = Sandbox::new().json(job);
    assert!(result["tuned"]["mean"].is_null() && result["tuned"]["low"].as_f64() > Some(300.0), "{result}");
    assert!(result["warnings"][0].as_str().unwrap().contains("--objective survival"));
}

#[test]
fn a_small_budget_for_survival_tunes_on_a_lower_board_and_measures_on_the_full_one() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("tune --rules research --height 8 --budget 600k --generations 12 --json");
    assert!(rows(&sandbox.read("tuned.log.csv")).iter().all(|row| row["height"] == "6"));
    assert!(result["warnings"][0].as_str().unwrap().contains("up to 6 rows"));
    // No bot clears 100 lines on 6 rows.
    assert!(result["tuned"]["low"].as_f64() > Some(200.0), "{result}");
}

#[test]
fn a_search_bot_is_written_as_a_bot_file() {
    let sandbox = Sandbox::new();
    let job = "--bot lookahead:width=2 --features holes --max-pieces 20 --budget 1k --generations 1";
    sandbox.ok(&format!("{SMALL} {job}"));
    assert!(sandbox.read("tuned.toml").contains("lookahead:\nwidth=2,\nholes="));
    sandbox.ok("--bot tuned.toml --games 1 --max-pieces 20 --out -");
}

#[test]
fn existing_files_and_input_files_are_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "holes = -1").write("tuned.log.csv", "notes");
    sandbox.fails("tune", 2, "tuned.log.csv: already exists");
    sandbox.fails("tune --resume", 2, "tuned.log.csv: already exists");
    sandbox.fails("tune --bot mine.toml --out ./mine.toml --force", 2, "the job reads this file");
    assert_eq!(sandbox.list("."), ["mine.toml", "tuned.log.csv"]);
}

#[test]
fn bad_options_are_reported_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (options, message) in [
        ("--features hoels", "did you mean \"holes\""),
        ("--bot random", "has no parameters to tune"),
        ("--bot random --features holes", "has no feature weights"),
        ("--bot dt20 --params depth", "unknown real-valued parameter \"depth\""),
        ("--unit bumpiness=1", "unknown parameter to tune \"bumpiness\""),
        ("--objective attack", "have no attack"),
        ("--objective survival --max-pieces 100", "needs uncapped games"),
        ("--objective survival --rules nes", "play changes with the level"),
        ("--method genetic", "the choices are cma-es, cross-entropy"),
        ("--population 1", "from 4 to 10,000"),
        ("--spread nan", "is not a number from"),
        ("--max-pieces 0", "at least 1"),
        ("--out -", "must name a file"),
    ] {
        sandbox.fails(&format!("tune {options}"), 2, message);
    }
    assert!(sandbox.list(".").is_empty());
}

#[test]
fn a_bot_file_plays_as_its_spec_and_names_only_registered_bots() {
    let sandbox = Sandbox::new();
    sandbox
        .write("bot.toml", include_str!("../data/formats/bot-1.toml"))
        .write("loop.toml", "bot = 'loop.toml'");
    let games = "--bot bot.toml:eroded_cells=2 --bot dellacherie:holes=-5,eroded_cells=2 --games 1 --out -";
    let games = rows(&sandbox.ok(games).stdout);
    assert_eq!(games[0]["bot_id"], games[1]["bot_id"]);
    sandbox.fails("--bot loop.toml", 2, "loop.toml, line 1: unknown bot");
}

#[test]
fn it_ends_with_a_command_that_tests_the_result_on_what_it_was_tuned_for() {
    for (options, start, said) in [
        ("--objective survival", "estimate", "classic rules, 10x4"),
        ("--objective score --max-pieces 20", "run", "Ranked by mean score"),
        ("--garbage-rate 0.1", "versus", "classic, 10x4"),
    ] {
        let sandbox = Sandbox::new();
        let report =
            sandbox.ok(&format!("tune --height 4 --budget 2k --generations 1 --final-games 2 {options}"));
        let command = &report.stdout[report.stdout.rfind(&format!(" {start} --bot heuristic")).unwrap()..];
        let small = if start == "estimate" { "--precision 50%" } else { "--games 4" };
        let result = sandbox.ok(&format!("{command} {small}")).stdout;
        assert!(result.contains("tuned.toml") && result.contains(said), "{result}");
    }
}

#[test]
fn a_problem_in_the_file_of_the_starting_bot_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", b"# caf\xe9\n[weights]\nholes = -4\nlanding_height = -1\n");
    let job = "--height 4 --objective lines --budget 2k --generations 1 --population 4 --final-games 2";
    let warnings = &sandbox.json(&format!("tune --bot mine.toml {job} --json"))["warnings"];
    assert!(warnings[0].as_str().unwrap().contains("UTF-8"), "{warnings}");
}
