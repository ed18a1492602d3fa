//! `scores`.

use serde_json::Value;

use crate::harness::Sandbox;

pub const SAMPLE: &str = include_str!("../data/formats/scores-1.json");

impl Sandbox {
    /// Writes one of the files in the user's data directory.
    pub fn write_data(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path("data/tetris-sim")).unwrap();
        self.write(&format!("data/tetris-sim/{name}"), contents)
    }
}

/// The sample, with the first letter of one name replaced by a byte that is not valid UTF-8.
pub fn sample_with_invalid_byte() -> Vec<u8> {
    let mut bytes = SAMPLE.as_bytes().to_vec();
    bytes[SAMPLE.find("Zoë").unwrap()] = 0xff;
    bytes
}

fn names(report: &Value) -> Vec<Vec<&str>> {
    let rankings = report["rankings"].as_array().unwrap().iter();
    let scores = rankings.map(|ranking| ranking["scores"].as_array().unwrap());
    scores.map(|scores| scores.iter().map(|score| score["name"].as_str().unwrap()).collect()).collect()
}

#[test]
fn each_rule_set_and_size_has_its_ranking_with_wide_names_aligned() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", SAMPLE);
    let expected = "\
pivot, 10x10
rank  name  score  lines  time  game   date
   1  Ada     300      3  0:51  alone  2026-11-05

pivot, 10x20
rank  name     score  lines  time  game         date
   1  김철수  15,400     64  7:05  two+garbage  2026-11-03
   2  Ada      1,200      9  2:23  alone        2026-11-02
   3  Zoë      1,200     12  1:38  bot          2026-11-04
";
    assert_eq!(sandbox.ok("scores").stdout, expected);
    assert_eq!(names(&sandbox.json("scores --json --rules PIVOT --height 20 --top 2")), [["김철수", "Ada"]]);
    assert!(names(&sandbox.json("scores --json --rules box")).is_empty());
    sandbox.fails("scores --rules pivit", 2, "did you mean \"pivot\"");
}

#[test]
fn the_same_rules_from_a_file_share_the_ranking_of_the_preset() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", SAMPLE).write("mine.toml", "base = \"pivot\"\nheight = 10");
    assert_eq!(names(&sandbox.json("scores --json --rules mine.toml")), [["Ada"]]);
}

#[test]
fn with_no_scores_it_says_so_and_writes_nothing() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("scores").stdout.starts_with("No scores yet"));
    assert!(sandbox.list("").is_empty());
}

#[test]
fn control_codes_in_the_file_are_escaped() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", SAMPLE.replace("Ada", "\\u001b[2J").replace("pivot", "\\u009b"));
    let printed = sandbox.ok("scores").stdout;
    assert!(printed.contains("\\u{1b}[2J") && !printed.contains(['\u{1b}', '\u{9b}']), "{printed}");
}

#[test]
fn each_damaged_file_is_kept_under_a_new_name() {
    let sandbox = Sandbox::new();
    for (number, damaged) in (1..).zip([&SAMPLE.as_bytes()[..300], b"", b"PK\x03\x04\0\0"]) {
        sandbox.write_data("scores.json", damaged);
        let name = format!("scores.json.damaged-{number}");
        assert!(sandbox.ok("scores").stderr.contains(&format!("renamed to {name}")));
        assert_eq!(std::fs::read(sandbox.path("data/tetris-sim").join(name)).unwrap(), damaged);
    }
}

#[test]
fn a_file_with_invalid_bytes_opens_with_one_warning_and_is_left_as_it_is() {
    let sandbox = Sandbox::new();
    let printed = sandbox.write_data("scores.json", sample_with_invalid_byte()).ok("scores");
    assert!(printed.stdout.contains("\u{fffd}oë") && printed.stdout.contains("김철수"), "{printed:?}");
    assert_eq!(printed.stderr.matches("save it as UTF-8").count(), 1);
    assert_eq!(sandbox.list("data/tetris-sim"), ["scores.json"]);
    assert_eq!(
        std::fs::read(sandbox.path("data/tetris-sim/scores.json")).unwrap(),
        sample_with_invalid_byte()
    );
}

#[test]
fn a_byte_order_mark_selects_the_encoding() {
    let sandbox = Sandbox::new();
    let expected = sandbox.write_data("scores.json", SAMPLE).ok("scores").stdout;
    let marked = format!("\u{feff}{SAMPLE}");
    for bytes in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
        let printed = sandbox.write_data("scores.json", bytes).ok("scores");
        assert_eq!((printed.stdout, printed.stderr), (expected.clone(), String::new()));
    }
}

#[test]
fn a_later_format_is_rejected_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", "{\"format\": 2}").fails("scores", 2, "upgrade tetris-sim");
    assert_eq!(sandbox.list("data/tetris-sim"), ["scores.json"]);
}
