//! A run's CSV, its manifest and its move record.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::plan::Plan;
use super::resume;
use super::summary::Summary;
use crate::cli::error::CliError;
use crate::cli::terminal;
use crate::input::printable::printable;
use crate::results::Outcome;
use crate::results::file::RowSink;
use crate::results::manifest::{self, Manifest, Status};
use crate::results::record::{RecordFile, Spool};
use crate::results::write::RowEncoder;
use crate::text::counted;

pub(super) const DEFAULT_FOLDER: &str = "results";

pub(super) struct Output {
    sink: RowSink,
    encoder: RowEncoder,
    /// Only a CSV on disk has one.
    manifest: Option<(PathBuf, Manifest)>,
    record: Option<RecordFile>,
    on_screen: bool,
}

impl Output {
    /// Creates the files, so that a path that cannot be written stops the run before it starts.
    ///
    /// `earlier` is given the rows that a resumed file has.
    pub(super) fn open(
        plan: &Plan<'_>,
        mut earlier: impl FnMut(Outcome) -> Result<(), CliError>,
    ) -> Result<Self, CliError> {
        plan.refuse_to_lose_files()?;
        let (files, mut manifest, mut rows) = (plan.files, plan.manifest(), 0);
        let resumed = files.resume.then(|| resume::path(plan, &manifest)).transpose()?;
        let goes_on = resumed.as_deref().is_some_and(Path::exists);
        let claim = |path| RecordFile::claim(path, files.force || goes_on, plan.labels.clone());
        let mut record = files.record.as_deref().map(claim).transpose()?;
        let sink = match (&resumed, files.out.as_deref()) {
            (Some(path), _) => resume::open(path, plan, &mut manifest, |outcome| {
                rows += 1;
                earlier(outcome)
            })?,
            (_, None) => RowSink::create_fresh(Path::new(DEFAULT_FOLDER), &plan.default_stem())?,
            (_, Some(path)) if path == Path::new("-") => RowSink::stdout(),
            (_, Some(path)) => RowSink::create(path, files.force)?,
        };
        if let Some(record) = &mut record {
            let games = rows / plan.labels.boards() as u64;
            let kept = goes_on.then(|| (games, plan.run.seeds()));
            let lacking = games - record.start(plan.run.rules(), plan.run.fixed_sequence(), kept)?;
            if lacking > 0 {
                let (name, lacking) = (printable(&record.name()), counted(lacking, "earlier game"));
                terminal::warn(&format!("{name} lacks the moves of {lacking}"));
            }
        }
        let manifest = sink.disk_path().map(|csv| (manifest::path_beside(csv), manifest));
        let on_screen = sink.is_stdout() && io::stdout().is_terminal();
        let mut output = Self { sink, encoder: RowEncoder::new(&plan.labels), manifest, record, on_screen };
        output.start().map_err(|error| output.with_advice(error))?;
        Ok(output)
    }

    fn start(&mut self) -> Result<(), CliError> {
        if self.sink.needs_header() {
            let written = self.sink.push(|rows| rows.extend(self.encoder.header()));
            self.checked(written)?;
        }
        self.flush()?;
        self.save_manifest()
    }

    /// The error that stopped the run, with the command that goes on from there.
    pub(super) fn with_advice(&self, error: CliError) -> CliError {
        let advice = resume::advice(self.sink.disk_path());
        match error {
            CliError::Interrupted(what) => CliError::Interrupted(format!("{what}. {advice}")),
            CliError::Failed(what) if self.manifest.is_some() => {
                CliError::Failed(format!("{what}. {advice}"))
            }
            other => other,
        }
    }

    /// Writes the rows of one game.
    pub(super) fn write(&mut self, game: &[Outcome]) -> Result<(), CliError> {
        let written = self.sink.push(|rows| game.iter().for_each(|row| self.encoder.encode(row, rows)));
        self.checked(written)
    }

    /// Writes the moves of a game. They go before its rows, so that however a run ends, no row lacks them.
    pub(super) fn record(&mut self, game: &[Outcome], moves: Option<Spool>) -> Result<(), CliError> {
        let Some((record, moves)) = self.record.as_mut().zip(moves) else { return Ok(()) };
        record.append(game, moves).map_err(|error| CliError::on_write(&record.name(), error))
    }

    /// Where the moves of long games wait, if they are recorded.
    pub(super) fn spool_folder(&self) -> Option<PathBuf> {
        self.record.as_ref().map(RecordFile::spool_folder)
    }

    pub(super) fn flush(&mut self) -> Result<(), CliError> {
        let written = self.sink.flush();
        self.checked(written)
    }

    /// Records how the run ended.
    pub(super) fn close(
        &mut self,
        status: Status,
        summary: &Summary,
        elapsed: Duration,
    ) -> Result<(), CliError> {
        if let Some((_, manifest)) = &mut self.manifest {
            (manifest.status, manifest.seconds) = (status, manifest.seconds + elapsed.as_secs_f64());
            (manifest.rows, manifest.pieces) = (summary.rows() - self.sink.lost_rows(), summary.pieces());
        }
        self.save_manifest()
    }

    pub(super) fn name(&self) -> String {
        self.sink.name()
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.sink.is_stdout()
    }

    /// Whether the rows go to a terminal, where they would run into the progress bar.
    pub(super) fn shares_the_screen(&self) -> bool {
        self.on_screen
    }

    fn checked(&self, written: io::Result<()>) -> Result<(), CliError> {
        written.map_err(|error| CliError::on_write(&self.name(), error))
    }

    fn save_manifest(&self) -> Result<(), CliError> {
        let Some((path, manifest)) = &self.manifest else { return Ok(()) };
        manifest.save(path).map_err(|error| CliError::on_write(&path.display().to_string(), error))
    }
}
