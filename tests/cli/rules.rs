//! Rule sets from the command line.

use crate::harness::{Sandbox, rows};

/// The first column of a listing.
fn listed(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let listing = sandbox.ok(command).stdout;
    let entries = listing.lines().skip(1).take_while(|line| !line.is_empty());
    entries
        .filter_map(|line| line.split(' ').next())
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_bot_plays_every_preset_and_the_results_compare() {
    let sandbox = Sandbox::new();
    let (bots, presets) = (listed(&sandbox, "bots"), listed(&sandbox, "rules"));
    assert!(bots.len() >= 8 && presets.len() >= 10, "{bots:?} {presets:?}");
    let small_search = |bot: &str| match bot {
        "beam" | "beam2" => ":nodes=1000",
        "maxout" => ":depth=2",
        _ => "",
    };
    let bot_options: String = bots.iter().map(|bot| format!("--bot {bot}{} ", small_search(bot))).collect();
    for preset in presets {
        sandbox.ok(&format!("{bot_options} --rules {preset} --games 2 --max-pieces 80 --out {preset}.csv"));
        for row in rows(&sandbox.read(&format!("{preset}.csv"))) {
            assert!(["top_out", "piece_limit"].contains(&&*row["end"]) && row["rules"] == preset, "{row:?}");
        }
        let comparison = sandbox.json(&format!("compare {preset}.csv --metric score --json"));
        assert_eq!(comparison["bots"].as_array().unwrap().len(), bots.len());
        let analysis = sandbox.json(&format!("analyze --rules {preset} --piece S --json"));
        assert_eq!(analysis["placements"].as_array().unwrap().len(), 17, "{preset}");
    }
}

#[test]
fn a_printed_preset_plays_the_same_games_and_an_edit_matches_set() {
    let sandbox = Sandbox::new();
    let games = |rules: &str| {
        let mut rows =
            rows(&sandbox.ok(&format!("--bot lee --games 2 --max-pieces 100 --out - {rules}")).stdout);
        let names: Vec<_> = rows.iter_mut().map(|row| row.remove("rules").unwrap()).collect();
        (names[0].clone(), rows)
    };
    let printed = sandbox.ok("rules guideline").stdout;
    sandbox.write("same.toml", &printed).write("edited.toml", printed.replace("\"bag\"", "\"history\""));

    let (_, preset) = games("--rules guideline");
    assert_eq!(games("--rules same.toml").1, preset);
    let (name, set) = games("--rules guideline --set Randomizer=History");
    assert_eq!(name, "guideline:randomizer=history");
    assert_ne!(set, preset);
    for rules in [&name, "edited.toml", "same.toml:randomizer=history"] {
        assert_eq!(games(&format!("--rules {rules}")).1, set, "{rules}");
    }
    sandbox.fails(
        "--bot lee --rules same.toml:preview=1 --out same.toml --force",
        2,
        "the run reads this file",
    );
}

#[test]
fn only_rules_with_attack_fill_its_column() {
    let attack = |rules: &str| -> u64 {
        let run = Sandbox::new().ok(&format!("--bot heuristic --games 1 --max-pieces 200 --out - {rules}"));
        rows(&run.stdout)[0]["attack"].parse().unwrap()
    };
    assert_eq!(attack("--rules classic"), 0);
    assert!(attack("--rules guideline") > 0 && attack("--set attack=true") > 0);
}

#[test]
fn a_game_stops_at_the_line_limit() {
    let run = Sandbox::new().ok("--bot heuristic --rules nes --set line_limit=30 --games 3 --out -");
    for row in rows(&run.stdout) {
        assert!(row["end"] == "line_limit" && (30..34).contains(&row["lines"].parse().unwrap()), "{row:?}");
    }
}

#[test]
fn a_piece_that_tops_out_at_the_piece_limit_is_a_death() {
    let sandbox = Sandbox::new();
    let game = |cap: &str| {
        rows(&sandbox.ok(&format!("--bot random --rules pivot --games 1 --max-pieces {cap} --out -")).stdout)
    };
    assert_eq!(game(&game("none")[0]["pieces"])[0]["end"], "top_out");
}

#[test]
fn analyze_shows_holds_spins_and_what_they_earn() {
    let sandbox = Sandbox::new();
    sandbox.write("slot.txt", "###.......\n##...#####\n###.#####.\n");
    let analysis = sandbox.json("analyze --rules guideline --board slot.txt --piece O --hold T --json");
    let best = &analysis["placements"][0];
    let earned =
        ["piece", "hold", "spin", "lines", "score", "attack", "loses"].map(|key| best[key].to_string());
    assert_eq!(earned.join(" "), r#""T" true "full" 1 800 2 false"#);
    sandbox.fails("analyze --piece O --hold T", 2, "--hold needs rules that have one");
}

#[test]
fn analyze_ranks_the_moves_that_lose_last() {
    let sandbox = Sandbox::new();
    sandbox.write("tower.txt", "...#......\n".repeat(20));
    let analysis = sandbox.json("analyze --rules nes --board tower.txt --piece I --json");
    let placements = analysis["placements"].as_array().unwrap();
    let (last, others) = placements.split_last().unwrap();
    assert!(last["loses"] == true && last["features"].is_null() && last["value"].is_null(), "{last}");
    assert!(!others.is_empty() && others.iter().all(|placement| placement["loses"] == false));
    assert!(sandbox.ok("analyze --rules nes --board tower.txt --piece I").stdout.contains("6,19 loses"));
}

#[test]
fn a_bad_setting_is_rejected_by_name_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "base = \"box\"\n\nhold = \"once\"\n");
    for (options, message) in [
        ("--set prevue=2", "unknown key \"prevue\"; did you mean \"preview\"?"),
        ("--set preview", "write it as key=value"),
        ("--rules sz --set randomizer=nes", "randomizer = \"nes\" cannot go with pieces = \"SZ\""),
        ("--rules mine.toml", "mine.toml, line 3: hold = \"once\" cannot go with preview = 0"),
    ] {
        sandbox.fails(&format!("--bot lee {options}"), 2, message);
    }
    assert_eq!(sandbox.list("."), ["mine.toml"]);
}
