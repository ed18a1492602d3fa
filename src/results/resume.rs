//! Preparing a CSV so that its run can be resumed.
//!
//! The rows alone show how far the run got. Each one is compared with the row that the run would write in
//! that place, and the file is not changed until all of them match.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::difference::Differences;
use super::lock::open_locked;
use super::manifest::with_suffix;
use super::read::{Row, RowReader};
use super::shard::Seeds;
use super::write::RowEncoder;
use super::{Outcome, RunLabels, Warning};
use crate::error::Error;
use crate::input::InputError;
use crate::input::file::unwritable;
use crate::output::{Draft, Overwrite, in_use, write_atomically};

/// Why a file with too many rows is refused.
pub(crate) const TOO_MANY_GAMES: &str =
    "cannot resume: the file has more games than this run; increase the number of games";

/// A results file that this process has locked, and whose rows have not been checked yet.
pub(crate) struct LockedCsv {
    path: PathBuf,
    file: File,
}

/// A locked file that is empty, or that ends with a whole game.
pub(crate) struct Recovered {
    pub(crate) file: File,
    pub(crate) warnings: Vec<Warning>,
}

impl LockedCsv {
    pub(crate) fn open(path: &Path) -> Result<Self, InputError> {
        Ok(Self { path: path.to_owned(), file: open_locked(path, Overwrite::Allow)? })
    }

    /// Checks that the rows are the first rows of this run, and passes those of whole games to `each`.
    /// An incomplete row or game at the end is removed from the file.
    pub(crate) fn recover(
        mut self,
        run: &RunLabels,
        seeds: Seeds,
        each: &mut dyn FnMut(Outcome) -> Result<(), Error>,
    ) -> Result<Recovered, Error> {
        let path = self.path.clone();
        let failed = |error: io::Error| unwritable(&path, &error);
        let (current, first_release) = (RowEncoder::new(run), RowEncoder::of_first_release(run));
        let mut start = FileSlice::new(&self.file, u64::MAX).map_err(failed)?;
        let is_from_first_release = continues_with(&mut start, &first_release.header());
        drop(start);
        let encoder = if is_from_first_release { &first_release } else { &current };
        let header = encoder.header();
        let mut end = end_of_whole_rows(&self.file, &header).map_err(failed)?;
        let mut warnings = Vec::new();
        if end > 0 {
            // The file is read twice in step: as rows, and as bytes to compare with those rows encoded again.
            let mut reader = self.rows(end)?;
            let mut bytes = BufReader::new(FileSlice::new(&self.file, end).map_err(failed)?);
            let mut is_standard = continues_with(&mut bytes, &header);
            // The rows of the game that is being read, and a buffer for encoding.
            let (mut game, mut encoded) = (Vec::new(), Vec::new());
            check_rows(&mut reader, run, seeds, &mut |outcome| {
                encoded.clear();
                encoder.encode(&outcome, &mut encoded);
                is_standard = is_standard && continues_with(&mut bytes, &encoded);
                game.push(outcome);
                if game.len() < run.boards() {
                    return Ok(());
                }
                game.drain(..).try_for_each(&mut *each)
            })?;
            is_standard = is_standard && bytes.fill_buf().map_err(failed)?.is_empty();
            warnings.extend(reader.warnings().into_iter().map(Warning::Input));
            // Their handles share the lock, which a rewrite must release.
            drop((reader, bytes));
            if !is_standard {
                warnings.push(Warning::Rewritten { path: path.clone(), backup: self.back_up()? });
            } else if is_from_first_release {
                warnings.push(Warning::ColumnsAdded { path: path.clone() });
            }
            if !is_standard || is_from_first_release {
                (self, end) = self.rewrite(end, run, seeds)?;
            }
            // The rows that are left over are those of an incomplete game.
            encoded.clear();
            game.iter().for_each(|outcome| current.encode(outcome, &mut encoded));
            end -= encoded.len() as u64;
        }
        self.file.set_len(end).map_err(failed)?;
        Ok(Recovered { file: self.file, warnings })
    }

    /// The rows in the first `end` bytes.
    fn rows(&self, end: u64) -> Result<RowReader, InputError> {
        let slice = FileSlice::new(&self.file, end).map_err(|error| unwritable(&self.path, &error))?;
        RowReader::new(slice, &self.path)
    }

    /// Copies the file to `NAME.orig`, or to `NAME.orig2` and so on if that exists.
    fn back_up(&self) -> Result<PathBuf, Error> {
        let mut backup = with_suffix(self.path.clone(), ".orig");
        let mut number = 1;
        while backup.symlink_metadata().is_ok() {
            number += 1;
            backup = with_suffix(self.path.clone(), &format!(".orig{number}"));
        }
        write_atomically(&backup, Overwrite::Refuse, |out| {
            let copied = FileSlice::new(&self.file, u64::MAX).and_then(|mut all| io::copy(&mut all, out));
            copied.map_err(|error| Error::write(backup.display(), error))
        })?;
        Ok(backup)
    }

    /// Replaces the file with the rows in its first `end` bytes, written as a run writes them. Returns the
    /// new file and its length.
    fn rewrite(self, end: u64, run: &RunLabels, seeds: Seeds) -> Result<(Self, u64), Error> {
        let failed = |error| Error::write(self.path.display(), error);
        let encoder = RowEncoder::new(run);
        let (draft, length) = Draft::write(&self.path, |out| {
            let mut encoded = encoder.header();
            let mut length = encoded.len() as u64;
            out.write_all(&encoded).map_err(failed)?;
            check_rows(&mut self.rows(end)?, run, seeds, &mut |outcome| {
                encoded.clear();
                encoder.encode(&outcome, &mut encoded);
                length += encoded.len() as u64;
                out.write_all(&encoded).map_err(failed)
            })?;
            Ok(length)
        })?;
        // A locked file cannot be replaced. If another run takes it in this moment, this one stops.
        let _ = self.file.unlock();
        drop(self.file);
        draft.commit(Overwrite::Allow)?;
        let rewritten = Self::open(&self.path)?;
        if rewritten.file.metadata().map_err(failed)?.len() != length {
            return Err(in_use(&self.path).into());
        }
        Ok((rewritten, length))
    }
}

/// Checks each row against the run's settings and seeds, and passes it to `each`.
fn check_rows(
    reader: &mut RowReader,
    run: &RunLabels,
    seeds: Seeds,
    each: &mut dyn FnMut(Outcome) -> Result<(), Error>,
) -> Result<(), Error> {
    let expected = run.as_read();
    // For each bot, the index of the reader's labels that are known to match it.
    let mut matched = vec![None; expected.len()];
    let mut rows = 0;
    while let Some(Row { line, outcome, .. }) = reader.next_exact_row()? {
        let refuse = |cause: String| Err(InputError::new(cause).at_line(line).in_file(reader.path()).into());
        if rows / expected.len() as u64 >= seeds.count {
            return refuse(TOO_MANY_GAMES.to_owned());
        }
        let (bot, seed) = seeds.of_row(rows, expected.len());
        if matched[bot] != Some(outcome.bot) {
            let both = [&reader.labels()[outcome.bot], &expected[bot]];
            if let Some(found) = Differences::between("in this row", "now").of_labels(both).sentence() {
                return refuse(format!("cannot resume with other settings: {found}"));
            }
            matched[bot] = Some(outcome.bot);
        }
        if outcome.seed != seed {
            return refuse(format!(
                "cannot resume: this row has seed {}, but the run would have seed {seed} here; \
                 the first seed or the shard differs, or rows were moved",
                outcome.seed
            ));
        }
        each(Outcome { bot, ..outcome })?;
        rows += 1;
    }
    Ok(())
}

/// The length of the part of the file to keep.
///
/// That is nothing if the file ends inside our header, and everything up to the last line end if it has our
/// whole header. A file that starts in any other way is kept whole, for the reader to accept or reject.
fn end_of_whole_rows(file: &File, header: &[u8]) -> io::Result<u64> {
    let mut block = Vec::new();
    let length = file.metadata()?.len();
    FileSlice::new(file, header.len() as u64)?.read_to_end(&mut block)?;
    if block != header {
        return Ok(if header.starts_with(&block) { 0 } else { length });
    }
    let mut end = length;
    while end > 0 {
        let offset = end.saturating_sub(1 << 16);
        block.clear();
        FileSlice { offset, ..FileSlice::new(file, end)? }.read_to_end(&mut block)?;
        if let Some(at) = memchr::memrchr(b'\n', &block) {
            return Ok(offset + at as u64 + 1);
        }
        end = offset;
    }
    Ok(0)
}

/// Reads as many bytes as `expected` has, and returns whether they are the same.
fn continues_with(source: &mut impl Read, expected: &[u8]) -> bool {
    let mut next = smallvec::SmallVec::<[u8; 256]>::from_elem(0, expected.len());
    source.read_exact(&mut next).is_ok() && next[..] == *expected
}

/// Part of a file. It is read through the handle that holds the lock, since Windows lets no other handle
/// read a locked file.
struct FileSlice {
    file: File,
    offset: u64,
    end: u64,
}

impl FileSlice {
    fn new(file: &File, end: u64) -> io::Result<Self> {
        Ok(Self { file: file.try_clone()?, offset: 0, end })
    }
}

impl Read for FileSlice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Clones of a handle share one position.
        self.file.seek(SeekFrom::Start(self.offset))?;
        let count = (&self.file).take(self.end - self.offset).read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
