//! Checks that every accepted input can be played.

use std::sync::LazyLock;

use super::BOTS;
use crate::bot::{Player, View};
use crate::engine::{Effect, Game, Garbage, Key, LiveGame, Random, Turn};
use crate::eval::Evaluator;
use crate::tbp;

pub(super) static PLAYERS: LazyLock<[Player; 3]> = LazyLock::new(|| {
    ["heuristic", "lookahead:width=2", "beam:nodes=300"].map(|spec| BOTS.find(spec).expect("it is built in"))
});

/// Plays the game with each kind of built-in bot, with keys, and over the protocol.
pub(super) fn every_way(game: &Game<'_>, seed: u64) {
    let mut game = game.clone();
    by_keys(game.clone(), seed);
    for (player, moves) in PLAYERS.iter().zip([8, 1, 2]) {
        by_bot(&mut game, player, moves, seed);
    }
    tbp::fuzz::round_trip(&game);
}

/// Checks that the bot's moves are legal. Some garbage arrives between them.
pub(super) fn by_bot(game: &mut Game<'_>, player: &Player, moves: u64, seed: u64) {
    let (mut bot, mut garbage) = (player.factory().make(game.position().rules(), seed), Garbage::new(seed));
    for _ in 0..moves {
        let Some(view) = View::new(game, Evaluator::default()) else { return };
        let chosen = bot.choose(&view).expect("a built-in bot always has a move");
        let clear = game.play(chosen).expect("a built-in bot's move is legal");
        game.settle(clear, &mut garbage);
        game.receive(u32::from(seed.wrapping_add(game.totals().pieces).is_multiple_of(5)));
    }
}

fn by_keys(game: Game<'_>, seed: u64) {
    use Key::*;
    const KEYS: [Key; 8] = [Left, Right, Clockwise, Anticlockwise, SoftDrop, HardDrop, Hold, Wait];
    let (before, mut locks) = (game.totals().pieces, 0);
    let (mut live, mut random) = (LiveGame::new(game), Random::new(seed));
    for _ in 0..200 {
        let key = *random.choose(&KEYS).expect("there are keys");
        let effect = if random.below(4) == 0 { live.key_down(key) } else { live.press(key) };
        locks += u64::from(matches!(effect, Effect::Locked(_)));
        if random.below(4) == 0 {
            live.key_up(key);
        }
        assert_eq!(live.falling().is_some(), matches!(live.turn(), Turn::Play(_)));
        let _ = (live.ghost(), live.quiet_frames());
    }
    assert_eq!(live.game().totals().pieces, before + locks);
}

/// A seed that changes with the input.
pub(super) fn seed_of(bytes: &[u8]) -> u64 {
    bytes.iter().map(|&byte| u64::from(byte)).sum()
}
