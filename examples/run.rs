//! Plays a run as two shards, extends it, merges the shards, and reads the rows back.

use tetris_sim::results::{Merge, Reader};
use tetris_sim::run::{Existing, Shard};
use tetris_sim::{Cancel, Registry, Rules, Run};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let rules = Rules::preset("research")?.with_size(10, 6)?;
    let run = Run::new(&rules).player(Registry::builtin().find("dt20")?).max_pieces(None);

    // Each shard could be played on a different machine.
    let parts = [folder.path().join("1.csv"), folder.path().join("2.csv")];
    for (index, path) in (1..).zip(&parts) {
        let shard = run.clone().shard(Shard::new(index, 2)?);
        shard.clone().games(20).write_csv(path, Existing::Refuse, &mut ())?;
        // Resuming with more games keeps the rows that the file has, and plays only the new games.
        let summary = shard.games(100).write_csv(path, Existing::Resume, &mut ())?;
        println!("{}", summary.document());
    }

    let all = folder.path().join("all.csv");
    let merged = Merge::new(&parts).write_csv(&all, &Cancel::new())?;
    println!("Merged {} rows, with seeds {} to {}.", merged.rows, merged.first_seed, merged.last_seed);

    let rows = Reader::open(&all)?.collect::<Result<Vec<_>, _>>()?;
    if let Some(best) = rows.iter().max_by_key(|row| row.totals.lines) {
        println!("The longest game had seed {} and cleared {} lines.", best.seed, best.totals.lines);
    }
    Ok(())
}
