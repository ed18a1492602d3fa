//! Extreme settings, and the options that change only the speed.

use crate::harness::{Finished, Sandbox};

/// `src/engine/timed/tests.rs` limits the work that each of these moves takes.
#[test]
fn beam_plays_timed_movement_with_kicks_as_version_0_1_0_did() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot beam:nodes=1000 --rules guideline --set movement=timed --set lock_delay=0 \
                --games 1 --max-pieces 4 --record timed.moves --out -");
    let record = sandbox.read("timed.moves");
    assert!(record.contains("\nO0i0 ^J0a0 ^L2f0 ^S0a1\n"), "{record}");
}

#[test]
fn perft_gives_the_same_counts_on_the_scalar_back_end() {
    let perft = Sandbox::new().json("perft --rules guideline --queue IOL --backend scalar --json");
    assert_eq!(perft["nodes"], serde_json::json!([17, 153, 5266]));
}

#[test]
fn an_environment_variable_turns_avx512_off() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("--bot lee --games 1 --max-pieces 5 --out a.csv");
    let run = Finished::from(command.env("TETRIS_SIM_NO_AVX512", "1").output().unwrap());
    assert_eq!(run.status, Some(0), "{run:#?}");

    let mut names = tetris_sim::Evaluator::available().map(tetris_sim::Evaluator::name);
    let expected = names.find(|&name| name != "avx512").unwrap();
    let manifest = sandbox.read("a.manifest.json");
    assert!(manifest.contains(&format!("\"backend\": \"{expected}\"")), "{manifest}");
}
