//! `play`, driven by keys in a terminal. Pieces fall one row per minute, so that only the keys move them.

mod games;
mod menus;
mod session;

use crate::harness::Sandbox;
use crate::terminal::Terminal;

fn play(sandbox: &Sandbox, arguments: &str) -> Terminal {
    let mut terminal = sandbox.terminal(&format!("play --seed 1 --set gravity=60 {arguments}"));
    terminal.shows("q quit");
    terminal
}

/// A game on a tiny board that is over, and is asking for a name.
fn at_name_prompt(sandbox: &Sandbox) -> Terminal {
    let mut terminal = play(sandbox, "--players 1 --height 4 --set pieces=O");
    terminal.keys("  ").shows("Game over").keys("\r").shows("Name");
    terminal
}
