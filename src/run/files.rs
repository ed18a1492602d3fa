//! The open files of a run: its CSV, its manifest and its move record.

use std::path::{Path, PathBuf};

use super::output::{Destination, Output};
use super::plan::Plan;
use super::resume;
use super::summary::Summary;
use crate::error::Error;
use crate::input::InputError;
use crate::output::{Overwrite, is_stream};
use crate::results::csv_file::CsvFile;
use crate::results::manifest::{self, Manifest};
use crate::results::record::{RecordFile, Spool};
use crate::results::timing::Times;
use crate::results::write::RowEncoder;
use crate::results::{Outcome, TimePerMove, Warning};

pub(super) struct Files<'w> {
    csv: CsvFile<'w>,
    encoder: RowEncoder,
    /// It is only saved if the CSV is on disk.
    manifest: Manifest,
    record: Option<RecordFile>,
    resumed: bool,
}

impl<'w> Files<'w> {
    /// Creates or resumes the files, so that a path that cannot be written stops the run before it starts.
    /// The rows of a resumed CSV are passed to `kept`.
    pub(super) fn open(
        plan: &Plan<'_>,
        output: Output<'w>,
        warnings: &mut Vec<Warning>,
        kept: &mut dyn FnMut(Outcome) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        output.check_conflicts()?;
        let Output { mut destination, options } = output;
        let (resumes, overwrite) = (options.existing.resumes(), options.existing.overwrite());
        let mut manifest = plan.manifest(&options);
        let mut resumed = false;
        if resumes {
            let path = path_to_resume(destination, &manifest)?;
            // A scheduler starts a job with the same command every time, also before there is a file.
            resumed = path.exists();
            destination = Destination::File(path);
        }

        // The record is locked first, so that a record that cannot be used leaves the CSV as it was.
        let mut record = match &options.record {
            Some(path) => Some(open_record(path, plan, resumes, resumed, overwrite)?),
            None => None,
        };
        let mut rows_kept = 0;
        let csv = match destination {
            Destination::File(path) if resumed => {
                resume::open(&path, plan, &mut manifest, warnings, &mut |row| {
                    rows_kept += 1;
                    kept(row)
                })?
            }
            Destination::File(path) => CsvFile::create(&path, overwrite)?,
            Destination::Folder(folder) => CsvFile::create_unique(&folder, &plan.default_stem())?,
            Destination::Writer { name, writer } => CsvFile::stream(name, writer),
        };
        if let Some(record) = &mut record {
            let games_kept = rows_kept / plan.labels.boards() as u64;
            if resumed && (games_kept > 0 || overwrite == Overwrite::Refuse) {
                warnings.extend(record.resume(games_kept, plan.run.seeds())?);
            } else {
                record.start()?;
            }
        }
        Ok(Self { csv, encoder: RowEncoder::new(&plan.labels), manifest, record, resumed })
    }

    /// Writes the header, and a manifest that says that the run is in progress.
    pub(super) fn start(&mut self) -> Result<(), Error> {
        if self.csv.needs_header() {
            self.csv.push(|rows| rows.extend(self.encoder.header()))?;
        }
        self.flush()?;
        self.save_manifest()
    }

    /// Writes the moves of a game. Call it before [`write_rows`](Self::write_rows), so that however the run
    /// ends, every row has its moves.
    pub(super) fn write_moves(&mut self, game: &[Outcome], moves: Option<Spool>) -> Result<(), Error> {
        match (&mut self.record, moves) {
            (Some(record), Some(moves)) => record.append(game, moves),
            _ => Ok(()),
        }
    }

    pub(super) fn write_rows(&mut self, game: &[Outcome]) -> Result<(), Error> {
        self.csv.push(|rows| game.iter().for_each(|row| self.encoder.encode(row, rows)))
    }

    pub(super) fn flush(&mut self) -> Result<(), Error> {
        self.csv.flush()
    }

    /// Adds the times of the players, in their order, to any that a resumed manifest has.
    pub(super) fn add_times(&mut self, times: Vec<TimePerMove>) {
        let names = self.manifest.settings.bots.iter().map(|bot| bot.bot.clone());
        let bots = names.zip(times).filter(|(_, time)| time.moves > 0).collect();
        self.manifest.times.add(&Times { machines: vec![self.manifest.host.clone()], bots });
    }

    pub(super) fn times(&self) -> &Times {
        &self.manifest.times
    }

    /// Saves in the manifest how the run ended, and releases the locks.
    pub(super) fn close(mut self, summary: &Summary) -> Result<(), Error> {
        self.manifest.status = summary.status;
        self.manifest.seconds += summary.elapsed.as_secs_f64();
        self.manifest.rows = summary.rows;
        self.manifest.pieces = summary.pieces;
        self.save_manifest()
    }

    /// The CSV, if it is on disk.
    pub(super) fn path(&self) -> Option<&Path> {
        self.csv.path()
    }

    pub(super) fn is_resumed(&self) -> bool {
        self.resumed
    }

    /// The rows that did not fit on a full disk.
    pub(super) fn lost_rows(&self) -> u64 {
        self.csv.lost_rows()
    }

    /// The folder in which the moves of long games wait, if moves are recorded.
    pub(super) fn spool_folder(&self) -> Option<PathBuf> {
        self.record.as_ref().map(RecordFile::spool_folder)
    }

    fn save_manifest(&self) -> Result<(), Error> {
        match self.csv.path() {
            Some(csv) => self.manifest.save(&manifest::path_beside(csv)),
            None => Ok(()),
        }
    }
}

/// The CSV to resume, which need not exist yet.
fn path_to_resume(destination: Destination<'_>, manifest: &Manifest) -> Result<PathBuf, InputError> {
    match destination {
        Destination::Folder(folder) => resume::find(&folder, &manifest.settings),
        Destination::File(path) if !is_stream(&path) => Ok(path),
        Destination::File(_) | Destination::Writer { .. } => {
            Err(InputError::new("resuming reads the earlier rows, so the output must be a file"))
        }
    }
}

/// `resumes` is whether the run may be resumed, and `resumed` whether it has a CSV to resume.
fn open_record(
    path: &Path,
    plan: &Plan<'_>,
    resumes: bool,
    resumed: bool,
    overwrite: Overwrite,
) -> Result<RecordFile, InputError> {
    let lock = if resumes { Overwrite::Allow } else { overwrite };
    let record = RecordFile::open(path, lock, plan.run.rules(), plan.run.scenario(), plan.labels.clone())?;
    if resumes && !resumed && overwrite == Overwrite::Refuse {
        // A run that was killed at its start leaves a record with no games, and perhaps no CSV.
        record.check_unused()?;
    }
    Ok(record)
}
