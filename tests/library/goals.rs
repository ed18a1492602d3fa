//! Sprints and cheese races.

use tetris_sim::versus::Tournament;
use tetris_sim::{
    End, Evaluator, Game, Goal, IllegalMove, Outcome, Registry, Rules, Run, Turn, View, Weights,
};

use crate::setup::{game, rules, upright_i};

fn play_best(game: &mut Game<'_>, weights: &str) -> Option<u8> {
    let chosen = View::new(game, Evaluator::default())?.best_move(&Weights::builtin(weights).unwrap())?;
    Some(game.play(chosen).unwrap().lines)
}

fn outcomes(rules: &Rules, bot: &str, max_pieces: u64) -> Vec<Outcome> {
    let (run, mut outcomes) = (Run::new(rules).player(Registry::builtin().find(bot).unwrap()), Vec::new());
    run.games(6).max_pieces(Some(max_pieces)).play(|outcome| outcomes.push(outcome)).unwrap();
    outcomes
}

#[test]
fn a_sprint_is_a_guideline_game_that_ends_at_forty_lines() {
    let (sprint, guideline) = (rules("sprint"), rules("guideline"));
    let (mut game, mut endless) = (Game::new(&sprint, 3), Game::new(&guideline, 3));
    while play_best(&mut game, "dt20").is_some() {
        assert!(endless.totals().lines < 40);
        play_best(&mut endless, "dt20");
        assert_eq!((game.board(), game.totals()), (endless.board(), endless.totals()));
    }
    assert!(game.turn() == Turn::Goal && game.reached_goal() && game.totals().lines >= 40);
    assert_eq!(game.play(endless.moves()[0]), Err(IllegalMove::GameOver));
}

#[test]
fn a_cheese_race_is_topped_up_after_each_lock_that_clears_nothing_until_all_rows_have_entered() {
    let rules = rules("cheese");
    let mut game = Game::new(&rules, 1);
    let mut entered = 9;
    while let (rows_before, cleared_before) =
        (game.garbage_rows() as u64, game.totals().garbage_cleared().unwrap())
        && let Some(lines) = play_best(&mut game, "dellacherie")
    {
        let (rows, cleared) = (game.garbage_rows() as u64, game.totals().garbage_cleared().unwrap());
        assert_eq!(
            rows,
            if lines == 0 { 9.min(100 - cleared) } else { rows_before - (cleared - cleared_before) }
        );
        entered += rows + cleared - rows_before - cleared_before;
        let garbage: Vec<_> = (0..game.garbage_rows()).map(|y| game.board().row(y)).collect();
        assert!(
            garbage.iter().all(|row| row.count_ones() == 9) && garbage.windows(2).all(|two| two[0] != two[1])
        );
    }
    assert_eq!((game.turn(), entered, game.totals().garbage_cleared()), (Turn::Goal, 100, Some(100)));
}

#[test]
fn every_bot_gets_the_same_holes_and_the_pieces_of_guideline() {
    // With one row at a time, the board often has no garbage left when the next row enters.
    for spec in ["cheese goal_garbage=25", "cheese goal_garbage=25 cheese_rows=1"] {
        let rules = rules(spec);
        let holes = |weights| {
            let (mut game, mut holes) = (Game::new(&rules, 2), Vec::new());
            loop {
                let new =
                    game.garbage_rows() + game.totals().garbage_cleared().unwrap() as usize - holes.len();
                holes.extend((0..new).rev().map(|y| game.board().row(y).trailing_ones()));
                if play_best(&mut game, weights).is_none() {
                    return holes;
                }
            }
        };
        let first = holes("dellacherie");
        assert!(first.len() == 25 && first == holes("dt20") && first.windows(2).all(|two| two[0] != two[1]));
        assert!(Game::new(&rules, 2).preview().eq(Game::new(&crate::setup::rules("guideline"), 2).preview()));
    }
}

#[test]
fn a_fork_does_not_know_the_holes_to_come() {
    let rules = rules("cheese");
    let boards = [1, 2].map(|seed| {
        let mut game = Game::new(&rules, 0).fork(seed);
        assert_eq!(game.board(), Game::new(&rules, 0).board());
        while game.totals().garbage_cleared() < Some(9) || game.garbage_rows() < 9 {
            play_best(&mut game, "dellacherie").unwrap();
        }
        (0..9).map(|y| game.board().row(y)).collect::<Vec<_>>()
    });
    assert_ne!(boards[0], boards[1]);
}

#[test]
fn on_a_given_board_the_lowest_rows_with_one_hole_are_the_garbage() {
    let rules = rules("cheese goal_garbage=2");
    let mut game = game(&rules, "#########./##......../#########./#########.", "IO");
    assert_eq!((game.garbage_rows(), game.board().stack_height()), (2, 4));
    game.play(upright_i(9, 0).into()).unwrap();
    assert_eq!((game.turn(), game.totals().lines, game.totals().garbage_cleared()), (Turn::Goal, 3, Some(2)));
}

#[test]
fn a_goal_works_under_plain_rules_and_counts_on_the_last_piece_of_the_cap() {
    let rules = rules("classic goal_lines=6");
    assert_eq!(rules.goal(), Some(Goal::Lines(6)));
    let finished = outcomes(&rules, "dt20", 1000);
    assert!(finished.iter().all(|game| game.end == End::Goal && (6..10).contains(&game.totals.lines)));
    let pieces = finished[0].totals.pieces;
    assert_eq!(
        [pieces, pieces - 1].map(|cap| outcomes(&rules, "dt20", cap)[0].end),
        [End::Goal, End::PieceLimit]
    );
}

#[test]
fn in_a_race_to_a_goal_the_fewer_pieces_win() {
    let (rules, bots) = (rules("sprint goal_lines=6"), ["dt20", "lee"]);
    let [first, second] = bots.map(|bot| outcomes(&rules, bot, 1000));
    let games = |is: fn(&u64, &u64) -> bool| {
        2 * first.iter().zip(&second).filter(|(a, b)| is(&a.totals.pieces, &b.totals.pieces)).count() as u64
    };
    let players = bots.map(|bot| Registry::builtin().find(bot).unwrap());
    let tournament = players.into_iter().fold(Tournament::new(&rules), Tournament::player).games(12);
    let report = tournament.play(&mut ()).unwrap();
    let pair = &report.pairs[0];
    assert_eq!((pair.wins, pair.draws_at_goal), ([games(u64::lt), games(u64::gt)], games(u64::eq)));
    assert_eq!((report.garbage, pair.draws_at_cap), (false, 0));
}

#[test]
fn a_goal_that_cannot_be_played_is_rejected() {
    for (spec, cause) in [
        ("sprint:goal_garbage=5", "a game has one goal"),
        ("sprint:line_limit=39", "stop before its goal"),
        ("cheese:height=9", "set fewer cheese_rows"),
        ("sprint:goal_lines=0", "goal_lines"),
    ] {
        assert!(Rules::find(spec).unwrap_err().cause().contains(cause), "{spec}");
    }
    assert!(rules("cheese").with_size(10, 9).is_err());
}
