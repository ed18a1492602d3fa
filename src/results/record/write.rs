//! Writing a move record, and resuming one.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::Spool;
use super::heading::{Heading, Match};
use crate::engine::{Rules, Scenario, Totals};
use crate::error::Error;
use crate::input::InputError;
use crate::input::file::unwritable;
use crate::output::{Overwrite, already_exists, is_stream};
use crate::results::lock::open_locked;
use crate::results::shard::Seeds;
use crate::results::write::as_read;
use crate::results::{Outcome, RunLabels, Warning};

/// Longer than any line that we write.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// A move record that is being written. It always ends with a whole game, unless the process is killed.
pub(crate) struct RecordFile {
    path: PathBuf,
    file: File,
    on_disk: bool,
    labels: RunLabels,
    heading: Heading,
    /// The number of games in the CSV. The record numbers them from 1.
    games: u64,
    /// Set while the file is new and its run has not started, so that a run that is refused leaves no file.
    remove_on_drop: bool,
}

/// The start of a record that a resumed run keeps.
#[derive(Clone, Copy, Default)]
struct KeptPart {
    bytes: u64,
    games: u64,
}

impl RecordFile {
    /// Opens and locks the file. Its content is not changed until [`start`](Self::start) or
    /// [`resume`](Self::resume).
    pub(crate) fn open(
        path: &Path,
        overwrite: Overwrite,
        rules: &Rules,
        scenario: &Scenario,
        labels: RunLabels,
    ) -> Result<Self, InputError> {
        let (on_disk, is_new) = (!is_stream(path), path.symlink_metadata().is_err());
        let file = if on_disk {
            open_locked(path, overwrite)?
        } else {
            File::options().write(true).open(path).map_err(|error| unwritable(path, &error))?
        };
        let heading = Heading::new(rules, scenario, &labels);
        Ok(Self { path: path.to_owned(), file, on_disk, labels, heading, games: 0, remove_on_drop: is_new })
    }

    /// Fails unless the file holds nothing but this run's heading, or the start of it.
    pub(crate) fn check_unused(&self) -> Result<(), InputError> {
        if !self.on_disk {
            return Ok(());
        }
        let failed = |error: io::Error| unwritable(&self.path, &error);
        let mut source = BufReader::new(&self.file);
        match self.heading.compare(&mut source).map_err(failed)? {
            Match::Truncated => Ok(()),
            Match::Whole(_) if source.fill_buf().map_err(failed)?.is_empty() => Ok(()),
            Match::Whole(_) | Match::Different => Err(already_exists(&self.path)),
        }
    }

    /// Empties the file, and writes the heading.
    pub(crate) fn start(&mut self) -> Result<(), InputError> {
        self.continue_at(0)
    }

    /// Continues after the `games` games that a resumed CSV has. The warning says if it lacks some of them.
    pub(crate) fn resume(&mut self, games: u64, seeds: Seeds) -> Result<Option<Warning>, InputError> {
        self.games = games;
        let mut kept = KeptPart::default();
        if self.on_disk {
            let cause =
                "cannot resume: this is not the record of this run; choose another file for the record";
            let found = self.kept_part(seeds).map_err(|error| unwritable(&self.path, &error))?;
            kept = found.ok_or_else(|| InputError::new(cause).in_file(&self.path))?;
        }
        self.continue_at(kept.bytes)?;
        let missing_games = games - kept.games;
        Ok((missing_games > 0).then(|| Warning::IncompleteRecord { path: self.path.clone(), missing_games }))
    }

    fn continue_at(&mut self, offset: u64) -> Result<(), InputError> {
        let failed = |error: io::Error| unwritable(&self.path, &error);
        self.truncate(offset).map_err(failed)?;
        if offset == 0 {
            let mut out = BufWriter::new(&self.file);
            self.heading.parts().try_for_each(|part| out.write_all(part.as_bytes())).map_err(failed)?;
            out.flush().map_err(failed)?;
        }
        self.remove_on_drop = false;
        Ok(())
    }

    /// Writes the next game. If that fails, the part of it that was written is removed.
    pub(crate) fn append(&mut self, rows: &[Outcome], moves: Spool) -> Result<(), Error> {
        let failed = |error| Error::write(self.path.display(), error);
        let start = if self.on_disk { (&self.file).stream_position().map_err(failed)? } else { 0 };
        self.games += 1;
        self.write_game(rows, moves).inspect_err(|_| _ = self.truncate(start)).map_err(failed)
    }

    fn write_game(&self, rows: &[Outcome], moves: Spool) -> io::Result<()> {
        // This comes first, since a game whose moves were lost has no rows.
        let mut moves = moves.into_reader()?;
        let mut out = BufWriter::new(&self.file);
        out.write_all(self.game_heading(self.games, rows[0].bot, rows[0].seed).as_bytes())?;
        io::copy(&mut moves, &mut out)?;
        for Outcome { totals: Totals { pieces, lines, score, attack, .. }, end, detail, .. } in rows {
            let line = format!("end {end} {pieces} {lines} {score} {attack} {}", as_read(detail));
            writeln!(out, "{}", line.trim_end())?;
        }
        out.flush()
    }

    /// The folder of the record, since the system's temporary folder may be held in memory.
    pub(crate) fn spool_folder(&self) -> PathBuf {
        match std::path::absolute(&self.path).ok().as_deref().and_then(Path::parent) {
            Some(folder) if self.on_disk => folder.to_owned(),
            _ => std::env::temp_dir(),
        }
    }

    fn truncate(&self, length: u64) -> io::Result<()> {
        if self.on_disk {
            self.file.set_len(length)?;
            (&self.file).seek(SeekFrom::Start(length))?;
        }
        Ok(())
    }

    /// The lines before a game's moves. `bot` is the index of its first row among the labels.
    fn game_heading(&self, number: u64, bot: usize, seed: u64) -> String {
        let bots = self.labels.bots[bot..][..self.labels.boards()].iter();
        let paces: String =
            bots.clone().filter_map(|bot| Some(format!("pace {}\n", bot.side.as_ref()?.pace?))).collect();
        let bots: String = bots.map(|bot| format!("bot {} {}\n", bot.id, as_read(&bot.name))).collect();
        format!("game {number} seed {seed}\n{bots}{paces}")
    }

    /// The part of the file up to the last whole game that the CSV also has. `None` for another run's file.
    fn kept_part(&self, seeds: Seeds) -> io::Result<Option<KeptPart>> {
        let (mut source, mut text) = (BufReader::new(&self.file), Vec::new());
        let mut offset = match self.heading.compare(&mut source)? {
            Match::Whole(length) => length,
            Match::Truncated => return Ok(Some(KeptPart::default())),
            Match::Different => return Ok(None),
        };
        let boards = self.labels.boards();
        let (mut kept, mut end_lines) = (KeptPart { bytes: offset, games: 0 }, 0);
        loop {
            text.clear();
            offset += source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut text)? as u64;
            if !text.ends_with(b"\n") {
                return Ok(Some(kept));
            }
            if let Some(rest) = text.strip_prefix(b"game ") {
                let Some(number @ 1..) = leading_number(rest) else { return Ok(None) };
                let row = (number - 1).saturating_mul(boards as u64);
                if row / self.labels.bots.len() as u64 >= seeds.count {
                    return Ok((number - 1 == self.games).then_some(kept));
                }
                let (bot, seed) = seeds.of_row(row, self.labels.bots.len());
                let expected = self.game_heading(number, bot, seed);
                let unread = expected.len().saturating_sub(text.len()) as u64;
                offset += source.by_ref().take(unread).read_to_end(&mut text)? as u64;
                if !expected.as_bytes().starts_with(&text) {
                    return Ok(None);
                }
                if number > self.games {
                    return Ok(Some(kept));
                }
                end_lines = 0;
            } else if text.starts_with(b"end ") {
                end_lines += 1;
                if end_lines == boards {
                    kept = KeptPart { bytes: offset, games: self.games.min(kept.games + 1) };
                }
            }
        }
    }
}

impl Drop for RecordFile {
    fn drop(&mut self) {
        if self.remove_on_drop {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// The number before the first space.
fn leading_number(text: &[u8]) -> Option<u64> {
    str::from_utf8(text.split(|&byte| byte == b' ').next()?).ok()?.parse().ok()
}
