//! Where a run writes its results.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::input::InputError;
use crate::output::{Overwrite, is_same_file};
use crate::results::manifest;

/// What a run does if its CSV or its move record exists. A file that another job is writing is never touched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// Fails with [`AlreadyExists`](crate::ErrorKind::AlreadyExists).
    #[default]
    Refuse,
    /// Replaces the files.
    Overwrite,
    /// Keeps the rows that the CSV has, and plays the remaining games. If there is no CSV yet, the run
    /// starts from its first game. If the CSV is from a run with other settings, that is an error.
    Resume,
    /// The same as [`Resume`](Self::Resume), but if there are no rows to keep, it also replaces a move
    /// record or a manifest that is in the way.
    ResumeOrOverwrite,
}

impl Existing {
    pub(super) fn resumes(self) -> bool {
        matches!(self, Self::Resume | Self::ResumeOrOverwrite)
    }

    pub(super) fn overwrite(self) -> Overwrite {
        Overwrite::allow_if(matches!(self, Self::Overwrite | Self::ResumeOrOverwrite))
    }
}

/// The destination of a run's CSV, and the options for its files. See [`Run::write`](super::Run::write).
///
/// A CSV on disk gets a manifest beside it: `run.csv` has `run.manifest.json`. Missing folders are created.
///
/// ```
/// use tetris_sim::run::Output;
/// use tetris_sim::{Registry, Rules, Run};
///
/// let rules = Rules::default();
/// let run = Run::new(&rules).player(Registry::builtin().find("random")?).games(3);
/// let mut csv = Vec::new();
/// run.write(Output::writer("memory", &mut csv), &mut ())?;
/// assert!(csv.starts_with(b"bot,rules,seed,"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Output<'w> {
    pub(super) destination: Destination<'w>,
    pub(super) options: FileOptions,
}

pub(super) enum Destination<'w> {
    File(PathBuf),
    Folder(PathBuf),
    Writer { name: String, writer: Box<dyn Write + 'w> },
}

#[derive(Debug, Default)]
pub(super) struct FileOptions {
    pub(super) existing: Existing,
    pub(super) record: Option<PathBuf>,
    pub(super) command: Vec<String>,
    pub(super) sequence_file: Option<PathBuf>,
    /// The bots as they were typed. If this is empty, the manifest has each player's own spec.
    pub(super) specs: Vec<String>,
    inputs: Vec<PathBuf>,
}

impl<'w> Output<'w> {
    fn new(destination: Destination<'w>) -> Self {
        Self { destination, options: FileOptions::default() }
    }

    /// Writes the CSV to this file.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Destination::File(path.into()))
    }

    /// Writes the CSV to a new file in this folder, named after the bots, the rules and the time in UTC:
    /// for example, `dt20-classic-20261225-093000.csv`. [`Summary::path`](super::Summary::path) has the name.
    ///
    /// With [`Existing::Resume`], it resumes the run in the folder that has the same settings. If there are
    /// several, it prefers an unfinished one, and then the latest. If there is none, that is an error.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self::new(Destination::Folder(path.into()))
    }

    /// Writes the CSV to any writer, with no manifest. `name` is what errors call the writer.
    ///
    /// Rows are buffered, and the writer is flushed about every 10 ms. Such a run cannot be resumed.
    pub fn writer(name: &str, writer: impl Write + 'w) -> Self {
        Self::new(Destination::Writer { name: name.to_owned(), writer: Box::new(writer) })
    }

    /// Writes no CSV. The rows only go to the observer.
    pub fn discard() -> Self {
        Self::writer("nowhere", std::io::sink())
    }

    /// Sets what happens if the files exist. The default is [`Existing::Refuse`].
    pub fn existing(mut self, existing: Existing) -> Self {
        self.options.existing = existing;
        self
    }

    /// Also saves every move in this file, so that the games can be replayed without the bots.
    pub fn record(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.record = Some(path.into());
        self
    }

    /// Sets the `command` key of the manifest, which tells a reader how the run was started.
    pub fn command(mut self, words: Vec<String>) -> Self {
        self.options.command = words;
        self
    }

    /// Names the file that the run's [`sequence`](super::Run::sequence) came from. The manifest keeps the
    /// name, so that a replay can find the pieces. The file is also [protected](Self::protect).
    pub fn sequence_file(mut self, path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        self.options.sequence_file = Some(path.clone());
        self.protect(path)
    }

    /// Names a file that the run depends on, such as a weights file. If an output would replace it, the
    /// run fails before it starts, even with [`Existing::Overwrite`].
    pub fn protect(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.inputs.push(path.into());
        self
    }

    pub(crate) fn specs(mut self, specs: &[String]) -> Self {
        self.options.specs = specs.to_vec();
        self
    }

    /// The CSV and its manifest, if the CSV has been named.
    fn csv_paths(&self) -> Vec<PathBuf> {
        match &self.destination {
            Destination::File(csv) => vec![csv.clone(), manifest::path_beside(csv)],
            Destination::Folder(_) | Destination::Writer { .. } => Vec::new(),
        }
    }

    /// Whether the run would write to this existing file.
    pub(crate) fn writes_to(&self, file: &Path) -> bool {
        self.csv_paths().iter().chain(&self.options.record).any(|path| is_same_file(path, file))
    }

    /// Fails if an output would replace an input, or another output.
    pub(super) fn check_conflicts(&self) -> Result<(), InputError> {
        if let Some(input) = self.options.inputs.iter().find(|input| self.writes_to(input)) {
            return Err(
                InputError::new("the run reads this file, so it cannot also be an output").in_file(input)
            );
        }
        let Some(record) = &self.options.record else { return Ok(()) };
        // Neither file need exist yet.
        let is_record = |path: &PathBuf| {
            is_same_file(path, record) || std::path::absolute(path).ok() == std::path::absolute(record).ok()
        };
        if self.csv_paths().iter().any(is_record) {
            return Err(InputError::new("the move record needs a file of its own").in_file(record));
        }
        Ok(())
    }
}

impl fmt::Debug for Destination<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => f.debug_tuple("File").field(path).finish(),
            Self::Folder(path) => f.debug_tuple("Folder").field(path).finish(),
            Self::Writer { name, .. } => f.debug_tuple("Writer").field(name).finish(),
        }
    }
}
