//! Features that a user defines.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tetris_sim::batch::Afterstates;
use tetris_sim::estimate::Estimator;
use tetris_sim::tune::{Objective, Tuner};
use tetris_sim::{
    Board, Cancel, CustomFeature, End, ErrorKind, Evaluator, Feature, Game, Outcome, Registry, Rules, Run,
    View, Weights,
};

use crate::setup::rules;

/// The same as the built-in `holes`.
fn gaps(board: &Board) -> f64 {
    let in_column = |x: usize| u32::from(board.heights()[x]) - board.column(x).count_ones();
    (0..board.width()).map(in_column).sum::<u32>().into()
}

fn batched_gaps(name: &str) -> CustomFeature {
    CustomFeature::batched(name, |boards, values| {
        boards.iter().zip(values).for_each(|(board, value)| *value = gaps(board));
        Ok(())
    })
}

fn registry_with(feature: CustomFeature) -> Registry {
    let mut registry = Registry::builtin();
    registry.register_feature(feature).unwrap();
    registry
}

fn play(registry: &Registry, rules: &Rules, spec: &str, games: u64) -> Vec<Outcome> {
    let run = Run::new(rules).player(registry.find(spec).unwrap()).games(games).max_pieces(Some(60));
    let mut outcomes = Vec::new();
    run.threads(1).play(|outcome| outcomes.push(outcome.clone())).unwrap();
    outcomes
}

#[test]
fn a_copy_of_a_built_in_feature_plays_the_same_moves_under_every_rule_set_and_back_end() {
    let builtin = Weights::builtin("dellacherie").unwrap();
    let others = Weights::new(builtin.iter().filter(|&(feature, _)| feature != Feature::Holes)).unwrap();
    let custom = others.with_custom(CustomFeature::new("gaps", gaps), -4.0).unwrap();
    let small = ["classic height=5", "guideline height=5", "classic height=5 hold=true", "research width=16"];
    for rules in Rules::presets().chain(small.map(rules)) {
        for (seed, evaluator) in (0..).zip(Evaluator::available()) {
            let mut game = Game::new(&rules, seed);
            while let Some(view) = View::new(&game, evaluator).filter(|_| game.totals().pieces < 60) {
                let expected = view.best_move(&builtin).unwrap();
                assert_eq!(
                    view.try_best_move(&custom).unwrap(),
                    expected,
                    "{}\n{}",
                    rules.name(),
                    game.board()
                );
                assert_eq!(view.best_move(&custom), Some(expected));
                let value = |weights| view.value(weights, expected.placement());
                assert_eq!(value(&custom), value(&builtin));
                game.play(expected).unwrap();
            }
        }
    }
}

#[test]
fn a_registered_feature_works_by_name_in_specs_and_files() {
    let (rules, folder) = (rules("research height=6"), tempfile::tempdir().unwrap());
    let path = folder.path().join("mine.toml");
    let text = Weights::builtin("dellacherie").unwrap().to_toml().replace("holes", "Gaps");
    std::fs::write(&path, text).unwrap();
    let file = path.to_str().unwrap();
    for feature in [CustomFeature::new("gaps", gaps), batched_gaps("gaps")] {
        let registry = registry_with(feature);
        let totals =
            |spec: &str| Vec::from_iter(play(&registry, &rules, spec, 3).iter().map(|game| game.totals));
        assert_eq!(totals("dellacherie:holes=0,gaps=-4"), totals("dellacherie"));
        assert_eq!(totals(file), totals("dellacherie"));
        assert_ne!(totals("dellacherie:gaps=4"), totals("dellacherie"));
        assert_eq!(
            totals(&format!("lookahead:width=2,weights={file}")),
            totals("lookahead:width=2,weights=dellacherie")
        );
        assert!(registry.find("dt20:gapz=1").unwrap_err().to_string().contains("did you mean \"gaps\""));
    }
    assert!(Registry::builtin().find(file).unwrap_err().to_string().contains("unknown feature \"Gaps\""));
}

#[test]
fn the_id_of_a_bot_depends_only_on_the_features_that_it_uses() {
    let id = |version: &str, spec: &str| {
        registry_with(CustomFeature::new("gaps", gaps).identity(version)).find(spec).unwrap().id()
    };
    assert_ne!(id("1", "dt20:gaps=-1"), id("2", "dt20:gaps=-1"));
    assert_ne!(id("1", "dt20:gaps=-1"), id("1", "dt20:gaps=-2"));
    assert_eq!(id("1", "dt20:gaps=0"), Registry::builtin().find("dt20").unwrap().id());
}

#[test]
fn a_name_that_could_be_misread_is_rejected() {
    for name in ["", "2nd", "my feature", "a=b", "Holes", "holedepth", "all", "name", &"x".repeat(65)] {
        assert!(Registry::builtin().register_feature(CustomFeature::new(name, gaps)).is_err(), "{name}");
    }
    let error = registry_with(CustomFeature::new("depth", gaps)).find("lookahead:depth=2").unwrap_err();
    assert!(error.to_string().contains("both a parameter of this bot and a custom feature"), "{error}");
}

#[test]
fn a_feature_that_fails_crashes_the_bot_with_its_reason() {
    for (feature, reason) in [
        (CustomFeature::new("mine", |_| panic!("no model")), "the feature mine panicked: no model"),
        (CustomFeature::new("mine", |_| f64::NAN), "the feature mine gave NaN"),
        (CustomFeature::new("mine", |_| 1e30), "the feature mine gave 1e30"),
        (CustomFeature::batched("mine", |_, _| Err("no model".into())), "the feature mine failed: no model"),
        (CustomFeature::batched("mine", |_, _| Ok(())), "the feature mine gave NaN"),
    ] {
        let (registry, rules) = (registry_with(feature), rules("research height=5"));
        for spec in ["dt20:mine=1", "lookahead:mine=1"] {
            for game in play(&registry, &rules, spec, 2) {
                assert!(game.end == End::Crash && game.detail.contains(reason), "{spec}: {game:?}");
            }
        }
        let error = Tuner::new(&rules, "dt20:mine=1").registry(&registry).build().unwrap_err();
        assert!(error.kind() == ErrorKind::Bot && error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn a_batched_feature_gets_the_boards_of_many_games_at_once() {
    let most = Arc::new(AtomicUsize::new(0));
    let seen = Arc::clone(&most);
    let registry = registry_with(CustomFeature::batched("flat", move |boards, values| {
        seen.fetch_max(boards.len(), Relaxed);
        values.fill(0.0);
        Ok(())
    }));
    play(&registry, &Rules::default(), "dt20:flat=1", 40);
    // One piece has at most 34 placements.
    assert!(most.load(Relaxed) > 10 * 34, "{most:?}");
}

#[test]
fn a_table_of_afterstates_measures_a_feature_for_each_row() {
    let rules = rules("guideline");
    let games = [0, 1].map(|seed| Game::new(&rules, seed));
    let views = games.each_ref().map(|game| View::new(game, Evaluator::default()).unwrap());
    let (mut table, mut values) = (Afterstates::new(&[Feature::Holes]), Vec::new());
    table.fill(&views);
    table.measure(&views, &batched_gaps("gaps"), &mut values).unwrap();
    assert_eq!(values, table.rows().map(|row| f64::from(row[0])).collect::<Vec<_>>());
    assert!(table.measure(&views[..1], &batched_gaps("gaps"), &mut values).is_err());
}

#[test]
fn estimate_gives_the_same_result_as_for_the_built_in_feature() {
    let (registry, rules) = (registry_with(CustomFeature::new("gaps", gaps)), rules("research height=5"));
    let lines = |spec: &str| {
        let player = registry.find(spec).unwrap();
        Estimator::new(&rules, &player).precision(0.2).run(&Cancel::new()).unwrap().lines.unwrap()
    };
    assert_eq!(lines("dellacherie:holes=0,gaps=-4"), lines("dellacherie"));
}

#[test]
fn tuning_learns_the_weight_of_a_feature_of_any_scale() {
    let rules = rules("research height=5");
    for scale in [1.0, 1e-3] {
        let registry = registry_with(CustomFeature::new("gaps", move |board| scale * gaps(board)));
        let tuner = Tuner::without_bot(&rules).registry(&registry).features(["landing_height", "gaps"]);
        let tuner = tuner.objective(Objective::Lines).budget(15_000).generations(6).population(8);
        let mut tuning = tuner.final_games(10).build().unwrap();
        let result = tuning.run(&Cancel::new()).unwrap();
        let [(_, height), (_, gaps)] = result.values[..] else { panic!("{result:?}") };
        assert!(height < 0.0 && (0.5..50.0).contains(&(scale * gaps / height)), "{result:?}");
        assert!(tuning.bot_file().unwrap().contains("\ngaps = -"));
        assert_eq!(registry.find(&result.spec).unwrap().id(), tuning.player().unwrap().id());
    }
}
