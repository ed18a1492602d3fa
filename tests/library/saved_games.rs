//! A game that is saved as JSON goes on exactly as the original does.

use serde_json::{Value, json};
use tetris_sim::{ErrorKind, Evaluator, Game, Position, Random, Rules, View, Weights};

/// Plays a good move, or sometimes a random one. Returns false if the game is over.
fn play(game: &mut Game<'_>, random: &mut Random) -> bool {
    let Some(view) = View::new(game, Evaluator::default()) else { return false };
    let good = view.best_move(&Weights::builtin("dt20").unwrap());
    let chosen = if random.below(4) == 0 { *random.choose(&view.moves()).unwrap() } else { good.unwrap() };
    game.play(chosen).is_ok()
}

#[test]
fn saving_before_every_move_changes_nothing() {
    let changed = ["classic:randomizer=history,preview=3", "guideline:height=5", "nes:height=6"];
    for rules in Rules::presets().chain(changed.map(|spec| Rules::find(spec).unwrap())) {
        let fixed = Game::from_sequence(Position::new(&rules), "IOTSZJLLJZ".parse().unwrap());
        let attacked = Game::new(&rules, u64::MAX).with_garbage_rate(0.7, 3).unwrap();
        for mut game in [Game::new(&rules, 1), attacked, fixed] {
            let (mut restored, mut random) = (game.clone(), Random::new(2));
            loop {
                restored = Game::from_json(&rules, &restored.to_json()).unwrap();
                assert_eq!(restored.to_json(), game.to_json());
                assert_eq!(
                    (restored.turn(), restored.board(), restored.totals()),
                    (game.turn(), game.board(), game.totals())
                );
                assert!(restored.preview().eq(game.preview()));
                play(&mut restored, &mut random.clone());
                if !play(&mut game, &mut random) || game.totals().pieces > 150 {
                    break;
                }
            }
        }
    }
}

#[test]
fn a_damaged_game_is_an_error() {
    let rules = Rules::preset("guideline").unwrap();
    let saved: Value = serde_json::from_str(&Game::new(&rules, 0).to_json()).unwrap();
    let error_with = |key: &str, value: Value| {
        let mut changed = saved.clone();
        changed[key] = value;
        Game::from_json(&rules, &changed.to_string()).unwrap_err()
    };
    for (key, value) in [
        ("rows", json!([1023])),
        ("rows", json!([1024])),
        ("rows", json!(vec![1; 60])),
        ("rows", json!(vec![1; 99])),
        ("queue", json!("I".repeat(20))),
        ("held", json!("X")),
        ("garbage_rows", json!(1)),
        ("level_lines", json!(u64::MAX)),
    ] {
        assert!(error_with(key, value).to_string().contains("damaged"), "{key}");
    }
    assert!(error_with("size", json!([10, 19])).to_string().contains("other rules"));
    assert_eq!(error_with("format", json!(2)).kind(), ErrorKind::NewerFormat);
}
