//! The `compare` API.

use serde_json::{Value, to_value};
use tetris_sim::compare::{Comparison, InconclusiveReason, Method, Metric, Options, Tally, Verdict, Warning};
use tetris_sim::run::Existing;
use tetris_sim::{Cancel, ErrorKind, Registry, Rules, Run};

fn low_board() -> Rules {
    Rules::default().with_size(10, 6).unwrap()
}

fn run_of<'r>(rules: &'r Rules, bots: &[&str]) -> Run<'r> {
    bots.iter().fold(Run::new(rules), |run, bot| run.player(Registry::builtin().find(bot).unwrap()))
}

fn without_times(comparison: &Comparison) -> Value {
    let mut json = to_value(comparison).unwrap();
    json["bots"].as_array_mut().unwrap().iter_mut().for_each(|bot| bot["time_per_move"] = Value::Null);
    json
}

#[test]
fn a_run_in_memory_an_observer_and_the_csv_give_the_same_comparison() {
    let (rules, folder) = (low_board(), tempfile::tempdir().unwrap());
    let (run, path) = (run_of(&rules, &["lee", "dt10"]).games(1000), folder.path().join("r.csv"));
    let options = Options::new().metric(Metric::Pieces).sequential(true);
    let in_memory = Comparison::from_run(&run, options.clone()).unwrap();
    let pair = &in_memory.pairs()[0];
    assert_eq!((pair.verdict, pair.test), (Verdict::B, Some(Method::Sequential)));
    assert!((36..200).contains(&in_memory.bots()[0].games));
    assert_eq!(in_memory.warnings(), [Warning::StoppedEarly]);

    let mut tally = Tally::new(&run, Metric::Pieces).sequential();
    run.write_csv(&path, Existing::Refuse, &mut tally).unwrap();
    for other in [tally.finish().unwrap(), Comparison::from_csv(&[path], options).unwrap()] {
        assert!(other.bots()[0].time_per_move.is_some());
        assert_eq!(without_times(&other), without_times(&in_memory));
    }
}

#[test]
fn a_tally_pairs_the_games_of_a_seed_in_any_order() {
    let rules = low_board();
    let run = run_of(&rules, &["lee", "dt10", "bcts"]).games(12);
    let (mut outcomes, mut tally) = (Vec::new(), Tally::new(&run, Metric::Lines));
    assert!(tally.clone().finish().is_none());
    run.play(|outcome| outcomes.push(outcome)).unwrap();
    outcomes.chunks(3).flat_map(|seed| seed.iter().rev()).for_each(|outcome| tally.add(outcome));
    let in_order = Comparison::from_run(&run, Options::new()).unwrap();
    assert_eq!(without_times(&tally.finish().unwrap()), without_times(&in_order));
}

#[test]
fn the_report_names_no_flags_and_says_which_bots_it_could_not_test() {
    let rules = Rules::default();
    let run = run_of(&rules, &["dt10", "dt20"]).games(3).max_pieces(Some(50));
    let comparison = Comparison::from_run(&run, Options::new()).unwrap();
    assert_eq!(comparison.pairs()[0].verdict, Verdict::Inconclusive(InconclusiveReason::NoDeaths));
    assert_eq!(comparison.untestable_against_baseline(), ["dt20"]);
    assert!(matches!(comparison.warnings(), [Warning::ShortCap(bots)] if *bots == ["dt10", "dt20"]));
    let text = comparison.to_string() + &to_value(&comparison).unwrap().to_string();
    assert!(text.contains("Raise the cap") && !text.contains("--"), "{text}");
}

#[test]
fn errors_have_a_kind() {
    let (rules, folder, cancel) = (low_board(), tempfile::tempdir().unwrap(), Cancel::new());
    let (run, path) = (run_of(&rules, &["lee"]).games(2), folder.path().join("r.csv"));
    run.write_csv(&path, Existing::Refuse, &mut ()).unwrap();
    cancel.cancel();
    let cancelled = Options::new().cancel_with(&cancel);
    assert_eq!(Comparison::from_csv(&[&path], cancelled.clone()).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(Comparison::from_run(&run, cancelled).unwrap_err().kind(), ErrorKind::Cancelled);

    let no_files = Comparison::from_csv(&[""; 0], Options::new()).unwrap_err();
    let no_bots = Comparison::from_run(&Run::new(&rules), Options::new()).unwrap_err();
    let not_versus = tetris_sim::versus::Report::from_csv(&[&path], Options::new()).unwrap_err();
    assert_eq!([no_files, no_bots, not_versus].map(|error| error.kind()), [ErrorKind::InvalidInput; 3]);
}
