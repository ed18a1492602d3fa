//! The environments' actions, masks and features are those of the engine's list of moves.

use tetris_sim::env::{Actions, Autoreset, Episodes, KeyEnv, PlacementEnv, Reward};
use tetris_sim::{Evaluator, Feature, Game, Key, Random, Registry, Rules, Run, View, Weights};

fn varied_rules() -> impl Iterator<Item = Rules> {
    let changed =
        ["classic:width=4,height=5", "research:height=6,hold=once,preview=1", "guideline:width=16,height=8"];
    Rules::presets().chain(changed.map(|spec| Rules::find(spec).unwrap()))
}

#[test]
fn each_legal_move_has_one_number_and_no_other_number_has_a_move() {
    let mut random = Random::new(0);
    for rules in varied_rules() {
        let (actions, mut game) = (Actions::new(&rules), Game::new(&rules, 1));
        while let Some(view) = View::new(&game, Evaluator::default()) {
            let (moves, mut expected) = (view.moves(), vec![None; actions.count() + 1]);
            for (number, &chosen) in actions.numbers(&moves).zip(&moves) {
                assert!(number.is_none_or(|number| expected[number].replace(chosen).is_none()));
            }
            let found: Vec<_> = (0..expected.len()).map(|number| actions.find(&view, number)).collect();
            assert_eq!(found, expected, "{}\n{}", rules.name(), game.board());
            game.play(*random.choose(&moves).unwrap()).unwrap();
        }
    }
}

#[test]
fn masks_and_features_match_one_move_at_a_time() {
    let (mut random, evaluator) = (Random::new(0), Evaluator::default());
    for rules in varied_rules() {
        let mut env = PlacementEnv::new(Episodes::new(rules).garbage_rate(0.2), 3)
            .unwrap()
            .autoreset(Autoreset::SameStep);
        let (actions, mut episodes) = (env.actions(), 0);
        while episodes < 3 {
            let seen = env.clone().features(&[Feature::Holes]).threads(2).unwrap().observe();
            assert_eq!(seen.action_masks, env.observe().action_masks);
            let mut chosen = Vec::new();
            for (board, (_, game)) in env.games().enumerate() {
                let (view, mut legal) = (View::new(game.game(), evaluator).unwrap(), Vec::new());
                for action in 0..actions.count() {
                    let (found, at) = (actions.find(&view, action), board * actions.count() + action);
                    let features =
                        found.and_then(|found| evaluator.features(view.position(), found.placement()));
                    assert_eq!(seen.action_masks[at] == 1, found.is_some());
                    assert_eq!(
                        f64::from(seen.features[at]),
                        features.map_or(0.0, |it| it.get(Feature::Holes))
                    );
                    legal.extend(found.map(|_| action));
                }
                chosen.push(*random.choose(&legal).unwrap());
            }
            episodes += env.step(&chosen).unwrap().finished.len();
        }
    }
}

#[test]
fn an_episode_is_the_game_of_its_seed_in_a_run() {
    let (rules, weights) = (Rules::find("classic:height=6").unwrap(), Weights::builtin("dt10").unwrap());
    let mut outcomes = Vec::new();
    let run = Run::new(&rules)
        .player(Registry::builtin().find("dt10").unwrap())
        .seed(4)
        .games(12)
        .max_pieces(Some(60));
    run.play(|outcome| outcomes.push(outcome)).unwrap();

    let reward = Reward::new([("score", 1.0)]).unwrap();
    let mut env =
        PlacementEnv::new(Episodes::new(rules.clone()).max_pieces(Some(60)).reward(reward), 1).unwrap();
    env.reset(4);
    for outcome in outcomes {
        let mut score = 0.0;
        let last = loop {
            let view = View::new(env.games().next().unwrap().1.game(), Evaluator::default()).unwrap();
            let action = env.actions().numbers(&[view.best_move(&weights).unwrap()]).next().unwrap().unwrap();
            let step = env.step(&[action]).unwrap();
            score += step.rewards[0];
            if !step.finished.is_empty() {
                break step;
            }
        };
        assert_eq!((last.finished[0].seed, last.finished[0].totals), (outcome.seed, outcome.totals));
        assert_eq!((score, last.truncated[0]), (outcome.totals.score as f64, outcome.end.is_capped()));
        assert_eq!(env.step(&[0]).unwrap().rewards, [0.0], "this step only resets");
    }
}

#[test]
fn waiting_loses_under_gravity_and_a_step_after_that_fails() {
    let mut env = KeyEnv::new(Episodes::new(Rules::preset("guideline").unwrap()), 600).unwrap();
    assert!((0..1000).any(|_| env.step(Key::Wait).unwrap().terminated));
    assert!(env.step(Key::Wait).unwrap_err().to_string().contains("reset"));
    env.reset(None);
    assert_eq!((env.game().0, env.observe().boards.iter().max()), (1, Some(&0)));
}

#[test]
fn a_sample_is_a_turn_of_the_runs_game() {
    let (rules, weights) = (Rules::preset("cheese").unwrap(), Weights::builtin("dt20").unwrap());
    let run = Run::new(&rules)
        .player(Registry::builtin().find("dt20").unwrap())
        .seed(9)
        .games(1)
        .max_pieces(Some(20));
    let (samples, mut game) = (run.sample(1, &mut ()).unwrap(), Game::new(&rules, 9));
    assert_eq!(samples.len(), 20);
    for sample in samples {
        assert_eq!(sample.game.game().to_json(), game.to_json());
        assert_eq!(Some(sample.chosen), View::new(&game, Evaluator::default()).unwrap().best_move(&weights));
        game.play(sample.chosen).unwrap();
    }
}
