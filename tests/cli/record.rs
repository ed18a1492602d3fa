//! `--record`, and `replay` of what it saves.

use tetris_sim::Rules;

use crate::harness::Sandbox;
use crate::versus::QUICK;

const SAMPLE: &str = include_str!("../data/formats/record-1.moves");

/// What a replay prints, except for the line that names the file.
fn replayed(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let printed = sandbox.ok(&format!("replay {arguments} --moves")).stdout;
    printed.lines().filter(|line| !line.starts_with("The replay")).map(str::to_owned).collect()
}

#[test]
fn a_record_alone_plays_as_the_bots_did_under_every_rule_set() {
    let sandbox = Sandbox::new();
    sandbox.write("pieces.txt", "IOTSZJL".repeat(20)).write("mine.toml", "height = 6\nhold = \"once\"");
    let presets = Rules::presets().map(|rules| format!("--rules {} --max-pieces 40", rules.name()));
    let others = ["--sequence pieces.txt --max-pieces none", "--rules mine.toml --width 16 --max-pieces 40"];
    for options in presets.chain(others.map(str::to_owned)).chain([format!("versus {QUICK}")]) {
        let run = format!("{options} --bot dt10 --bot random --seed 4 --games 2");
        sandbox.ok(&format!("{run} --out a.csv --record a.moves --force"));
        assert_eq!(sandbox.read("a.csv"), sandbox.ok(&format!("{run} --out -")).stdout);
        let elsewhere = Sandbox::new();
        elsewhere.write("b.txt", sandbox.read("a.moves"));
        assert_eq!(replayed(&elsewhere, "b.txt --seed 4"), replayed(&sandbox, "a.csv --seed 4"), "{options}");
    }
}

#[test]
fn a_long_game_is_recorded_whole() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot dt20 --max-pieces 60000 --games 1 --out a.csv --record a.moves");
    assert_eq!(sandbox.list("."), ["a.csv", "a.manifest.json", "a.moves"]);
    assert!(sandbox.ok("replay a.csv --seed 0 --record a.moves").stdout.contains("60,000 pieces"));
}

#[test]
fn a_record_resumes_to_the_same_bytes_wherever_it_ran_ahead_of_the_csv() {
    for subcommand in ["run", "versus"] {
        let sandbox = Sandbox::new();
        let run = format!(
            "{subcommand} --bot dt10 --bot lee {QUICK} --max-pieces 40 --games 4 --out a.csv --record a.moves"
        );
        sandbox.ok(&format!("{run} --threads 1"));
        let (csv, record) = (sandbox.read("a.csv"), sandbox.read("a.moves"));
        let two_rows = csv.match_indices('\n').nth(2).unwrap().0 + 1;
        for cut in (record.find("game 3 ").unwrap()..record.len()).step_by(97) {
            sandbox.write("a.csv", &csv[..two_rows]).write("a.moves", &record[..cut]);
            sandbox.ok(&format!("{run} --resume --threads 3"));
            assert_eq!(
                (sandbox.read("a.csv"), sandbox.read("a.moves")),
                (csv.clone(), record.clone()),
                "{cut}"
            );
        }
    }
}

#[test]
fn a_record_that_starts_late_gets_a_warning_and_the_record_of_another_run_is_not_changed() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot random --games 3 --out a.csv");
    let late = sandbox.ok("--bot random --games 5 --out a.csv --resume --record a.moves");
    assert!(late.stderr.contains("a.moves lacks the moves of 3 earlier games"));
    sandbox.fails("replay a.moves --seed 0", 2, "no game has seed 0; the lowest is 3");

    let record = sandbox.read("a.moves");
    sandbox.ok("--bot random --games 1 --seed 9 --out b.csv");
    sandbox.fails(
        "--bot random --seed 9 --out b.csv --resume --record a.moves",
        2,
        "not the record of this run",
    );
    sandbox.fails("--bot random --out c.csv --record a.moves", 2, "choose another --record");
    sandbox.fails("--bot random --out c.csv --record a.moves --resume", 2, "choose another --record");
    sandbox.fails("--bot random --out a.csv --record c.moves", 2, "choose another --out");
    sandbox.fails("--bot random --out c.csv --record ./c.csv --force", 2, "a file of its own");
    sandbox.fails("compare a.moves", 2, "this is a move record");
    assert_eq!(sandbox.read("a.moves"), record);
    assert_eq!(sandbox.list("."), ["a.csv", "a.manifest.json", "a.moves", "b.csv", "b.manifest.json"]);
}

#[test]
fn the_frozen_sample_plays_however_an_editor_saved_it() {
    let sandbox = Sandbox::new();
    let expected = replayed(sandbox.write("a.moves", SAMPLE), "a.moves --seed 0");
    let saved = format!("\u{feff}My best game\n\n{}", SAMPLE.replace("\ngame", "\n\n# Note\ngame"))
        .replace('\n', " \r\n");
    sandbox.write("b.moves", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(replayed(&sandbox, "b.moves --seed 0"), expected);
}

#[test]
fn the_error_for_a_changed_or_truncated_record_names_its_line() {
    let sandbox = Sandbox::new();
    let (number, line) = (1..).zip(SAMPLE.lines()).find(|(_, line)| line.starts_with("O0a0")).unwrap();
    let last_end = SAMPLE.rfind("end ").unwrap();
    let first_end = SAMPLE.find("\nend ").unwrap();
    for (text, status, message) in [
        (SAMPLE.replacen("record 1", "record 2", 1), 2, "upgrade tetris-sim".to_owned()),
        (SAMPLE.replacen("width = 10", "width = 99", 1), 2, "line 4".to_owned()),
        (SAMPLE.replacen("O0a0", "O9a0", 1), 2, format!("line {number}: \"O9a0\" is not a move")),
        (SAMPLE.replacen("O0a0", "O0a5", 1), 1, format!("line {number}: the record does not play")),
        (SAMPLE.replacen(&format!("{line}\n"), "", 1), 1, "the record does not play".to_owned()),
        (
            format!("{} O0a0{}", &SAMPLE[..first_end], &SAMPLE[first_end..]),
            1,
            "follows the game's end".to_owned(),
        ),
        (SAMPLE.replacen("piece_limit 20 ", "piece_limit 20 9", 1), 1, "lines is 9".to_owned()),
        (SAMPLE[..first_end].to_owned(), 2, "this game is cut short".to_owned()),
    ] {
        sandbox.write("a.moves", text).fails("replay a.moves --seed 0", status, &message);
    }
    let whole = sandbox.write("a.moves", &SAMPLE[..last_end + 6]).ok("replay a.moves --seed 0").stdout;
    assert_eq!(whole.matches("matches").count(), 1);
}
