use serde_json::json;

use crate::harness::Sandbox;

#[test]
fn perft_prints_a_count_for_each_depth() {
    let printed = Sandbox::new().ok("perft --rules guideline --queue iol").stdout;
    assert_eq!(
        printed,
        "depth  piece  nodes\n    1  I         17\n    2  O        153\n    3  L      5,266\n"
    );
}

#[test]
fn perft_reads_a_board_and_counts_spins_when_asked() {
    let sandbox = Sandbox::new();
    sandbox.write("tucks.txt", "..###...##\n..........\n#.....#...\n##.##.#..#\n##.####.##\n");
    let command = "perft --rules guideline --queue SZT --board tucks.txt --json";
    assert_eq!(sandbox.json(command)["nodes"], json!([25, 633, 30816]));
    assert_eq!(sandbox.json(&format!("{command} --spins"))["nodes"], json!([25, 633, 31239]));
}

#[test]
fn perft_rejects_a_queue_that_it_cannot_count() {
    let sandbox = Sandbox::new();
    sandbox.fails("perft --queue IOX", 2, "\"X\" is not a piece");
    sandbox.fails("perft --rules six-piece --queue IT", 2, "has T, which \"six-piece\" does not deal");
    sandbox.fails(&format!("perft --queue {}", "I".repeat(65)), 2, "the maximum is 64");
}

#[test]
fn perft_warns_about_spins_that_the_rules_do_not_have() {
    assert!(Sandbox::new().ok("perft --queue T --spins").stderr.contains("has no T-spins"));
}

#[test]
fn a_board_may_reach_into_the_hidden_rows_only_where_play_can_continue_there() {
    let sandbox = Sandbox::new();
    sandbox.write("tower.txt", "#.........\n".repeat(21)).write("spire.txt", "#.........\n".repeat(41));
    assert_eq!(
        sandbox.json("perft --rules guideline --queue O --board tower.txt --json")["nodes"],
        json!([8])
    );
    sandbox.fails("perft --rules pivot --queue O --board tower.txt", 2, "the stack is 21 rows high");
    sandbox.fails("perft --rules guideline --queue O --board spire.txt", 2, "with 20 hidden rows");
}
