//! What differs between rule sets when whole placements are played: top-out, hold, score and time.

use tetris_sim::{IllegalMove, Move, Piece, Spin, Turn};

use crate::setup::{cells, flat_i, game, position, rules, upright_i};

#[test]
fn each_kind_of_top_out_checks_its_own_rows_before_or_after_the_clear() {
    // On a board 6 high, an upright I in the last column clears two lines and reaches row `y + 3`.
    for (top_out, outcomes) in [
        ("after_clear", [(2, false), (2, false), (2, false)]),
        ("before_clear", [(2, false), (0, true), (0, true)]),
        ("top_row_after_clear", [(2, false), (2, false), (2, true)]),
        ("top_row_before_clear", [(0, true), (0, true), (0, true)]),
        ("blocked_spawn", [(2, false), (2, false), (2, false)]),
    ] {
        let rules = rules(&format!("guideline height=6 top_out={top_out}"));
        for (y, (lines, lost)) in (2..).zip(outcomes) {
            let mut game = game(&rules, &("#########./".repeat(2) + &".#########/".repeat(y)), "II");
            assert_eq!(game.play(upright_i(9, y).into()).unwrap().lines, lines, "{top_out} {y}");
            assert_eq!((game.turn() == Turn::ToppedOut, game.totals().pieces), (lost, 1), "{top_out} {y}");
        }
    }
}

#[test]
fn a_blocked_spawn_ends_the_game_even_if_the_piece_in_hold_would_fit() {
    let rules = rules("six-piece height=4 hold=once");
    let mut game = game(&rules, "...#....../...#....../...#....../...#......", "IO");
    assert!(game.position().can_place(Piece::O));
    assert_eq!(game.turn(), Turn::ToppedOut);
    let square = game.position().placements(Piece::O)[0];
    assert_eq!(game.play(Move::after_hold(square)), Err(IllegalMove::GameOver));
}

#[test]
fn a_nes_piece_spawns_into_the_stack_and_loses_only_if_it_locks_there() {
    let rules = rules("nes height=4");
    let start = game(&rules, &"...#....../".repeat(4), "IO");
    let (mut escapes, mut stays) = (start.clone(), start);
    escapes.play(flat_i(4, 0).into()).unwrap();
    assert_eq!(escapes.turn(), Turn::Play(Piece::O));
    stays.play(flat_i(3, 3).into()).unwrap();
    assert_eq!((stays.turn(), stays.totals().pieces), (Turn::ToppedOut, 1));
}

#[test]
fn a_nes_bot_is_offered_only_what_it_can_reach_in_time() {
    // An upright I is five taps from the left wall. The fifth comes on frame 20 at 12 Hz and on frame
    // 8 at 30 Hz, and the I's foot starts on row 18.
    for (settings, highest) in
        [("start_level=18", 12), ("start_level=19", 8), ("start_level=29 tap_rate=30", 10)]
    {
        let rules = rules(&format!("nes {settings}"));
        let reaches =
            |y| position(&rules, &"#########./".repeat(y)).placements(Piece::I).contains(&upright_i(0, y));
        assert_eq!((0..18).filter(|&y| reaches(y)).max(), Some(highest), "{settings}");
    }
    let rules = rules("nes start_level=29");
    assert!(!position(&rules, "").placements(Piece::I).contains(&upright_i(0, 0)));
}

#[test]
fn a_tuck_is_offered_by_keys_and_in_time_but_is_no_drop() {
    let tuck = cells([(0, 0), (1, 0), (0, 1), (1, 1)]);
    for (spec, offered) in
        [("classic", false), ("pivot", true), ("guideline", true), ("nes start_level=9", true)]
    {
        let rules = rules(spec);
        let mut position = position(&rules, "#........./........../..........");
        assert_eq!(position.play(tuck).err(), (!offered).then_some(IllegalMove::Unreachable(tuck)), "{spec}");
    }
}

#[test]
fn nes_scores_by_the_level_after_the_clear_and_guideline_by_the_one_before() {
    let well = "#........./".to_owned() + &"#####.####/".repeat(4);
    for (spec, scores, level) in [
        ("nes start_level=0", [1200, 1200, 2 * 1200], 1),
        ("guideline back_to_back_factor=1 combo_score=0", [800, 800, 800], 2),
    ] {
        let rules = rules(spec);
        let mut position = position(&rules, &(well.clone() + &"#####.####/".repeat(8)));
        assert_eq!([(); 3].map(|()| position.play(upright_i(5, 0)).unwrap().score), scores, "{spec}");
        assert_eq!(position.level(), level, "{spec}");
    }
}

#[test]
fn a_back_to_back_perfect_clear_counts_in_the_totals() {
    let rules = rules("guideline");
    let mut game = game(&rules, &"#########./".repeat(8), "IIO");
    game.play(upright_i(9, 0).into()).unwrap();
    assert_eq!((game.position().combo(), game.position().back_to_back()), (1, true));
    let clear = game.play(upright_i(9, 0).into()).unwrap();
    assert!(clear.perfect && clear.back_to_back && clear.combo == 1);
    assert_eq!((game.totals().score, game.totals().attack), (800 + 1200 + 3200 + 50, 4 + 10));
}

#[test]
fn a_spin_is_accepted_only_where_it_can_be_made_and_scores_without_lines() {
    let rules = rules("guideline");
    let mut game = game(&rules, "###......./##...####./###.#####.", "TT");
    let flat = cells([(6, 2), (7, 2), (8, 2), (7, 3)]).with_spin(Spin::Full);
    assert_eq!(game.play(flat.into()), Err(IllegalMove::Unreachable(flat)));
    game.play(cells([(3, 0), (2, 1), (3, 1), (4, 1)]).with_spin(Spin::Full).into()).unwrap();
    assert_eq!((game.totals().score, game.totals().lines), (400, 0));
}

#[test]
fn the_line_limit_stops_a_game_alive() {
    for preset in ["classic", "nes"] {
        let rules = rules(&format!("{preset} line_limit=5"));
        let mut game = game(&rules, &"#####.####/".repeat(8), "III");
        game.play(upright_i(5, 0).into()).unwrap();
        assert_eq!(game.turn(), Turn::Play(Piece::I));
        game.play(upright_i(5, 0).into()).unwrap();
        assert_eq!((game.turn(), game.totals().lines), (Turn::LineLimit, 8));
        assert_eq!(game.play(flat_i(3, 0).into()), Err(IllegalMove::GameOver));
    }
}

#[test]
fn a_rejected_move_does_not_hold() {
    let rules = rules("guideline");
    let mut game = game(&rules, "", "TIO");
    assert_eq!(game.play(Move::after_hold(flat_i(0, 5))), Err(IllegalMove::Unreachable(flat_i(0, 5))));
    assert_eq!((game.turn(), game.held()), (Turn::Play(Piece::T), None));
    game.play(Move::after_hold(flat_i(0, 0))).unwrap();
    assert_eq!((game.turn(), game.piece_after_hold()), (Turn::Play(Piece::O), Some(Piece::T)));
}

#[test]
fn a_hold_saves_a_game_in_which_the_current_piece_has_no_drop() {
    let rows = "###./###./###./###.";
    let (without, with) = (rules("classic width=4 height=4"), rules("classic width=4 height=4 hold=once"));
    assert_eq!(game(&without, rows, "OI").turn(), Turn::ToppedOut);
    assert!(game(&with, rows, "OI").moves().contains(&Move::after_hold(upright_i(3, 0))));
    assert_eq!(game(&without, "", "OI").play(Move::after_hold(flat_i(0, 0))), Err(IllegalMove::NoHold));
}
