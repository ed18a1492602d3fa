//! The terminal itself: its size, its colours, and restoring it.

use super::play;
use crate::harness::Sandbox;

#[test]
fn the_terminal_is_restored_after_ctrl_c_and_each_signal() {
    let sandbox = Sandbox::new();
    play(&sandbox, "--players 2").keys("\x03").ends(130);
    for signal in ["TERM", "HUP", "INT", "QUIT"] {
        play(&sandbox, "--bot heuristic").signal(signal).ends(130);
    }
}

#[test]
fn without_a_terminal_it_says_so() {
    Sandbox::new().fails("play", 2, "play needs a terminal");
}

#[test]
fn a_terminal_that_cannot_move_its_cursor_is_sent_no_escape_codes() {
    let sandbox = Sandbox::new();
    let mut terminal = sandbox.terminal_of_kind("dumb", &["play"], "1");
    terminal.shows("TERM is dumb").ends(2);
    assert_eq!(terminal.count("\x1b"), 0);
}

#[test]
fn a_small_terminal_pauses_the_game_until_there_is_room() {
    let sandbox = Sandbox::new();
    let mut terminal = play(&sandbox, "--players 2");
    terminal.resize(60, 20).shows("It needs 80x24, and has 60x20");
    terminal.resize(100, 30).shows("Left player").shows("p resume").keys("p").shows("p pause");
    terminal.resize(20, 8).shows("too small").keys("q").ends(0);
}

#[test]
fn the_largest_board_says_what_it_needs_and_then_plays() {
    let sandbox = Sandbox::new();
    let mut terminal = sandbox.terminal("play --players 2 --width 16 --height 40");
    terminal.shows("It needs 104x44").resize(104, 44).shows("p resume").keys("p").shows("p pause");
    terminal.keys(&" ".repeat(45)).shows("Topped out");
}

#[test]
fn pieces_keep_their_colour_unless_no_color_is_set() {
    for (no_color, expected) in [("", [(vt100::Color::Idx(220), 4)].as_slice()), ("1", &[])] {
        let sandbox = Sandbox::new();
        sandbox.write("pieces.txt", "O");
        let mut terminal =
            sandbox.terminal_with(&["play", "--players", "1", "--sequence", "pieces.txt"], no_color);
        terminal
            .shows("q quit")
            .keys(" ")
            .shows("Out of pieces")
            .until("the end", |screen| !screen.contains("p pause"));
        let row = (0..80).map(|x| terminal.screen().cell(21, x).unwrap().bgcolor());
        let coloured: Vec<_> = row.filter(|&colour| colour != vt100::Color::Default).collect();
        let runs: Vec<_> = coloured.chunk_by(PartialEq::eq).map(|run| (run[0], run.len())).collect();
        assert_eq!((runs.as_slice(), terminal.count("38;5") > 0), (expected, no_color.is_empty()));
    }
}

#[test]
fn a_hung_bot_does_not_block_the_player() {
    let sandbox = Sandbox::new();
    sandbox
        .with_mock("play", "exec sleep 600")
        .shows("Thinking…")
        .keys(&" ".repeat(30))
        .shows("Game over")
        .keys("q")
        .ends(0);
}

#[test]
fn a_bot_that_crashes_is_reported_in_plain_text() {
    let sandbox = Sandbox::new();
    let mut terminal = sandbox.with_mock("play", r"printf '\033]0;gone\007\n' >&2; exit 3");
    terminal.shows("The bot failed").keys("q").ends(0).shows("warning: bot \"tbp:sh bot.sh\" failed");
    assert_eq!(terminal.count("\x1b]") + terminal.count("\x07"), 0);
}
