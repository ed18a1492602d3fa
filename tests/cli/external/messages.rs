//! What a bot is told.

use serde_json::{Value, json};

use super::{PATIENT, logged, play, run, sandbox};

fn types(messages: &[Value]) -> String {
    messages.iter().map(|message| message["type"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_plain_bot_gets_the_messages_of_the_specification_and_nothing_more() {
    let sandbox = sandbox();
    let options = format!("--rules guideline --games 2 --max-pieces 15 --protocol-log log {PATIENT}");
    let rows = play(&sandbox, &options, "python3 plain.py", 0);
    assert!(rows.iter().all(|row| row["pieces"] == "15"));

    let sent = logged(&sandbox, "log", ">");
    assert_eq!(sent[0], json!({"type": "rules", "randomizer": "seven_bag"}));
    let empty = vec![[(); 10]; 40];
    let start = json!({
        "type": "start", "hold": null, "queue": ["O", "L", "J", "S", "Z", "I"], "combo": 0, "back_to_back": false,
        "board": empty, "randomizer": {"type": "seven_bag", "bag_state": ["T"]},
    });
    assert_eq!((&sent[1], &sent[2]), (&start, &json!({"type": "suggest"})));
    assert!(sent.iter().all(|message| message["move"]["hold"].is_null()));

    // Each game has one `start`, and one first hold, which uses two pieces.
    let types = types(&sent);
    assert!(types.contains("stop rules start"), "{types}");
    let count = |messages| types.matches(messages).count();
    assert_eq!([count("start"), count("play new_piece new_piece suggest"), count("suggest")], [2, 2, 30]);
    assert!(types.ends_with("stop quit"), "{types}");
}

#[test]
fn a_fixed_sequence_is_not_called_a_bag() {
    let sandbox = sandbox();
    sandbox.write("pieces", "TTTIIOTTLL");
    let options = format!("--rules guideline --sequence pieces --protocol-log log {PATIENT}");
    assert_eq!(play(&sandbox, &options, "python3 plain.py", 0)[0]["end"], "sequence_end");
    let sent = logged(&sandbox, "log", ">");
    assert!(sent[0]["randomizer"] == "unknown" && sent[1]["randomizer"] == json!({"type": "unknown"}));
    assert_eq!(types(&sent).matches("start").count(), 1);
}

#[test]
fn the_short_example_plays_as_the_bot_whose_weights_it_has() {
    for rules in ["research --height 8", "guideline", "nes"] {
        let options = format!("--rules {rules} --games 1 --max-pieces 60 --bot dellacherie {PATIENT}");
        let rows = play(&sandbox(), &options, "python3 greedy.py", 0);
        for column in ["pieces", "lines", "score", "singles", "end"] {
            assert_eq!(rows[0][column], rows[1][column], "{rules}");
        }
    }
}

#[test]
fn the_extension_offers_the_moves_and_features_that_analyze_shows() {
    let sandbox = sandbox();
    sandbox.write("board", "####......\n###...####\n####.#####");
    let options = "analyze --rules guideline --board board --piece T --preview I --json --protocol-log log";
    let analysis: Value = run(&sandbox, options, "python3 greedy.py").stdout.parse().unwrap();
    let sent = logged(&sandbox, "log", ">");
    assert!(sent[0]["tetris_sim"]["name"] == "guideline" && sent[0]["tetris_sim"]["preview"] == 5);
    let (offers, placements) =
        (sent[2]["moves"].as_array().unwrap(), analysis["placements"].as_array().unwrap());
    assert_eq!(offers.len(), placements.len());
    for placement in placements {
        let offer = offers.iter().find(|offer| offer["cells"] == placement["cells"]).unwrap();
        for (name, value) in placement["features"].as_object().unwrap() {
            assert_eq!(offer["features"][name].as_f64(), value.as_f64(), "{name}");
        }
    }
    let double = offers.iter().find(|offer| offer["lines"] == 2).unwrap();
    assert!(double["spin"] == "full" && double["attack"] == 4 && double["score"] == 1200, "{double}");
}

#[test]
fn a_row_is_replayed_only_with_the_command_given_again() {
    let sandbox = sandbox();
    let bot = "python3 mock.py";
    let played = run(&sandbox, "--bot lee --label a --label b --games 1 --max-pieces 9 --out a.csv", bot);
    assert_eq!(played.status, Some(0));
    sandbox.fails("replay a.csv --seed 0 --bot b", 2, "a command found in a file is never run");
    let replayed = run(&sandbox, "replay a.csv --seed 0", bot);
    assert!(
        replayed.stdout.starts_with("b on seed 0") && replayed.stdout.contains("matches"),
        "{replayed:#?}"
    );
    assert_eq!(replayed.stderr, "");
}
