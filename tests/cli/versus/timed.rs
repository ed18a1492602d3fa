//! Matches with a clock, and matches in shards.

use crate::harness::{Sandbox, rows};

const BOTS: &str = "--bot beam2:nodes=200 --bot dt20";

#[test]
fn a_timed_match_replays_from_its_rows_and_from_its_record() {
    for settings in ["--rules ppt", "--rules tetrio --pace 1.5 --pace 3.25", "--rules jstris", "--pace 2"] {
        let sandbox = Sandbox::new();
        let report =
            sandbox.json(&format!("versus {BOTS} {settings} --games 1 --out a.csv --record a.moves --json"));
        assert!(report["bots"][0]["attack_per_minute"].as_f64() > Some(0.0), "{settings}");
        assert_eq!(sandbox.json("compare a.csv --json")["bots"], report["bots"]);
        let rows = rows(&sandbox.read("a.csv"));
        assert!(
            rows.iter()
                .all(|row| row["frames"] != "0" && row["pace"].is_empty() != settings.contains("--pace"))
        );
        let [from_rows, from_record] =
            ["a.csv", "a.moves"].map(|file| sandbox.ok(&format!("replay {file} --seed 0")));
        assert!(from_rows.stdout.contains("top_out") && from_record.stdout.contains("top_out"));
    }
}

#[test]
fn only_games_with_a_clock_have_its_columns() {
    let sandbox = Sandbox::new();
    let run =
        |rules: &str| sandbox.ok(&format!("--bot dt20 --rules {rules} --games 1 --max-pieces 10 --out -"));
    assert!(!run("guideline").stdout.contains("frames"));
    let timed = run("tetrio");
    assert_eq!(rows(&timed.stdout)[0]["frames"], "240");
    assert!(timed.stderr.contains("attack per minute"));
}

#[test]
fn another_pace_is_another_match() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("versus {BOTS} --pace 2 --games 2 --out a.csv"));
    sandbox.ok(&format!("versus {BOTS} --pace 3 --games 2 --seed 1 --out b.csv"));
    sandbox.fails(&format!("versus {BOTS} --pace 3 --games 4 --out a.csv --resume"), 2, "the pace");
    sandbox.fails("merge a.csv b.csv --out c.csv", 2, "the pace");
    sandbox.fails("compare a.csv b.csv", 2, "the pace");
    sandbox.fails(&format!("versus {BOTS} --pace 0"), 2, "from 0.1 to 60");
}

#[test]
fn the_shards_of_a_tournament_merge_into_its_bytes() {
    for (more, games, shards) in [("--bot lee --pace 3", 7, 3), ("--rules ppt", 4, 3), ("", 6, 2)] {
        let sandbox = Sandbox::new();
        let versus =
            format!("versus --bot dt10 --bot random {more} --height 8 --max-pieces 60 --games {games}");
        let whole = sandbox.ok(&format!("{versus} --out -")).stdout;
        let parts: Vec<_> = (1..=shards).map(|index| format!("{index}.csv")).collect();
        for (index, part) in (1..).zip(&parts) {
            sandbox.ok(&format!("{versus} --shard {index}/{shards} --out {part}"));
        }
        sandbox.fails(&format!("merge {} --out all.csv", parts[1..].join(" ")), 2, "missing");
        sandbox.ok(&format!("merge {} --out all.csv", parts.join(" ")));
        assert_eq!(sandbox.read("all.csv"), whole);
        sandbox.ok(&format!("{versus} --out all.csv --resume"));
        assert_eq!(sandbox.read("all.csv"), whole);

        (1..=shards)
            .for_each(|index| std::fs::remove_file(sandbox.path(&format!("{index}.manifest.json"))).unwrap());
        assert_eq!(sandbox.ok(&format!("merge {} --out -", parts.join(" "))).stdout, whole);
    }
}

#[test]
#[cfg(unix)]
fn a_served_bot_sees_the_clock_the_attacks_and_the_chain() {
    let sandbox = Sandbox::new();
    let served = format!("tbp:{} serve --bot beam2:nodes=200", env!("CARGO_BIN_EXE_tetris-sim"));
    for settings in ["--rules ppt", "--rules tetrio:margin_time=5 --pace 2 --pace 3"] {
        let play = |bot: &str| {
            let mut command =
                sandbox.command(&format!("versus {settings} --games 4 --out - --bot beam:nodes=200 --bot"));
            let csv = String::from_utf8(command.arg(bot).output().unwrap().stdout).unwrap();
            rows(&csv)
                .iter()
                .map(|row| ["frames", "attack", "result"].map(|key| row[key].clone()))
                .collect::<Vec<_>>()
        };
        let in_process = play("beam2:nodes=200");
        assert_eq!((play(&served), in_process.len()), (in_process, 8));
    }
}

#[test]
fn tuning_for_wins_needs_an_opponent_and_resumes_only_against_it() {
    let sandbox = Sandbox::new();
    let tune =
        "tune --bot lee --rules ppt --height 8 --budget 2k --generations 2 --population 4 --final-games 10";
    let result = sandbox.json(&format!("{tune} --opponent random --out a.toml --json"));
    assert_eq!((&result["objective"], result["tuned"]["mean"].as_f64()), (&"wins".into(), Some(100.0)));
    sandbox.fails(&format!("{tune} --opponent dt20 --out a.toml --resume"), 2, "opponent");
    sandbox.fails(&format!("{tune} --objective wins --out b.toml"), 2, "needs an opponent");
}
