//! The drop rule sets, on boards small enough to check by eye.

use tetris_sim::{Game, IllegalMove, Move, Piece, Placement, Position, Random, Rules, Turn};

use crate::setup::{position, upright_i};

#[test]
fn an_empty_board_has_each_distinct_drop_once() {
    let rules = Rules::default();
    let empty = Position::new(&rules);
    assert_eq!(Piece::ALL.map(|piece| empty.placements(piece).len()), [17, 9, 34, 17, 17, 34, 34]);
    assert!([0, 9].iter().all(|&x| empty.placements(Piece::I).contains(&upright_i(x, 0))));
}

#[test]
fn a_tetris_empties_the_board_and_the_next_piece_clears_nothing() {
    let rules = Rules::default();
    let mut game = Game::from_sequence(position(&rules, &"#########.\n".repeat(4)), "II".parse().unwrap());
    let clear = game.play(upright_i(9, 0).into()).unwrap();
    assert_eq!((clear.lines, clear.score, game.board().stack_height()), (4, 1600, 0));
    assert_eq!(game.play(upright_i(9, 0).into()).unwrap().lines, 0);
    assert_eq!((game.totals().clears, game.turn()), ([0, 0, 0, 1], Turn::OutOfPieces));
}

#[test]
fn no_cell_is_made_or_lost() {
    for (seed, width) in (0..200).zip((4..=16).cycle()) {
        let rules = Rules::default().with_size(width, 40).unwrap();
        let (mut game, mut random) = (Game::new(&rules, seed), Random::new(seed));
        while let Turn::Play(piece) = game.turn() {
            game.play(Move::from(*random.choose(&game.position().placements(piece)).unwrap())).unwrap();
            let filled: u32 = (0..width).map(|x| game.board().column(x).count_ones()).sum();
            assert_eq!(u64::from(filled), 4 * game.totals().pieces - width as u64 * game.totals().lines);
        }
    }
}

#[test]
fn the_rows_between_cleared_rows_survive_in_order() {
    let rules = Rules::default();
    let mut position = position(&rules, "#########.\n##........\n#.#.......\n#########.");
    assert_eq!(position.play(upright_i(9, 0)).unwrap().lines, 2);
    assert_eq!(position.board().to_string(), "##.......#\n#.#......#\n");
}

#[test]
fn a_piece_that_sticks_out_clears_first_under_classic_and_loses_under_research() {
    let rows = "#########.\n".repeat(2) + &".#########\n".repeat(18);
    let classic = Rules::default();
    let mut alive = position(&classic, &rows);
    assert_eq!(*alive.placements(Piece::I), [upright_i(9, 18)]);
    assert_eq!((alive.play(upright_i(9, 18)).unwrap().lines, alive.board().stack_height()), (2, 20));

    let research = Rules::preset("research").unwrap();
    let lost = Game::from_sequence(position(&research, &rows), "I".parse().unwrap());
    assert_eq!((lost.position().placements(Piece::I).len(), lost.turn()), (0, Turn::ToppedOut));
}

#[test]
fn an_illegal_move_says_why_and_changes_nothing() {
    let rules = Rules::preset("research").unwrap().with_size(4, 4).unwrap();
    let mut game = Game::from_sequence(position(&rules, "#..."), "I".parse().unwrap());
    let square = Placement::from_cells([(1, 0), (2, 0), (1, 1), (2, 1)]).unwrap();
    for (chosen, why) in [
        (square.into(), IllegalMove::WrongPiece(square, Piece::I)),
        (upright_i(0, 0).into(), IllegalMove::Collides(upright_i(0, 0))),
        (upright_i(4, 0).into(), IllegalMove::Collides(upright_i(4, 0))),
        (upright_i(1, 1).into(), IllegalMove::Unreachable(upright_i(1, 1))),
        (upright_i(0, 1).into(), IllegalMove::SticksOut(upright_i(0, 1))),
        (Move::after_hold(upright_i(1, 0)), IllegalMove::NoHold),
    ] {
        assert_eq!(game.play(chosen), Err(why));
    }
    assert_eq!((game.board().to_string().as_str(), game.turn()), ("#...\n", Turn::Play(Piece::I)));
}

#[test]
fn sizes_outside_the_limits_are_rejected() {
    let accepted = |(width, height)| Rules::default().with_size(width, height).is_ok();
    assert_eq!(
        [(4, 4), (16, 40), (3, 4), (17, 4), (4, 3), (4, 41)].map(accepted),
        [true, true, false, false, false, false]
    );
}
