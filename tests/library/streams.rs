//! The seeded streams, against the vectors that `scripts/piece_stream.py` prints.

use tetris_sim::{Evaluator, Game, Random, Rules, View, Weights};

fn pieces(mut game: Game<'_>, count: usize) -> String {
    let weights = Weights::builtin("dellacherie").unwrap();
    let mut play = || {
        let placement = View::new(&game, Evaluator::default()).unwrap().best(&weights).unwrap();
        game.play(placement.into()).unwrap();
        placement.piece().letter()
    };
    (0..count).map(|_| play()).collect()
}

#[test]
fn each_seed_gives_the_documented_pieces_and_numbers() {
    for line in include_str!("../data/streams.txt").lines() {
        let [seed, kind, expected] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let seed = seed.parse().unwrap();
        if kind == "bot" {
            let mut random = Random::new(seed);
            assert_eq!([(); 8].map(|()| random.below(3 << 30).to_string()).join(" "), expected);
            continue;
        }
        if kind == "cheese" {
            let rules = crate::setup::rules("cheese cheese_rows=19");
            let board = *Game::new(&rules, seed).board();
            let holes: String = (0..19).rev().map(|y| board.row(y).trailing_ones().to_string()).collect();
            assert_eq!(holes, expected);
            continue;
        }
        if kind == "attacks" {
            let rules = Rules::default().with_size(10, 40).unwrap();
            let mut game = Game::new(&rules, 0).with_garbage_rate(0.5, seed).unwrap();
            let weights = Weights::builtin("dellacherie").unwrap();
            let attack = |_| {
                game.play(View::new(&game, Evaluator::default()).unwrap().best_move(&weights).unwrap())
                    .unwrap();
                game.pending_garbage().to_string()
            };
            assert_eq!((0..30).map(attack).collect::<String>(), expected);
            continue;
        }
        let names: &[&str] = match kind {
            "SZ" => &["sz"],
            "bag" => &["guideline", "classic randomizer=bag"],
            "nes" => &["nes"],
            "history" => &["research randomizer=history"],
            _ => &["classic", "research"],
        };
        for name in names {
            let rules = crate::setup::rules(name).with_size(10, 40).unwrap();
            assert_eq!(pieces(Game::new(&rules, seed), 80), expected, "{name}");
        }
    }
}

#[test]
fn a_fork_keeps_what_was_seen_and_draws_the_rest_again() {
    let rules = Rules::default();
    let game = Game::new(&rules, 0);
    let (original, forked) = (pieces(game.clone(), 40), pieces(game.fork(1), 40));
    assert_eq!(original[..2], forked[..2]);
    assert_eq!(forked[2..], pieces(Game::new(&rules, 1), 38));
}
