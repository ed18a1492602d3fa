use fumen::Fumen;

use super::QUICK;
use crate::harness::{Sandbox, in_first_layout, rows};

/// A sandbox with a match in `a.csv`, and its report.
fn played() -> (Sandbox, serde_json::Value) {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("versus --bot dt10 --bot lee {QUICK} --games 30 --out a.csv --json"));
    (sandbox, report)
}

#[test]
fn compare_gives_the_same_report_after_a_spreadsheet_has_sorted_the_rows() {
    let (sandbox, report) = played();
    assert_eq!(sandbox.json("compare a.csv --json"), report);
    let csv = sandbox.read("a.csv").replace(",win,on,", ",Win,ON,").replace(',', ";");
    let mut lines: Vec<_> = csv.lines().collect();
    lines[1..].sort_unstable();
    sandbox.write("b.csv", format!("\u{feff}My match\r\n\r\n{}\r\n", lines.join("\r\n")));
    assert_eq!(sandbox.json("compare b.csv --json"), report);
}

#[test]
fn compare_joins_files_and_counts_each_whole_game_once() {
    let (sandbox, report) = played();
    let versus = format!("versus --bot dt10 --bot lee {QUICK}");
    sandbox.ok(&format!("{versus} --games 20 --out b.csv"));
    let rest = sandbox.ok(&format!("{versus} --games 15 --seed 8 --out -")).stdout;
    sandbox.write("c.csv", &rest[..rest.len() - 2]);
    let joined = sandbox.json("compare b.csv c.csv --json");
    assert_eq!(joined["pairs"], report["pairs"]);
    let warnings = joined["warnings"].to_string();
    assert!(warnings.contains("left out 2 rows") && warnings.contains("left out (4)"), "{warnings}");

    sandbox.ok(&format!("{versus} --games 2 --seed 99 --garbage off --out race.csv"));
    sandbox.fails("compare a.csv race.csv", 2, "garbage off); pass --allow-mixed");
    sandbox.write("d.csv", sandbox.read("a.csv").replacen(",loss,", ",win,", 1));
    sandbox.fails("compare d.csv", 2, "does not fit that of the opponent");
}

#[test]
fn a_match_that_went_otherwise_on_the_same_seeds_counts_only_when_mixing_is_allowed() {
    let sandbox = Sandbox::new();
    let csv = |results: [&str; 2]| {
        let game = |seed, [first, second]: [&str; 2], winner: &str| {
            let [own, other] = if winner == first {
                ["9,opponent_out,win", "8,top_out,loss"]
            } else {
                ["8,top_out,loss", "9,opponent_out,win"]
            };
            format!("{first},{seed},0,0,{own},{second},on,0\n{second},{seed},0,0,{other},{first},on,1\n")
        };
        let games =
            (0..3).map(|seed| game(seed, ["a", "b"], results[0]) + &game(seed, ["b", "a"], results[1]));
        "bot,seed,lines,score,pieces,end,result,opponent,garbage,seat\n".to_owned()
            + &games.collect::<String>()
    };
    sandbox.write("a.csv", csv(["a", "a"])).write("b.csv", csv(["a", "b"])).write("c.csv", csv(["a", "b"]));
    sandbox.fails("compare a.csv b.csv", 2, "or pass --allow-mixed");
    let report = sandbox.json("compare a.csv b.csv c.csv --allow-mixed --json");
    assert_eq!([report["wins"].to_string(), report["pentanomial"].to_string()], ["[9,3]", "[0,0,3,0,3]"]);
    assert!(report["warnings"].to_string().contains("may be too narrow"), "{report}");
}

#[test]
fn the_page_draws_the_interval_of_each_pair() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("versus --bot random --bot dt10 --bot lee {QUICK} --games 20 --out a.csv"));
    sandbox.ok("compare a.csv --html a.html");
    let page = sandbox.read("a.html");
    assert_eq!(page.matches("<circle").count(), 3);
    assert!(page.contains(r#"aria-label="dt10 against random: 100.0%, better""#), "{page}");
    assert!(page.contains(r#"<circle cx="100.00%""#) && page.contains(r#"class="parity" x1="50.00%""#));
}

#[test]
fn versus_rows_are_never_taken_for_those_of_a_run() {
    let (sandbox, _) = played();
    let both = format!("--bot dt10 --bot lee {QUICK} --games 30");
    sandbox.ok(&format!("{both} --out run.csv"));
    sandbox.fails("compare a.csv run.csv", 2, "run.csv, line 2: games of `versus` and of `run`");
    sandbox.fails("compare run.csv a.csv", 2, "a.csv, line 2: games of `versus` and of `run`");
    sandbox.fails("compare a.csv --metric score", 2, "judged by who won");
    sandbox.fails("merge a.csv run.csv --out b.csv", 2, "the job is `versus` in a.csv");
    sandbox.fails(&format!("{both} --out a.csv --resume"), 2, "is `versus` in the file, but `run` now");
    sandbox.write("bare.csv", sandbox.read("a.csv"));
    sandbox.fails(&format!("{both} --out bare.csv --resume"), 2, "is `versus` in this row");
    sandbox.fails(&format!("versus {both} --out run.csv --resume"), 2, "is `run` in the file");
    sandbox.write("cut.csv", sandbox.read("a.csv").replace("opponent,result,garbage,seat", "a,b,c,d"));
    sandbox.fails("compare cut.csv", 2, "needs its columns opponent");
}

#[test]
fn names_stay_text_in_the_csv_and_in_every_report() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "versus --bot dt10 --bot random --label =1+1 --label <b>,\"v2\" {QUICK} --games 20 --out a.csv"
    ));
    assert_eq!(rows(&sandbox.read("a.csv"))[1]["opponent"], "'=1+1");
    let pair = &sandbox.json("compare a.csv --json --html a.html")["pairs"][0];
    assert_eq!([&pair["a"], &pair["b"]], ["=1+1", "<b>,\"v2\""]);
    assert!(sandbox.read("a.html").contains("&lt;b&gt;") && !sandbox.read("a.html").contains("<b>"));
    assert!(sandbox.ok("compare a.csv --markdown").stdout.contains(r"\<b\>"));
    sandbox.fails("compare a.csv --fail-if-worse", 1, "is worse than =1+1");
}

#[test]
fn a_versus_game_replays_from_its_rows_alone_with_its_garbage() {
    let sandbox = Sandbox::new();
    let versus =
        format!("versus --bot dt10 --bot lee --bot lee {QUICK} --set line_attack=[1,2,3,4] --games 4");
    sandbox.write("a.csv", sandbox.ok(&format!("{versus} --out -")).stdout);
    let games =
        |picks: &str| sandbox.ok(&format!("replay a.csv --seed 1 {picks}")).stdout.matches("matches").count();
    assert_eq!(["", "--bot lee#2", "--bot lee --bot dt10"].map(games), [6, 4, 1]);
    sandbox.fails("replay a.csv --seed 1 --bot lee --fumen", 2, "with --bot for each seat");

    let game = "replay a.csv --seed 1 --bot dt10 --bot lee";
    let (listed, fumens) =
        (sandbox.ok(&format!("{game} --moves")).stdout, sandbox.ok(&format!("{game} --fumen")).stdout);
    let moves: Vec<Vec<_>> = listed
        .lines()
        .skip(3)
        .take_while(|line| !line.is_empty())
        .map(|line| line.split_whitespace().collect())
        .collect();
    let mut garbage = 0;
    for (seat, fumen) in fumens.lines().enumerate() {
        let own: Vec<_> = moves.iter().filter(|words| words[0] == seat.to_string()).collect();
        let entered: usize = own.iter().map(|words| words[12].parse::<usize>().unwrap()).sum();
        let lines: usize = own.last().unwrap()[9].parse().unwrap();
        let last = Fumen::decode(fumen).unwrap().pages.pop().unwrap().field;
        let cells = last.iter().flatten().filter(|&&cell| cell != fumen::CellColor::Empty).count();
        assert_eq!(cells, 4 * own.len() + 9 * entered - 10 * lines);
        garbage += entered;
    }
    assert!(garbage > 0 && fumens.lines().count() == 2);
}

#[test]
fn the_frozen_samples_are_still_read_and_written() {
    let sandbox = Sandbox::new();
    let csv = include_str!("../../data/formats/versus-1.csv");
    let manifest = include_str!("../../data/formats/versus-1.manifest.json");
    sandbox.write("a.csv", csv).write("a.manifest.json", manifest);
    let versus = format!("versus --bot dt10 --bot lee {QUICK} --games 4");
    let frozen: serde_json::Value = include_str!("../../data/formats/versus-1.json").parse().unwrap();
    let report = sandbox.json(&format!("{versus} --out a.csv --resume --json"));
    for (key, value) in frozen.as_object().unwrap() {
        assert!(report.get(key).is_some_and(|now| now == value || !value.is_u64()), "{key}");
    }
    assert_eq!(in_first_layout(&sandbox.ok(&format!("{versus} --out -")).stdout), csv);
    sandbox.write("b.csv", csv.replace(",,1,", ",,2,")).fails("compare b.csv", 2, "upgrade tetris-sim");
}
