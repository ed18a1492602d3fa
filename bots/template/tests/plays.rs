//! The template has the whole command line.

use std::process::Command;

/// The `pieces` to `tetrises` columns of one game.
fn totals(bot: &str) -> Vec<String> {
    let arguments = ["--bot", bot, "--games", "1", "--max-pieces", "500", "--out", "-"];
    let output = Command::new(env!("CARGO_BIN_EXE_my-tetris-bot")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let csv = String::from_utf8(output.stdout).unwrap();
    csv.lines().nth(1).unwrap().split(',').skip(3).take(7).map(str::to_owned).collect()
}

#[test]
fn it_plays_as_dt20_until_it_has_a_penalty() {
    assert_eq!(totals("mine:penalty=0"), totals("dt20"));
    assert_ne!(totals("mine:penalty=5"), totals("dt20"));
}

#[test]
fn tuning_lowers_a_harmful_penalty_and_writes_a_file_that_plays() {
    let out = format!("{}/penalty.toml", env!("CARGO_TARGET_TMPDIR"));
    let job = "tune --bot mine:penalty=30 --params penalty --height 6 --objective lines --budget 100k \
               --generations 10 --final-games 10 --force --out";
    let mut program = Command::new(env!("CARGO_BIN_EXE_my-tetris-bot"));
    let output = program.args(job.split_whitespace()).arg(&out).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let file = std::fs::read_to_string(&out).unwrap();
    let spec = file.split('"').nth(1).unwrap();
    // The bot treats any negative penalty as 0.
    assert!(spec.strip_prefix("mine:penalty=").unwrap().parse::<f64>().unwrap() < 3.0, "{spec}");
    assert_eq!(totals(&out), totals(spec));
}

#[test]
fn its_feature_works_by_name() {
    assert_ne!(totals("dt20:centre_height=-20"), totals("dt20"));
    let command = "analyze --piece O --bot dt20:centre_height=-20";
    let output = Command::new(env!("CARGO_BIN_EXE_my-tetris-bot")).args(command.split(' ')).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("centre_height"), "{output:?}");
}
