//! The four forms of the report.

use std::mem::discriminant;

use super::*;

const GAMES: &str = include_str!("../../data/compare/games.csv");

/// The wording may change. The other keys held the results of the log-rank test, which did not test the mean.
const CHANGED: [&str; 8] =
    ["reason", "warnings", "test", "p", "p_corrected", "more_games", "ratio_low", "ratio_high"];

/// Whether `new` has every key of `old`, with the same value or, for a changed key, a value of the same type.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(key, old)| {
            new.get(key).is_some_and(|new| {
                if CHANGED.contains(&key.as_str()) {
                    discriminant(old) == discriminant(new)
                } else {
                    keeps(old, new)
                }
            })
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        _ => old.as_f64().zip(new.as_f64()).map_or(old == new, |(old, new)| (old - new).abs() <= 1e-6 * old),
    }
}

#[test]
fn json_keeps_every_key_and_value_of_format_1() {
    let frozen: Value = include_str!("../../data/formats/compare-1.json").parse().unwrap();
    let report = Sandbox::new().write("r.csv", GAMES).json("compare r.csv --json");
    assert!(keeps(&frozen, &report), "{report:#}");
}

#[test]
fn the_text_and_the_markdown_are_as_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("r.csv", GAMES);
    assert_eq!(sandbox.ok("compare r.csv").stdout, include_str!("../../data/compare/report.txt"));
    assert_eq!(sandbox.ok("compare r.csv --markdown").stdout, include_str!("../../data/compare/report.md"));
}

#[test]
fn names_come_back_unchanged_and_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot lee --bot dt10 --bot bcts --bot dt20 --height 6 --games 9 --out r.csv \
                --label h,\"v2\" --label =1+1 --label <b> --label a|*b*");
    assert!(sandbox.read("r.csv").contains("\n'=1+1,"));
    let names = each(&sandbox.json("compare r.csv --json --html r.html")["bots"], "bot");
    assert_eq!(names, serde_json::json!(["h,\"v2\"", "=1+1", "<b>", "a|*b*"]));
    let page = sandbox.read("r.html");
    assert!(page.contains("&lt;b&gt;") && page.contains("h,&quot;v2&quot;") && !page.contains("\"v2\""));
    assert!(!page.contains("<b>"));
    let markdown = sandbox.ok("compare r.csv --markdown").stdout;
    assert!(markdown.contains(r"| \<b\> |") && markdown.contains(r"| a\|\*b\* |"), "{markdown}");
}

#[test]
fn control_codes_in_a_name_never_reach_the_terminal() {
    let said = holding(&(finished("ok", [200; 9]) + &finished("\u{1b}[2J", [100; 9])))
        .run("compare r.csv --fail-if-worse");
    let all = said.stdout + &said.stderr;
    assert!(all.contains(r"\u{1b}[2J is worse") && !all.contains('\u{1b}'), "{all}");
}

#[test]
fn the_page_is_self_contained_and_has_each_chart_for_each_bot() {
    for bots in [2, 10] {
        let rows = (1..=bots)
            .map(|bot| games(&format!("bot{bot}"), 0, exponential(5000, 900.0 * bot as f64, 1), 9000));
        let sandbox = holding(&rows.collect::<String>());
        sandbox.ok("compare r.csv --all-pairs --html pages/r.html");
        let page = sandbox.read("pages/r.html");
        for outside in ["<script", "<link", "src=", "href=", "url(", "@import"] {
            assert!(!page.contains(outside), "{outside}");
        }
        assert_eq!(page.matches("<path class=\"band\"").count(), bots);
        assert_eq!(page.matches("<circle").count(), 2 * bots - 1);
        assert_eq!(page.matches(" of 5,000 capped</small>").count(), bots);
        assert_eq!(page.contains("Every pair"), bots == 10);
        assert!(page.len() < 300_000);
    }
}

#[test]
fn a_page_replaces_an_earlier_page_but_no_other_file() {
    let sandbox = holding(&finished("a", [100]));
    sandbox.ok("compare r.csv --html r.html");
    sandbox.ok("compare r.csv --html r.html");
    sandbox.write("notes.html", "mine").fails("compare r.csv --html notes.html", 2, "--force");
    assert_eq!(sandbox.read("notes.html"), "mine");
    sandbox.ok("compare r.csv --html notes.html --force");
    sandbox.fails("compare r.csv --html ./r.csv --force", 2, "is being compared");
    sandbox.fails("compare r.csv --html r.csv/page.html", 2, "cannot write it");
}

#[cfg(unix)]
#[test]
fn a_page_that_cannot_be_written_whole_leaves_the_earlier_one() {
    let sandbox = Sandbox::new();
    sandbox.write("r.csv", GAMES).write("r.html", "earlier");
    let script = format!(
        "ulimit -f 2; exec '{}' compare r.csv --html r.html --force",
        env!("CARGO_BIN_EXE_tetris-sim")
    );
    assert_eq!(crate::stops::shell(&sandbox, &script).status, Some(1));
    assert_eq!(sandbox.read("r.html"), "earlier");
    assert_eq!(sandbox.list(".").len(), 2);
}

#[test]
fn a_page_never_replaces_a_file_that_a_job_is_writing() {
    let sandbox = holding(&finished("a", [100]));
    let job = std::fs::File::open(sandbox.write("live.csv", HEADER).path("live.csv")).unwrap();
    job.lock().unwrap();
    sandbox.fails("compare r.csv --html live.csv --force", 2, "is writing this file");
    drop(job);
    assert_eq!(sandbox.read("live.csv"), HEADER);
}

#[test]
fn no_death_rate_is_carried_past_a_line_limit() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot dt20 --height 6 --set line_limit=40 --games 200 --out limited.csv");
    let bot = &sandbox.json("compare limited.csv --json")["bots"][0];
    assert!(bot["deaths"].as_u64() > Some(20) && bot["expected_lines"].is_null(), "{bot}");
    let text = sandbox.ok("compare limited.csv");
    let text = text.stdout + &text.stderr;
    assert!(text.contains("--metric score") && !text.contains("--max-pieces"), "{text}");
}
