//! The comparison at the end of a run, and `--until-decided`.

use super::*;
use crate::harness::rows;

#[test]
fn a_run_of_several_bots_ends_with_what_compare_says_of_its_file() {
    for options in ["--max-pieces 200", "--max-pieces none", "--metric score"] {
        let sandbox = Sandbox::new();
        let run = sandbox.ok(&format!("--bot lee --bot dt10 --bot bcts --height 6 --out r.csv {options}"));
        let metric = if options.contains("metric") { options } else { "" };
        let report = sandbox.ok(&format!("compare r.csv {metric}")).stdout;
        assert!(report.contains("dt10 is better than lee") && run.stdout.contains(&report), "{}", run.stdout);
    }
}

#[test]
fn with_the_csv_on_standard_output_the_comparison_goes_to_standard_error() {
    let run = Sandbox::new().ok("--bot lee --bot dt10 --height 6 --games 50 --out -");
    assert!(rows(&run.stdout).len() == 100 && run.stderr.contains("dt10 is better than lee"));
}

#[test]
fn until_decided_stops_at_the_same_whole_seed_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let play = "--bot dellacherie --bot dt10 --bot lee --height 6 --out -";
    let [one, three] =
        [1, 3].map(|threads| sandbox.ok(&format!("{play} --until-decided --threads {threads}")));
    assert_eq!(one.stdout, three.stdout);
    let count = rows(&one.stdout).len();
    assert!(count.is_multiple_of(3) && (30..30_000).contains(&count), "{count}");
    assert_eq!(one.stderr.matches("is better than").count(), 3);
    assert_eq!(sandbox.ok(&format!("{play} --games {}", count / 3)).stdout, one.stdout);

    let sooner = sandbox.ok(&format!("{play} --until-decided --games {}", count / 3 - 1)).stderr;
    assert!(sooner.contains("is inconclusive") && sooner.contains("Sequential test"), "{sooner}");
}

#[test]
fn a_decided_run_is_complete() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot random --bot dt10 --max-pieces 200 --until-decided --out r.csv");
    let manifest = sandbox.list(".").into_iter().find(|name| name.ends_with(".json")).unwrap();
    assert_eq!(sandbox.read(&manifest).parse::<Value>().unwrap()["status"], "complete");
    assert_eq!(rows(&sandbox.read("r.csv")).len(), 2 * 36);
}

#[test]
fn bots_that_never_die_or_never_differ_play_all_their_games() {
    for (bots, reason) in [
        ("--bot dt10 --bot dt20 --max-pieces 100", "Neither bot died"),
        ("--bot dt20 --bot heuristic --height 6", "same on every seed"),
    ] {
        let run = Sandbox::new().ok(&format!("{bots} --until-decided --games 200 --out -"));
        assert!(rows(&run.stdout).len() == 400 && run.stderr.contains(reason), "{}", run.stderr);
    }
}

#[test]
fn until_decided_needs_two_bots_and_random_pieces() {
    let sandbox = Sandbox::new();
    sandbox.fails("--bot lee --until-decided", 2, "second --bot");
    sandbox.fails("--bot lee --bot dt10 --until-decided --sequence s.txt", 2, "--sequence");
}
