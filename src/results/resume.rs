//! Taking up a CSV where its run stopped.
//!
//! The rows alone say how far the run got, and every one is checked against the row that belongs in
//! its place. Nothing is changed until all of them have passed.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::difference::Differences;
use super::lock::claim;
use super::manifest::with_suffix;
use super::read::{Row, RowReader};
use super::shard::Seeds;
use super::write::RowEncoder;
use super::{Outcome, RunLabels};
use crate::input::InputError;
use crate::input::file::unwritable;

/// A results file that this process alone may write, with its rows as yet unread.
pub(crate) struct Claimed {
    path: PathBuf,
    file: File,
}

/// A file that ends on a whole row, or is empty.
pub(crate) struct Recovered {
    pub(crate) file: File,
    pub(crate) rows: u64,
    /// Where the file was copied before it was put back into its own form, if another program had saved it.
    pub(crate) original: Option<PathBuf>,
}

impl Claimed {
    pub(crate) fn new(path: &Path) -> Result<Self, InputError> {
        Ok(Self { path: path.to_owned(), file: claim(path, true)? })
    }

    /// Checks that the rows are the first of this run, hands on each, and removes a row or a game cut short.
    pub(crate) fn recover<E: From<InputError>>(
        self,
        run: &RunLabels,
        seeds: Seeds,
        mut each: impl FnMut(Outcome) -> Result<(), E>,
    ) -> Result<Recovered, E> {
        let failed = |error: io::Error| unwritable(&self.path, &error);
        let encoder = RowEncoder::new(run);
        let header = encoder.header();
        let mut end = end_of_whole_rows(&self.file, &header).map_err(failed)?;
        let (mut rows, mut original) = (0, None);
        if end > 0 {
            let mut saved = BufReader::new(Stretch::new(&self.file, end).map_err(failed)?);
            let mut as_written = next_is(&mut saved, &header);
            let (mut encoded, mut game, mut game_bytes) = (Vec::new(), Vec::new(), 0);
            let reader = RowReader::new(Stretch::new(&self.file, end).map_err(failed)?, &self.path)?;
            rows = check_rows(reader, &self.path, run, seeds, |outcome| {
                encoded.clear();
                encoder.encode(&outcome, &mut encoded);
                as_written = as_written && next_is(&mut saved, &encoded);
                game_bytes += encoded.len() as u64;
                game.push(outcome);
                if game.len() < run.boards() {
                    return Ok(());
                }
                game_bytes = 0;
                game.drain(..).try_for_each(&mut each)
            })?;
            if !as_written || !saved.fill_buf().map_err(failed)?.is_empty() {
                original = Some(self.rewrite(end, run, seeds)?);
                end = self.file.metadata().map_err(failed)?.len();
            }
            (rows, end) = (rows - game.len() as u64, end - game_bytes);
        }
        self.file.set_len(end).map_err(failed)?;
        Ok(Recovered { file: self.file, rows, original })
    }

    /// Writes the rows again as a run does, and returns the path of a copy of the file as it was.
    fn rewrite(&self, end: u64, run: &RunLabels, seeds: Seeds) -> Result<PathBuf, InputError> {
        let failed = |error: io::Error| unwritable(&self.path, &error);
        let numbered = (2..).map(|number| format!(".orig{number}"));
        let names = [".orig".to_owned()].into_iter().chain(numbered);
        let mut copies = names.map(|suffix| with_suffix(self.path.clone(), &suffix));
        let copy_path = copies.find(|path| path.symlink_metadata().is_err()).expect("some number is free");
        let mut copy = claim(&copy_path, false)?;
        Stretch::new(&self.file, u64::MAX)
            .and_then(|mut all| io::copy(&mut all, &mut copy))
            .and_then(|_| copy.sync_all())
            .inspect_err(|_| _ = fs::remove_file(&copy_path))
            .map_err(|error| unwritable(&copy_path, &error))?;

        let reader = RowReader::new(Stretch::new(&copy, end).map_err(failed)?, &copy_path)?;
        let (mut file, encoder, mut encoded) = (BufWriter::new(&self.file), RowEncoder::new(run), Vec::new());
        self.file.set_len(0).and_then(|()| file.rewind()).map_err(failed)?;
        file.write_all(&encoder.header()).map_err(failed)?;
        check_rows(reader, &copy_path, run, seeds, |outcome| {
            encoded.clear();
            encoder.encode(&outcome, &mut encoded);
            file.write_all(&encoded).map_err(failed)
        })?;
        file.flush().map_err(failed)?;
        Ok(copy_path)
    }
}

/// Hands on each row, and returns their number.
fn check_rows<E: From<InputError>>(
    mut reader: RowReader,
    path: &Path,
    run: &RunLabels,
    seeds: Seeds,
    mut each: impl FnMut(Outcome) -> Result<(), E>,
) -> Result<u64, E> {
    let wanted = run.as_read();
    // For each bot, its index among the reader's labels, once they are known to agree.
    let mut agreed = vec![None; wanted.len()];
    let mut rows = 0;
    while let Some(Row { line, outcome, .. }) = reader.next_exact_row()? {
        let refuse = |cause: String| InputError::new(cause).at_line(line).in_file(path);
        if rows / wanted.len() as u64 >= seeds.count {
            let cause = "cannot resume: the file has more games than this run, from here on; raise --games";
            return Err(refuse(cause.to_owned()).into());
        }
        let (bot, seed) = seeds.of_row(rows, wanted.len());
        if agreed[bot] != Some(outcome.bot) {
            let both = [&reader.labels()[outcome.bot], &wanted[bot]];
            if let Some(found) = Differences::between("in this row", "now").of_labels(both).sentence() {
                return Err(refuse(format!("cannot resume with other settings: {found}")).into());
            }
            agreed[bot] = Some(outcome.bot);
        }
        if outcome.seed != seed {
            return Err(refuse(format!(
                "cannot resume: this row has seed {}, where the run would have seed {seed}; \
                 --seed or --shard differs, or rows were moved",
                outcome.seed
            ))
            .into());
        }
        each(Outcome { bot, ..outcome })?;
        rows += 1;
    }
    Ok(rows)
}

/// Where what is worth keeping ends: at 0 in a header cut short, and after the last line end below a
/// whole one. In a file that starts otherwise it is the end, and the reader will judge it.
fn end_of_whole_rows(file: &File, header: &[u8]) -> io::Result<u64> {
    let mut block = Vec::new();
    let length = file.metadata()?.len();
    Stretch::new(file, header.len() as u64)?.read_to_end(&mut block)?;
    if block != header {
        return Ok(if header.starts_with(&block) { 0 } else { length });
    }
    let mut end = length;
    while end > 0 {
        let offset = end.saturating_sub(1 << 16);
        block.clear();
        Stretch { offset, ..Stretch::new(file, end)? }.read_to_end(&mut block)?;
        if let Some(at) = memchr::memrchr(b'\n', &block) {
            return Ok(offset + at as u64 + 1);
        }
        end = offset;
    }
    Ok(0)
}

fn next_is(source: &mut impl Read, bytes: &[u8]) -> bool {
    let mut next = smallvec::SmallVec::<[u8; 256]>::from_elem(0, bytes.len());
    source.read_exact(&mut next).is_ok() && next[..] == *bytes
}

/// Part of a file, read through the handle that holds its lock, since Windows lets no other read it.
struct Stretch {
    file: File,
    offset: u64,
    end: u64,
}

impl Stretch {
    fn new(file: &File, end: u64) -> io::Result<Self> {
        Ok(Self { file: file.try_clone()?, offset: 0, end })
    }
}

impl Read for Stretch {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Clones of a handle share one position.
        self.file.seek(SeekFrom::Start(self.offset))?;
        let count = (&self.file).take(self.end - self.offset).read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
