//! Our own bots, served.

use std::fs::File;

use serde_json::{Value, json};

use super::{PATIENT, logged, play, run, served};
use crate::harness::{Finished, Sandbox, rows};

#[test]
fn a_served_bot_makes_the_same_moves_as_in_process() {
    for (rules, bot) in [
        ("guideline", "heuristic"),
        ("guideline", "random"),
        ("guideline", "beam:nodes=300"),
        ("guideline --set preview=1 --set pieces=TSZ", "lookahead"),
        ("classic --width 6 --height 40", "lee"),
        ("research --height 5", "heuristic"),
        ("pivot", "random"),
        ("sprint --set goal_lines=5", "heuristic"),
        ("nes --set start_level=0 --set lines_per_level=1", "heuristic"),
    ] {
        let sandbox = Sandbox::new();
        let options = format!("--rules {rules} --seed 3 --games 2 --max-pieces 40 --out a.csv {PATIENT}");
        let labelled = format!("{options} --bot {bot} --label own --label served --protocol-log log");
        assert_eq!(run(&sandbox, &labelled, &served(bot)).status, Some(0), "{rules}");
        let starts = logged(&sandbox, "log", ">").into_iter().filter(|message| message["type"] == "start");
        assert_eq!(starts.count(), 2, "{rules}");

        // The served bot is replayed against its row, and its moves are compared with those of the other bot.
        let own = sandbox.ok("replay a.csv --seed 4 --moves --bot own").stdout;
        let external = run(&sandbox, &format!("replay a.csv --seed 4 --moves {PATIENT}"), &served(bot));
        let moves =
            |text: &str| text.lines().skip(1).filter(|line| !line.contains("a.csv")).collect::<String>();
        assert!(
            external.status == Some(0) && moves(&own) == moves(&external.stdout),
            "{own}\n{}",
            external.stdout
        );
    }
}

#[test]
fn a_served_match_is_the_same_and_each_bot_is_told_early_and_started_again_only_for_garbage() {
    let (sandbox, bots) = (Sandbox::new(), ["beam:nodes=300", "beam:nodes=200"]);
    let options =
        format!("versus --games 2 --threads 1 --max-pieces 60 --label a --label b --out - {PATIENT}");
    let own = sandbox.ok(&format!("{options} --bot {} --bot {}", bots[0], bots[1]));
    let mut command = sandbox.command(&format!("{options} --protocol-log log"));
    command.args(bots.map(|bot| format!("--bot=tbp:{}", served(bot))));
    let external = Finished::from(command.output().unwrap());
    let results = |csv| {
        rows(csv)
            .into_iter()
            .map(|row| ["bot", "pieces", "score", "attack", "end"].map(|key| row[key].clone()))
    };
    assert!(results(&own.stdout).eq(results(&external.stdout)), "{own:#?} {external:#?}");

    let sent = logged(&sandbox, "log", ">");
    let has_garbage = |message: &&Value| message["pending_garbage"].as_u64() > Some(0);
    let restarts = sent.iter().filter(|message| message["tetris_sim"]["pieces"].as_u64() > Some(0)).count();
    assert!((1..=sent.iter().filter(has_garbage).count()).contains(&restarts), "{restarts}");

    // One process is sent its next turn before the other is asked.
    let log = sandbox.read("log");
    let entries: Vec<Vec<&str>> = log.lines().map(|line| line.splitn(4, ' ').collect()).collect();
    let told =
        entries.windows(2).filter(|pair| pair[0][3].contains("new_piece") && pair[1][3].contains("suggest"));
    assert!(told.clone().count() > 100 && told.into_iter().all(|pair| pair[0][1] != pair[1][1]));
}

#[test]
fn a_new_process_serves_a_seed_as_a_used_one_does() {
    let last = |seeds| play(&Sandbox::new(), seeds, &served("random"), 0).pop();
    assert_eq!(last("--seed 7 --games 1"), last("--seed 0 --games 8"));
}

fn converse(lines: &[String]) -> Finished {
    let sandbox = Sandbox::new();
    sandbox.write("input", lines.join("\r\n"));
    let input = File::open(sandbox.path("input")).unwrap();
    sandbox.command("serve --bot dellacherie").stdin(input).output().unwrap().into()
}

/// Four rows that an upright I in the last column clears.
fn start(queue: &str) -> Value {
    let board: Vec<Vec<_>> =
        (0..40).map(|y| (0..10).map(|x| (y < 4 && x < 9).then_some("J")).collect()).collect();
    let queue: Vec<char> = queue.chars().collect();
    json!({"type": "start", "hold": null, "queue": queue, "combo": 0, "back_to_back": false, "board": board})
}

fn play_at(piece: &str, orientation: &str, x: i64, y: i64) -> Value {
    let location = json!({"type": piece, "orientation": orientation, "x": x, "y": y});
    json!({"type": "play", "move": {"location": location, "spin": "none"}})
}

#[test]
fn a_front_end_without_the_extension_gets_only_standard_messages() {
    let suggest = json!({"type": "suggest"});
    let messages = [
        json!({"type": "rules"}),
        json!({"type": "from_a_later_version"}),
        start("OI"),
        suggest.clone(),
        play_at("I", "west", 9, 1),
        suggest.clone(),
        json!({"type": "new_piece", "piece": "O"}),
        suggest.clone(),
        json!({"type": "stop"}),
        start(&"IOTSZJL".repeat(3)),
        suggest,
        json!({"type": "quit"}),
    ];
    let finished = converse(&messages.map(|message| message.to_string() + "\n"));
    let replies: Vec<Value> = finished.stdout.lines().map(|line| line.parse().unwrap()).collect();
    let suggestion = |play: Value| json!({"type": "suggestion", "moves": [play["move"]]});
    assert!(finished.status == Some(0) && replies[0]["type"] == "info" && replies[1]["type"] == "ready");
    let (tetris, none) = (suggestion(play_at("I", "east", 9, 2)), json!({"type": "suggestion", "moves": []}));
    assert_eq!(replies[2..], [tetris.clone(), none, suggestion(play_at("O", "north", 0, 0)), tetris]);
}

#[test]
fn an_invalid_message_is_rejected_with_its_line() {
    let with = |key: &str, value: Value| {
        let mut start = start("T");
        start[key] = value;
        start.to_string()
    };
    for (message, cause) in [
        ("hello".to_owned(), "not a JSON object"),
        (" ".repeat(5 << 20), "at most 4 MiB"),
        (with("queue", json!(["X"])), "is not a piece"),
        (with("queue", json!(vec!["T"; 10_001])), "at most 10000 pieces"),
        (with("combo", json!(-1)), "malformed"),
        (with("board", json!([[null]])), "row 0 has 1 cells, not 10"),
        (with("board", json!([vec!["G"; 10]])), "row 0 is full"),
        (with("tetris_sim", json!({"lines": u64::MAX})), "too large"),
        (play_at("S", "north", 4, 4).to_string(), "S is neither the piece to play nor"),
        (play_at("T", "north", 4, 0).to_string(), "overlaps"),
        (play_at("T", "north", 4, 62).to_string(), "overlaps"),
        (play_at("T", "north", -4, 0).to_string(), "outside the board"),
    ] {
        let Finished { status, stderr, .. } = converse(&[start("TI").to_string(), message]);
        assert!(
            status == Some(2) && stderr.contains("line 2") && stderr.contains(cause),
            "{cause}: {stderr}"
        );
    }
}

#[test]
fn rules_of_a_later_release_are_unsupported() {
    let finished = converse(&[json!({"type": "rules", "tetris_sim": {"format": 99}}).to_string()]);
    assert!(finished.stdout.contains("unsupported_rules") && finished.stderr.contains("99"), "{finished:#?}");
}

#[test]
fn lines_may_end_in_lf_crlf_or_cr_and_are_counted_alike() {
    for end in ["\n", "\r\n", "\r"] {
        let lines = [r#"{"type":"rules"}"#, "", &start("I").to_string(), r#"{"type":"suggest"}"#, "hello"];
        let Finished { stdout, stderr, .. } = converse(&[lines.join(end)]);
        assert!(stdout.contains("location") && stderr.contains("line 5"), "{end:?}: {stdout} {stderr}");
    }
}

#[test]
fn a_served_bot_is_told_the_goal_and_the_garbage_and_plays_the_same_game() {
    for options in ["--rules cheese --set goal_garbage=12", "--board v115@bhI8KeAgH --garbage-rate 0.3"] {
        let sandbox = Sandbox::new();
        let common = "--games 1 --max-pieces 80 --bot dt20 --out a.csv --protocol-log log";
        assert_eq!(run(&sandbox, &format!("{options} {common} {PATIENT}"), &served("dt20")).status, Some(0));
        let games = rows(&sandbox.read("a.csv"));
        for column in ["pieces", "score", "end", "peak_height", "garbage_cleared"] {
            assert_eq!(games[0][column], games[1][column], "{options}: {column}");
        }
        let sent = logged(&sandbox, "log", ">");
        let last = &sent.iter().rfind(|message| message["type"] == "start").unwrap()["tetris_sim"];
        assert!(
            last["garbage_rows"].as_u64() > Some(0) && last["garbage_cleared"].as_u64() > Some(0),
            "{last}"
        );
        assert_eq!(sent[0]["tetris_sim"]["goal_garbage"] == 12, options.contains("cheese"));
    }
}
