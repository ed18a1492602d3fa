//! `Run::play`: seeds, order, and bots that misbehave.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

use tetris_sim::{
    Bot, BotError, End, Evaluator, Factory, Move, NewGame, Outcome, Piece, Placement, Player, Registry,
    Rules, Run, View,
};

struct Scripted<F>(F);

impl<F: FnMut(&View<'_>) -> Result<Move, BotError>> Bot for Scripted<F> {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        self.0(view)
    }
}

fn scripted<F>(name: &str, make: impl Fn(&NewGame<'_>) -> F + Send + Sync + 'static) -> Player
where
    F: FnMut(&View<'_>) -> Result<Move, BotError> + 'static,
{
    Player::new(name, Factory::new(move |game| Scripted(make(game))))
}

fn first(view: &View<'_>) -> Result<Move, BotError> {
    Ok(view.placements()[0].into())
}

fn outcomes(run: Run<'_>) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    run.play(|outcome| outcomes.push(outcome)).unwrap();
    outcomes
}

#[test]
fn a_seed_alone_equals_that_seed_after_others_even_for_a_bot_with_state() {
    let rules = Rules::default();
    let counting = scripted("counting", |_| {
        let mut moves = 0;
        move |view| {
            moves += 7;
            Ok(view.placements()[moves % view.placements().len()].into())
        }
    });
    for player in [counting, Registry::builtin().find("random").unwrap()] {
        let run = Run::new(&rules).player(player).threads(1);
        let (batch, alone) = (outcomes(run.clone().games(8)), outcomes(run.seed(7).games(1)));
        assert_eq!((batch[0].seed, &batch[7..]), (0, &alone[..]));
    }
}

#[test]
fn drawing_random_numbers_does_not_change_the_pieces() {
    let rules = Rules::default();
    let dealt = |draws: usize| {
        let seen = Arc::new(Mutex::new(Vec::<Piece>::new()));
        let log = Arc::clone(&seen);
        let player = scripted("watcher", move |game| {
            let (log, mut random) = (Arc::clone(&log), game.random());
            move |view| {
                (0..draws).for_each(|_| _ = random.next_u32());
                log.lock().unwrap().push(view.piece());
                first(view)
            }
        });
        outcomes(Run::new(&rules).player(player).games(3).threads(1));
        seen.lock().unwrap().clone()
    };
    assert!(dealt(0).len() > 30);
    assert_eq!(dealt(0), dealt(5));
}

#[test]
fn outcomes_come_by_seed_and_then_by_bot_on_any_threads_and_back_end() {
    let rules = Rules::default().with_size(10, 6).unwrap();
    let bots = ["dt20", "random"].map(|name| Registry::builtin().find(name).unwrap());
    let run = bots.into_iter().fold(Run::new(&rules), Run::player).seed(5).games(150);
    let expected = outcomes(run.clone().threads(1));
    assert!(
        expected
            .iter()
            .map(|game| (game.seed, game.bot))
            .eq((5..155).flat_map(|seed| [(seed, 0), (seed, 1)]))
    );
    for (threads, evaluator) in (2..).step_by(3).zip(Evaluator::available()) {
        assert_eq!(outcomes(run.clone().threads(threads).evaluator(evaluator)), expected);
    }
}

#[test]
fn other_games_continue_while_one_is_long() {
    let rules = Rules::default();
    let started = Arc::new(AtomicU64::new(0));
    let mut seed_zero = tetris_sim::Random::new(0);
    let mark = seed_zero.next_u64();
    let player = scripted("waiting", move |game| {
        let (started, waits) = (Arc::clone(&started), game.random().next_u64() == mark);
        started.fetch_add(1, SeqCst);
        move |view| {
            let deadline = std::time::Instant::now() + std::time::Duration::from_secs(120);
            while waits && started.load(SeqCst) < 1000 {
                assert!(std::time::Instant::now() < deadline, "the other games stalled");
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            first(view)
        }
    });
    let games = outcomes(Run::new(&rules).player(player).games(1000).threads(2));
    assert!(games.iter().map(|game| (game.seed, game.end)).eq((0..1000).map(|seed| (seed, End::TopOut))));
}

#[test]
fn more_games_than_the_window_holds_all_arrive_in_order() {
    let rules = Rules::default();
    let run = Run::new(&rules)
        .player(Player::new("first", Factory::new(|_| Scripted(first)).memoryless()))
        .games(100_000)
        .max_pieces(Some(1))
        .threads(3);
    assert!(outcomes(run).iter().map(|game| game.seed).eq(0..100_000));
}

#[test]
fn a_failing_bot_ends_its_game_with_a_reason_and_the_run_continues() {
    let rules = Rules::default();
    let on_third_move = |name, fail: fn(&View<'_>) -> Result<Move, BotError>| {
        scripted(name, move |_| move |view| if view.totals().pieces == 2 { fail(view) } else { first(view) })
    };
    let floating = |view: &View<'_>| {
        Ok(Placement::from_cells(view.placements()[0].cells().map(|(x, y)| (x, y + 1))).unwrap().into())
    };
    let players = [
        on_third_move("panics", |_| panic!("out of ideas")),
        on_third_move("errs", |_| Err("resigned".into())),
        on_third_move("floats", floating),
        Player::new("never starts", Factory::new(|_| -> Scripted<fn(&View<'_>) -> _> { panic!("no bot") })),
        on_third_move("sound", first),
    ];
    let expected = [
        (End::Crash, 2, "panicked: out of ideas"),
        (End::Crash, 2, "resigned"),
        (End::IllegalMove, 2, "is not a resting place that the piece can reach"),
        (End::Crash, 0, "panicked: no bot"),
        (End::PieceLimit, 5, ""),
    ];
    // Memoryless bots are played two games at a time, where one's failure must not touch the other.
    let paired =
        players.clone().map(|player| Player::new(player.name(), player.factory().clone().memoryless()));
    for players in [players, paired] {
        let run = players.into_iter().fold(Run::new(&rules), Run::player);
        let games = outcomes(run.games(3).max_pieces(Some(5)).threads(1));
        assert_eq!(games.len(), 15);
        for (game, (end, pieces, detail)) in games.iter().zip(expected.iter().cycle()) {
            assert!(
                (game.end, game.totals.pieces) == (*end, *pieces) && game.detail.ends_with(detail),
                "{game:?}"
            );
        }
    }
}

#[test]
fn games_played_two_at_a_time_equal_games_played_alone() {
    let rules = Rules::default().with_size(10, 6).unwrap();
    let bots = ["random", "dt20", "lee"].map(|name| Registry::builtin().find(name).unwrap());
    let run = Run::new(&rules).max_pieces(Some(150)).threads(1);
    for game in outcomes(bots.iter().cloned().fold(run.clone(), Run::player).games(100)) {
        let alone = outcomes(run.clone().player(bots[game.bot].clone()).seed(game.seed).games(1));
        assert_eq!((alone[0].totals, alone[0].end), (game.totals, game.end));
    }
}

#[test]
fn a_bots_id_depends_on_its_play_and_not_on_its_name() {
    let id = |spec| Registry::builtin().find(spec).unwrap().id();
    assert_eq!(id("heuristic"), id("DT20:holes=2.03"));
    assert_ne!(id("dt20"), id("dt20:holes=2.04"));
    assert_eq!(id("heuristic"), "b9dac6c5d995e8715");
}

#[test]
fn parameters_are_typed_checked_and_part_of_the_id() {
    let mut registry = Registry::builtin();
    registry.register("mine", "", |params| {
        let settings =
            (params.count("depth", 2, 1..=4000)?, params.flag("eager", false)?, params.text("mode", "a"));
        let report = format!("{settings:?}");
        Ok(Factory::new(move |_| {
            let report = report.clone();
            Scripted(move |_: &View<'_>| Err(report.clone().into()))
        }))
    });
    let rules = Rules::default();
    let typed = registry.find("Mine:DEPTH=1k, eager=yes").unwrap();
    assert_eq!(outcomes(Run::new(&rules).player(typed.clone()).games(1))[0].detail, "(1000, true, \"a\")");
    assert_eq!(registry.find("mine").unwrap().id(), registry.find("mine:depth=2").unwrap().id());
    assert_ne!(registry.find("mine").unwrap().id(), typed.id());
    for (spec, cause) in [
        ("mine:depth=0", "from 1 to 4000"),
        ("mine:dpeth=1", "did you mean \"depth\""),
        ("mine:depth", "write key=value"),
        ("mine:depth=1,Depth=2", "given twice"),
    ] {
        assert!(registry.find(spec).unwrap_err().cause().contains(cause), "{spec}");
    }
}
