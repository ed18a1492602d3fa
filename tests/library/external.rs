//! External bots from Rust, with no command line.
#![cfg(unix)]

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use tetris_sim::tbp::{self, ExternalBot, Log, Options, ServeWarning, Verdict};
use tetris_sim::{Cancel, End, ErrorKind, Evaluator, Game, Outcome, Player, Registry, Rules, Run, View};

fn greedy() -> ExternalBot {
    ExternalBot::new("python3", &[concat!(env!("CARGO_MANIFEST_DIR"), "/bots/python/greedy.py")])
}

fn patient() -> Options {
    Options::new().timeout(Duration::MAX).startup_timeout(Duration::MAX)
}

fn guideline() -> Rules {
    Rules::preset("guideline").unwrap()
}

/// The outcomes of two short games, and whether the run finished.
fn play(rules: &Rules, player: Player) -> (Vec<Outcome>, bool) {
    let mut outcomes = Vec::new();
    let run = Run::new(rules).player(player).games(2).max_pieces(Some(12));
    let finished = run.play(|outcome| outcomes.push(outcome.clone())).is_ok();
    (outcomes, finished)
}

#[test]
fn a_player_plays_by_the_rules_of_the_job_even_if_it_was_started_with_others() {
    let player = greedy().start(&guideline(), &patient(), &Cancel::new()).unwrap();
    for rules in [guideline(), Rules::preset("classic").unwrap().with_size(6, 12).unwrap()] {
        let totals = |player| play(&rules, player).0.iter().map(|game| game.totals).collect::<Vec<_>>();
        let external = totals(player.clone());
        assert_eq!(external.len(), 2);
        assert_eq!(external, totals(Registry::builtin().find("dellacherie").unwrap()));
    }
}

#[test]
fn cancelling_one_job_interrupts_its_bot_and_leaves_other_jobs_alone() {
    let script = r#"echo '{"type":"info"}'; read -r rules; echo '{"type":"ready"}'; sleep 600"#;
    let (silent, rules, cancel) = (ExternalBot::new("sh", &["-c", script]), guideline(), Cancel::new());
    let stuck = silent.start(&rules, &patient(), &cancel).unwrap();
    let other = greedy().start(&rules, &patient(), &Cancel::new()).unwrap();
    std::thread::scope(|scope| {
        let job = scope.spawn(|| play(&rules, stuck));
        cancel.cancel();
        let (outcomes, finished) = job.join().unwrap();
        assert!(outcomes.is_empty() && !finished);
    });
    assert_eq!(silent.start(&rules, &patient(), &cancel).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(silent.check(&rules, &patient(), &cancel, |_| {}).unwrap_err().kind(), ErrorKind::Cancelled);
    let (outcomes, finished) = play(&rules, other);
    assert!(finished && outcomes.iter().all(|game| game.end == End::PieceLimit));
}

#[test]
fn the_other_children_of_the_host_are_neither_killed_nor_reaped() {
    let spawn = |script| {
        Command::new("sh").args(["-c", script]).stdin(Stdio::piped()).process_group(0).spawn().unwrap()
    };
    let player = greedy().start(&guideline(), &patient(), &Cancel::new()).unwrap();
    let (mut exited, mut running) = (spawn("exit 7"), spawn("read -r line; exit 8"));
    assert!(play(&guideline(), player).1);
    assert_eq!((exited.wait().unwrap().code(), running.wait().unwrap().code()), (Some(7), Some(8)));
    #[cfg(target_os = "linux")]
    assert_eq!(rustix::process::child_subreaper(), Ok(None));
}

/// A writer that fails once its flag is set.
struct Disk(Arc<AtomicBool>);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.load(SeqCst) { Err(io::ErrorKind::StorageFull.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_log_that_cannot_be_written_stops_the_job_with_no_result() {
    let is_full = Arc::new(AtomicBool::new(false));
    let log = Log::to_writer(Disk(Arc::clone(&is_full))).unwrap();
    let player = greedy().start(&guideline(), &patient().log(log.clone()), &Cancel::new()).unwrap();
    assert!(log.check().is_ok());
    is_full.store(true, SeqCst);
    let (outcomes, finished) = play(&guideline(), player);
    assert!(outcomes.is_empty() && !finished);
    assert_eq!(log.check().unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn a_bot_can_be_asked_for_one_move() {
    let rules = guideline();
    let player = greedy().start(&rules, &patient(), &Cancel::new()).unwrap();
    let game = Game::new(&rules, 0);
    let view = View::new(&game, Evaluator::default()).unwrap();
    assert!(view.moves().contains(&player.factory().make(&rules, 0).choose(&view).unwrap()));
}

#[test]
fn a_bad_command_or_time_limit_is_an_input_error() {
    for (bot, options) in [
        (ExternalBot::new("./missing", &[]), patient()),
        (ExternalBot::new("", &[]), patient()),
        (ExternalBot::new("sh", &["\0"]), patient()),
        (greedy(), patient().timeout(Duration::ZERO)),
    ] {
        let error = bot.start(&guideline(), &options, &Cancel::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
    }
}

#[test]
fn each_finding_is_reported_as_it_is_made_and_again_in_the_report() {
    let (rules, mut seen) = (Rules::preset("classic").unwrap().with_size(6, 6).unwrap(), Vec::new());
    let report =
        greedy().check(&rules, &patient(), &Cancel::new(), |finding| seen.push(finding.check)).unwrap();
    assert!(report.passed && report.failure().is_none());
    assert!(report.checks.iter().map(|finding| finding.check).eq(seen));
    assert!(report.checks.iter().any(|finding| (finding.check, finding.verdict) == ("game", Verdict::Ok)));
}

#[test]
fn serve_reports_warnings_and_errors_as_values() {
    let (player, mut replies, mut warnings) =
        (Registry::builtin().find("lee").unwrap(), Vec::new(), Vec::new());
    let input = "{\"type\":\"rules\",\"tetris_sim\":{\"width\":0}}\nhello\n".as_bytes();
    let error =
        tbp::serve(&player, None, input, &mut replies, &Cancel::new(), |it| warnings.push(it)).unwrap_err();
    assert_eq!(error.as_input().and_then(|error| error.line()), Some(2));
    assert!(matches!(warnings[..], [ServeWarning::UnsupportedRules(_)]));
    assert!(String::from_utf8(replies).unwrap().contains("unsupported_rules"));

    let full = Disk(Arc::new(AtomicBool::new(true)));
    assert_eq!(
        tbp::serve(&player, None, input, full, &Cancel::new(), drop).unwrap_err().kind(),
        ErrorKind::Io
    );
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(
        tbp::serve(&player, None, input, io::sink(), &cancel, drop).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}
