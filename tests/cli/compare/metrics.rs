//! The metrics beyond lines, score and pieces, goals, and reports on many bots.

use serde_json::json;

use super::*;
use crate::harness::rows;

/// `low` keeps a lower stack, and `high` has more of everything else.
fn with_every_column() -> Sandbox {
    let mut csv = "bot,seed,pieces,lines,score,end,tetrises,attack,peak_height,t_spins,perfect_clears,garbage_cleared\n".to_owned();
    for seed in 0..40 {
        for (bot, count) in [("low", 4 + seed % 3), ("high", 8 + seed % 3)] {
            csv += &format!("{bot},{seed},200,80,0,piece_limit{}\n", format!(",{count}").repeat(6));
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("r.csv", csv);
    sandbox
}

#[test]
fn each_metric_knows_whether_more_is_better() {
    let sandbox = with_every_column();
    for (metric, key, value) in [
        ("attack", "mean_attack", 4.975),
        ("tetris_rate", "tetris_rate", 4.0 * 4.975 / 80.0),
        ("peak_height", "mean_peak_height", 4.975),
        ("t_spins", "mean_t_spins", 4.975),
        ("perfect_clears", "mean_perfect_clears", 4.975),
        ("garbage_cleared", "mean_garbage_cleared", 4.975),
    ] {
        let report = sandbox.json(&format!("compare r.csv --json --html r.html --metric {metric}"));
        let (best, verdict) = if metric == "peak_height" { ("low", "a") } else { ("high", "b") };
        assert_eq!((&report["best"], &report["pairs"][0]["verdict"]), (&json!([best]), &json!(verdict)));
        assert_eq!(report["higher_is_better"], metric != "peak_height");
        assert_near(&report["bots"][0][key], value, 1e-9);
        assert_near(&report["bots"][0]["ranked_by"], value, 1e-9);
    }
    sandbox.fails("compare r.csv --metric Peak-Height --fail-if-worse", 1, "high is worse than low");
}

#[test]
fn a_missing_column_is_an_error_and_missing_cells_are_left_out() {
    let sandbox = holding(&finished("a", [100; 3]));
    for (metric, column) in [("attack", "attack"), ("tetris_rate", "tetrises"), ("t_spins", "t_spins")] {
        sandbox.fails(&format!("compare r.csv --metric {metric}"), 2, &format!("column \"{column}\""));
    }
    sandbox
        .write("r.csv", "bot,seed,pieces,lines,score,end,t_spins\na,0,9,1,0,top_out,\na,1,9,1,0,top_out,3\n");
    let report = sandbox.json("compare r.csv --metric t_spins --json");
    assert_eq!((&report["bots"][0]["games"], &report["bots"][0]["ranked_by"]), (&json!(1), &json!(3.0)));
    assert_says(&report["warnings"], "missing for 1 game,");
    assert!(sandbox.json("compare r.csv --json")["bots"][0]["mean_t_spins"].is_null());
}

/// Forty games, of which the first `finishes` reach the goal in about `pieces`, and the others are lost at once.
fn race(bot: &str, pieces: u64, finishes: u64) -> String {
    let row = |seed| {
        let (pieces, end) = if seed < finishes { (pieces + seed % 2, "goal") } else { (11, "top_out") };
        format!("{bot},mine,{seed},{pieces},40,0,{end}\n")
    };
    (0..40).map(row).collect()
}

#[test]
fn a_goal_ranks_by_fewest_pieces_and_an_early_death_is_no_shortcut() {
    let sandbox = holding(
        &[race("never", 0, 0), race("risky", 100, 20), race("slow", 110, 40), race("fast", 102, 40)].concat(),
    );
    for metric in ["", "--metric pieces"] {
        let report = sandbox.json(&format!("compare r.csv --json --html r.html {metric}"));
        assert_eq!(each(&report["bots"], "rank"), json!([4, 3, 2, 1]));
        assert_eq!(each(&report["bots"], "finished"), json!([0, 20, 40, 40]));
        assert_eq!(each(&report["bots"], "ranked_by"), json!([null, 201.0, 110.5, 102.5]));
        assert_eq!(each(&report["pairs"], "verdict"), json!(vec!["b"; 6]));
    }
    assert!(sandbox.ok("compare r.csv").stdout.starts_with("Ranked by pieces per finish, fewest first"));
}

#[test]
fn a_run_under_a_goal_counts_the_games_that_finish() {
    let sandbox = Sandbox::new();
    let run = "--rules sprint --set goal_lines=2 --games 3 --out r.csv --force";
    let summary = sandbox.ok(&format!("--bot dt20 {run}")).stdout;
    let pieces: f64 =
        rows(&sandbox.read("r.csv")).iter().map(|row| row["pieces"].parse::<f64>().unwrap()).sum();
    let row: Vec<_> =
        summary.lines().find(|line| line.starts_with("dt20")).unwrap().split_whitespace().collect();
    assert_eq!(row[1..7], ["3", "3", "0", "0", "0", &format!("{:.1}", pieces / 3.0)], "{summary}");
    assert!(!summary.contains('≥') && !summary.contains("estimate"), "{summary}");

    // Only the rules show that there is a goal.
    sandbox.ok(&format!("--bot dt20 --bot lee {run} --max-pieces 3"));
    let report = sandbox.json("compare r.csv --json");
    assert_eq!(report["pairs"][0]["inconclusive_reason"], "no_finishes");
    assert_eq!(each(&report["bots"], "capped"), json!([3, 3]));
}

#[test]
fn pieces_under_a_line_limit_say_that_the_slowest_bot_is_first() {
    let report =
        Sandbox::new().ok("--bot dt20 --bot lee --set line_limit=4 --games 5 --metric pieces").stdout;
    for words in ["Ranked by mean pieces, most first", "slowest to reach the limit", "goal_lines"] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn a_sweep_leads_with_the_best_bots_and_shows_all_pairs_on_request() {
    let bots = [(-1, 100.0, 1), (2, 950.0, 7), (1, 1000.0, 11), (0, 400.0, 13)];
    let rows = bots.map(|(x, mean, stride)| finished(&format!("a:x={x}"), exponential(200, mean, stride)));
    let sandbox = holding(&rows.concat());
    assert_eq!(sandbox.json("compare r.csv --json")["best"], json!(["a:x=1", "a:x=2"]));
    let report = sandbox.ok("compare r.csv --html r.html").stdout;
    assert_eq!(report.lines().nth(2), Some("a:x=1 ranks first, tied with a:x=2."));
    assert!(!report.contains("Corrected p") && !report.contains("Mean lines"), "{report}");
    let page = sandbox.read("r.html");
    assert!(page.contains("Expected lines against x") && !page.contains("Every pair"));
    assert_eq!(page.matches("<circle class=\"hollow\"").count(), 2);
    let all = sandbox.ok("compare r.csv --all-pairs --html r.html").stdout;
    assert_eq!(
        all.lines().filter(|line| line.matches("a:x=").count() == 2 && line.contains("  a:x=")).count(),
        6
    );
    assert!(sandbox.read("r.html").contains("Every pair"));
}

#[test]
fn degenerate_counts_and_finishes_give_no_nan_and_no_panic() {
    let most = u64::MAX;
    let shapes =
        [(0, 0, "goal"), (most, 4_000_000_000_u64, "goal"), (0, 5, "top_out"), (most, 0, "piece_limit")];
    for shapes in [&shapes[..], &shapes[..1], &shapes[2..]] {
        let mut csv = "bot,seed,pieces,lines,score,end,tetrises,peak_height,t_spins\n".to_owned();
        for bot in 0..2 * shapes.len() {
            for seed in 0..[1, 9][bot % 2] {
                let (total, count, end) = shapes[(bot / 2 + seed % 2) % shapes.len()];
                csv += &format!("a:x={bot},{seed},{total},{total},0,{end},{count},{count},{count}\n");
            }
        }
        let sandbox = Sandbox::new();
        sandbox.write("r.csv", csv);
        for metric in ["pieces", "tetris_rate", "peak_height", "t_spins"] {
            let text = sandbox.ok(&format!("compare r.csv --metric {metric} --html r.html")).stdout
                + &sandbox.read("r.html");
            assert!(!text.contains("NaN") && !text.contains("inf"), "{metric}: {text}");
        }
    }
}
