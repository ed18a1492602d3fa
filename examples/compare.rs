//! Plays two bots until a sequential test has decided which is better, and prints the report.
//!
//! Run it with `cargo run --release --example compare`.

use tetris_sim::compare::{Comparison, Options};
use tetris_sim::{Registry, Rules, Run};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // On a low board, games end soon.
    let rules = Rules::default().with_size(10, 6)?;
    let bots = Registry::builtin();
    let run =
        Run::new(&rules).player(bots.find("lee")?).player(bots.find("dt10")?).games(10_000).max_pieces(None);

    // For files that earlier runs wrote, use `Comparison::from_csv(&["old.csv", "new.csv"], Options::new())`.
    let comparison = Comparison::from_run(&run, Options::new().sequential(true))?;
    println!("{comparison}");

    let winner = comparison.pairs()[0].winner().unwrap_or("neither");
    println!("The winner after {} seeds: {winner}", comparison.bots()[0].games);
    Ok(())
}
