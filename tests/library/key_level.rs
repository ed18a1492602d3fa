//! Key-level play: turns, hold, gravity and locking.

use tetris_sim::Key::{Anticlockwise, Clockwise, HardDrop, Hold, Left, Right, SoftDrop, Wait};
use tetris_sim::{Effect, Game, Key, LiveGame, Lock, Piece, Rules, Spin, Turn};

use crate::setup::{cells, flat_i, game, rules, upright_i};

fn live<'r>(rules: &'r Rules, rows: &str, pieces: &str) -> LiveGame<'r> {
    LiveGame::new(game(rules, rows, pieces))
}

/// Presses keys that must each move the piece.
fn steer(live: &mut LiveGame<'_>, keys: &[Key]) {
    keys.iter().for_each(|&key| assert_eq!(live.press(key), Effect::Moved, "{key:?}"));
}

fn lower_to_rest(live: &mut LiveGame<'_>) {
    while live.falling() != live.ghost() {
        steer(live, &[SoftDrop]);
    }
}

fn locked(effect: Effect) -> Lock {
    let Effect::Locked(lock) = effect else { panic!("{effect:?}") };
    lock
}

/// Waits for a frame with an effect, and counts the frames up to it.
fn frames_to_effect(live: &mut LiveGame<'_>) -> (u32, Effect) {
    let quiet = live.quiet_frames();
    let found =
        (1..10_000).map(|frame| (frame, live.press(Wait))).find(|(_, effect)| *effect != Effect::Nothing);
    assert_eq!(found.unwrap().0, quiet + 1);
    found.unwrap()
}

#[test]
fn an_i_under_a_roof_turns_by_its_fourth_kick() {
    let rules = rules("guideline");
    let mut live = live(&rules, &format!("...#.##...{}", "/..........".repeat(6)), "I");
    steer(&mut live, &[Clockwise, Left, Left, Left, Left]);
    steer(&mut live, &[SoftDrop; 14]);
    steer(&mut live, &[Anticlockwise]);
    while live.falling().unwrap().x() < 3 {
        steer(&mut live, &[Right]);
    }
    assert_eq!(live.falling(), Some(flat_i(3, 5)));
    steer(&mut live, &[Clockwise]);
    assert_eq!(live.falling(), Some(upright_i(3, 2)));
}

#[test]
fn a_t_with_both_front_corners_filled_is_a_full_t_spin() {
    let rules = rules("guideline");
    let mut live = live(&rules, "###......./##...#####/###.#####.", "TO");
    steer(&mut live, &[Clockwise, Left]);
    lower_to_rest(&mut live);
    assert_eq!(live.falling(), Some(cells([(3, 0), (3, 1), (4, 1), (3, 2)])));
    steer(&mut live, &[Clockwise]);
    let Lock { clear, cleared_rows, .. } = locked(live.press(HardDrop));
    assert_eq!(
        (clear.spin, clear.lines, clear.score, clear.attack, cleared_rows),
        (Spin::Full, 1, 800, 2, 0b10)
    );
    assert!(live.game().position().back_to_back());
}

#[test]
fn a_first_hold_brings_the_next_piece_and_a_second_is_rejected() {
    let rules = rules("guideline");
    let mut live = live(&rules, "", "TIOS");
    assert_eq!(live.press(Hold), Effect::Held);
    let seen = (live.turn(), live.game().held(), live.game().preview().next());
    assert_eq!(seen, (Turn::Play(Piece::I), Some(Piece::T), Some(Piece::O)));
    assert_eq!(live.press(Hold), Effect::Nothing);
    assert!(live.game().moves().iter().all(|chosen| !chosen.holds()));

    live.press(HardDrop);
    assert_eq!((live.press(Hold), live.turn()), (Effect::Held, Turn::Play(Piece::T)));
}

#[test]
fn a_saved_game_has_the_same_hold_and_the_same_next_hundred_pieces() {
    let rules = rules("guideline width=16 height=40");
    let mut live = LiveGame::new(Game::new(&rules, 7));
    live.press(Hold);
    let future = |mut game: Game<'_>| {
        let deal = |_| {
            let lowest = game.moves().into_iter().filter(|m| !m.holds()).min_by_key(|m| m.placement().y());
            game.play(lowest.unwrap()).unwrap();
            (game.turn(), game.held())
        };
        (0..100).map(deal).collect::<Vec<_>>()
    };
    let saved = live.clone();
    let played = future(live.game().clone());
    live.press(HardDrop);
    assert_eq!(future(saved.game().clone()), played);
    assert!(played.iter().all(|&(turn, held)| matches!(turn, Turn::Play(_)) && held == saved.game().held()));
}

#[test]
fn a_swap_keeps_the_pivot_and_each_orientation_and_needs_room() {
    let rules = rules("pivot");
    let mut live = live(&rules, "", "IOT");
    steer(&mut live, &[Clockwise]);
    assert_eq!(live.press(Hold), Effect::Held);
    steer(&mut live, &[SoftDrop, SoftDrop, Left, Left, Left]);
    assert_eq!(live.press(Hold), Effect::Nothing, "the flat I would be in the wall");

    steer(&mut live, &[Right]);
    let square = live.falling();
    assert_eq!((live.press(Hold), live.falling()), (Effect::Held, Some(flat_i(0, 18))));
    assert_eq!((live.press(Hold), live.falling()), (Effect::Held, square));
}

#[test]
fn each_preset_has_its_own_keys_and_frames_per_row() {
    for (preset, both_ways, hold, hard_drop, frames) in [
        ("classic", false, false, true, 48),
        ("pivot", false, true, true, 48),
        ("staged", true, true, true, 48),
        ("six-piece", false, false, false, 60),
        ("box", true, false, false, 60),
        ("push", false, false, true, 60),
        ("guideline", true, true, true, 60),
        ("nes", true, false, false, 3),
    ] {
        let rules = rules(preset);
        let mut live = live(&rules, "", "JL");
        let has = [Anticlockwise, Hold, HardDrop].map(|key| live.clone().press(key) != Effect::Nothing);
        assert_eq!(has, [both_ways, hold, hard_drop], "{preset}");
        assert_eq!([(); 2].map(|()| frames_to_effect(&mut live)), [(frames, Effect::Moved); 2], "{preset}");
    }
}

#[test]
fn a_soft_drop_restarts_the_timer_under_box_but_not_under_push() {
    for (preset, frames) in [("box", 60), ("push", 20)] {
        let rules = rules(preset);
        let mut live = live(&rules, "", "T");
        (0..40).for_each(|_| _ = live.press(Wait));
        steer(&mut live, &[SoftDrop]);
        assert_eq!(frames_to_effect(&mut live).0, frames, "{preset}");
    }
}

#[test]
fn the_next_stage_falls_faster() {
    let rules = rules("staged lines_per_level=1");
    let mut live = live(&rules, "####.#####", "IT");
    assert_eq!(locked(live.press(HardDrop)).clear.lines, 1);
    assert_eq!((live.game().position().level(), frames_to_effect(&mut live).0), (2, 41));
}

#[test]
fn without_a_lock_delay_a_piece_locks_when_a_fall_fails() {
    let rules = rules("pivot");
    let mut live = live(&rules, "", "OO");
    lower_to_rest(&mut live);
    assert_eq!(locked(live.clone().press(SoftDrop)).placement.y(), 0);
    let (frames, effect) = frames_to_effect(&mut live);
    assert_eq!((frames, locked(effect).placement.y()), (48, 0));
}

#[test]
fn the_lock_delay_is_half_a_second_and_resets_fifteen_times() {
    let rules = rules("guideline");
    let mut live = live(&rules, "", "OO");
    lower_to_rest(&mut live);
    assert_eq!(live.press(SoftDrop), Effect::Nothing);
    assert_eq!(frames_to_effect(&mut live.clone()).0, 30);
    for key in [Left, Right].repeat(8) {
        (0..29).for_each(|_| assert_eq!(live.press(Wait), Effect::Nothing));
        steer(&mut live, &[key]);
    }
    assert_eq!(live.quiet_frames(), 0);
    locked(live.press(Wait));
}

#[test]
fn a_held_key_repeats_after_sixteen_frames_and_then_every_six() {
    let rules = rules("nes start_level=0");
    let mut live = live(&rules, "", "O");
    assert_eq!(live.key_down(Left), Effect::Moved);
    let shifts: Vec<u32> = (0..30).filter(|_| live.press(Wait) == Effect::Moved).collect();
    assert_eq!(shifts, [16, 22, 28]);
    live.key_down(Right);
    live.key_up(Right);
    assert_eq!(frames_to_effect(&mut live).0, 18, "only gravity is left");
}

#[test]
fn with_keys_a_drop_that_sticks_out_loses_and_then_no_key_works() {
    let rules = rules("research height=4");
    let mut live = live(&rules, "....#.....", "IO");
    assert_eq!(locked(live.press(HardDrop)).placement, upright_i(4, 1));
    assert_eq!((live.turn(), live.game().turn(), live.ghost()), (Turn::ToppedOut, Turn::ToppedOut, None));
    assert_eq!((live.press(Wait), live.game().totals().pieces), (Effect::Nothing, 1));
}
