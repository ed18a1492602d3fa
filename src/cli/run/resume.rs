//! `--resume`: which file goes on, whether it may, and the command that asks for it.

use std::fs;
use std::path::{Path, PathBuf};

use super::output::DEFAULT_FOLDER;
use super::plan::Plan;
use crate::cli::error::CliError;
use crate::cli::{shell, terminal};
use crate::input::printable::printable;
use crate::input::{InputError, format};
use crate::output::is_stream;
use crate::results::Outcome;
use crate::results::difference::Differences;
use crate::results::file::RowSink;
use crate::results::manifest::{Manifest, Settings, Status};
use crate::results::resume::Claimed;
use crate::text::counted;

/// The CSV that goes on. It need not exist yet.
pub(super) fn path(plan: &Plan<'_>, manifest: &Manifest) -> Result<PathBuf, InputError> {
    let path = plan.files.out.clone().map_or_else(|| find(&manifest.settings), Ok)?;
    if path == Path::new("-") || is_stream(&path) {
        return Err(InputError::new("--resume reads the rows so far, so --out must be a file"));
    }
    Ok(path)
}

/// Opens the run's file at its end, after handing on the rows that it has. `manifest`, the new
/// one, takes over the start and the seconds of the old.
pub(super) fn open(
    path: &Path,
    plan: &Plan<'_>,
    manifest: &mut Manifest,
    earlier: impl FnMut(Outcome) -> Result<(), CliError>,
) -> Result<RowSink, CliError> {
    // A job that a scheduler starts again has the same command the first time, when there is no file.
    if !path.exists() {
        return Ok(RowSink::create(path, plan.files.force)?);
    }
    let claimed = Claimed::new(path)?;
    match Manifest::beside(path) {
        Ok(Some(old)) => {
            refuse_other_settings(&old.settings, &manifest.settings).map_err(|error| error.in_file(path))?;
            (manifest.started, manifest.seconds) = (old.started, old.seconds);
            manifest.record = manifest.record.take().or(old.record);
        }
        Ok(None) => {}
        Err(error) if format::is_newer(&error) => return Err(error.into()),
        Err(error) => terminal::warn(&format!("{error}; going by the rows alone")),
    }
    let recovered = claimed.recover(&plan.labels, plan.run.seeds(), earlier)?;
    let name = path.display();
    if let Some(copy) = &recovered.original {
        terminal::warn(&format!("another program has saved {name}; that version is now {}", copy.display()));
    }
    if !plan.quiet {
        terminal::note(&printable(&format!("Resuming {name} after {}", counted(recovered.rows, "row"))));
    }
    Ok(RowSink::append(path, recovered.file)?)
}

fn refuse_other_settings(old: &Settings, new: &Settings) -> Result<(), InputError> {
    let found = Differences::between("in the file", "now").of_settings([old, new]).of_seeds([old, new]);
    let refuse = |found| Err(InputError::new(format!("cannot resume with other settings: {found}")));
    found.sentence().map_or(Ok(()), refuse)
}

/// The file that a run without `--out` wrote: the latest with these settings, and an unfinished one first.
fn find(wanted: &Settings) -> Result<PathBuf, InputError> {
    let paths = fs::read_dir(DEFAULT_FOLDER).into_iter().flatten().flatten().map(|entry| entry.path());
    let runs =
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "csv")).filter_map(|csv| {
            let Manifest { settings, status, .. } = Manifest::beside(&csv).ok()??;
            let fits = refuse_other_settings(&settings, wanted);
            let merits =
                [settings.games <= wanted.games, status != Status::Complete, settings.games == wanted.games];
            Some((
                fits.is_ok().then_some(merits),
                csv.metadata().and_then(|found| found.modified()).ok(),
                csv,
                fits,
            ))
        });
    let Some((_, _, csv, fits)) =
        runs.max_by_key(|(merits, modified, csv, _)| (*merits, *modified, csv.clone()))
    else {
        return Err(InputError::new(format!(
            "found no run to resume in {DEFAULT_FOLDER}/; name its file with --out"
        )));
    };
    let no_match = |error: InputError| {
        let cause = format!("{}. No other run in {DEFAULT_FOLDER}/ has these settings either", error.cause());
        InputError::new(cause).in_file(&csv)
    };
    fits.map_err(no_match)?;
    Ok(csv)
}

/// How to go on with a run that stopped early. `csv` is its file, if its rows went to one.
pub(super) fn advice(csv: Option<&Path>) -> String {
    let (mut words, mut typed) = (Vec::new(), shell::invocation().into_iter().skip(1));
    while let Some(word) = typed.next() {
        match word.as_str() {
            // The one option whose value may look like another.
            "--label" => words.extend([word].into_iter().chain(typed.next())),
            "--out" => drop(typed.next()),
            "--force" | "--resume" => {}
            _ if word.starts_with("--out=") => {}
            _ => words.push(word),
        }
    }
    let (how, out) = match csv {
        Some(csv) if csv.to_string_lossy().starts_with('-') => ("To go on", Path::new(".").join(csv)),
        Some(csv) => ("To go on", csv.to_owned()),
        None => ("To go on, if the rows so far are in FILE", PathBuf::from("FILE")),
    };
    words.extend(["--out".to_owned(), out.display().to_string(), "--resume".to_owned()]);
    format!("{how}:\n  {}", shell::command(words))
}
