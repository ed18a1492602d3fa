//! Finding the run to resume, and checking that it has the same settings.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::plan::Plan;
use crate::error::Error;
use crate::input::{ErrorKind, InputError};
use crate::results::csv_file::CsvFile;
use crate::results::difference::Differences;
use crate::results::manifest::{Manifest, Settings, Status};
use crate::results::resume::LockedCsv;
use crate::results::{Outcome, Warning};

/// Opens an existing CSV at its end, after passing its rows to `kept`.
///
/// `manifest` is the new manifest. It takes the start, the seconds and the times per move of the old one.
pub(super) fn open<'w>(
    path: &Path,
    plan: &Plan<'_>,
    manifest: &mut Manifest,
    warnings: &mut Vec<Warning>,
    kept: &mut dyn FnMut(Outcome) -> Result<(), Error>,
) -> Result<CsvFile<'w>, Error> {
    let csv = LockedCsv::open(path)?;
    match Manifest::beside(path) {
        Ok(Some(old)) => {
            check_settings(&old.settings, &manifest.settings).map_err(|error| error.in_file(path))?;
            warnings.extend(old.warnings.into_iter().map(Warning::Input));
            manifest.started = old.started;
            manifest.seconds = old.seconds;
            manifest.times = old.times;
            manifest.record = manifest.record.take().or(old.record);
        }
        Ok(None) => {}
        Err(error) if error.kind() == ErrorKind::NewerFormat => return Err(error.into()),
        Err(error) => warnings.push(Warning::UnreadableManifest(error)),
    }
    let recovered = csv.recover(&plan.labels, plan.run.seeds(), kept)?;
    warnings.extend(recovered.warnings);
    Ok(CsvFile::append(path, recovered.file)?)
}

fn check_settings(old: &Settings, new: &Settings) -> Result<(), InputError> {
    let differences = Differences::between("in the file", "now").of_settings([old, new]).of_seeds([old, new]);
    match differences.sentence() {
        Some(found) => Err(InputError::new(format!("cannot resume with other settings: {found}"))),
        None => Ok(()),
    }
}

/// How well a run in the folder matches the one to resume. Earlier fields matter more.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    same_settings: bool,
    no_more_games: bool,
    unfinished: bool,
    same_games: bool,
    modified: Option<SystemTime>,
}

impl Rank {
    fn of(csv: &Path, manifest: &Manifest, wanted: &Settings) -> Self {
        let modified = csv.metadata().and_then(|found| found.modified()).ok();
        if check_settings(&manifest.settings, wanted).is_err() {
            return Self { modified, ..Self::default() };
        }
        Self {
            same_settings: true,
            no_more_games: manifest.settings.games <= wanted.games,
            unfinished: manifest.status != Status::Complete,
            same_games: manifest.settings.games == wanted.games,
            modified,
        }
    }
}

/// The CSV in `folder` that best matches these settings. If none has them, the error describes the latest.
pub(super) fn find(folder: &Path, wanted: &Settings) -> Result<PathBuf, InputError> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let runs =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "csv")).filter_map(|csv| {
            let manifest = Manifest::beside(&csv).ok()??;
            Some(((Rank::of(&csv, &manifest, wanted), csv), manifest.settings))
        });
    let Some(((_, csv), settings)) = runs.max_by(|(a, _), (b, _)| a.cmp(b)) else {
        return Err(InputError::new("found no run to resume in this folder").in_file(folder));
    };
    match check_settings(&settings, wanted) {
        Ok(()) => Ok(csv),
        Err(error) => Err(error
            .map_cause(|cause| {
                format!("{cause}. No other run in {} has these settings either", folder.display())
            })
            .in_file(&csv)),
    }
}
