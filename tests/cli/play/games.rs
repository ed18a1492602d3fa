use tetris_sim::{Evaluator, Game, Key, LiveGame, Registry, Rules, View};

use super::play;
use crate::harness::Sandbox;
use crate::terminal::{DOWN, ESC, LEFT, RIGHT, UP, cells, filled, squeezed};

fn typed(key: Key) -> &'static str {
    match key {
        Key::Left => LEFT,
        Key::Right => RIGHT,
        Key::Clockwise => UP,
        Key::Anticlockwise => "Z",
        Key::SoftDrop => DOWN,
        Key::HardDrop => " ",
        _ => "ㅊ",
    }
}

/// Whether the screen shows exactly what the engine has.
fn agrees(screen: &str, live: &LiveGame<'_>) -> bool {
    let falling = live.falling().unwrap().cells();
    let ghost: Vec<_> =
        live.ghost().unwrap().cells().into_iter().filter(|at| !falling.contains(at)).collect();
    (cells(screen, 0, "[]"), cells(screen, 0, "██"), cells(screen, 0, "::"))
        == (filled(live.game().board()), falling.into(), ghost)
}

/// Plays a bot's moves, tries every key, tops out and saves the score, with the engine alongside.
fn plays_as_the_engine_does(variant: &str) {
    let sandbox = Sandbox::new();
    let rules = Rules::preset(variant).unwrap();
    let mut live = LiveGame::new(Game::new(&rules, 1));
    let mut bot = Registry::builtin().find("dellacherie").unwrap().factory().make(&rules, 1);
    let mut terminal = play(&sandbox, &format!("--players 1 --rules {variant}"));
    terminal.matches(&format!("play-{variant}"));

    let every_key =
        [Key::SoftDrop, Key::SoftDrop, Key::Anticlockwise, Key::Hold, Key::Clockwise, Key::HardDrop];
    for piece in 0..=12 {
        let chosen = bot.choose(&View::new(live.game(), Evaluator::default()).unwrap()).unwrap();
        for key in if piece < 12 { live.game().keys(chosen).unwrap() } else { every_key.into() } {
            live.press(key);
            terminal.keys(typed(key));
        }
        terminal.until(&live.game().board().to_string(), |screen| agrees(screen, &live));
    }
    assert!(live.game().totals().lines > 0);
    while live.falling().is_some() {
        live.press(Key::SoftDrop);
        terminal.keys(DOWN);
    }
    terminal.shows("Game over").keys("\rAda\r").shows("> 1 Ada").keys("q").ends(0);
    let (saved, totals) = (&sandbox.json("scores --json")["rankings"][0], live.game().totals());
    assert_eq!(saved["rules"], format!("{variant}:gravity=60"));
    let saved_totals = ["score", "lines", "pieces"].map(|key| saved["scores"][0][key].as_u64().unwrap());
    assert_eq!(saved_totals, [totals.score, totals.lines, totals.pieces]);
}

#[test]
fn pivot_plays_as_the_engine_does() {
    plays_as_the_engine_does("pivot");
}

#[test]
fn staged_plays_as_the_engine_does() {
    plays_as_the_engine_does("staged");
}

#[test]
fn six_piece_plays_as_the_engine_does() {
    plays_as_the_engine_does("six-piece");
}

#[test]
fn box_plays_as_the_engine_does() {
    plays_as_the_engine_does("box");
}

#[test]
fn push_plays_as_the_engine_does() {
    plays_as_the_engine_does("push");
}

#[test]
fn a_piece_that_is_held_for_a_swap_is_drawn_in_its_orientation() {
    let sandbox = Sandbox::new();
    sandbox.write("pieces.txt", "IOOO");
    let left_of_the_well = |screen: &str| -> Vec<usize> {
        let rows = screen.lines().filter_map(|row| row.split_once('│'));
        rows.map(|(left, _)| left.matches("[]").count()).filter(|&cells| cells > 0).collect()
    };
    for (keys, rows) in [("c".to_owned(), &[1, 1, 1, 1][..]), (format!("{DOWN}{DOWN}{UP}c"), &[4])] {
        let mut terminal = play(&sandbox, "--players 1 --sequence pieces.txt");
        terminal.keys(&keys).until("the held I", |screen| left_of_the_well(screen) == rows);
    }
    play(&sandbox, "--players 2 --rules guideline --set hold=swap --garbage").shows("c hold");
}

#[test]
fn gravity_alone_ends_a_game() {
    Sandbox::new()
        .terminal("play --players 1 --height 5 --set gravity=0.05")
        .shows("Game over")
        .keys("q")
        .ends(0);
}

#[test]
fn one_player_plays_on_after_the_other_tops_out_and_both_save() {
    let sandbox = Sandbox::new();
    let mut terminal = play(&sandbox, "--players 2 --width 4 --height 6 --set pieces=O");
    terminal.keys("   ").shows("Topped out");
    assert!(!terminal.text().contains("Game over"));
    terminal.keys(&format!("{LEFT}{LEFT}\r{RIGHT}{RIGHT}\r")).shows("Perfect clear").shows("Score 400");
    terminal.keys("\r\r\r").shows("Right player wins");
    terminal.keys("\r").shows("Left player scored 0").keys("김철수\r");
    terminal.shows("Right player scored 400").keys("Zoe\u{308}\r");
    terminal.shows("> 1 Zoë 400").shows("> 2 김철수 0").keys("q").ends(0);
}

#[test]
fn two_boards_fit_side_by_side_with_hold_preview_and_garbage() {
    let sandbox = Sandbox::new();
    let mut terminal = play(&sandbox, "--players 2 --rules guideline --garbage");
    terminal.keys(&format!("aaa wc {RIGHT}{RIGHT}\r.")).matches("play-two-players");
    terminal.keys("p").matches("play-paused").keys("q").ends(0);
}

#[test]
fn a_clear_sends_garbage_under_pivot_only_when_asked() {
    let sandbox = Sandbox::new();
    sandbox
        .write("board.txt", "#.........\n".to_owned() + &"####.#####\n".repeat(4))
        .write("pieces.txt", "IOO");
    for (flag, rows) in [("--garbage", 4), ("", 0)] {
        let mut terminal =
            play(&sandbox, &format!("--players 2 --board board.txt --sequence pieces.txt {flag}"));
        terminal.keys(" ").shows("Score 1,600");
        terminal.until("the meter", |screen| screen.matches('▐').count() == rows);
        terminal
            .keys("\r")
            .until("both clears", |screen| squeezed(screen).matches("Score 1,600").count() == 2);
        terminal.until("the garbage to be cancelled", |screen| !screen.contains('▐'));
    }
    let mut terminal = play(&sandbox, "--players 2 --board board.txt --sequence pieces.txt --garbage");
    terminal.keys(&format!(" {RIGHT}\r"));
    terminal.until("four more rows", |screen| cells(screen, 1, "##").len() == 1 + 8 * 9);
}

#[test]
fn held_keys_repeat_for_both_players_where_the_terminal_reports_releases() {
    let sandbox = Sandbox::new();
    let mut terminal = play(&sandbox, "--players 2 --set pieces=O");
    // A tap of w with its release, and then a and the right arrow go down and stay.
    terminal.keys(&format!("\x1b[119u\x1b[119;1:3u\x1b[97u{RIGHT}"));
    terminal.until("both pieces at the walls", |screen| {
        cells(screen, 0, "::").contains(&(0, 0)) && cells(screen, 1, "::").contains(&(9, 0))
    });
}

#[test]
fn a_bot_plays_beside_the_player_until_the_player_is_out() {
    let sandbox = Sandbox::new();
    let mut terminal = play(&sandbox, "--bot dellacherie --pace 20");
    terminal.shows("dellacherie").until("the bot to score", |screen| {
        squeezed(screen)
            .split("Score ")
            .skip(1)
            .any(|rest| rest.starts_with(['1', '2', '3', '4', '5', '6', '7', '8', '9']))
    });
    terminal.keys(&" ".repeat(30)).shows("The bot wins").keys(ESC).shows("Against a bot").keys("q").ends(0);
}
