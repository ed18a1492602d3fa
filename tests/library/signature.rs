//! A hash of every move that the built-in bots make. Any change to play changes it.
//!
//! Rules, bot and seed fix a game for good, so a line of the file may be added but never changed.

use tetris_sim::{Evaluator, Game, Registry, Rules, View};

const GAMES: u64 = 6;
const MAX_PIECES: u64 = 400;

fn signature(bot: &str, rules: &Rules, evaluator: Evaluator) -> String {
    let player = Registry::builtin().find(bot).unwrap();
    let (mut hash, mut pieces, mut score) = (0xcbf2_9ce4_8422_2325_u64, 0, 0);
    for seed in 0..GAMES {
        let (mut game, mut bot) = (Game::new(rules, seed), player.factory().make(rules, seed));
        while let Some(view) = View::new(&game, evaluator).filter(|view| view.totals().pieces < MAX_PIECES) {
            let chosen = bot.choose(&view).unwrap();
            for (x, y) in chosen.placement().cells() {
                hash = (hash ^ (16 * y + x) as u64).wrapping_mul(0x0100_0000_01b3);
            }
            game.play(chosen).unwrap();
        }
        (pieces, score) = (pieces + game.totals().pieces, score + game.totals().score);
    }
    format!("{pieces} {score} {hash:016x}")
}

#[test]
fn every_back_end_plays_the_moves_on_record() {
    let mut changed = Vec::new();
    for line in include_str!("../data/signature.txt").lines().filter(|line| !line.starts_with('#')) {
        let [bot, rules, width, height, ..] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let sized =
            Rules::preset(rules).unwrap().with_size(width.parse().unwrap(), height.parse().unwrap()).unwrap();
        for evaluator in Evaluator::available() {
            let played = format!("{bot} {rules} {width} {height} {}", signature(bot, &sized, evaluator));
            if played != line {
                changed.push(format!("{}: {played}", evaluator.name()));
            }
        }
    }
    assert!(changed.is_empty(), "play differs from tests/data/signature.txt:\n{}", changed.join("\n"));
}
