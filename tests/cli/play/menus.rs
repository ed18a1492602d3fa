use super::{at_name_prompt, play};
use crate::harness::Sandbox;
use crate::scores::{SAMPLE, sample_with_invalid_byte};
use crate::terminal::{DOWN, ESC, LEFT, RIGHT, cells};

#[test]
fn each_page_matches_its_snapshot() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", SAMPLE);
    let mut terminal = sandbox.terminal("play");
    terminal.matches("play-menu").keys("4").matches("play-ranking");
    terminal.keys(&format!("{ESC}{DOWN}\r")).matches("play-options");
    terminal.keys(&format!("{}\r", DOWN.repeat(6))).matches("play-keys");
    terminal.keys(&format!("{ESC}{ESC}{RIGHT}")).shows("staged, 10x20").keys("6").ends(0);
}

#[test]
fn options_are_remembered_and_take_effect() {
    let sandbox = Sandbox::new();
    let mut terminal = sandbox.terminal("play --garbage");
    terminal
        .shows("Options")
        .keys(&format!("5\r{DOWN}\r{DOWN}{RIGHT}"))
        .shows("0.9 s per row")
        .keys("q")
        .ends(0);
    let saved = sandbox.read("data/tetris-sim/options.toml");
    assert!(saved.contains("ghost = false\nhold = false\ngravity = 0.9\ngarbage = false"), "{saved}");

    let mut terminal = sandbox.terminal("play --players 1");
    terminal.shows("pivot:hold=none,gravity=0.9").shows("q quit");
    assert!(!terminal.text().contains("Hold") && !terminal.text().contains("::"));
}

#[test]
fn a_key_can_be_changed_but_not_to_one_in_use() {
    let sandbox = Sandbox::new();
    let mut terminal = play(&sandbox, "--set pieces=O");
    terminal.keys(&format!("5{}\r\r", DOWN.repeat(6))).shows("press a key");
    terminal
        .keys("c")
        .shows("c is taken")
        .keys("q")
        .shows("q quits")
        .keys("J")
        .shows("> j")
        .keys("q")
        .ends(0);

    let mut terminal = play(&sandbox, "--players 1 --set pieces=O");
    terminal.shows("j → move").keys(&format!("{LEFT}j "));
    terminal.until("one step left", |screen| cells(screen, 0, "[]") == [(2, 0), (3, 0), (2, 1), (3, 1)]);
}

#[test]
fn the_bell_is_off_until_it_is_turned_on() {
    let sandbox = Sandbox::new();
    assert_eq!(at_name_prompt(&sandbox).count("\x07"), 0);
    sandbox.write_data("options.toml", "bell = true");
    assert_eq!(at_name_prompt(&sandbox).count("\x07"), 1);
}

#[test]
fn a_name_is_edited_by_characters_and_takes_no_control_codes() {
    let sandbox = Sandbox::new();
    let mut terminal = at_name_prompt(&sandbox);
    terminal
        .keys("\rq한글e\u{301}\x7f\x7f\x1b[200~국\x07\u{9b}\x1b[201~")
        .shows("Name q한국 │")
        .matches("play-name");
    terminal.keys("\r").shows("> 1 q한국").keys("q").ends(0);
    assert_eq!(terminal.count("\x07"), 0);
}

#[test]
fn games_that_end_at_once_all_keep_their_scores() {
    let sandbox = Sandbox::new();
    let mut terminals: Vec<_> = (0..6).map(|_| at_name_prompt(&sandbox)).collect();
    for (i, terminal) in terminals.iter_mut().enumerate() {
        terminal.keys(&format!("player{i}\rq"));
    }
    terminals.iter_mut().for_each(|terminal| _ = terminal.ends(0));
    assert_eq!(sandbox.json("scores --json")["rankings"][0]["scores"].as_array().unwrap().len(), 6);
}

#[test]
fn damaged_files_are_renamed_and_reported() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", "{\"format\": 1, \"sco").write_data("options.toml", "gost = true");
    let mut terminal = at_name_prompt(&sandbox);
    terminal.keys("Ada\r").shows("> 1 Ada").shows("scores.json.damaged-1").shows("options.toml.damaged-1");
    terminal.keys("q").ends(0).shows("warning:");
    assert_eq!(sandbox.read("data/tetris-sim/scores.json.damaged-1"), "{\"format\": 1, \"sco");
    assert_eq!(sandbox.read("data/tetris-sim/options.toml.damaged-1"), "gost = true");
}

#[test]
fn a_file_with_invalid_bytes_is_copied_before_it_is_rewritten() {
    let sandbox = Sandbox::new();
    let options = b"# caf\xe9\nghost = false";
    sandbox.write_data("scores.json", sample_with_invalid_byte()).write_data("options.toml", options);
    let mut terminal = at_name_prompt(&sandbox);
    terminal.keys("Eve\r").shows("> 1 Eve").keys(&format!("{ESC}5")).shows("Ghost off");
    terminal.keys("\r").shows("Ghost on").keys("q").ends(0).shows("scores.json.original-1");
    let kept =
        |name: &str| std::fs::read(sandbox.path(&format!("data/tetris-sim/{name}.original-1"))).unwrap();
    assert_eq!((kept("scores.json"), kept("options.toml")), (sample_with_invalid_byte(), options.to_vec()));
    let printed = sandbox.ok("scores");
    assert!(
        ["Eve", "Ada", "김철수"].iter().all(|name| printed.stdout.contains(name))
            && printed.stderr.is_empty()
    );
}

#[test]
fn a_file_that_another_job_has_locked_is_not_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", SAMPLE);
    let job = std::fs::File::open(sandbox.path("data/tetris-sim/scores.json")).unwrap();
    job.lock().unwrap();
    let mut terminal = at_name_prompt(&sandbox);
    terminal.keys("Eve\r").shows("Not saved");
    assert_eq!(sandbox.read("data/tetris-sim/scores.json"), SAMPLE);
    job.unlock().unwrap();
    terminal.keys("\r").shows("> 1 Eve");
}

#[test]
fn files_from_a_later_release_are_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write_data("scores.json", "{\"format\": 2}").write_data("options.toml", "format = 2");
    let mut terminal = at_name_prompt(&sandbox);
    terminal.keys("Ada\r").shows("Not saved").keys(&format!("{ESC}{ESC}5\r")).shows("Ghost off");
    terminal.keys("q").ends(0).shows("0 by \"Ada\" was not saved");
    assert_eq!(sandbox.read("data/tetris-sim/scores.json"), "{\"format\": 2}");
    assert_eq!(sandbox.read("data/tetris-sim/options.toml"), "format = 2");
}
