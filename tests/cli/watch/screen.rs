use crate::harness::{Sandbox, rows};
use crate::terminal::{DOWN, ESC, LEFT, RIGHT, UP, cells};

#[test]
fn a_live_bot_plays_by_itself_and_q_quits() {
    let mut terminal = Sandbox::new().terminal("watch --bot heuristic --max-pieces 30");
    terminal.shows("4 pieces/s").keys(&UP.repeat(4)).keys(DOWN).shows("30 pieces/s");
    terminal.shows("30 pieces,").shows("piece_limit").keys("q").ends(0);
}

#[test]
fn a_weighted_bot_is_shown_with_its_best_moves_and_steps_both_ways() {
    let sandbox = Sandbox::new();
    let mut terminal = sandbox.terminal("watch --bot dellacherie --from 37");
    terminal.matches("watch-ranking").keys("2").matches("watch-second-best");
    terminal.keys(RIGHT).shows("Pieces 38").keys("]").shows("Pieces 138").keys("[").keys(LEFT);
    terminal.matches("watch-ranking").keys("s").shows("Pieces 0").keys(" ").shows("Playing");
    terminal.keys(" ").shows("Paused").resize(100, 24).shows("weight").keys("q").ends(0);
}

#[test]
fn the_ranking_is_the_same_as_in_analyze() {
    let sandbox = Sandbox::new();
    sandbox.write("pieces.txt", "TT");
    let ranked = sandbox.json("analyze --bot lookahead --piece T --preview T --json");
    let values = [0, 1, 2].map(|i| ranked["placements"][i]["value"].as_f64().unwrap());
    let mut terminal = sandbox.terminal("watch --bot lookahead --sequence pieces.txt --from 0");
    terminal.shows(&format!("value {:.1} {:.1} {:.1}", values[0], values[1], values[2]));
    let played: Vec<(usize, usize)> =
        serde_json::from_value(ranked["placements"][0]["cells"].clone()).unwrap();
    terminal.until("the move", |screen| cells(screen, 0, "██") == played);
}

#[test]
fn a_row_and_its_record_jump_to_the_last_fifty_pieces() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "--bot dellacherie --height 7 --games 1 --seed 3 --max-pieces none --out run.csv --record run.moves",
    );
    let row = rows(&sandbox.read("run.csv")).remove(0);
    let pieces: u64 = row["pieces"].parse().unwrap();
    assert!((51..1000).contains(&pieces));
    for file in ["run.csv", "run.moves"] {
        let mut terminal = sandbox.terminal(&format!("watch {file} --seed 3 --from 0"));
        terminal.shows("Paused").keys("e").shows(&format!("Pieces {}", pieces - 50)).shows("landing_height");
        terminal.keys("]").matches("watch-death").keys("q").ends(0);
        assert!(!terminal.text().contains("warning"));
    }
}

#[test]
fn a_jump_shows_progress_and_can_be_stopped() {
    let mut terminal = Sandbox::new().terminal("watch --bot survivor --rules guideline --from 0");
    terminal.shows("Paused").keys("e").shows("Playing ahead");
    terminal.until("some progress", |screen| screen.contains(" pieces, ") && !screen.contains(" 0 pieces"));
    terminal.keys(ESC).shows("Paused").keys("e").shows("Playing ahead").keys("q").ends(0);
}

#[test]
fn a_versus_game_looks_the_same_live_and_from_its_files() {
    let sandbox = Sandbox::new();
    let game = "--bot lee --bot random --seed 1";
    sandbox.ok(&format!("versus {game} --games 2 --out match.csv --record match.moves"));
    for file in ["", "match.csv", "match.moves"] {
        let mut terminal = sandbox.terminal(&format!("watch {file} {game} --last 2"));
        terminal
            .matches("watch-versus")
            .keys("\t")
            .shows("bumpiness")
            .keys("\t")
            .shows("There is no ranking");
        terminal.keys("\t]").shows("lee random win").shows("loss").keys("q").ends(0);
    }
    let mut terminal = sandbox.terminal("watch match.csv --seed 1");
    terminal
        .shows("game 1/2")
        .keys("n")
        .shows("game 2/2")
        .until("the other seat", |screen| screen.starts_with("random"));
}

#[test]
fn a_game_that_differs_from_its_row_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("run.csv", "bot,rules,seed,pieces,lines,score,end\nrandom,classic,0,500,0,0,top_out\n");
    sandbox
        .terminal("watch run.csv --last 0")
        .shows("does not match")
        .keys("q")
        .ends(0)
        .shows("pieces is 500");
}

#[test]
fn a_bot_that_hangs_or_crashes_leaves_the_screen_responsive() {
    let sandbox = Sandbox::new();
    let mut terminal = sandbox.with_mock("watch", "exec sleep 600");
    terminal
        .shows("Thinking…")
        .keys("e")
        .shows("Playing ahead")
        .keys(ESC)
        .shows("Paused")
        .signal("TERM")
        .ends(130);
    sandbox.with_mock("watch", "exit 3").shows("crash").keys("q").ends(0).shows("warning: bot");
}

#[test]
fn a_small_terminal_says_what_it_needs() {
    let mut terminal = Sandbox::new().terminal("watch --width 16 --height 40");
    terminal.shows("too small").resize(60, 44).shows("Paused").shows("Pieces").resize(100, 44).shows("holes");
}

#[test]
fn a_board_that_leaves_no_room_for_the_ranking_says_so() {
    let sandbox = Sandbox::new();
    let mut terminal = sandbox.terminal("watch --bot dt20 --rules pivot --width 14 --from 3");
    terminal.shows("No room to rank").resize(90, 24).shows("landing_height").keys("q").ends(0);
}

#[test]
fn a_key_that_comes_together_with_a_resize_is_not_missed() {
    let sandbox = Sandbox::new();
    for _ in 0..20 {
        sandbox.terminal("watch --bot dt20 --from 3").shows("holes").resize(90, 24).keys("q").ends(0);
    }
}
