//! Plays a round robin with garbage, and prints the ratings and the verdict on each pair.

use tetris_sim::versus::Tournament;
use tetris_sim::{Error, Registry, Rules};

fn main() -> Result<(), Error> {
    // On a low board, the games are short.
    let rules = Rules::find("guideline:height=8")?;
    let registry = Registry::builtin();
    let mut tournament = Tournament::new(&rules).games(40).max_pieces(Some(1000));
    for name in ["dt20", "dellacherie", "lee"] {
        tournament = tournament.player(registry.find(name)?);
    }

    let report = tournament.play(&mut ())?;
    println!("{}", report.document());
    println!("Significantly worse than dt20: {:?}", report.worse_than_baseline());
    Ok(())
}
