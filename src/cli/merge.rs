//! `tetris-sim merge`: shards into the file that a single run writes.

use std::fs;
use std::path::{Path, PathBuf};

use super::error::CliError;
use super::interrupt::Interrupt;
use super::{shell, terminal};
use crate::input::InputError;
use crate::input::printable::printable;
use crate::output::is_same_file;
use crate::results::file::RowSink;
use crate::results::manifest::{self, Manifest};
use crate::results::merge::{Merge, Merged};
use crate::results::write::RowEncoder;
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
    /// The CSVs of the shards, or of runs over neighbouring seeds, in any order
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
    // A pattern such as shards/* also brings the manifests.
    let is_csv = |path: &&Path| !path.to_string_lossy().ends_with(manifest::SUFFIX);
    let paths: Vec<&Path> = args.files.iter().map(PathBuf::as_path).filter(is_csv).collect();
    if paths.is_empty() {
        return Err(InputError::new("give the CSV files; their manifests are found beside them").into());
    }
    if paths.iter().any(|path| is_same_file(&args.out, path)) {
        let cause = "this file is one of the parts, so it cannot also be the --out";
        return Err(InputError::new(cause).in_file(&args.out).into());
    }
    let merge = Merge::new(&paths)?;
    // Every row is checked before the output is touched.
    let merged = merge.read(|_| Ok::<(), InputError>(()))?;

    let interrupt = Interrupt::listen();
    let to_stdout = args.out == Path::new("-");
    let mut sink = if to_stdout { RowSink::stdout() } else { RowSink::create(&args.out, args.force)? };
    if let Err(error) = write(&merge, merged, &mut sink, &interrupt) {
        // Half of a merge would pass for a shorter run.
        let _ = sink.disk_path().map(fs::remove_file);
        return Err(error);
    }

    merge.loss().inspect(|loss| terminal::warn(loss));
    if merge.manifest(merged).is_none() {
        terminal::warn("the files have no manifests, so seeds lost at either end cannot be noticed");
    }
    terminal::note(&format!(
        "Merged {}: {} to {}, seeds {} to {}",
        counted(paths.len() as u64, "file"),
        counted(merged.rows, "row"),
        printable(&sink.name()),
        merged.first_seed,
        merged.last_seed,
    ));
    Ok(())
}

fn write(
    merge: &Merge<'_>,
    checked: Merged,
    sink: &mut RowSink,
    interrupt: &Interrupt,
) -> Result<(), CliError> {
    let (encoder, name) = (RowEncoder::new(merge.labels()), sink.name());
    let failed = |error| CliError::on_write(&name, error);
    sink.push(|rows| rows.extend(encoder.header())).map_err(failed)?;
    let written = merge.read(|outcome| {
        if interrupt.is_requested() {
            return Err(CliError::Interrupted("nothing was merged".to_owned()));
        }
        sink.push(|rows| encoder.encode(outcome, rows)).map_err(failed)
    })?;
    if written != checked {
        return Err(CliError::Failed("a file changed while it was being merged".to_owned()));
    }
    sink.flush().map_err(failed)?;
    let Some((csv, manifest)) = sink.disk_path().zip(merge.manifest(written)) else { return Ok(()) };
    let (manifest, path) =
        (Manifest { command: shell::invocation(), ..manifest }, manifest::path_beside(csv));
    manifest.save(&path).map_err(|error| CliError::on_write(&path.display().to_string(), error))
}
