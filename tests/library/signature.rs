//! Hashes of every move that the built-in bots make. Any change to play changes them.
//!
//! The rules, the bot and the seed determine a game in every release, so a line may be added to either
//! file, but never changed.

use tetris_sim::{Evaluator, Game, Move, Registry, Rules, Spin, View};

/// The moves of the games with seeds `0..games`, end to end, and their total score.
fn play(bot: &str, rules: &Rules, evaluator: Evaluator, games: u64, max_pieces: u64) -> (Vec<Move>, u64) {
    let (player, rules) = (Registry::builtin().find(bot).unwrap(), rules.clone().with_backend(evaluator));
    let (mut moves, mut score) = (Vec::new(), 0);
    for seed in 0..games {
        let (mut game, mut bot) = (Game::new(&rules, seed), player.factory().make(&rules, seed));
        while game.totals().pieces < max_pieces
            && let Some(view) = View::new(&game, evaluator)
        {
            let chosen = bot.choose(&view).unwrap();
            game.play(chosen).unwrap();
            moves.push(chosen);
        }
        score += game.totals().score;
    }
    (moves, score)
}

/// FNV-1a, one number at a time.
fn hash(numbers: impl Iterator<Item = u64>) -> u64 {
    numbers.fold(0xcbf2_9ce4_8422_2325, |hash, number| (hash ^ number).wrapping_mul(0x0100_0000_01b3))
}

fn cells(chosen: &Move) -> [u64; 4] {
    chosen.placement().cells().map(|(x, y)| (16 * y + x) as u64)
}

fn cells_hold_and_spin(chosen: &Move) -> [u64; 6] {
    let [a, b, c, d] = cells(chosen);
    let spin = match chosen.placement().spin() {
        Spin::None => 0,
        Spin::Mini => 1,
        Spin::Full => 2,
        other => panic!("{other:?} needs a number"),
    };
    [a, b, c, d, chosen.holds().into(), spin]
}

/// Checks that `replay` gives each line of `file` back from its words, on every back end.
fn assert_unchanged(file: &str, replay: impl Fn(&[&str], Evaluator) -> String) {
    let mut changed = Vec::new();
    for line in file.lines().filter(|line| !line.starts_with('#')) {
        let words: Vec<&str> = line.split(' ').collect();
        for evaluator in Evaluator::available() {
            let played = replay(&words, evaluator);
            if played != line {
                changed.push(format!("{}: {played}", evaluator.name()));
            }
        }
    }
    assert!(changed.is_empty(), "play differs from the file in tests/data:\n{}", changed.join("\n"));
}

#[test]
fn every_back_end_plays_the_recorded_cells() {
    assert_unchanged(include_str!("../data/signature.txt"), |words, evaluator| {
        let [bot, preset, width, height, ..] = words else { panic!("{words:?}") };
        let rules = Rules::preset(preset).unwrap().with_size(width.parse().unwrap(), height.parse().unwrap());
        let (moves, score) = play(bot, &rules.unwrap(), evaluator, 6, 400);
        let hash = hash(moves.iter().flat_map(cells));
        format!("{bot} {preset} {width} {height} {} {score} {hash:016x}", moves.len())
    });
}

#[test]
fn every_back_end_plays_the_recorded_cells_holds_and_spins() {
    assert_unchanged(include_str!("../data/signature-full.txt"), |words, evaluator| {
        let [bot, rules, ..] = words else { panic!("{words:?}") };
        let (moves, score) = play(bot, &Rules::find(rules).unwrap(), evaluator, 4, 100);
        let holds = moves.iter().filter(|chosen| chosen.holds()).count();
        let spins = moves.iter().filter(|chosen| chosen.placement().spin() != Spin::None).count();
        let hash = hash(moves.iter().flat_map(cells_hold_and_spin));
        format!("{bot} {rules} {} {score} {holds} {spins} {hash:016x}", moves.len())
    });
}
