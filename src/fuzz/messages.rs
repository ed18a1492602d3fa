//! Targets for the two ends of the protocol.

use std::sync::LazyLock;

use super::Verdict;
use super::play::{PLAYERS, seed_of};
use crate::cancel::Cancel;
use crate::engine::{Game, Position, Rules};
use crate::tbp;

pub(super) fn conversations() -> Vec<String> {
    let plain = r#"{"type":"rules"}
{"type":"start","hold":null,"queue":["T","I","O"],"combo":1,"back_to_back":true,"randomizer":{"type":"seven_bag","bag_state":["S","Z"]},"board":[["G","G","G","G","G","G","G",null,null,null]]}
{"type":"suggest"}
{"type":"play","move":{"location":{"type":"T","orientation":"north","x":8,"y":0},"spin":"full"}}
{"type":"new_piece","piece":"S"}
{"type":"suggest"}
{"type":"stop"}
"#;
    let extended = r#"{"type":"rules","tetris_sim":{"name":"mine","base":"guideline","width":4,"height":6,"preview":2,"pieces":"IOT","levels":"rising","combo_score":50}}
{"type":"start","hold":"I","queue":["O","T","I","O"],"combo":3,"board":[["G","G",null,null]],"tetris_sim":{"seed":1,"bag":["T"],"pieces":9,"lines":3,"score":300,"clears":[3,0,0,0],"attack":0}}
{"type":"suggest","pending_garbage":2}
{"type":"play","move":{"location":{"type":"O","orientation":"north","x":2,"y":0},"hold":false}}
{"type":"new_piece","piece":"T"}
{"type":"suggest","pending_garbage":0}
{"type":"quit"}
"#;
    vec![plain.to_owned(), extended.to_owned()]
}

/// A served bot never fails, and writes only whole lines of JSON.
pub(super) fn to_bot(bytes: &[u8]) -> Verdict {
    let mut replies = Vec::new();
    let served = tbp::serve(
        &PLAYERS[seed_of(bytes) as usize % PLAYERS.len()],
        None,
        bytes,
        &mut replies,
        &Cancel::new(),
        drop,
    );
    for line in replies.split_inclusive(|&byte| byte == b'\n') {
        assert!(line.ends_with(b"\n") && serde_json::from_slice::<serde_json::Value>(line).is_ok());
    }
    served.map_err(|error| error.as_input().unwrap_or_else(|| panic!("{error:?}")).clone())
}

pub(super) fn replies() -> Vec<String> {
    let replies = r#"{"type":"info","name":"mine","version":1.5,"author":null,"features":["tetris_sim"]}
{"type":"error","reason":"unsupported_rules"}
{"type":"suggestion","moves":[{"location":{"type":"T","orientation":"south","x":4,"y":1},"spin":"full"}]}
{"type":"suggestion","moves":[7,{"location":{"type":"I","orientation":"east","x":9,"y":4},"spin":"mini","hold":true}]}"#;
    replies.lines().map(str::to_owned).collect()
}

pub(super) fn from_bot(bytes: &[u8]) -> Verdict {
    static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::preset("guideline").expect("it is a preset"));
    let slot = Position::parse(&RULES, "####......\n###...####\n####.#####")?;
    tbp::fuzz::read_reply(bytes, &Game::from_sequence(slot, "TI".parse()?));
    Ok(())
}
