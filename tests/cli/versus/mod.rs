//! `versus`, and what the other subcommands make of its files.

mod files;
#[cfg(unix)]
mod forfeits;
mod timed;

use serde_json::{Value, json};

use crate::harness::{Sandbox, rows};

/// Rules under which garbage decides a game within a few hundred quick pieces.
pub const QUICK: &str = "--rules classic --height 7 --set attack=true";

fn count(value: &Value) -> u64 {
    value.as_array().map_or_else(|| value.as_u64().unwrap(), |values| values.iter().map(count).sum())
}

#[test]
fn each_seed_is_played_from_both_seats_and_the_report_counts_the_rows() {
    let sandbox = Sandbox::new();
    let report =
        sandbox.json(&format!("versus --bot dt10 --bot lee {QUICK} --games 20 --seed 5 --out a.csv --json"));
    let rows = rows(&sandbox.read("a.csv"));
    let places: Vec<_> = rows
        .iter()
        .map(|row| ["seed", "bot", "seat", "opponent"].map(|key| &row[key][..]).join(" "))
        .collect();
    assert_eq!(places[..5], ["5 dt10 0 lee", "5 lee 1 dt10", "5 lee 0 dt10", "5 dt10 1 lee", "6 dt10 0 lee"]);
    assert!(rows.len() == 40 && rows.chunks(2).all(|game| game[0]["pieces"] == game[1]["pieces"]));

    for (side, bot) in ["dt10", "lee"].into_iter().enumerate() {
        let own = || rows.iter().filter(|row| row["bot"] == bot);
        let sum = |column: &str| own().map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>();
        assert_eq!(report["wins"][side], own().filter(|row| row["result"] == "win").count());
        assert_eq!(report["attack_per_piece"][side], sum("attack") / sum("pieces"));
    }
    assert_eq!((count(&report["wins"]) + count(&report["draws"]), &report["forfeits"]), (20, &json!([0, 0])));
    let score = (count(&report["wins"][0]) as f64 + count(&report["draws"]) as f64 / 2.0) / 20.0;
    assert_eq!(report["win_rate"], score);
    assert!((report["elo"].as_f64().unwrap() - 400.0 * (score / (1.0 - score)).log10()).abs() < 1e-9);
}

#[test]
fn a_race_has_the_games_of_a_run_and_the_longer_one_wins() {
    let sandbox = Sandbox::new();
    let both = "--bot dt10 --bot lee --rules classic --height 6 --out -";
    let alone = rows(&sandbox.ok(&format!("{both} --games 10")).stdout);
    let race = rows(&sandbox.ok(&format!("versus {both} --games 20")).stdout);
    for (alone, race) in alone.chunks(2).zip(race.chunks(4)) {
        for (own, row) in [0, 1, 1, 0].into_iter().zip(race) {
            assert!(
                alone[own].iter().all(|(column, value)| row[column] == *value) && row["garbage"] == "off"
            );
            let [mine, theirs] = [own, 1 - own].map(|bot| alone[bot]["pieces"].parse::<u64>().unwrap());
            assert_eq!(row["result"], ["loss", "draw", "win"][(mine.cmp(&theirs) as i8 + 1) as usize]);
        }
    }
}

#[test]
fn a_bot_can_play_itself_under_the_default_rules_and_draws_at_the_cap() {
    let report = Sandbox::new().json("versus --bot dt20 --bot dt20 --games 2 --max-pieces 30 --json");
    assert_eq!([&report["bots"][0]["bot"], &report["bots"][1]["bot"]], ["dt20", "dt20#2"]);
    assert_eq!(
        (&report["garbage"], count(&report["draws_at_cap"]), &report["elo"]),
        (&json!(true), 2, &json!(0.0))
    );
    assert!(report["win_rate_low"].as_f64().unwrap() < 0.2 && report["verdict"] == "inconclusive");
}

#[test]
fn a_sweep_has_a_bound_but_no_elo_and_one_game_decides_nothing() {
    let sandbox = Sandbox::new();
    let [sweep, one] = [40, 1]
        .map(|games| sandbox.json(&format!("versus --bot dt10 --bot random {QUICK} --games {games} --json")));
    assert!(
        sweep["elo"].is_null() && sweep["elo_high"].is_null() && sweep["elo_low"].as_f64().unwrap() > 0.0
    );
    assert_eq!([&sweep["verdict"], &one["verdict"]], ["a", "inconclusive"]);
    assert!(one["games"] == 1 && one["warnings"][0].as_str().unwrap().contains("no return game"));
}

#[test]
fn a_round_robin_rates_every_bot_and_corrects_for_its_pairs() {
    let sandbox = Sandbox::new();
    let versus = format!("versus --bot lee --bot random --bot dt10 {QUICK} --games 30");
    let report = sandbox.json(&format!("{versus} --json"));
    let bots = report["bots"].as_array().unwrap();
    assert_eq!(bots.iter().map(|bot| count(&bot["rank"])).collect::<Vec<_>>(), [2, 3, 1]);
    assert!(bots[1]["elo"].is_null() && bots[1]["elo_high"].as_f64().unwrap() < 0.0);
    assert!(report["games"] == 90 && bots[2]["elo"].as_f64().unwrap() > 0.0);
    let sweep = &report["pairs"][0];
    assert!((sweep["p_corrected"].as_f64().unwrap() / sweep["p"].as_f64().unwrap() - 3.0).abs() < 1e-9);
    let text = sandbox.ok(&versus).stdout;
    assert!(
        text.lines().any(|line| line.split_whitespace().eq(["3", "random", "0.0%", "0.0%", "-"])),
        "{text}"
    );
}

#[test]
fn the_csv_is_the_same_for_any_threads_and_after_a_cut_at_any_byte() {
    let sandbox = Sandbox::new();
    let versus = format!("versus --bot dt10 --bot lee --bot bcts {QUICK} --max-pieces 60 --games 3");
    let whole = sandbox.ok(&format!("{versus} --threads 1 --out -")).stdout;
    for cut in (0..whole.len()).step_by(173).chain([whole.len() - 1, whole.len()]) {
        sandbox.write("a.csv", &whole[..cut]).ok(&format!("{versus} --threads 3 --out a.csv --resume"));
        assert_eq!(sandbox.read("a.csv"), whole, "cut at {cut}");
    }
    sandbox.fails(
        &format!("{versus} --garbage off --out a.csv --resume"),
        2,
        "garbage is on in the file, but off now",
    );
    let fewer = versus.replace("--games 3", "--games 2");
    sandbox.fails(&format!("{fewer} --out a.csv --resume"), 2, "increase the number of games");
    assert_eq!(sandbox.read("a.csv"), whole);
}

#[test]
fn the_sequential_test_stops_at_the_same_whole_seed_with_or_without_a_break() {
    let sandbox = Sandbox::new();
    let versus = format!("versus --bot lee --bot dt10 {QUICK} --until-decided --json");
    let whole = sandbox.json(&format!("{versus} --out a.csv"));
    assert!(
        whole["verdict"] == "b" && whole["test"] == "sequential" && count(&whole["games"]).is_multiple_of(2)
    );
    sandbox.ok(&format!("{versus} --games 7 --out b.csv"));
    assert_eq!(sandbox.json(&format!("{versus} --out b.csv --resume")), whole);
    assert_eq!(sandbox.read("a.csv"), sandbox.read("b.csv"));
    assert_eq!(sandbox.json("compare a.csv --json"), whole);
}

#[test]
fn options_that_make_no_match_are_refused_before_any_file_is_made() {
    let sandbox = Sandbox::new();
    for (options, message) in [
        ("", "from 2 to 20 bots"),
        ("--bot lee --rules classic --garbage on", "add --set attack=true"),
        ("--bot lee --games 0", "at least 1"),
        ("--bot lee --label a --label a", "two bots are called \"a\""),
        ("--bot lee --json --out -", "choose one"),
        ("--bot lee --seed 18446744073709551615 --games 3", "overflow"),
    ] {
        sandbox.fails(&format!("versus --bot dt10 {options}"), 2, message);
    }
    assert!(sandbox.list(".").is_empty());
}
