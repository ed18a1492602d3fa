//! `tetris-sim merge`: joins shards into the file that a single run would write.

use std::io;
use std::path::PathBuf;

use super::error::CliError;
use super::interrupt::Interrupt;
use super::{shell, terminal};
use crate::input::ErrorKind;
use crate::input::printable::printable;
use crate::results::Merge;
use crate::text::counted;

const EXAMPLES: &str = "\
Examples:
  tetris-sim --bot dt20 --games 1k --shard 1/2 --out shards/1.csv    # on one machine
  tetris-sim --bot dt20 --games 1k --shard 2/2 --out shards/2.csv    # on another
  tetris-sim merge shards/*.csv --out all.csv
  tetris-sim merge shards/1.csv shards/2.csv --out - | tetris-sim compare -";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// The CSVs of the shards, or of runs over adjacent seeds, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The CSV to write, or - for standard output
    #[arg(long, value_name = "FILE|-")]
    out: PathBuf,
    /// Overwrite the --out file if it exists
    #[arg(long)]
    force: bool,
}

pub(crate) fn main(args: &Args) -> Result<(), CliError> {
    let interrupt = Interrupt::listen();
    let merge = Merge::new(&args.files).overwrite(args.force).command(shell::invocation());
    let (name, merged) = if args.out.as_os_str() == "-" {
        let name = "standard output";
        (name.to_owned(), merge.write_to(name, &mut io::stdout(), interrupt.cancel()))
    } else {
        (args.out.display().to_string(), merge.write_csv(&args.out, interrupt.cancel()))
    };
    let merged = merged.map_err(|error| match error.kind() {
        ErrorKind::Cancelled => CliError::Interrupted("nothing was merged".to_owned()),
        _ => CliError::with_overwrite_advice(error, "--out"),
    })?;

    for warning in &merged.warnings {
        terminal::warn(&warning.to_string());
    }
    terminal::note(&format!(
        "Merged {}: {} to {}, seeds {} to {}",
        counted(merged.files as u64, "file"),
        counted(merged.rows, "row"),
        printable(&name),
        merged.first_seed,
        merged.last_seed,
    ));
    Ok(())
}
