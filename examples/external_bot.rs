//! Checks an external bot against the Tetris Bot Protocol, and then plays games with it.
//!
//! The external bot is a second copy of this program, which serves a built-in bot. For a program of your
//! own, use something like `ExternalBot::parse("tbp:python3 bot.py")`.

use std::error::Error;
use std::time::Duration;
use std::{env, io};

use tetris_sim::tbp::{self, ExternalBot, Options};
use tetris_sim::{Cancel, Registry, Rules, Run};

fn main() -> Result<(), Box<dyn Error>> {
    let cancel = Cancel::new();
    if env::args().any(|argument| argument == "serve") {
        let player = Registry::builtin().find("dellacherie")?;
        let (input, output) = (io::stdin().lock(), io::stdout().lock());
        tbp::serve(&player, None, input, output, &cancel, |warning| eprintln!("{warning}"))?;
        return Ok(());
    }

    let bot = ExternalBot::new(&env::current_exe()?.to_string_lossy(), &["serve"]);
    let rules = Rules::preset("guideline")?;
    let options = Options::new().timeout(Duration::from_secs(10));

    let report = bot.check(&rules, &options, &cancel, |finding| {
        println!("{:12} {:?}: {}", finding.check, finding.verdict, finding.detail);
    })?;
    if let Some(failure) = report.failure() {
        return Err(format!("the bot failed the check {}", failure.check).into());
    }

    let player = bot.start(&rules, &options, &cancel)?;
    let run = Run::new(&rules).player(player).games(4).max_pieces(Some(200));
    run.play(|game| println!("seed {}: {} lines", game.seed, game.totals.lines))?;
    Ok(())
}
