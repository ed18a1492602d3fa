//! Peak height, T-spins, perfect clears and cleared garbage, against counts made outside the engine.

use tetris_sim::{Evaluator, Game, Garbage, Outcome, Piece, Registry, Run, Spin, Totals, View};

use crate::setup::{game, rules, upright_i};

fn counts(totals: &Totals) -> [u64; 4] {
    [totals.peak_height(), totals.t_spins(), totals.perfect_clears(), totals.garbage_cleared()]
        .map(Option::unwrap)
}

/// Plays with garbage from outside the game, and follows each row to see whether it came as garbage.
#[test]
fn the_counts_equal_those_from_watching_each_move() {
    let mut sums = [0; 4];
    for (spec, attack) in [("classic pieces=IO", 0), ("classic", 2), ("guideline", 3), ("pivot height=8", 1)]
    {
        let (rules, player) = (rules(spec), Registry::builtin().find("dellacherie").unwrap());
        for seed in 0..4 {
            let (mut game, mut bot) = (Game::new(&rules, seed), player.factory().make(&rules, seed));
            let (mut garbage, mut is_garbage, mut expected) = (Garbage::new(seed), vec![false; 64], [0; 4]);
            while game.totals().pieces < 100
                && let Some(view) = View::new(&game, Evaluator::default())
            {
                let (chosen, before) = (bot.choose(&view).unwrap(), *game.board());
                let (clear, cells) = (game.play(chosen).unwrap(), chosen.placement().cells());
                let is_full = |y| (0..10).all(|x| before.is_filled(x, y) || cells.contains(&(x, y)));
                for y in (0..30).rev().filter(|&y| clear.lines > 0 && is_full(y)) {
                    expected[3] += u64::from(is_garbage.remove(y));
                    is_garbage.push(false);
                }
                expected[2] += u64::from(game.board().stack_height() == 0);
                game.settle(clear, &mut garbage).holes().for_each(|_| is_garbage.insert(0, true));
                game.receive(if game.totals().pieces % 9 == 0 { attack } else { 0 });
                expected[0] = expected[0].max(game.board().stack_height() as u64);
                assert_eq!(counts(game.totals()), expected, "{spec}, seed {seed}");
                let garbage_rows = is_garbage.iter().filter(|&&row| row).count();
                assert!(game.garbage_rows() == garbage_rows || game.position().is_topped_out());
            }
            (0..4).for_each(|i| sums[i] += expected[i]);
        }
    }
    assert!(sums[2] > 0 && sums[3] > 50, "{sums:?}");
}

#[test]
fn a_t_spin_counts_only_if_it_clears_a_line() {
    let rules = rules("guideline");
    for (rows, t_spins) in [("##......../#...######/##.#######", 1), ("##......../#...#####./##.######.", 0)]
    {
        let mut game = game(&rules, rows, "T");
        let placements = game.position().placements(Piece::T);
        let spins = placements.into_iter().filter(|it| it.spin() == Spin::Full);
        game.play(spins.min_by_key(|placement| placement.y()).unwrap().into()).unwrap();
        assert_eq!(game.totals().t_spins(), Some(t_spins), "{rows}");
    }
}

#[test]
fn the_peak_includes_the_starting_board_but_not_rows_that_clear_at_once() {
    let rules = rules("classic");
    let mut game = game(&rules, &"#########./".repeat(3), "I");
    assert_eq!(game.totals().peak_height(), Some(3));
    game.play(upright_i(9, 0).into()).unwrap();
    assert_eq!(counts(game.totals()), [3, 0, 0, 0]);
}

#[test]
fn a_run_gives_the_totals_of_the_same_games_played_by_hand() {
    let player = Registry::builtin().find("dellacherie").unwrap();
    for (spec, rate) in [("classic height=6", 0.0), ("classic", 0.3), ("guideline", 0.5), ("cheese", 0.1)] {
        let (rules, mut outcomes) = (rules(spec), Vec::<Outcome>::new());
        let run = Run::new(&rules).player(player.clone()).garbage_rate(rate).games(4).max_pieces(Some(80));
        run.play(|outcome| outcomes.push(outcome)).unwrap();
        assert_eq!(outcomes.iter().any(|outcome| outcome.totals.garbage_cleared() > Some(0)), rate > 0.0);
        for Outcome { seed, totals, .. } in outcomes {
            let mut game = Game::new(&rules, seed).with_garbage_rate(rate, seed).unwrap();
            let mut bot = player.factory().make(&rules, seed);
            while game.totals().pieces < 80
                && let Some(view) = View::new(&game, Evaluator::default())
            {
                game.play(bot.choose(&view).unwrap()).unwrap();
            }
            assert_eq!(*game.totals(), totals, "{spec}");
        }
    }
}

#[test]
fn a_run_rejects_a_rate_or_a_board_that_its_rules_cannot_have() {
    let (rules, tall) = (rules("classic"), rules("guideline"));
    let run = Run::new(&rules).player(Registry::builtin().find("lee").unwrap());
    let error = |run: Run<'_>| run.play(drop).unwrap_err().to_string();
    for rate in [-0.1, 4.1, f64::NAN] {
        assert!(error(run.clone().garbage_rate(rate)).contains("from 0 to 4"));
    }
    assert!(error(run.clone().board(tetris_sim::Board::new(6, 20).unwrap())).contains("6x20"));
    assert!(error(run.board(*game(&tall, &"#........./".repeat(21), "T").board())).contains("21 rows high"));
}
