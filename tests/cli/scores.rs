use serde_json::Value;

use crate::harness::Sandbox;

const SAMPLE: &str = include_str!("../data/formats/scores-1.json");

impl Sandbox {
    /// Writes one of the files in the user's data directory.
    pub fn write_data(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path("data/tetris-sim")).unwrap();
        self.write(&format!("data/tetris-sim/{name}"), contents)
    }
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
fn control_codes_in_the_file_are_spelled_out() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", SAMPLE.replace("Ada", "\\u001b[2J").replace("pivot", "\\u009b"));
    let printed = sandbox.ok("scores").stdout;
    assert!(printed.contains("\\u{1b}[2J") && !printed.contains(['\u{1b}', '\u{9b}']), "{printed}");
}

#[test]
fn each_damaged_file_is_kept_under_a_name_of_its_own() {
    let sandbox = Sandbox::new();
    let spoilt_name: Vec<u8> = SAMPLE.bytes().map(|byte| if byte == b'Z' { 0xff } else { byte }).collect();
    for (number, damaged) in (1..).zip([&SAMPLE.as_bytes()[..300], b"", &spoilt_name]) {
        sandbox.write_data("scores.json", damaged);
        let name = format!("scores.json.damaged-{number}");
        assert!(sandbox.ok("scores").stderr.contains(&format!("set aside as {name}")));
        assert_eq!(std::fs::read(sandbox.path("data/tetris-sim").join(name)).unwrap(), damaged);
    }
}

#[test]
fn a_later_format_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", "{\"format\": 2}").fails("scores", 2, "upgrade tetris-sim");
    assert_eq!(sandbox.list("data/tetris-sim"), ["scores.json"]);
}
