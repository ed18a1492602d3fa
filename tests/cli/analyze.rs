//! `analyze`.

use serde_json::json;

use crate::harness::Sandbox;

const WELL: &str = "#########.\n#########.\n";

#[test]
fn placements_are_ranked_with_every_feature() {
    let sandbox = Sandbox::new();
    let analysis =
        sandbox.write("well.txt", WELL).json("analyze --board well.txt --piece i --bot dellacherie --json");
    let placements = analysis["placements"].as_array().unwrap();
    assert_eq!(placements.len(), 17);
    assert!(placements.is_sorted_by(|a, b| a["value"].as_f64() >= b["value"].as_f64()));

    // Landing 1.5, 4 eroded cells, 2 transitions in each of 20 rows and 1 in each of 10 columns.
    let best = &placements[0];
    assert_eq!(best["cells"], json!([[9, 0], [9, 1], [9, 2], [9, 3]]));
    assert_eq!((&best["lines"], &best["value"], &best["chosen"]), (&json!(2), &json!(-47.5), &json!(true)));
    assert_eq!(best["features"].as_object().unwrap().len(), tetris_sim::Feature::ALL.len());
}

#[test]
fn the_text_draws_the_move_and_says_why_it_won() {
    let sandbox = Sandbox::new();
    let text = sandbox
        .write("well.txt", WELL)
        .ok("analyze --board well.txt --piece I --bot dellacherie --draw 1")
        .stdout;
    assert!(text.contains(" 2 . . . . . . . . . I\n 1 # # # # # # # # # I <\n"), "{text}");
    assert!(text.contains("Move 1 beats move 2 by ") && text.contains("eroded_cells +4.00"), "{text}");
}

#[test]
fn a_bot_without_values_has_its_choice_first() {
    let placements = Sandbox::new().json("analyze --piece O --bot random --json")["placements"].clone();
    assert_eq!((&placements[0]["chosen"], &placements[0]["value"]), (&json!(true), &json!(null)));
}

#[test]
fn a_topped_out_board_has_no_placements() {
    let sandbox = Sandbox::new();
    let command = "analyze --board full.txt --piece O --width 4 --height 4";
    assert!(sandbox.write("full.txt", "#.#.\n".repeat(4)).ok(command).stdout.contains("no legal placement"));
    assert_eq!(sandbox.json(&format!("{command} --json"))["placements"], json!([]));
}
