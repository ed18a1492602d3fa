//! Estimates the mean lines per game of two bots, and ranks them.

use tetris_sim::estimate::Estimator;
use tetris_sim::{Cancel, Error, Registry, Rules};

fn main() -> Result<(), Error> {
    let rules = Rules::preset("research")?.with_size(10, 10)?;
    let registry = Registry::builtin();
    let (player, other) = (registry.find("dt10")?, registry.find("dellacherie")?);

    let estimator = Estimator::new(&rules, &player).precision(0.2);
    let ranking = estimator.rank(&[other], &Cancel::new(), &mut |_| {})?;
    print!("{}", ranking.document());
    if let Some(lines) = ranking.bots[0].lines {
        println!("\nThe better bot clears about {lines:.0} lines per game.");
    }
    Ok(())
}
