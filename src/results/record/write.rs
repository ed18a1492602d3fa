//! A move record being written, or taken up again.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{FORMAT, Spool, TITLE};
use crate::engine::{Rules, Sequence, Totals};
use crate::input::InputError;
use crate::input::file::unwritable;
use crate::output::is_stream;
use crate::results::lock::claim;
use crate::results::shard::Seeds;
use crate::results::write::as_read;
use crate::results::{Outcome, RunLabels, on_or_off};

const PIECES_A_LINE: usize = 100;
/// More than any line of ours has.
const LONGEST_LINE: u64 = 1 << 20;

/// It only ever ends on a whole game, unless the process is killed.
pub(crate) struct RecordFile {
    path: PathBuf,
    file: File,
    on_disk: bool,
    labels: RunLabels,
    /// The games in the CSV. The record numbers them from 1.
    games: u64,
    /// Whether it was made for a run that has not started yet, and so must go if that fails.
    is_premature: bool,
}

impl RecordFile {
    /// Opens the file as its only writer. Nothing in it changes until [`start`](Self::start).
    pub(crate) fn claim(path: &Path, may_exist: bool, labels: RunLabels) -> Result<Self, InputError> {
        let (on_disk, exists) = (!is_stream(path), path.symlink_metadata().is_ok());
        let file = match on_disk {
            true if exists && !may_exist => {
                let cause = "already exists; choose another --record, or add --force to overwrite it";
                return Err(InputError::new(cause).in_file(path));
            }
            true => claim(path, may_exist)?,
            false => File::options().write(true).open(path).map_err(|error| unwritable(path, &error))?,
        };
        Ok(Self { path: path.to_owned(), file, on_disk, labels, games: 0, is_premature: !exists })
    }

    /// Starts the file afresh, or goes on after the games that a resumed CSV has `kept` of these seeds.
    /// Returns how many of those it holds.
    pub(crate) fn start(
        &mut self,
        rules: &Rules,
        sequence: Option<&Sequence>,
        kept: Option<(u64, Seeds)>,
    ) -> Result<u64, InputError> {
        let heading = self.heading(rules, sequence);
        self.games = kept.map_or(0, |(games, _)| games);
        let failed = |error: io::Error| unwritable(&self.path, &error);
        let (mut end, mut held) = (0, 0);
        if let Some((_, seeds)) = kept.filter(|_| self.on_disk) {
            let cause = "cannot resume: this is not the record of this run; choose another --record";
            let found = self.kept_part(&heading, seeds).map_err(failed)?;
            (end, held) = found.ok_or_else(|| InputError::new(cause).in_file(&self.path))?;
        }
        self.cut_to(end).map_err(failed)?;
        if end == 0 {
            (&self.file).write_all(heading.as_bytes()).map_err(failed)?;
        }
        self.is_premature = false;
        Ok(held)
    }

    /// Writes the next game.
    pub(crate) fn append(&mut self, rows: &[Outcome], moves: Spool) -> io::Result<()> {
        let (earlier, latest) = moves.into_lines()?;
        let start = if self.on_disk { self.file.stream_position()? } else { 0 };
        self.games += 1;
        let write = || {
            let mut out = BufWriter::new(&self.file);
            out.write_all(self.opening(self.games, rows[0].bot, rows[0].seed).as_bytes())?;
            earlier.into_iter().try_for_each(|mut file| io::copy(&mut file, &mut out).map(drop))?;
            out.write_all(&latest)?;
            for Outcome { totals: Totals { pieces, lines, score, attack, .. }, end, detail, .. } in rows {
                let line = format!("end {end} {pieces} {lines} {score} {attack} {}", as_read(detail));
                writeln!(out, "{}", line.trim_end())?;
            }
            out.flush()
        };
        write().inspect_err(|_| _ = self.cut_to(start))
    }

    /// Beside the record, since the system's own folder for such files may be in memory.
    pub(crate) fn spool_folder(&self) -> PathBuf {
        let beside = std::path::absolute(&self.path).ok().and_then(|path| Some(path.parent()?.to_owned()));
        beside.filter(|_| self.on_disk).unwrap_or_else(std::env::temp_dir)
    }

    pub(crate) fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn cut_to(&self, end: u64) -> io::Result<()> {
        if self.on_disk {
            self.file.set_len(end)?;
            (&self.file).seek(SeekFrom::Start(end))?;
        }
        Ok(())
    }

    fn heading(&self, rules: &Rules, sequence: Option<&Sequence>) -> String {
        let mut text = format!("{TITLE} {FORMAT}\nrules {}\n", as_read(rules.name()));
        let toml = rules.to_toml();
        let is_setting =
            |line: &&str| !(line.is_empty() || line.starts_with('#') || line.starts_with("description"));
        text.extend(toml.lines().filter(is_setting).map(|line| format!("rule {line}\n")));
        text.extend(self.labels.max_pieces.map(|cap| format!("max_pieces {cap}\n")));
        text.extend(self.labels.garbage().map(|garbage| format!("garbage {}\n", on_or_off(garbage))));
        for pieces in sequence.iter().flat_map(|sequence| sequence.pieces().chunks(PIECES_A_LINE)) {
            text += &format!("sequence {}\n", pieces.iter().map(|piece| piece.letter()).collect::<String>());
        }
        text
    }

    /// The lines before a game's moves. `bot` is the place of its first row among the labels.
    fn opening(&self, number: u64, bot: usize, seed: u64) -> String {
        let bots = self.labels.bots[bot..][..self.labels.boards()].iter();
        let bots: String = bots.map(|bot| format!("bot {} {}\n", bot.id, as_read(&bot.name))).collect();
        format!("game {number} seed {seed}\n{bots}")
    }

    /// Where the whole games that the CSV also has end, and their number. `None` for another run's file.
    fn kept_part(&self, heading: &str, seeds: Seeds) -> io::Result<Option<(u64, u64)>> {
        let (mut source, mut text) = (BufReader::new(&self.file), Vec::new());
        source.by_ref().take(heading.len() as u64).read_to_end(&mut text)?;
        if text != heading.as_bytes() {
            return Ok(heading.as_bytes().starts_with(&text).then_some((0, 0)));
        }
        let (boards, mut offset) = (self.labels.boards(), heading.len() as u64);
        let (mut kept, mut ends) = ((offset, 0), 0);
        loop {
            text.clear();
            offset += source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut text)? as u64;
            if !text.ends_with(b"\n") {
                return Ok(Some(kept));
            }
            if let Some(rest) = text.strip_prefix(b"game ") {
                let word =
                    String::from_utf8_lossy(rest.split(|&byte| byte == b' ').next().unwrap_or_default());
                let Ok(number @ 1..) = word.parse::<u64>() else { return Ok(None) };
                let row = (number - 1).saturating_mul(boards as u64);
                if row / self.labels.bots.len() as u64 >= seeds.count {
                    return Ok((number - 1 == self.games).then_some(kept));
                }
                let (bot, seed) = seeds.of_row(row, self.labels.bots.len());
                let wanted = self.opening(number, bot, seed);
                let rest = wanted.len().saturating_sub(text.len()) as u64;
                offset += source.by_ref().take(rest).read_to_end(&mut text)? as u64;
                if !wanted.as_bytes().starts_with(&text) {
                    return Ok(None);
                } else if number > self.games {
                    return Ok(Some(kept));
                }
                ends = 0;
            } else if text.starts_with(b"end ") {
                ends += 1;
                if ends == boards {
                    kept = (offset, self.games.min(kept.1 + 1));
                }
            }
        }
    }
}

impl Drop for RecordFile {
    fn drop(&mut self) {
        if self.is_premature {
            let _ = fs::remove_file(&self.path);
        }
    }
}
