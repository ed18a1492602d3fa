//! Tournaments through the library.

use tetris_sim::run::{Existing, Output};
use tetris_sim::versus::{Tournament, Warning};
use tetris_sim::{Cancel, ErrorKind, Outcome, Registry, Rules};

fn low_board() -> Rules {
    Rules::find("research:height=6").unwrap()
}

fn between<'r>(rules: &'r Rules, bots: &[&str]) -> Tournament<'r> {
    let registry = Registry::builtin();
    bots.iter().fold(Tournament::new(rules), |tournament, bot| tournament.player(registry.find(bot).unwrap()))
}

#[test]
fn the_observer_gets_each_seed_from_both_seats_with_the_index_of_each_player() {
    let (rules, mut rows) = (low_board(), Vec::new());
    let tournament = between(&rules, &["dt10", "lee", "random"]).games(2).seed(7);
    let report = tournament.play(&mut |row: &Outcome| rows.push((row.seed, row.bot))).unwrap();
    assert_eq!(rows, [0, 1, 0, 2, 1, 2, 1, 0, 2, 0, 2, 1].map(|bot| (7, bot)));
    assert_eq!((report.bots[2].rank, report.bots[2].losses, report.garbage), (3, 4, false));
}

#[test]
fn a_resumed_tournament_gives_the_file_and_the_report_of_a_whole_one() {
    let (rules, folder) = (low_board(), tempfile::tempdir().unwrap());
    let (tournament, path) = (between(&rules, &["dt10", "lee"]), folder.path().join("match.csv"));
    let (half, _) = tournament.clone().games(5).write(Output::file(&path), &mut ()).unwrap();
    assert_eq!(half.warnings, [Warning::UnpairedGames(1)]);

    let tournament = tournament.games(12);
    let (resumed, summary) =
        tournament.write(Output::file(&path).existing(Existing::Resume), &mut ()).unwrap();
    let mut csv = Vec::new();
    let (whole, _) = tournament.write(Output::writer("memory", &mut csv), &mut ()).unwrap();
    assert_eq!((summary.rows_kept, summary.rows), (10, 24));
    assert_eq!(std::fs::read(&path).unwrap(), csv);
    assert_eq!(serde_json::json!(resumed), serde_json::json!(whole));
}

#[test]
fn the_sequential_test_stops_a_one_sided_match_early() {
    let rules = low_board();
    let report = between(&rules, &["random", "dt10"]).until_decided(true).play(&mut ()).unwrap();
    let score = &report.pairs[0].score;
    assert_eq!((score.better, score.games, report.sequential), (Some(1), 18, true));
}

#[test]
fn errors_have_a_kind() {
    let (rules, cancel) = (low_board(), Cancel::new());
    let kind = |tournament: Tournament<'_>| tournament.play(&mut ()).unwrap_err().kind();
    assert_eq!(kind(between(&rules, &["lee"])), ErrorKind::InvalidInput);
    assert_eq!(kind(between(&rules, &["lee", "dt10"]).garbage(true)), ErrorKind::InvalidInput);

    let endless = between(&rules, &["lee", "dt10"]).games(1 << 40).cancel_with(&cancel);
    assert_eq!(endless.play(&mut |_: &Outcome| cancel.cancel()).unwrap_err().kind(), ErrorKind::Cancelled);
}
