//! Targets for what people type. Whatever parses must print, parse back the same, and be playable.

use std::sync::LazyLock;

use super::play::{by_bot, every_way, seed_of};
use super::support::in_file;
use super::{BOTS, Verdict};
use crate::bot::{Player, spec};
use crate::engine::{Game, Piece, Position, Rules, Sequence};
use crate::eval::Weights;
use crate::input::InputError;
use crate::input::encoding::decode;
use crate::input::number::parse_count;
use crate::results::shard::Shard;
use crate::tbp::ExternalBot;

static PRESETS: LazyLock<Vec<Rules>> = LazyLock::new(|| Rules::presets().collect());

fn some_preset(bytes: &[u8]) -> &'static Rules {
    &PRESETS[seed_of(bytes) as usize % PRESETS.len()]
}

fn owned<const N: usize>(samples: [&str; N]) -> Vec<String> {
    samples.map(str::to_owned).into()
}

/// A command-line argument. One that could name a file in another folder is skipped.
fn argument(bytes: &[u8]) -> Result<&str, InputError> {
    let word = str::from_utf8(bytes).ok().filter(|word| !word.contains(['/', '\\']));
    word.ok_or_else(|| InputError::new("not tried"))
}

pub(super) fn specs() -> Vec<String> {
    owned([
        "dt20:holes=-1.5e3, Landing Height=2",
        "lookahead:depth=2;width=1k",
        "beam:nodes=300",
        "random",
        "tbp:python3 'my bot.py' \"a b\"",
    ])
}

/// A command is only split into words, and never run.
pub(super) fn spec(bytes: &[u8]) -> Verdict {
    let typed = argument(bytes)?;
    if ExternalBot::is_spec(typed) {
        return ExternalBot::parse(typed).map(|bot| assert!(!bot.command().is_empty()));
    }
    let player = BOTS.find(typed)?;
    let saved = in_file("bot.toml", spec::to_toml(typed).as_bytes());
    assert_eq!(BOTS.find(&saved.to_string_lossy()).map(|again| again.id()), Ok(player.id()));
    check_player(&player, bytes);
    Ok(())
}

pub(super) fn bot_file(bytes: &[u8]) -> Verdict {
    let player = BOTS.find(&in_file("bot.toml", bytes).to_string_lossy())?;
    check_player(&player, bytes);
    Ok(())
}

fn check_player(player: &Player, bytes: &[u8]) {
    if let Some(weights) = player.weights() {
        assert_eq!(Weights::parse(&weights.to_toml()).as_ref(), Ok(weights));
    }
    // Valid parameters can make a search take hours, so only small searches are played.
    let is_at_most =
        |key, most| player.parameters().get(key).is_none_or(|n| n.parse().is_ok_and(|n: u64| n <= most));
    if is_at_most("nodes", 300) && (player.parameters().contains_key("nodes") || is_at_most("depth", 2)) {
        by_bot(&mut Game::new(some_preset(bytes), 0), player, 2, seed_of(bytes));
    }
}

pub(super) fn boards() -> Vec<String> {
    let tower = "#.##..#.##\n.####.#...\n".repeat(9);
    owned([
        "```\n[[0. 1. 1. 0. 0. 0. 0. 0. 0. 0.]\n [1. 1. 1. 0. 1. 1. 1. 1. 1. 1.]]\n```",
        "   1 played\n 1 # T T T . . . . . . <- a note\n 0 # # T # # # . # # #\n   0 1 2 3 4 5 6 7 8 9\n",
        "My board\n\n####......\n###...####\n####.#####\n",
        "|J_________|\r\nj;.;X;G;.;.;#;#;#;#",
        &tower,
        "https://fumen.zui.jp/?v115@9gA8Qpg0DeRpg0A8AeglwhQ4hlzhQ4whg0wwwhAtBe?glAtglQpwhwwQ4DeQpAtwhBeQ4QpwhglQ4PkMvhA5yA",
        "v110@dessIwQpA3Yi8e8egbgbQpkzssgbYiA38eIw8ekzkzssIw8e0l0lgbQp0l8essr2C7eCh7Df5BAAA",
    ])
}

pub(super) fn board(bytes: &[u8]) -> Verdict {
    let (rules, seed) = (some_preset(bytes), seed_of(bytes));
    let rules = rules.clone().with_size(10, 18 + seed as usize % 7)?;
    let position = Position::parse(&rules, &decode(bytes)?)?;
    assert_eq!(
        Position::parse(&rules, &position.board().to_string()).map(|again| *again.board()),
        Ok(*position.board())
    );
    every_way(&Game::from_position(position, seed), seed);
    Ok(())
}

pub(super) fn sequences() -> Vec<String> {
    owned(["IOTSZJLIIOOTT\n", "Opening pieces\ni, o; t  # a note\n[\"S\", \"Z\"]"])
}

/// The library plays any pieces under any rules.
pub(super) fn sequence(bytes: &[u8]) -> Verdict {
    let (text, rules) = (decode(bytes)?, some_preset(bytes));
    let sequence: Sequence = text.parse()?;
    let letters: String = sequence.pieces().iter().map(|piece| piece.letter()).collect();
    assert_eq!(letters.parse().as_ref(), Ok(&sequence));
    let is_dealt = |piece: &Piece| rules.pieces().contains(piece);
    let under_rules = Sequence::parser(Some(rules)).parse(&text, &mut Vec::new());
    assert_eq!(under_rules.is_ok(), sequence.pieces().iter().all(is_dealt));
    every_way(&Game::from_sequence(Position::new(rules), sequence), seed_of(bytes));
    Ok(())
}

pub(super) fn rule_files() -> Vec<String> {
    let uncommented = |rules: &Rules| {
        let toml = rules.to_toml();
        toml.lines().filter(|line| line.contains(" = ")).flat_map(|line| [line, "\n"]).collect()
    };
    let typed = "My rules\nbase: guideline\nHold = True; # why\nline scores = [1, 2, 3, 4]\npieces = \u{201c}IOT\u{201d}";
    PRESETS.iter().map(uncommented).chain([typed.to_owned()]).collect()
}

pub(super) fn rules(bytes: &[u8]) -> Verdict {
    check_rules(&Rules::parse("mine", &decode(bytes)?)?, bytes);
    Ok(())
}

pub(super) fn rule_specs() -> Vec<String> {
    owned([
        "nes:start_level=19,line_limit=230,tap_rate=30,height=40,width=4,max_level=999,lines_per_level=1",
        "guideline:width=16,height=4,preview=14,hold=swap,line_scores=1,2,3,1M,back_to_back_factor=10",
        "classic:pieces=I,width=4,randomizer=history,movement=timed,gravity=0.001,top_out=overlap",
        "staged:rotation=srs,movement=reachable,t_spins=true,attack=on,combo_attack=100,gravity_factor=0.5",
        "box:pieces=O,randomizer=bag,width=4,height=5,levels=nes,score_multiplier=nes,key_repeat=1 1",
    ])
}

/// The name of a rule set goes in the `rules` column, so it must give the same rules again.
pub(super) fn settings(bytes: &[u8]) -> Verdict {
    let rules = Rules::find(argument(bytes)?)?;
    assert_eq!(Rules::find(rules.name()).as_ref(), Ok(&rules));
    check_rules(&rules, bytes);
    Ok(())
}

fn check_rules(rules: &Rules, bytes: &[u8]) {
    assert_eq!(Rules::parse(rules.name(), &rules.to_toml()).as_ref(), Ok(rules));
    every_way(&Game::new(rules, seed_of(bytes)), seed_of(bytes));
}

pub(super) fn counts() -> Vec<String> {
    owned(["10,000", "1.5M", "1.8446744073709551615e19", "+10_000", "2/8"])
}

pub(super) fn count(bytes: &[u8]) -> Verdict {
    let typed = &*String::from_utf8_lossy(bytes);
    if let Ok(shard) = typed.parse::<Shard>() {
        assert_eq!(shard.to_string().parse(), Ok(shard));
        return Ok(());
    }
    let count = parse_count(typed)?;
    assert_eq!(parse_count(&count.to_string()), Ok(count));
    // Where the standard library reads a number too, it is the same one.
    if let Ok(number) = typed.trim().parse::<f64>() {
        assert_eq!(count as f64, number);
    }
    Ok(())
}
