//! Saves a few games, and then replays one of them: verifies it, steps through it and exports its end.

use tetris_sim::replay::Replay;
use tetris_sim::run::Existing;
use tetris_sim::{Registry, Rules, Run};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let registry = Registry::builtin();
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("games.csv");

    // On a low board, the games end quickly.
    let rules = Rules::default().with_size(10, 8)?;
    Run::new(&rules).player(registry.find("dt10")?).games(5).write_csv(&path, Existing::Refuse, &mut ())?;

    let replay = Replay::open(&path, 3, &registry)?;
    let outcome = &replay.verify()?.outcomes[0];
    println!("Seed 3 matches its row: {} pieces, {}.", outcome.totals.pieces, outcome.end);

    let mut playback = replay.playback()?;
    while let Some(step) = playback.step()? {
        if step.clear.lines >= 2 {
            println!("Move {} cleared {} lines.", step.totals.pieces, step.clear.lines);
        }
    }
    println!("The final board:\n{}", playback.games()[0].board());
    println!("The last 5 moves as a fumen: {}", replay.fumen(Some(5))?.boards[0]);
    Ok(())
}
