//! The virtual clock, the garbage rules and TETR.IO's movement.

use tetris_sim::env::Episodes;
use tetris_sim::versus::{Tournament, VersusEnv};
use tetris_sim::{
    Clear, Evaluator, Game, Garbage, Move, Piece, Placement, Position, Registry, Rules, Spin, View,
};

fn rules(spec: &str) -> Rules {
    Rules::find(spec).unwrap()
}

fn at(cells: [(usize, usize); 4]) -> Placement {
    Placement::from_cells(cells).unwrap()
}

fn upright_i(x: usize) -> Move {
    at([(x, 0), (x, 1), (x, 2), (x, 3)]).into()
}

fn game<'r>(rules: &'r Rules, board: &str, pieces: &str) -> Game<'r> {
    Game::from_sequence(Position::parse(rules, board).unwrap(), pieces.parse().unwrap())
}

fn play_first_move(game: &mut Game<'_>) -> Clear {
    game.play(game.moves()[0]).unwrap()
}

#[test]
fn a_move_costs_its_keys_its_clear_and_the_next_spawn() {
    let ppt = rules("ppt");
    // One turn and four shifts.
    for (rows, frames) in [(5, 10 + 46 + 7), (4, 10 + 1 + 7), (1, 10 + 36 + 7)] {
        let mut game = game(&ppt, &"#########.\n".repeat(rows), "IO");
        game.play(upright_i(9)).unwrap();
        assert_eq!(game.totals().frames(), frames);
    }
}

#[test]
fn the_fractions_of_a_pace_add_up_and_it_replaces_the_delays() {
    let ppt = rules("ppt");
    let mut game = Game::new(&ppt, 0).with_pace(7.0).unwrap();
    (0..7).for_each(|_| _ = play_first_move(&mut game));
    assert_eq!(game.totals().frames(), 60);
    assert!(Game::new(&ppt, 0).with_pace(f64::NAN).is_err());
    assert!(Game::new(&rules("guideline"), 0).timing().is_none());
}

#[test]
fn garbage_waits_for_its_delay_and_enters_up_to_the_cap() {
    let tetrio = rules("tetrio:pace=6");
    let (mut game, mut garbage) = (Game::new(&tetrio, 0), Garbage::new(0));
    game.receive(9);
    let mut holes = [(); 3].map(|()| {
        let clear = play_first_move(&mut game);
        game.settle(clear, &mut garbage).holes().collect::<Vec<_>>()
    });
    assert_eq!(holes.each_ref().map(Vec::len), [0, 8, 1]);
    // The ninth row belongs to the same attack.
    holes[1].dedup();
    assert_eq!(holes[1], holes[2]);
}

#[test]
fn a_clear_holds_garbage_back_only_where_the_rules_say_so() {
    for (spec, rows) in [("jstris:garbage_delay=0", 0), ("ppt:garbage_delay=0", 12)] {
        let rules = rules(spec);
        let mut game = game(&rules, "#########.", "IO");
        game.receive(12);
        let clear = game.play(upright_i(9)).unwrap();
        assert_eq!(game.settle(clear, &mut Garbage::new(0)).holes().len(), rows);
    }
}

#[test]
fn under_ppt_each_attack_has_another_hole_and_three_rows_in_ten_move_it() {
    let (ppt, mut moved) = (rules("ppt:garbage_delay=0"), 0);
    for seed in 0..500 {
        let mut game = Game::new(&ppt, 0);
        game.receive(1);
        game.receive(11);
        let holes: Vec<_> = game.settle(Clear::default(), &mut Garbage::new(seed)).holes().collect();
        assert_ne!(holes[0], holes[1]);
        moved += holes[1..].windows(2).filter(|pair| pair[0] != pair[1]).count();
    }
    assert!((1400..1600).contains(&moved), "{moved} of 5000");
}

#[test]
fn an_opener_cancels_double_but_sends_no_more() {
    for (opener, pending, expected) in [(14, 10, (0, 2)), (14, 3, (1, 0)), (0, 10, (0, 6))] {
        let rules = rules(&format!("tetrio:opener_pieces={opener}"));
        let mut game = game(&rules, &"#########.\n".repeat(5), "IO");
        game.receive(pending);
        let clear = game.play(upright_i(9)).unwrap();
        assert_eq!((game.settle(clear, &mut Garbage::new(0)).sent, game.pending_garbage()), expected);
    }
}

#[test]
fn breaking_a_long_chain_sends_a_surge() {
    let tetrio = rules("tetrio:height=30");
    let mut game = game(&tetrio, &"#########.\n".repeat(21), "IIIIIIO");
    for _ in 0..5 {
        assert_eq!(game.play(upright_i(9)).unwrap().surge, 0);
    }
    assert_eq!(game.position().difficult_clears(), 5);
    let clear = game.play(upright_i(9)).unwrap();
    // The single is the sixth clear of a combo, which earns ln(1 + 1.25 * 5), rounded down.
    assert_eq!((clear.surge, clear.attack, game.position().difficult_clears()), (4, 5, 0));
}

#[test]
fn a_tetris_that_clears_garbage_earns_one_more() {
    let tetrio = rules("tetrio");
    let mut position = Position::new(&tetrio);
    (0..5).for_each(|_| position.raise(9));
    assert_eq!(position.play(upright_i(9).placement()).unwrap().attack, 5);
}

#[test]
fn a_piece_that_cannot_move_is_a_mini_spin_only_with_all_spins() {
    let board = "####..####\n###..#####";
    let slot = at([(3, 0), (4, 0), (4, 1), (5, 1)]);
    for (spec, spin) in [("tetrio", Spin::Mini), ("jstris", Spin::None)] {
        let rules = rules(spec);
        let placements = Position::parse(&rules, board).unwrap().placements(Piece::S);
        let spins: Vec<_> =
            placements.iter().filter(|at| at.cells() == slot.cells()).map(|at| at.spin()).collect();
        assert_eq!(spins, [spin]);
    }
}

#[test]
fn a_blocked_spawn_moves_up_only_after_a_clear() {
    let tetrio = rules("tetrio:height=4");
    // The stack is just under the spawn, and one row of garbage blocks it.
    for (board, survives) in [("#########.\n".repeat(5), true), (".########.\n".repeat(5), false)] {
        let mut position = Position::parse(&tetrio, &board).unwrap();
        position.play(upright_i(9).placement()).unwrap();
        while position.board().stack_height() < 7 {
            position.raise(0);
        }
        assert_eq!(position.can_place(Piece::O), survives);
    }
}

#[test]
fn a_lock_above_the_board_loses_only_with_lock_out() {
    for (lock_out, loses) in [(true, true), (false, false)] {
        let rules = rules(&format!("guideline:height=4,lock_out={lock_out}"));
        let mut game = game(&rules, &"....##....\n".repeat(4), "OO");
        game.play(at([(4, 4), (5, 4), (4, 5), (5, 5)]).into()).unwrap();
        assert_eq!(game.position().is_topped_out(), loses);
    }
}

#[test]
fn a_faster_pace_wins_and_is_reported() {
    let (jstris, bots) = (rules("jstris"), Registry::builtin());
    let bot = bots.find("beam2:nodes=300").unwrap();
    let tournament =
        Tournament::new(&jstris).player(bot.clone().labelled("slow")).player(bot.labelled("fast"));
    let report = tournament.clone().paces([1.0, 6.0]).games(10).play(&mut ()).unwrap();
    assert_eq!(report.pairs[0].wins, [0, 10]);
    assert_eq!([0, 1].map(|bot| report.bots[bot].pieces_per_second), [Some(1.0), Some(6.0)]);
    assert!(tournament.paces([1.0, 2.0, 3.0]).play(&mut ()).is_err());
}

#[test]
fn neither_seat_is_favoured() {
    for name in ["ppt", "tetrio", "jstris"] {
        let (rules, bot) = (rules(name), Registry::builtin().find("beam2:nodes=200").unwrap());
        let tournament = Tournament::new(&rules).player(bot.clone().labelled("a")).player(bot.labelled("b"));
        let report = tournament.games(6).max_pieces(Some(150)).play(&mut ()).unwrap();
        assert_eq!(report.pairs[0].draws, 6, "{name}");
    }
}

#[test]
fn beam2_plays_faster_than_beam_where_moves_cost_time() {
    let (ppt, bots) = (rules("ppt"), Registry::builtin());
    let [timed, untimed] = ["beam2:nodes=1000", "beam:nodes=1000"].map(|spec| {
        let (mut game, mut bot) = (Game::new(&ppt, 1), bots.find(spec).unwrap().factory().make(&ppt, 1));
        for _ in 0..300 {
            game.play(bot.choose(&View::new(&game, Evaluator::default()).unwrap()).unwrap()).unwrap();
        }
        game.totals().frames()
    });
    assert!(timed < untimed, "{timed} and {untimed}");
}

#[test]
fn the_environment_plays_the_game_of_a_tournament() {
    let (ppt, bots) = (rules("ppt"), Registry::builtin());
    let players = ["beam2:nodes=300", "dt20"].map(|spec| bots.find(spec).unwrap());
    let tournament = Tournament::new(&ppt).player(players[0].clone()).player(players[1].clone());
    let report = tournament.seed(5).games(1).play(&mut ()).unwrap();

    let mut env = VersusEnv::new(Episodes::new(ppt.clone())).unwrap().layers(16).unwrap();
    env.reset(Some(5));
    while let Some(seat) = env.to_move() {
        let games = env.games();
        let view = View::new(games[seat].game(), Evaluator::default()).unwrap();
        let (chosen, moves) = (players[seat].factory().make(&ppt, 5).choose(&view).unwrap(), view.moves());
        let action = env.actions().numbers(&moves).nth(moves.iter().position(|&it| it == chosen).unwrap());
        env.step(action.unwrap().unwrap()).unwrap();
    }
    for (game, bot) in env.games().iter().zip(&report.bots) {
        let totals = game.game().totals();
        assert_eq!(Some(totals.pieces as f64 * 60.0 / totals.frames() as f64), bot.pieces_per_second);
    }
    assert!(env.step(0).is_err() && env.results().is_some());
}
