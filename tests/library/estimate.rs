//! `Estimator`. All tests are seeded, so none can fail by chance.

use tetris_sim::estimate::{Estimator, Method, StopReason};
use tetris_sim::{Bot, BotError, Cancel, ErrorKind, Factory, Move, Player, Registry, Rules, Run, View};

/// Stacks pieces on the left, and calls its function once the stack is high.
struct FailsWhenHigh(fn(&View<'_>) -> Result<Move, BotError>);

impl Bot for FailsWhenHigh {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        if view.board().stack_height() > 8 { self.0(view) } else { Ok(view.placements()[0].into()) }
    }
}

fn failing(when_high: fn(&View<'_>) -> Result<Move, BotError>) -> Player {
    Player::new("failing", Factory::new(move |_| FailsWhenHigh(when_high)).memoryless())
}

fn builtin(name: &str) -> Player {
    Registry::builtin().find(name).unwrap()
}

/// The mean lines of uncapped games, and its standard error.
fn mean_of_whole_games(rules: &Rules, player: &Player) -> (f64, f64) {
    let mut lines = Vec::new();
    let run = Run::new(rules).player(player.clone()).games(2000).max_pieces(None);
    run.play(|outcome| lines.push(outcome.totals.lines as f64)).unwrap();
    let count = lines.len() as f64;
    let mean = lines.iter().sum::<f64>() / count;
    let variance = lines.iter().map(|lines| (lines - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, (variance / count).sqrt())
}

#[test]
fn both_methods_agree_with_a_run_under_every_randomizer_and_with_hold() {
    for (bot, rules) in [
        ("dellacherie", "research:height=6"),
        ("dt10", "classic:height=5,randomizer=bag,preview=3"),
        ("lee", "classic:height=5,randomizer=history,hold=once"),
        ("bcts", "research:height=6,randomizer=nes"),
        ("dt20", "sz:width=7,height=8"),
    ] {
        let (rules, player) = (Rules::find(rules).unwrap(), builtin(bot));
        let (mean, error) = mean_of_whole_games(&rules, &player);
        for (always_split, method) in [(false, Method::Plain), (true, Method::Splitting)] {
            let estimate =
                Estimator::new(&rules, &player).always_split(always_split).run(&Cancel::new()).unwrap();
            assert_eq!((estimate.method, estimate.end), (Some(method), StopReason::Precision));
            let margin = estimate.precision.unwrap().hypot(2.0 * error / mean);
            assert!((estimate.lines.unwrap() / mean - 1.0).abs() < 2.0 * margin, "{mean}: {estimate:?}");
        }
    }
}

#[test]
fn a_failing_bot_gives_an_error_with_its_reason() {
    let reason = |when_high| {
        let error = Estimator::new(&Rules::default(), &failing(when_high)).run(&Cancel::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Bot);
        error.to_string()
    };
    assert_eq!(reason(|_| Err("lost".into())), "the bot failed: lost");
    assert_eq!(reason(|_| panic!("lost")), "the bot failed: panicked: lost");
    assert!(reason(|view| Ok(Move::after_hold(view.placements()[0]))).contains("illegal move"));
}

#[test]
fn a_failing_bot_does_not_lose_the_other_results_of_a_ranking() {
    let (rules, broken) = (Rules::default(), failing(|_| Err("lost".into())));
    let estimator = Estimator::new(&rules, &broken).precision(0.5);
    let ranking = estimator.rank(&[builtin("random")], &Cancel::new(), &mut |_| {}).unwrap();
    let [first, last] = &ranking.bots[..] else { panic!("{ranking:?}") };
    assert!(first.bot == "random" && first.low.is_some(), "{first:?}");
    assert_eq!((last.end, last.detail.as_deref(), last.low), (StopReason::BotFailed, Some("lost"), None));
}

#[test]
fn cancelling_is_an_error_for_one_bot_and_keeps_the_work_so_far_in_a_ranking() {
    let (rules, player, cancel) = (Rules::find("research:height=5").unwrap(), builtin("lee"), Cancel::new());
    let estimator = Estimator::new(&rules, &player).precision(0.0001);
    let ranking = estimator.rank(&[builtin("dt10")], &cancel, &mut |progress| {
        if progress.lines.is_some() {
            cancel.cancel();
        }
    });
    let bots = ranking.unwrap().bots;
    assert!(bots.iter().all(|bot| bot.end == StopReason::Interrupted));
    assert!(bots[0].lines.is_some() && bots[1].method.is_none(), "{bots:?}");
    assert_eq!(estimator.run(&cancel).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn invalid_settings_are_rejected_without_naming_a_flag() {
    let (rules, nes, player) = (Rules::default(), Rules::preset("nes").unwrap(), builtin("lee"));
    let stateful = Player::new("stateful", Factory::new(|_| FailsWhenHigh(|_| Err("lost".into()))));
    for (estimator, message) in [
        (Estimator::new(&rules, &stateful), "Factory::memoryless"),
        (Estimator::new(&nes, &player), "levels=fixed"),
        (Estimator::new(&rules, &player).precision(5.0), "the precision must be"),
        (Estimator::new(&rules, &player).precision(f64::NAN), "the precision must be"),
        (Estimator::new(&rules, &player).budget(0), "at least 1"),
        (Estimator::new(&rules, &player).threads(0), "threads"),
    ] {
        let error = estimator.run(&Cancel::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(message) && !error.to_string().contains("--"), "{error}");
    }
}
