//! `--board` and `--garbage-rate`, which are part of a run's identity.

use crate::harness::{Sandbox, rows};

const ROWS: &str = "#########.\n";
/// The same board.
const FUMEN: &str = "v115@bhI8KeAgH";
const RUN: &str = "--bot dt20 --max-pieces 40";

#[test]
fn rows_a_fumen_a_link_and_a_page_give_the_same_results_everywhere() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.txt", ROWS).write("fumen.txt", format!("\u{feff}My board\r\n{FUMEN}\r\n"));
    let link = format!("https://fumen.zui.jp/?{FUMEN}");
    for command in [
        "run --bot dt20 --max-pieces 40 --games 2 --out -",
        "versus --bot dt20 --bot lee --max-pieces 20 --games 2 --out -",
        "watch --bot dt20 --pieces 5 --svg -",
        "analyze --piece I",
    ] {
        let expected = sandbox.ok(&format!("{command} --board rows.txt")).stdout;
        assert_ne!(expected, sandbox.ok(command).stdout, "{command}");
        for board in [FUMEN, &link, "fumen.txt", "v115@vhAAgHbhI8KeAAA --page 2"] {
            assert_eq!(
                sandbox.ok(&format!("{command} --board {board}")).stdout,
                expected,
                "{command} {board}"
            );
        }
    }
}

#[test]
fn an_empty_board_and_a_rate_of_zero_change_nothing() {
    let sandbox = Sandbox::new();
    let csv = |options| sandbox.ok(&format!("{RUN} --games 2 --out - {options}")).stdout;
    assert_eq!(csv("--board v115@vhAAgH --garbage-rate -0"), csv(""));
}

#[test]
fn a_run_resumes_merges_and_compares_only_with_the_same_board_and_rate() {
    for (own, other, difference) in [
        (&*format!("--board {FUMEN}"), "--board v115@bhH8LeAgH", "starting board"),
        ("--garbage-rate 0.25", "--garbage-rate 0.2", "garbage rate"),
    ] {
        let sandbox = Sandbox::new();
        let whole = sandbox.ok(&format!("{RUN} {own} --games 4 --out -")).stdout;
        sandbox.ok(&format!("{RUN} {own} --games 2 --out a.csv"));
        sandbox.ok(&format!("{RUN} {own} --games 2 --seed 2 --out b.csv"));
        assert_eq!(sandbox.ok("merge a.csv b.csv --out -").stdout, whole);
        for has_manifests in [true, false] {
            for other in [other, ""] {
                sandbox.ok(&format!("{RUN} {other} --games 2 --seed 2 --out c.csv --force"));
                if !has_manifests {
                    for manifest in ["a.manifest.json", "c.manifest.json"] {
                        _ = std::fs::remove_file(sandbox.path(manifest));
                    }
                }
                sandbox.fails(&format!("{RUN} {other} --games 4 --out a.csv --resume"), 2, difference);
                sandbox.fails("merge a.csv c.csv --out -", 2, difference);
                sandbox.fails("compare a.csv c.csv", 2, difference);
            }
        }
        for cut in 0..6 {
            sandbox.write("cut.csv", &whole[..whole.len() - cut]);
            sandbox.ok("compare cut.csv");
            sandbox.ok(&format!("{RUN} {own} --games 4 --out cut.csv --resume"));
            assert_eq!(sandbox.read("cut.csv"), whole);
        }
    }
}

#[test]
fn a_game_replays_from_its_manifest_its_record_or_the_board_given_again() {
    for command in ["run --bot dt20 --garbage-rate 0.4", "versus --bot dt20 --bot lee"] {
        let sandbox = Sandbox::new();
        sandbox.write("rows.txt", ROWS);
        sandbox.ok(&format!(
            "{command} --board rows.txt --games 2 --max-pieces 40 --out a.csv --record a.moves"
        ));
        std::fs::remove_file(sandbox.path("rows.txt")).unwrap();
        let moves = |arguments: &str| {
            let listed = sandbox.ok(&format!("replay --seed 0 --moves {arguments}")).stdout;
            listed.lines().filter(|line| !line.contains("matches")).collect::<String>()
        };
        let expected = moves("a.csv");
        assert!(expected.contains(&rows(&sandbox.read("a.csv"))[0]["board_id"]));
        assert_eq!(moves("a.moves"), expected);

        std::fs::remove_file(sandbox.path("a.manifest.json")).unwrap();
        assert_eq!(moves("a.csv --record a.moves"), expected);
        std::fs::remove_file(sandbox.path("a.moves")).unwrap();
        sandbox.fails("replay a.csv --seed 0", 2, "give it with --board");
        assert_eq!(moves(&format!("a.csv --board {FUMEN}")), expected);
        sandbox.fails("replay a.csv --seed 0 --board v115@bhH8LeAgH", 1, "the board_id differs");
    }
}

#[test]
fn a_page_of_an_exported_game_is_the_board_at_that_move() {
    let sandbox = Sandbox::new();
    for width in [10, 6] {
        sandbox.ok(&format!("--bot lee --width {width} --max-pieces 9 --games 1 --out a.csv --force"));
        let fumen = sandbox.ok("replay a.csv --seed 0 --fumen").stdout;
        let before = rows(&sandbox.read("a.csv")).remove(0);
        sandbox.write("game.txt", fumen);
        sandbox
            .ok(&format!("{RUN} --width {width} --board game.txt --page 10 --games 1 --out b.csv --force"));
        let manifest: serde_json::Value = sandbox.read("b.manifest.json").parse().unwrap();
        let cells = manifest["settings"]["board"]["rows"].to_string().matches('#').count();
        assert_eq!(cells, 9 * 4 - width * before["lines"].parse::<usize>().unwrap());
    }
}

#[test]
fn mistakes_are_named_and_the_board_file_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.txt", ROWS);
    for (arguments, message) in [
        ("--bot lee --board rows.txt --out rows.txt --force", "rows.txt"),
        ("watch --board rows.txt --svg rows.txt", "rows.txt"),
        ("--bot lee --board rows.txt --width 8", "rows.txt, line 1"),
        ("--bot lee --board rows.txt --page 2", "only a fumen has pages"),
        ("--bot lee --page 2", "--board"),
        ("--bot lee --garbage-rate 5", "from 0 to 4"),
        ("--bot lee --garbage-rate nan", "from 0 to 4"),
        ("watch --bot lee --bot dt20 --garbage-rate 1 --svg -", "is for one bot"),
    ] {
        sandbox.fails(arguments, 2, message);
    }
    assert_eq!(sandbox.read("rows.txt"), ROWS);
}
