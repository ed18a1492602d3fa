//! Cancelling garbage, and the rows that enter.

use tetris_sim::{Board, Clear, Effect, Game, Garbage, Key, LiveGame, Position, Random, Rules, Turn};

fn attack_of(lines: u16) -> Clear {
    let mut clear = Clear::default();
    clear.attack = lines;
    clear
}

#[test]
fn attack_cancels_line_for_line_and_at_most_ten_rows_enter() {
    let rules = Rules::preset("guideline").unwrap();
    for (pending, attack, expected) in
        [(0, 4, (4, 0, 0)), (3, 4, (1, 0, 0)), (6, 4, (0, 2, 0)), (17, 4, (0, 10, 3)), (0, 0, (0, 0, 0))]
    {
        let mut game = Game::new(&rules, 0);
        game.receive(pending);
        let exchange = game.settle(attack_of(attack), &mut Garbage::new(0));
        assert_eq!((exchange.sent, exchange.holes().len(), game.pending_garbage()), expected);
        assert_eq!(game.board().stack_height(), expected.1);
    }
}

#[test]
fn a_raised_board_equals_the_same_board_drawn_as_text() {
    let (rules, mut random) = (Rules::preset("classic").unwrap(), Random::new(1));
    let mut rows = vec![".##.......".to_owned(), "..##....#.".to_owned()];
    let mut position = Position::parse(&rules, &rows.join("\n")).unwrap();
    for _ in 0..18 {
        let hole = random.below(10) as usize;
        position.raise(hole);
        rows.push((0..10).map(|x| if x == hole { '.' } else { '#' }).collect());
        assert_eq!(*position.board(), Board::parse(&rows.join("\n"), 10, 20).unwrap());
    }
}

#[test]
fn garbage_loses_the_game_when_it_pushes_a_cell_past_what_the_rules_allow() {
    for (name, rows_allowed) in [("classic", 20), ("pivot", 19), ("guideline", 40)] {
        let rules = Rules::preset(name).unwrap();
        let mut position = Position::new(&rules);
        (0..rows_allowed).for_each(|_| position.raise(0));
        assert!(!position.is_topped_out(), "{name}");
        (0..100).for_each(|_| position.raise(99));
        assert!(position.is_topped_out(), "{name}");
        assert_eq!(position.board().stack_height(), rows_allowed + 1, "{name}");
    }
}

#[test]
fn the_hole_moves_between_27_percent_of_the_rows_of_a_batch() {
    let (rules, mut garbage) = (Rules::preset("guideline").unwrap(), Garbage::new(3));
    let mut moves = 0;
    for _ in 0..2000 {
        let mut game = Game::new(&rules, 0);
        game.receive(10);
        let holes: Vec<usize> = game.settle(Clear::default(), &mut garbage).holes().collect();
        moves += holes.windows(2).filter(|pair| pair[0] != pair[1]).count();
    }
    // It is drawn again 3 times in 10, and then lands in another column 9 times in 10.
    assert!((0.26..0.28).contains(&(moves as f64 / 18_000.0)), "{moves}");
}

#[test]
fn keys_and_placements_get_the_same_garbage() {
    let rules = Rules::preset("guideline").unwrap();
    let (mut game, mut live) = (Game::new(&rules, 5), LiveGame::new(Game::new(&rules, 5)));
    let (mut holes, mut live_holes) = (Garbage::new(5), Garbage::new(5));
    while game.turn() != Turn::ToppedOut {
        game.receive(3);
        live.receive(3);
        let Effect::Locked(lock) = live.press(Key::HardDrop) else { panic!("a hard drop locks") };
        let clear = game.play(lock.placement.into()).unwrap();
        assert_eq!(live.settle(lock.clear, &mut live_holes), game.settle(clear, &mut holes));
        assert_eq!((live.turn(), live.game().board()), (game.turn(), game.board()));
    }
    assert!(game.totals().pieces < 8);
}
