//! Batches give exactly the games and the features that one game at a time gives.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tetris_sim::batch::{Afterstates, Batch, BatchBot, write_cells};
use tetris_sim::estimate::Estimator;
use tetris_sim::tune::{Objective, Tuner};
use tetris_sim::{
    Bot, BotError, Cancel, End, Evaluator, Factory, Feature, Game, Move, Outcome, Piece, Player, Random,
    Registry, Rules, Run, View, Weights,
};

/// Enough for a pool on one thread.
const GAMES: u64 = 170;

fn builtin(spec: &str) -> Player {
    Registry::builtin().find(spec).unwrap()
}

fn outcomes(run: &Run<'_>) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    run.play(|outcome| outcomes.push(outcome)).unwrap();
    outcomes
}

fn simd_back_ends() -> impl Iterator<Item = Evaluator> {
    Evaluator::available().filter(|evaluator| evaluator.name() != "scalar")
}

/// Plays the run with batching on each SIMD back end, and once without.
#[track_caller]
fn assert_batching_changes_nothing(run: Run<'_>) -> Vec<Outcome> {
    let expected = outcomes(&run.clone().batching(false));
    for evaluator in simd_back_ends() {
        assert!(outcomes(&run.clone().evaluator(evaluator)) == expected, "{}", evaluator.name());
    }
    expected
}

/// A batch bot that calls a function.
struct Calls<F>(F);

impl<F: FnMut(&[View<'_>], &mut Vec<Move>) -> Result<(), BotError>> BatchBot for Calls<F> {
    fn choose(&mut self, views: &[View<'_>], moves: &mut Vec<Move>) -> Result<(), BotError> {
        self.0(views, moves)
    }
}

fn batch_bot(
    choose: impl Fn(&[View<'_>], &mut Vec<Move>) -> Result<(), BotError> + Clone + Send + Sync + 'static,
) -> Factory {
    Factory::batched(move |_| Calls(choose.clone()))
}

fn first_moves(views: &[View<'_>], moves: &mut Vec<Move>) -> Result<(), BotError> {
    moves.extend(views.iter().map(|view| view.moves()[0]));
    Ok(())
}

/// Dellacherie's bot, written on the table of features.
fn linear_bot() -> Player {
    let (features, weights): (Vec<_>, Vec<_>) = Weights::builtin("dellacherie").unwrap().iter().unzip();
    let choose = move |views: &[View<'_>], moves: &mut Vec<Move>| {
        let mut afterstates = Afterstates::new(&features);
        afterstates.fill(views);
        let value =
            |row: &[f32]| row.iter().zip(&weights).map(|(&x, weight)| f64::from(x) * weight).sum::<f64>();
        afterstates.best_moves(views, &afterstates.rows().map(value).collect::<Vec<_>>(), moves)
    };
    Player::new("linear", batch_bot(choose))
}

/// Games in which random moves have been played, but no losing one.
fn messy_games(rules: &Rules, seeds: Range<u64>) -> Vec<Game<'_>> {
    let play = |seed| {
        let (mut game, mut random) = (Game::new(rules, seed), Random::new(seed));
        for _ in 0..random.below(rules.height() as u32 * 2) {
            let mut next = game.clone();
            next.play(*random.choose(&game.moves()).unwrap()).unwrap();
            if !next.moves().is_empty() {
                game = next;
            }
        }
        game
    };
    seeds.map(play).collect()
}

#[test]
fn a_pool_plays_the_games_of_one_game_at_a_time() {
    for (spec, bot) in [("classic:height=4", "heuristic"), ("research:height=5,randomizer=history", "lee")] {
        let rules = Rules::find(spec).unwrap();
        let run = Run::new(&rules).player(builtin(bot)).games(2 * GAMES).seed(u64::MAX - 999).threads(1);
        let games = assert_batching_changes_nothing(run.max_pieces(Some(20)));
        assert!(games.iter().any(|game| game.end == End::TopOut), "{spec}");
        assert!(games.iter().any(|game| game.end == End::PieceLimit), "{spec}");
    }
}

#[test]
fn a_pool_counts_perfect_clears_and_peak_heights_from_any_board() {
    // Two kinds of piece often empty the board.
    let rules = Rules::find("classic:height=6,pieces=IO").unwrap();
    for rows in ["", "########../########..", "#........./#........./#........./#........./###....###"] {
        let board = *crate::setup::position(&rules, rows).board();
        let run = Run::new(&rules).player(builtin("dellacherie")).board(board).games(GAMES).threads(1);
        for cap in [1, 64, 70] {
            let games = assert_batching_changes_nothing(run.clone().max_pieces(Some(cap)));
            assert!(cap == 1 || games.iter().any(|game| game.totals.perfect_clears() > Some(0)), "{rows}");
        }
    }
}

#[test]
fn games_that_outlive_their_pool_are_finished_one_at_a_time() {
    let rules = Rules::find("classic:height=5").unwrap();
    let run = Run::new(&rules).player(builtin("dellacherie")).games(GAMES).max_pieces(None).threads(1);
    let games = assert_batching_changes_nothing(run);
    assert!(games.iter().any(|game| game.totals.pieces > 128 && game.totals.clears[1] > 0));
}

#[test]
fn every_kind_of_bot_shares_a_run_on_several_threads() {
    let rules = Rules::find("classic:height=4").unwrap();
    let players = [builtin("survivor"), builtin("random"), linear_bot(), builtin("el-tetris")];
    let run = players.into_iter().fold(Run::new(&rules), Run::player);
    assert_batching_changes_nothing(run.games(GAMES).max_pieces(Some(4)).threads(2));
}

#[test]
fn a_greedy_bot_is_called_only_when_batching_is_off() {
    struct Counted(Weights, Arc<AtomicUsize>);
    impl Bot for Counted {
        fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
            self.1.fetch_add(1, Relaxed);
            Ok(view.best_move(&self.0).ok_or("no legal move")?)
        }
    }
    let (rules, weights, calls) = (Rules::default(), Weights::builtin("dt20").unwrap(), Arc::default());
    let (own_weights, own_calls) = (weights.clone(), Arc::clone(&calls));
    let factory = Factory::new(move |_| Counted(own_weights.clone(), Arc::clone(&own_calls))).greedy(weights);
    let run =
        Run::new(&rules).player(Player::new("counted", factory)).games(GAMES).max_pieces(Some(2)).threads(1);
    for evaluator in simd_back_ends() {
        outcomes(&run.clone().evaluator(evaluator));
    }
    assert_eq!(calls.load(Relaxed), 0);
    outcomes(&run.batching(false));
    assert_eq!(calls.load(Relaxed), 2 * GAMES as usize);
}

#[test]
fn a_linear_batch_bot_plays_the_built_in_games_under_every_rule_set() {
    for rules in Rules::presets() {
        let rules = crate::setup::lowered(rules, 5);
        let run = Run::new(&rules).games(6).max_pieces(Some(30)).threads(1);
        let expected = outcomes(&run.clone().player(builtin("dellacherie")));
        assert_eq!(outcomes(&run.player(linear_bot())), expected, "{}", rules.name());
    }
}

#[test]
fn the_table_has_every_move_with_the_features_of_the_reference() {
    let specs =
        ["classic", "classic:width=7", "classic:height=30", "guideline", "nes:height=8", "pivot:height=6"];
    let all_rules = specs.map(|spec| Rules::find(spec).unwrap());
    let games: Vec<_> = all_rules.iter().flat_map(|rules| messy_games(rules, 0..6)).collect();
    for evaluator in Evaluator::available() {
        let batch = Batch::new(games.clone()).evaluator(evaluator);
        let (views, mut afterstates) = (batch.views(), Afterstates::new(Feature::ALL));
        afterstates.fill(&views[..3]);
        afterstates.fill(&views);
        let mut rows = afterstates.rows();
        for (view, ends) in views.iter().zip(afterstates.offsets().windows(2)) {
            assert_eq!(afterstates.moves()[ends[0]..ends[1]], view.moves());
            for chosen in view.moves() {
                let features = evaluator.features(view.position(), chosen.placement()).unwrap_or_default();
                let expected: Vec<_> = features.iter().map(|(_, value)| value as f32).collect();
                assert_eq!(rows.next().unwrap(), expected, "{chosen:?} on\n{}", view.board());
            }
        }
        assert!(rows.next().is_none());
    }
}

#[test]
fn values_that_do_not_match_the_table_are_refused() {
    let rules = Rules::default();
    let batch = Batch::new([Game::new(&rules, 0)]);
    let (views, mut afterstates) = (batch.views(), Afterstates::new(&[]));
    afterstates.fill(&views);
    let error = |views, values: &[f32]| {
        afterstates.best_moves(views, values, &mut Vec::new()).unwrap_err().to_string()
    };
    let mut values = vec![0.0; afterstates.rows().len()];
    assert!(error(&views, &values[1..]).starts_with("expected one value per move"));
    assert!(error(&[], &values).starts_with("expected the 1 views"));
    values[3] = f32::NAN;
    assert!(error(&views, &values).ends_with("is not a number"));
}

#[test]
fn a_run_asks_about_as_many_games_as_the_batch_size() {
    let (rules, largest) = (Rules::default(), Arc::new(AtomicUsize::new(0)));
    let seen = Arc::clone(&largest);
    let factory = batch_bot(move |views, moves| {
        seen.fetch_max(views.len(), Relaxed);
        first_moves(views, moves)
    });
    let run = Run::new(&rules).player(Player::new("first", factory.batch_size(10))).games(30).threads(1);
    outcomes(&run.clone().batching(false));
    assert_eq!(largest.load(Relaxed), 1);
    outcomes(&run);
    assert_eq!(largest.load(Relaxed), 10);
}

#[test]
fn a_failure_ends_only_the_game_that_causes_it() {
    let choose = |views: &[View<'_>], moves: &mut Vec<Move>| {
        for view in views {
            match (view.totals().pieces, view.piece()) {
                (1, Piece::I) => return Err("no I, please".into()),
                (1, Piece::O) => std::panic::resume_unwind(Box::new("no O either")),
                (1, Piece::T) => moves.push(Move::after_hold(view.placements()[0])),
                (1, Piece::S) => {}
                _ => moves.push(view.moves()[0]),
            }
        }
        Ok(())
    };
    let rules = Rules::default();
    let run = Run::new(&rules).player(Player::new("picky", batch_bot(choose))).games(40).max_pieces(Some(3));
    let games = assert_batching_changes_nothing(run.threads(1));
    for (end, detail) in [
        (End::Crash, "no I, please"),
        (End::Crash, "panicked: no O either"),
        (End::Crash, "expected one move per game, 1 in all, but got 0"),
        (End::IllegalMove, "there is no hold to use"),
        (End::PieceLimit, ""),
    ] {
        assert!(games.iter().any(|game| game.end == end && game.detail == detail), "{detail}");
    }
}

#[test]
fn a_batch_skips_the_games_that_are_over() {
    let rules = Rules::find("classic:height=4").unwrap();
    let mut batch = Batch::new((0..5).map(|seed| Game::new(&rules, seed)));
    while !batch.is_over() {
        assert_eq!(batch.views().len(), batch.step(&mut Calls(first_moves)).unwrap().len());
    }
    let alone = outcomes(&Run::new(&rules).player(Player::new("first", batch_bot(first_moves))).games(5));
    assert!(batch.games().iter().map(Game::totals).eq(alone.iter().map(|game| &game.totals)));
}

#[test]
fn a_refused_step_changes_no_game() {
    let rules = Rules::default();
    let mut batch = Batch::new((0..2).map(|seed| Game::new(&rules, seed)));
    let legal = batch.views()[0].moves()[0];
    let error = batch.play(&[legal, Move::after_hold(legal.placement())]).unwrap_err();
    assert_eq!(error.to_string(), "game 1: there is no hold to use");
    assert!(batch.play(&[legal]).is_err());
    assert!(batch.games().iter().all(|game| game.totals().pieces == 0));
}

#[test]
fn a_batch_bot_has_the_same_estimate_with_and_without_batching() {
    let bot = linear_bot();
    for (rules, always_split) in
        [("research:height=5", false), ("research:height=7", true), ("classic:height=6,preview=2", true)]
    {
        let rules = Rules::find(rules).unwrap();
        let estimate = |batching| {
            let estimator =
                Estimator::new(&rules, &bot).budget(100_000).always_split(always_split).batching(batching);
            let estimate = estimator.run(&Cancel::new()).unwrap();
            (estimate.lines, estimate.low.unwrap(), estimate.pieces_simulated)
        };
        assert_eq!(estimate(true), estimate(false));
    }
}

#[test]
fn a_batch_bot_is_tuned_in_batches_to_the_same_values() {
    let (mut registry, largest_batch) = (Registry::builtin(), Arc::new(AtomicUsize::new(0)));
    let largest = Arc::clone(&largest_batch);
    registry.register("linear", "", move |params| {
        let weights =
            Weights::parse(&format!("landing_height = -1\nholes = {}", params.number("holes", -1.0)?))?;
        let largest = Arc::clone(&largest);
        Ok(batch_bot(move |views, moves| {
            largest.fetch_max(views.len(), Relaxed);
            moves.extend(views.iter().filter_map(|view| view.best_move(&weights)));
            Ok(())
        }))
    });
    let rules = Rules::find("research:height=6").unwrap();
    for (objective, cap) in
        [(Objective::Survival, None), (Objective::Lines, None), (Objective::Score, Some(12))]
    {
        let tune = |batching| {
            let tuner = Tuner::new(&rules, "linear").registry(&registry).objective(objective).max_pieces(cap);
            let tuner = tuner.budget(20_000).generations(2).final_games(20).batching(batching);
            let spec = tuner.build().unwrap().run(&Cancel::new()).unwrap().spec;
            (spec, largest_batch.swap(0, Relaxed) > 1)
        };
        let (spec, was_batched) = tune(true);
        assert!(was_batched);
        assert_eq!(tune(false), (spec, false));
    }
}

#[test]
fn an_image_has_every_cell_of_its_board() {
    let mut random = Random::new(1);
    for (width, height) in [(4, 4), (7, 9), (10, 20), (16, 40)] {
        let rules = Rules::default().with_size(width, height).unwrap();
        let mut game = Game::new(&rules, 0);
        while let Some(&chosen) = random.choose(&game.moves()) {
            game.play(chosen).unwrap();
            for rows in [1, height, height + 4] {
                let mut image = vec![9; rows * width];
                write_cells(game.board(), &mut image);
                let cell = |at: usize| u8::from(game.board().is_filled(at % width, rows - 1 - at / width));
                assert_eq!(image, (0..rows * width).map(cell).collect::<Vec<_>>());
            }
        }
    }
}
