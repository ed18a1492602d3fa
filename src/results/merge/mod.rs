//! Joining the parts of a run into the file that a single run would write.

mod manifests;
mod part;
mod parts;
mod problems;

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use self::parts::{Extent, Parts};
use super::Warning;
use super::manifest::{self, Manifest};
use super::write::RowEncoder;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::input::{ErrorKind, InputError};
use crate::output::{Draft, Overwrite, check_overwrite, is_same_file, is_stream, write_atomically};

/// Joins the CSVs of the shards of a run or a tournament, or of runs over adjacent seeds, in any order.
///
/// The result has the same bytes as the CSV of a single run. Every row is checked before anything is
/// written: a missing seed, a duplicate seed or a difference in settings is an error.
///
/// ```
/// use tetris_sim::results::{Merge, Shard};
/// use tetris_sim::run::Existing;
/// use tetris_sim::{Cancel, Registry, Rules, Run};
///
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
/// let rules = Rules::default();
/// let run = Run::new(&rules).player(Registry::builtin().find("random")?).games(10);
/// let parts = [folder.join("1.csv"), folder.join("2.csv")];
/// for (index, path) in (1..).zip(&parts) {
///     run.clone().shard(Shard::new(index, 2)?).write_csv(path, Existing::Refuse, &mut ())?;
/// }
///
/// let merged = Merge::new(&parts).write_csv(folder.join("all.csv"), &Cancel::new())?;
/// assert_eq!((merged.rows, merged.first_seed, merged.last_seed), (10, 0, 9));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Merge {
    paths: Vec<PathBuf>,
    overwrite: Overwrite,
    command: Vec<String>,
}

/// What a [`Merge`] wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Merged {
    /// The number of CSVs that were joined.
    pub files: usize,
    /// The rows that were written.
    pub rows: u64,
    /// The pieces in those rows.
    pub pieces: u64,
    /// The seed of the first row.
    pub first_seed: u64,
    /// The seed of the last row.
    pub last_seed: u64,
    /// Problems that did not stop the merge.
    pub warnings: Vec<Warning>,
}

impl Merge {
    /// A merge of these CSVs, of which there may be up to 10,000. Each one's manifest is found beside it.
    /// Manifests among the paths are ignored, so the paths may be the whole content of a folder.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        paths.retain(|path| !path.to_string_lossy().ends_with(manifest::SUFFIX));
        Self { paths, overwrite: Overwrite::Refuse, command: Vec::new() }
    }

    /// Sets whether an existing output file is replaced. By default it is an error.
    pub fn overwrite(self, overwrite: bool) -> Self {
        Self { overwrite: Overwrite::allow_if(overwrite), ..self }
    }

    /// Sets the `command` key of the manifest, which tells a reader how the file was made.
    pub fn command(self, words: Vec<String>) -> Self {
        Self { command: words, ..self }
    }

    /// Writes the merged CSV, and its manifest if any of the parts has one.
    ///
    /// The file is written whole or not at all. After an error, an earlier file at `path` is unchanged.
    pub fn write_csv(&self, path: impl AsRef<Path>, cancel: &Cancel) -> Result<Merged, Error> {
        self.write_file(path.as_ref(), cancel)
    }

    /// Writes the merged CSV to any writer, with no manifest. `name` is what errors call the writer.
    pub fn write_to(&self, name: &str, writer: &mut dyn Write, cancel: &Cancel) -> Result<Merged, Error> {
        let (parts, extent) = self.check(cancel)?;
        let mut writer = BufWriter::with_capacity(1 << 16, writer);
        let merged = write_rows(&parts, extent, name, &mut writer, cancel)?;
        writer.flush().map_err(|error| Error::write(name, error))?;
        Ok(merged)
    }

    fn write_file(&self, path: &Path, cancel: &Cancel) -> Result<Merged, Error> {
        if self.paths.iter().any(|part| is_same_file(path, part)) {
            let cause = "this file is one of the parts, so it cannot also be the output";
            return Err(InputError::new(cause).in_file(path).into());
        }
        let (parts, extent) = self.check(cancel)?;
        let fill = |out: &mut dyn Write| write_rows(&parts, extent, &path.display().to_string(), out, cancel);
        if is_stream(path) {
            return write_atomically(path, self.overwrite, fill);
        }
        manifest::check_overwrite_beside(path, self.overwrite)?;
        check_overwrite(path, self.overwrite)?;

        // Both files are complete before either replaces an earlier one.
        let manifest_path = manifest::path_beside(path);
        let (csv, merged) = Draft::write(path, fill)?;
        let manifest = match parts.manifest(extent) {
            Some(manifest) => {
                Some(Manifest { command: self.command.clone(), ..manifest }.draft(&manifest_path)?)
            }
            None => None,
        };
        // If the process is killed between the two renames, the old manifest must not describe the new CSV.
        check_overwrite(path, self.overwrite)?;
        let _ = fs::remove_file(&manifest_path);
        csv.commit(self.overwrite)?;
        if let Some(manifest) = manifest {
            manifest.commit(Overwrite::Allow)?;
        }
        Ok(merged)
    }

    /// Reads every row once, without writing anything.
    fn check(&self, cancel: &Cancel) -> Result<(Parts<'_>, Extent), Error> {
        let parts = Parts::open(&self.paths, cancel)?;
        let (extent, _) = parts.read(&mut |_| cancel.check())?;
        Ok((parts, extent))
    }
}

fn write_rows(
    parts: &Parts<'_>,
    checked: Extent,
    name: &str,
    out: &mut dyn Write,
    cancel: &Cancel,
) -> Result<Merged, Error> {
    let failed = |error| Error::write(name, error);
    let encoder = RowEncoder::new(parts.labels());
    let mut encoded = encoder.header();
    out.write_all(&encoded).map_err(failed)?;
    let (written, warnings) = parts.read(&mut |outcome| {
        cancel.check()?;
        encoded.clear();
        encoder.encode(outcome, &mut encoded);
        out.write_all(&encoded).map_err(failed)
    })?;
    if written != checked {
        return Err(Error::new(ErrorKind::Io, "a file changed while it was being merged"));
    }
    let Extent { first_seed, last_seed, rows, pieces } = written;
    Ok(Merged { files: parts.count(), rows, pieces, first_seed, last_seed, warnings })
}
