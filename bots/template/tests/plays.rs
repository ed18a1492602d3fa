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
