//! Whole surveys, against means that are known by other ways. All are seeded, so none can fail by chance.

use std::sync::atomic::AtomicBool;

use super::*;
use crate::{Bot, BotError, Evaluator, Factory, Game, Move, Random, Registry, Rules, Run, View};

fn measure(rules: &Rules, factory: &Factory, goal: Goal) -> Result<Finding, EstimateError> {
    let (evaluator, stop, mut last) = (Evaluator::default(), &AtomicBool::new(false), Finding::default());
    survey(Subject { rules, factory, evaluator, stop }, 0, goal, |finding| last = finding).map(|()| last)
}

#[test]
fn splitting_and_whole_games_agree_with_a_run_under_every_randomizer_and_hold() {
    for (bot, rules) in [
        ("dellacherie", "research:height=6"),
        ("dt10", "classic:height=5,randomizer=bag,preview=3"),
        ("lee", "classic:height=5,randomizer=history,hold=once"),
        ("bcts", "research:height=6,randomizer=nes"),
        ("dt20", "sz:width=7,height=8"),
    ] {
        let (rules, player) = (Rules::find(rules).unwrap(), Registry::builtin().find(bot).unwrap());
        let mut plain = crate::stats::Moments::default();
        let run = Run::new(&rules).player(player.clone()).games(2000).max_pieces(None);
        run.play(|outcome| plain.add(outcome.totals.lines as f64)).unwrap();
        for (always_split, method) in [(false, Method::Plain), (true, Method::Splitting)] {
            let goal = Goal { precision: Some(0.05), always_split, ..Goal::default() };
            let finding = measure(&rules, player.factory(), goal).unwrap();
            let ratio = finding.lines.over(plain.estimate());
            assert_eq!((finding.method, finding.is_precise), (Some(method), true));
            let gap = (ratio.value.unwrap() - 1.0).abs();
            assert!(gap < 2.0 * margin(ratio).unwrap(), "{bot}, {method:?}: {ratio:?}");
        }
    }
}

#[test]
fn a_piece_that_is_dealt_again_still_comes_from_its_bag() {
    let rules = Rules::find("classic:randomizer=bag,preview=2,height=40").unwrap();
    let (mut game, mut random, mut played) = (Game::new(&rules, 0), Random::new(1), Vec::new());
    for _ in 0..14 {
        let next = game.preview().next();
        game.redeal_newest(&mut random);
        assert_eq!(game.preview().next(), next);
        let chosen = game.moves().into_iter().min_by_key(|chosen| chosen.placement().y()).unwrap();
        played.push(chosen.placement().piece() as u8);
        game.play(chosen).unwrap();
    }
    played.chunks_mut(7).for_each(<[u8]>::sort_unstable);
    assert_eq!(played, [[0, 1, 2, 3, 4, 5, 6]; 2].concat());
}

/// Stacks pieces on the left, and does as it is told once the stack is high.
struct Breaks(fn(&View<'_>) -> Result<Move, BotError>);

impl Bot for Breaks {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        if view.board().stack_height() > 8 { self.0(view) } else { Ok(view.placements()[0].into()) }
    }
}

#[test]
fn a_failing_bot_gives_its_reason_and_no_figure() {
    let reason = |bot| {
        let factory = Factory::new(move |_| Breaks(bot)).memoryless();
        measure(&Rules::default(), &factory, Goal::default()).unwrap_err().to_string()
    };
    assert_eq!(reason(|_| Err("lost".into())), "lost");
    assert_eq!(reason(|_| panic!("lost")), "panicked: lost");
    assert!(reason(|view| Ok(Move::after_hold(view.placements()[0]))).starts_with("illegal move"));
}

#[test]
fn a_bot_that_makes_no_declaration_is_refused() {
    let factory = Factory::new(|_| Breaks(|_| Err("asked".into())));
    let refusal = quick(&Rules::default(), &factory, 0, None, 1000, &false.into()).unwrap_err();
    assert!(refusal.to_string().contains("Factory::memoryless"));
}

#[test]
fn only_rules_whose_play_changes_are_refused() {
    let refused: Vec<_> = Rules::presets().filter(|rules| check_rules(rules).is_err()).collect();
    assert_eq!(refused.iter().map(Rules::name).collect::<Vec<_>>(), ["nes"]);
    assert!(check_rules(&Rules::find("nes:levels=fixed").unwrap()).is_ok());
}
