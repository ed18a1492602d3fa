//! Owned games play exactly as the games that borrow their rules.

use std::sync::{Arc, LazyLock};

use tetris_sim::{Game, Garbage, Key, LiveGame, OwnedGame, OwnedLiveGame, Rules};

/// Every field of a game, including its future pieces.
fn state(game: &impl std::fmt::Debug) -> String {
    format!("{game:?}")
}

#[test]
fn owned_games_can_be_stored_and_shared_between_threads() {
    fn check<T: Clone + Send + Sync + 'static>() {}
    check::<OwnedGame>();
    check::<OwnedLiveGame>();
}

#[test]
fn an_owned_game_and_its_clones_play_as_a_borrowed_game_does() {
    for rules in Rules::presets() {
        let (mut borrowed, mut owned) = (Game::new(&rules, 3), OwnedGame::new(rules.clone(), 3));
        let (mut garbage, mut same_garbage) = (Garbage::new(1), Garbage::new(1));
        while let Some(&chosen) = borrowed.moves().last() {
            let clear = borrowed.play(chosen).unwrap();
            assert_eq!(owned.play(chosen), Ok(clear));
            borrowed.receive(1);
            owned.receive(1);
            assert_eq!(owned.settle(clear, &mut same_garbage), borrowed.settle(clear, &mut garbage));
            owned = owned.clone();
            assert_eq!(state(owned.game()), state(&borrowed));
            assert_eq!(state(owned.fork(9).game()), state(&borrowed.fork(9)));
            assert_eq!(state(OwnedGame::from(&borrowed).game()), state(&borrowed));
        }
        assert!(borrowed.totals().pieces > 2, "{}", rules.name());
    }
}

#[test]
fn an_owned_live_game_and_its_clones_play_as_a_borrowed_one_does() {
    let rules = Rules::preset("guideline").unwrap();
    let mut borrowed = LiveGame::new(Game::new(&rules, 3));
    let mut owned = OwnedLiveGame::new(OwnedGame::new(rules.clone(), 3));
    for key in [Key::Left, Key::Wait, Key::Clockwise, Key::Hold, Key::Right, Key::HardDrop].repeat(4) {
        assert_eq!(owned.key_down(key), borrowed.key_down(key));
        owned = owned.clone();
        assert_eq!(state(owned.live()), state(&borrowed));
        assert_eq!(state(owned.to_game().game()), state(borrowed.game()));
    }
}

#[test]
fn clones_share_the_rules_and_release_them() {
    let rules = Arc::new(Rules::default());
    let first = OwnedGame::new(Arc::clone(&rules), 0);
    let games = [first.clone(), first.fork(1), first];
    assert_eq!(Arc::strong_count(&rules), 4);
    drop(games);
    assert_eq!(Arc::strong_count(&rules), 1);
}

#[test]
fn a_clone_keeps_the_rules_of_a_game_that_was_replaced() {
    static NES: LazyLock<Rules> = LazyLock::new(|| Rules::preset("nes").unwrap());
    let mut owned = OwnedGame::new(Rules::default(), 0);
    owned.with_game_mut(|game| *game = Game::new(&NES, 0));
    assert_eq!(owned.clone().game().position().rules().name(), "nes");
}
