//! `lookahead`, compared with a simple reference search.

use tetris_sim::{Evaluator, Feature, Game, Move, Piece, Position, Registry, Run, View, Weights};

use crate::setup::rules;

/// The best value of placing `pieces` in turn, or `None` if every way loses.
fn reference_value(position: &Position<'_>, pieces: &[Piece], weights: &Weights) -> Option<f64> {
    let values =
        position.placements(pieces[0]).into_iter().collect::<Vec<_>>().into_iter().filter_map(|placement| {
            let features = Evaluator::default().features(position, placement).unwrap();
            let [_, rest @ ..] = pieces else { unreachable!() };
            if rest.is_empty() {
                return Some(weights.value(&features));
            }
            let mut next = *position;
            next.play(placement).unwrap();
            Some(move_reward(&features, weights) + reference_value(&next, rest, weights)?)
        });
    values.reduce(f64::max)
}

fn move_reward(features: &tetris_sim::Features, weights: &Weights) -> f64 {
    let earned = [Feature::LandingHeight, Feature::ErodedCells, Feature::LinesCleared];
    earned.iter().map(|&feature| weights.rounded(feature) * features.get(feature)).sum()
}

/// Plays a game, and checks that each chosen move has the best `expected` value of all moves.
fn check(spec: &str, rule_set: &str, expected: impl Fn(&View<'_>, Move, &Position<'_>, &Weights) -> f64) {
    let (rules, weights) = (rules(rule_set), Weights::builtin("dt20").unwrap());
    let (mut game, mut bot) =
        (Game::new(&rules, 3), Registry::builtin().find(spec).unwrap().factory().make(&rules, 3));
    for _ in 0..12 {
        let view = View::new(&game, Evaluator::default()).unwrap();
        let plain = |play: Move| {
            let mut next = *view.position();
            next.play(play.placement()).unwrap();
            let features = view.evaluator().features(view.position(), play.placement()).unwrap();
            move_reward(&features, &weights) + expected(&view, play, &next, &weights)
        };
        let (best, chosen) =
            (view.moves().into_iter().map(plain).reduce(f64::max).unwrap(), bot.choose(&view).unwrap());
        assert!(
            (plain(chosen) - best).abs() < 1e-9 && (bot.value(&view, chosen).unwrap() - best).abs() < 1e-9
        );
        game.play(chosen).unwrap();
    }
}

fn mean(pieces: impl Iterator<Item = Piece>, next: &Position<'_>, weights: &Weights) -> f64 {
    let values: Vec<f64> = pieces.map(|piece| reference_value(next, &[piece], weights).unwrap()).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn it_plays_the_preview_in_order() {
    check("lookahead:depth=3", "classic preview=2 width=6", |view, _, next, weights| {
        reference_value(next, &view.preview().collect::<Vec<_>>(), weights).unwrap()
    });
}

#[test]
fn it_averages_over_the_pieces_that_may_come() {
    check("lookahead", "research", |_, _, next, weights| mean(Piece::ALL.into_iter(), next, weights));
    check("lookahead", "research randomizer=bag", |view, _, next, weights| mean(view.bag(), next, weights));
}

#[test]
fn it_tries_the_hold_at_every_turn() {
    check("lookahead", "classic preview=2 hold=once", |view, play, next, weights| {
        let mut pieces: Vec<Piece> =
            view.held().into_iter().chain([view.piece()]).chain(view.preview()).collect();
        pieces.remove(usize::from(play.holds() == view.held().is_none()));
        pieces[..2]
            .iter()
            .filter_map(|&piece| reference_value(next, &[piece], weights))
            .reduce(f64::max)
            .unwrap()
    });
}

#[test]
fn with_one_piece_or_one_candidate_it_plays_as_its_weights_do() {
    let rules = rules("classic height=8");
    let specs = ["bcts", "lookahead:depth=1,weights=bcts", "lookahead:depth=3,width=1,weights=BCTS"];
    let run =
        specs.iter().fold(Run::new(&rules), |run, spec| run.player(Registry::builtin().find(spec).unwrap()));
    let mut totals = Vec::new();
    run.seed(1).games(1).max_pieces(Some(500)).play(|game| totals.push(game.totals)).unwrap();
    assert_eq!(totals, [totals[0]; 3]);
}

#[test]
fn it_outlives_the_bot_with_the_same_weights() {
    let rules = rules("classic height=5");
    let lines = |spec| {
        let mut lines = 0;
        let run = Run::new(&rules).player(Registry::builtin().find(spec).unwrap()).games(30);
        run.play(|game| lines += game.totals.lines).unwrap();
        lines
    };
    assert!(lines("lookahead") > 3 * lines("heuristic"));
}
