//! Tunes the weights of a bot on a small board, and saves the result in a temporary folder.

use tetris_sim::run::Existing;
use tetris_sim::tune::{Event, Files, Objective, Tuner};
use tetris_sim::{Cancel, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::preset("research")?.with_size(10, 6)?;
    let tuner = Tuner::new(&rules, "lee").objective(Objective::Lines).budget(500_000).generations(10);
    let mut tuning = tuner.build()?;

    let folder = tempfile::tempdir()?;
    let files = Files::new(folder.path().join("tuned.toml"))?;
    let result = tuning.run_and_save(&files, Existing::Resume, &Cancel::new(), &mut |tuning, event| {
        if let (Event::GenerationFinished, Some(latest)) = (event, tuning.generations().last()) {
            println!("generation {}: median {} lines", tuning.generations().len(), latest.median);
        }
    })?;
    print!("\n{}", result.document());
    Ok(())
}
