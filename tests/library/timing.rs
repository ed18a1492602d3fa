//! The time per move. A sleep gives a lower bound on any machine, so no test here has an upper bound on a time.

use std::thread::sleep;
use std::time::Duration;

use tetris_sim::batch::BatchBot;
use tetris_sim::results::Merge;
use tetris_sim::run::{Existing, Output, Shard, Summary, TimePerMove};
use tetris_sim::{Bot, BotError, Cancel, Factory, Move, Player, Registry, Rules, Run, View};

const PAUSE: Duration = Duration::from_millis(20);

/// Plays the first legal move, and pauses in its third turn.
#[derive(Default)]
struct Pausing {
    turns: u32,
}

impl Pausing {
    fn take_turn(&mut self) {
        self.turns += 1;
        if self.turns == 3 {
            sleep(PAUSE);
        }
    }
}

impl Bot for Pausing {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        self.take_turn();
        Ok(view.moves()[0])
    }
}

impl BatchBot for Pausing {
    fn choose(&mut self, views: &[View<'_>], moves: &mut Vec<Move>) -> Result<(), BotError> {
        self.take_turn();
        moves.extend(views.iter().map(|view| view.moves()[0]));
        Ok(())
    }
}

fn run_of<'r>(rules: &'r Rules, bots: &[&str]) -> Run<'r> {
    let run = Run::new(rules).max_pieces(Some(40));
    bots.iter().fold(run, |run, bot| run.player(Registry::builtin().find(bot).unwrap()))
}

fn time_of(run: Run<'_>) -> TimePerMove {
    run.write(Output::discard(), &mut ()).unwrap().bots[0].time_per_move.unwrap()
}

#[track_caller]
fn assert_every_move_is_timed(summary: &Summary) {
    for bot in &summary.bots {
        let time = bot.time_per_move.unwrap();
        assert_eq!(time.moves, bot.pieces, "{bot:?}");
        assert!(0.0 < time.mean_seconds && time.mean_seconds <= time.worst_seconds, "{bot:?}");
    }
}

#[test]
fn every_move_is_timed_once_and_for_its_own_bot_on_every_path() {
    let (rules, folder) = (Rules::default().with_size(10, 5).unwrap(), tempfile::tempdir().unwrap());
    for bots in [&["dt20"][..], &["lee", "dt20"], &["lee", "random", "dt20"]] {
        for (batching, threads) in [(true, 1), (true, 2), (false, 1), (false, 3)] {
            let run = run_of(&rules, bots).games(70).batching(batching).threads(threads);
            assert_every_move_is_timed(&run.write(Output::discard(), &mut ()).unwrap());
        }
    }
    let recorded = Output::discard().record(folder.path().join("a.moves"));
    assert_every_move_is_timed(&run_of(&rules, &["lee", "dt20"]).games(5).write(recorded, &mut ()).unwrap());
}

#[test]
fn one_slow_move_shows_in_the_worst_time_and_in_the_mean() {
    let rules = Rules::default();
    let factories = [Factory::new(|_| Pausing::default()), Factory::batched(|_| Pausing::default())];
    for (factory, is_batched) in factories.into_iter().zip([false, true]) {
        let run = Run::new(&rules).player(Player::new("pausing", factory));
        let time = time_of(run.games(2).threads(1).max_pieces(Some(4)));
        assert!(time.worst_seconds >= PAUSE.as_secs_f64() && time.total_seconds() >= PAUSE.as_secs_f64());
        assert_eq!((time.moves, time.is_batched()), (8, is_batched));
    }
}

#[cfg(unix)]
#[test]
fn an_external_bot_has_each_move_timed() {
    use tetris_sim::tbp::{ExternalBot, Options};

    let rules = Rules::preset("guideline").unwrap();
    let bot = ExternalBot::new("python3", &[concat!(env!("CARGO_MANIFEST_DIR"), "/bots/python/greedy.py")]);
    let options = Options::new().timeout(Duration::MAX).startup_timeout(Duration::MAX).move_time(PAUSE);
    let player = bot.start(&rules, &options, &Cancel::new()).unwrap();
    let time = time_of(Run::new(&rules).player(player).games(2).max_pieces(Some(3)));
    assert!(time.mean_seconds >= PAUSE.as_secs_f64(), "{time:?}");
    assert_eq!((time.moves, time.worst_is_upper_bound), (6, false));
}

#[test]
fn a_resumed_run_and_a_merged_one_have_the_times_of_all_their_parts() {
    let (rules, folder) = (Rules::default().with_size(10, 5).unwrap(), tempfile::tempdir().unwrap());
    let (run, path) = (run_of(&rules, &["lee", "dt20"]), |name: &str| folder.path().join(name));
    let resume = |games, name| run.clone().games(games).write_csv(path(name), Existing::Resume, &mut ());
    let first = resume(3, "resumed.csv").unwrap();
    let resumed = resume(8, "resumed.csv").unwrap();
    assert_every_move_is_timed(&resumed);
    let worst = |summary: &Summary| summary.bots[0].time_per_move.unwrap().worst_seconds;
    assert!(worst(&resumed) >= 0.999 * worst(&first));

    let parts = [("1/2", path("1.csv")), ("2/2", path("2.csv"))].map(|(shard, path)| {
        let shard: Shard = shard.parse().unwrap();
        run.clone().games(8).shard(shard).write_csv(&path, Existing::Refuse, &mut ()).unwrap();
        path
    });
    Merge::new(parts).write_csv(path("merged.csv"), &Cancel::new()).unwrap();
    assert_every_move_is_timed(&resume(8, "merged.csv").unwrap());
    assert_eq!(std::fs::read(path("merged.csv")).unwrap(), std::fs::read(path("resumed.csv")).unwrap());
}
