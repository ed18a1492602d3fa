//! `replay`.

use fumen::{CellColor, Fumen};
use tetris_sim::Rules;

use crate::harness::{Sandbox, rows};

/// The words of each line that `--moves` prints for a move.
fn moves(stdout: &str) -> Vec<Vec<&str>> {
    let table = stdout.lines().skip_while(|line| !line.contains("dealt")).skip(1);
    table.take_while(|line| !line.is_empty()).map(|line| line.split_whitespace().collect()).collect()
}

#[test]
fn rows_replay_under_every_rule_set_and_their_fumens_hold_the_moves() {
    let presets = Rules::presets().map(|rules| (format!("--rules {}", rules.name()), rules.has_hold()));
    let others = [("--width 6 --height 8".to_owned(), false), ("--set hold=once".to_owned(), true)];
    let sandbox = Sandbox::new();
    for (options, can_hold) in presets.chain(others) {
        sandbox
            .ok(&format!("--bot dt20 --bot random {options} --games 2 --max-pieces 90 --out a.csv --force"));
        for row in &rows(&sandbox.read("a.csv"))[2..] {
            let replay = format!("replay a.csv --seed 1 --bot {}", row["bot"]);
            let listed = sandbox.ok(&format!("{replay} --moves")).stdout;
            let moves = moves(&listed);
            let last = moves.last().unwrap();
            assert_eq!([last[0], last[8], last[9]], ["pieces", "lines", "score"].map(|column| &row[column]));
            assert_eq!(moves.iter().any(|words| words[2] == "hold"), can_hold, "{options}");

            // The fumen's own rules for locking and clearing must lead from each page to the next.
            let pages = Fumen::decode(sandbox.ok(&format!("{replay} --fumen")).stdout.trim()).unwrap().pages;
            assert_eq!(pages.len(), moves.len() + 1);
            for (pair, words) in pages.windows(2).zip(&moves).filter(|(pair, _)| pair[0].piece.is_some()) {
                let entered = if options.ends_with("cheese") { words[11].parse().unwrap() } else { 0 };
                let (locked, next) = (pair[0].next_page().field, &pair[1].field);
                assert_eq!(locked[..19 - entered], next[entered..19], "{options}, {words:?}");
                assert_eq!(format!("{:?}", pair[0].piece.unwrap().kind), words[3]);
                let alone = fumen::Page { piece: pair[0].piece, ..Default::default() }.next_page().field;
                let filled = (0..230).filter(|i| alone[i / 10][i % 10] != CellColor::Empty);
                assert_eq!(filled.map(|i| format!("{},{}", i % 10, i / 10)).collect::<Vec<_>>(), words[4..8]);
            }
        }
    }
}

#[test]
fn the_last_boards_are_drawn_and_a_moved_sequence_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("pieces.txt", "OOI").ok("--bot dt20 --width 4 --sequence pieces.txt --out a.csv");
    let expected = "\
dt20 on seed 0 under classic, 4x20

   move 2        move 3        end
 1 # # O O <   1 . . . .     1 . . . .
 0 # # O O <   0 I I I I <   0 . . . .
   0 1 2 3       0 1 2 3       0 1 2 3

3 pieces, 3 lines, score 500, sequence_end
The replay matches a.csv, line 2.
";
    assert_eq!(sandbox.ok("replay a.csv --seed 0").stdout, expected);
    std::fs::rename(sandbox.path("pieces.txt"), sandbox.path("moved.txt")).unwrap();
    sandbox.fails("replay a.csv --seed 0", 2, "give it with --sequence");
    assert_eq!(sandbox.ok("replay a.csv --seed 0 --sequence moved.txt").stdout, expected);
}

#[test]
fn a_row_that_differs_fails_and_the_column_is_named() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot dt20 --height 40 --max-pieces 50 --games 1 --out a.csv");
    let csv = sandbox.read("a.csv");
    let lines = &rows(&csv)[0]["lines"];
    sandbox.write("a.csv", csv.replace(&format!(",50,{lines},"), ",50,999,"));
    sandbox.fails("replay a.csv --seed 0", 1, &format!("line 2: lines is 999 in the row, but {lines} now"));
    // Without a cap, this bot would play for years.
    sandbox.write("a.csv", csv.replace("piece_limit,,10,40,50", "top_out,,10,40,none"));
    sandbox.fails("replay a.csv --seed 0", 1, "end is top_out in the row, but piece_limit now");
    sandbox.write("a.csv", csv.replace("piece_limit,,10,40,50", "timeout,,10,40,none"));
    assert!(sandbox.ok("replay a.csv --seed 0").stdout.contains("only the moves before it were checked"));
    sandbox.fails("replay a.csv --seed 9", 2, "no row has seed 9; the lowest is 0");
}

#[test]
fn the_manifest_replaces_changed_files_and_without_it_the_error_names_the_flag() {
    let sandbox = Sandbox::new();
    let (weights, rules) = ("[weights]\nholes = -4.3\nlanding_height = -1.1", "height = 8\npreview = 2");
    sandbox.write("w.toml", weights).write("r.toml", rules).ok("--bot w.toml --rules r.toml --out a.csv");
    let before = sandbox.ok("replay a.csv --seed 5").stdout;
    sandbox.write("w.toml", "[weights]\nholes = 1").write("r.toml", "randomizer = \"bag\"");
    assert_eq!(sandbox.ok("replay a.csv --seed 5").stdout, before);

    std::fs::remove_file(sandbox.path("a.manifest.json")).unwrap();
    sandbox.write("old-w.toml", weights).write("old-r.toml", rules);
    sandbox.fails("replay a.csv --seed 5", 2, "give them with --rules");
    sandbox.fails("replay a.csv --seed 5 --rules old-r.toml", 2, "give it with --bot");
    sandbox.fails("replay a.csv --seed 5 --rules old-r.toml --bot w.toml", 1, "the bot_id differs");
    let given = sandbox.ok("replay a.csv --seed 5 --rules old-r.toml --bot old-w.toml").stdout;
    assert_eq!(given.replace("old-r", "r"), before);
}

#[test]
fn each_bot_is_replayed_unless_one_is_chosen_by_label_or_spec() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot dt10 --bot lee --label new --label old --height 6 --games 3 --out a.csv");
    let [both, new, old] =
        ["", "--bot new", "--bot lee"].map(|bot| sandbox.ok(&format!("replay a.csv --seed 2 {bot}")).stdout);
    assert_eq!(both, format!("{new}\n{old}"));
    sandbox.fails("replay a.csv --seed 2 --bot bcts", 2, "its bots are \"new\", \"old\"");
    sandbox.fails("replay a.csv --seed 2 --fumen", 2, "choose one of");
}

#[test]
fn a_command_found_in_a_file_is_never_run() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot random --label mine --games 1 --out a.csv");
    let manifest = sandbox.read("a.manifest.json");
    sandbox.write("a.manifest.json", manifest.replace(r#""spec": "random""#, r#""spec": "tbp:touch ran""#));
    sandbox.write("b.csv", sandbox.read("a.csv").replace("mine", "TBP:touch ran"));
    for file in ["a.csv", "a.csv --bot mine", "b.csv"] {
        sandbox.fails(&format!("replay {file} --seed 0"), 2, "a command found in a file is never run");
    }
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_table_with_only_the_main_columns_replays() {
    let sandbox = Sandbox::new();
    let row = &rows(&sandbox.ok("--bot lee --max-pieces 70 --seed 3 --games 1 --out -").stdout)[0];
    let cells = ["end", "score", "lines", "pieces", "seed", "bot"].map(|column| row[column].as_str());
    sandbox.write("a.csv", format!("\u{feff}End;Score;Lines;Pieces;Seed;Bot\r\n{}\r\n", cells.join(";")));
    assert!(sandbox.ok("replay a.csv --seed 3").stdout.contains("The replay matches"));
}

#[test]
fn a_fumen_can_be_the_end_of_a_game_and_says_what_does_not_fit() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot random --height 40 --games 1 --out tall.csv");
    let [all, end] =
        ["", "--last 3"].map(|last| sandbox.ok(&format!("replay tall.csv --seed 0 --fumen {last}")));
    assert!(end.stderr.contains("a fumen has 23 rows"));
    let [all, end] = [all, end].map(|printed| Fumen::decode(printed.stdout.trim()).unwrap().pages);
    assert_eq!(end, all[all.len() - 4..]);
    sandbox.ok("--bot random --width 11 --games 1 --out wide.csv");
    sandbox.fails("replay wide.csv --seed 0 --fumen", 2, "a fumen is 10 columns wide");
}
