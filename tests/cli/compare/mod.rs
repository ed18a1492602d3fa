//! `tetris-sim compare`, and the comparison that ends a run.

mod files;
mod metrics;
mod reports;
mod runs;
mod shapes;
mod speed;
mod verdicts;

use serde_json::Value;

use crate::harness::Sandbox;

const HEADER: &str = "bot,rules,seed,pieces,lines,score,end\n";

/// Rows for games of these natural lengths, from seed `first`, under a cap. Five pieces clear two lines.
fn games(bot: &str, first: u64, lengths: impl IntoIterator<Item = u64>, cap: u64) -> String {
    let row = |(seed, length): (u64, u64)| {
        let (pieces, end) = if length > cap { (cap, "piece_limit") } else { (length, "top_out") };
        format!("{bot},classic,{seed},{pieces},{},{},{end}\n", pieces * 2 / 5, pieces * 40)
    };
    (first..).zip(lengths).map(row).collect()
}

/// Rows for games that all ended by themselves, from seed 0.
fn finished(bot: &str, lengths: impl IntoIterator<Item = u64>) -> String {
    games(bot, 0, lengths, u64::MAX)
}

/// The evenly spaced quantiles of an exponential lifetime, in an order that `stride` sets.
fn exponential(count: u64, mean: f64, stride: u64) -> impl Iterator<Item = u64> {
    (0..count).map(move |i| (-mean * (((i * stride % count) as f64 + 0.5) / count as f64).ln()) as u64)
}

/// A sandbox whose `r.csv` holds these rows.
fn holding(rows: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("r.csv", format!("{HEADER}{rows}"));
    sandbox
}

fn compare(rows: &str) -> Value {
    holding(rows).json("compare r.csv --json")
}

/// One key of every object in a list.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|object| object[key].clone()).collect()
}

#[track_caller]
fn assert_says(text: &Value, words: &str) {
    assert!(text.to_string().contains(words), "{text} does not say {words:?}");
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() / expected - 1.0).abs() <= tolerance, "{value} is not near {expected}");
}
