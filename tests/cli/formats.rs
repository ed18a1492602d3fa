//! The promises of `docs/reference/formats.md`. The samples are never changed: a new format gets a new one.

use std::fs;
use std::mem::discriminant;
use std::path::Path;

use serde_json::Value;

use crate::harness::{Sandbox, rows};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/formats");
/// The run that wrote `results-1.csv`, with `--games 4`.
const RUN: &str = "--bot dt20 --bot random --height 6 --max-pieces 150";

fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(FOLDER).join(name)).unwrap()
}

/// With `a.csv` and its manifest.
fn with_results(csv: &str, manifest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", csv).write("a.manifest.json", manifest);
    sandbox
}

/// Every column of format 1 has the values that a run of six games gives it.
#[track_caller]
fn assert_six_games(sandbox: &Sandbox, csv: &str) {
    let (found, wanted) = (rows(csv), rows(&sandbox.ok(&format!("{RUN} --games 6 --out -")).stdout));
    assert_eq!(found.len(), wanted.len());
    for column in rows(&sample("results-1.csv"))[0].keys() {
        assert!(found.iter().zip(&wanted).all(|(found, wanted)| found[column] == wanted[column]), "{column}");
    }
}

#[test]
fn the_page_lists_every_sample() {
    let page = include_str!("../../docs/reference/formats.md");
    for entry in fs::read_dir(FOLDER).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(page.contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
fn a_timed_match_of_format_1_replays_and_resumes() {
    let sandbox = with_results(&sample("timed-1.csv"), &sample("timed-1.manifest.json"));
    sandbox.write("a.moves", sample("timed-1.moves"));
    for file in ["a.csv", "a.moves"] {
        sandbox.ok(&format!("replay {file} --seed 0 --bot dt20 --bot lee"));
    }
    let versus = "versus --bot dt20 --bot lee --rules tetrio --height 8 --pace 1.5 --pace 3.25 --games 4";
    sandbox.ok(&format!("{versus} --out a.csv --resume"));
    assert_eq!(sandbox.read("a.csv"), sandbox.ok(&format!("{versus} --out -")).stdout);
}

#[test]
fn results_of_format_1_join_new_ones_and_resume_from_any_cut() {
    let (csv, manifest) = (sample("results-1.csv"), sample("results-1.manifest.json"));
    let sandbox = with_results(&csv, &manifest);
    sandbox.ok(&format!("{RUN} --seed 4 --games 2 --out b.csv"));
    assert_six_games(&sandbox, &sandbox.ok("merge b.csv a.csv --out -").stdout);
    assert_eq!(sandbox.json("compare a.csv b.csv --json")["bots"][0]["games"], 6);
    sandbox.ok("replay a.csv --seed 3");
    for cut in [1, 2, 3, 30] {
        let sandbox = with_results(&csv[..csv.len() - cut], &manifest);
        sandbox.ok(&format!("{RUN} --games 6 --out a.csv --resume"));
        assert_six_games(&sandbox, &sandbox.read("a.csv"));
    }
}

#[test]
fn columns_and_keys_from_a_later_release_are_passed_over_and_never_lost_in_silence() {
    let csv = sample("results-1.csv").replace('\n', ",7\n").replacen(",7\n", ",finesse\n", 1);
    let manifest = sample("results-1.manifest.json").replace("{\n", "{\"later\": \"7\",\n");
    let sandbox = with_results(&csv, &manifest);
    assert_eq!(sandbox.json("compare a.csv --json")["bots"][0]["games"], 4);
    let merged = sandbox.ok("merge a.csv --out -").stderr;
    assert!(merged.contains("left out") && merged.contains("\"finesse\""), "{merged}");
    assert!(sandbox.ok(&format!("{RUN} --games 6 --out a.csv --resume")).stderr.contains("a.csv.orig"));
    assert_six_games(&sandbox, &sandbox.read("a.csv"));
    assert_eq!(sandbox.read("a.csv.orig"), csv);
}

#[test]
fn a_newer_format_is_refused_in_the_same_words_and_left_as_it_is() {
    let resume = format!("{RUN} --games 6 --out a.csv --resume");
    let csv = sample("results-1.csv").replace(",1\n", ",2\n");
    let (toml, json) = ("later = [1]\nformat = 2\n", r#"{"later": [1], "format": 2}"#);
    for (file, text, command) in [
        ("a.csv", &*csv, "compare a.csv"),
        ("a.csv", &csv.replace(",0,", ",zero,"), "compare a.csv"),
        ("a.csv", &csv, "merge a.csv --out -"),
        ("a.csv", &csv, "replay a.csv --seed 0"),
        ("a.csv", &csv, &resume),
        ("a.manifest.json", json, "merge a.csv --out -"),
        ("a.manifest.json", json, &resume),
        ("a.moves", "tetris-sim record 2\nlater\n", "replay a.moves --seed 0"),
        ("a.toml", toml, "--bot a.toml"),
        ("a.toml", &format!("{toml}bot = \"lee\""), "--bot a.toml"),
        ("a.toml", toml, "rules a.toml"),
        ("a.checkpoint.json", json, "tune --rules research --height 6 --out a.toml --resume"),
        ("a.log", "# tetris-sim protocol log 2: later\n", "--bot lee --protocol-log a.log"),
        ("data/tetris-sim/scores.json", json, "scores"),
    ] {
        let sandbox = with_results(&sample("results-1.csv"), &sample("results-1.manifest.json"));
        fs::create_dir_all(sandbox.path("data/tetris-sim")).unwrap();
        sandbox.write(file, text);
        sandbox.fails(command, 2, "its format is 2, and this release reads up to 1; upgrade tetris-sim");
        assert_eq!(sandbox.read(file), text);
    }
}

/// Whether `new` has every key that `old` has, with a value of the same kind. Any may be `null`.
fn has_shape(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| has_shape(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() <= new.len() && old.iter().zip(new).all(|(old, new)| has_shape(old, new))
        }
        _ => old.is_null() || discriminant(old) == discriminant(new),
    }
}

/// `compare`, `versus` and `estimate` check their samples' values too, in their own tests.
#[test]
fn json_states_its_version_and_keeps_every_key() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("data/tetris-sim")).unwrap();
    sandbox.write("data/tetris-sim/scores.json", sample("scores-1.json"));
    let tune = "tune --rules research --height 4 --objective lines --bot lee --budget 10k --generations 2 \
                --population 4 --final-games 10";
    let served = format!("tbp:'{}' serve --bot lee", env!("CARGO_BIN_EXE_tetris-sim"));
    for (name, arguments, bot) in [
        ("analyze-1.json", "analyze --piece O --width 4", None),
        ("perft-1.json", "perft --queue IO", None),
        ("run-1.json", "--bot lee --bot random --height 6 --games 40 --out a.csv", None),
        ("ranking-1.json", "scores", None),
        ("tune-1.json", tune, None),
        ("check-bot-1.json", "check-bot --timeout 60000 --startup-timeout 60000 --bot", Some(&served)),
    ] {
        let output = sandbox.command(arguments).args(bot).arg("--json").output().unwrap();
        let new: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(new["format"] == 1 && has_shape(&sample(name).parse().unwrap(), &new), "{name}: {new:#}");
    }
}

#[test]
fn a_protocol_log_of_format_1_is_added_to() {
    let (sandbox, old) = (Sandbox::new(), sample("protocol-1.log"));
    sandbox.write("a.log", &old).ok("--bot lee --games 1 --max-pieces 1 --out - --protocol-log a.log");
    assert_eq!(sandbox.read("a.log"), format!("{old}{}\n", old.lines().next().unwrap()));
}
