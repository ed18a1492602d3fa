//! From the CSVs of `versus` to its report. The rows may have been sorted in any order.

use std::collections::BTreeSet;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::sidecar::Sidecar;
use super::{Loaded, Readers, mixed_kinds, mixed_settings, normalized_name};
use crate::compare::setting::Setting;
use crate::compare::{Advice, Options, Warning};
use crate::engine::Pace;
use crate::error::Error;
use crate::input::InputError;
use crate::input::printable::{printable, quoted};
use crate::results::read::{Labels, Row, RowReader};
use crate::results::{End, GameResult, MAX_VERSUS_BOTS, Outcome, on_or_off};
use crate::text::{counted, grouped};
use crate::versus::{self, Report, Standings};

/// The most rows in one report. Each takes up to 400 bytes.
const ROW_LIMIT: usize = 10_000_000;

struct Game {
    /// The bots and their rows are by seat.
    bots: [usize; 2],
    rows: [Outcome; 2],
    file: usize,
    /// Which part of joined files it is in.
    section: usize,
    line: u64,
    /// How many earlier matches had a different result for its seed and pair.
    rematch: usize,
}

impl Game {
    fn pair(&self) -> (u64, [usize; 2]) {
        let [a, b] = self.bots;
        (self.rows[0].seed, [a.min(b), a.max(b)])
    }

    /// Two games of one seed and seating are the same game if these agree.
    fn ends(&self) -> [(u64, u64, End); 2] {
        self.rows.each_ref().map(|row| (row.totals.pieces, row.totals.score, row.end))
    }
}

#[derive(Default)]
struct Games {
    paths: Vec<PathBuf>,
    /// Each bot's name and id.
    bots: Vec<(String, String)>,
    games: Vec<Game>,
    /// The labels of the first row, and how those of a later one differ in the conditions of play.
    first: Option<Labels>,
    difference: Option<String>,
    /// The first pace of each bot, by its name and id.
    paces: HashMap<(String, String), Option<Pace>>,
    /// Whether a manifest says that its match was played until the test decided.
    sequential: bool,
    warnings: Vec<String>,
}

impl Report {
    /// Reads the CSV files that tournaments wrote. Their rows may be in any order.
    pub fn from_csv(paths: &[impl AsRef<Path>], options: Options) -> Result<Self, Error> {
        match super::load(&mut paths.iter().map(|path| RowReader::open(path.as_ref())), &options)? {
            Loaded::Versus(report) => Ok(report),
            Loaded::Runs(_) => {
                let cause = "this file holds no versus games; `compare::Comparison::from_csv` reads it";
                Err(InputError::new(cause).in_file(paths[0].as_ref()).into())
            }
        }
    }
}

pub(super) fn load(readers: Readers<'_>, options: &Options) -> Result<Report, Error> {
    let mut all = Games::default();
    for reader in readers {
        let mut reader = reader?;
        let rows = read_rows(&mut reader, 2 * all.games.len(), options)?;
        all.add_file(&reader, rows)?;
    }
    if let Some(difference) = all.difference.take() {
        all.warnings.push(mixed_settings(difference, options)?.to_string());
    }
    if options.allow_mixed {
        all.find_rematches();
    }
    all.deduplicate(options)?;
    all.disambiguate_names();

    let mut standings = Standings::new(all.bots.len(), all.sequential || options.sequential);
    for games in all.games.chunk_by(|a, b| a.rematch == b.rematch) {
        games.iter().for_each(|game| standings.add(game.bots, game.rows.each_ref()));
        standings.end_seed();
    }
    let first = all.first.unwrap_or_default();
    let description = format!("{}, {}", Setting::from(&first).describe(), conditions(&first));
    let description = description.trim_start_matches(", ").to_owned();
    let mut report = Report::new(all.bots, has_garbage(&first), standings, description);
    report.warnings.splice(0..0, all.warnings.into_iter().map(versus::Warning::Input));
    Ok(report)
}

fn read_rows(reader: &mut RowReader, earlier_rows: usize, options: &Options) -> Result<Vec<Row>, Error> {
    let mut rows = Vec::new();
    while let Some(row) = reader.next_row()? {
        options.check_cancel()?;
        let error = if row.outcome.result.is_none() {
            mixed_kinds()
        } else if earlier_rows + rows.len() >= ROW_LIMIT {
            InputError::too_large("more versus rows than the limit of 10 million")
        } else {
            rows.push(row);
            continue;
        };
        return Err(error.at_line(row.line).in_file(reader.path()).into());
    }
    Ok(rows)
}

impl Games {
    /// Joins a file's rows into games.
    fn add_file(&mut self, reader: &RowReader, mut rows: Vec<Row>) -> Result<(), InputError> {
        let path = reader.path().to_owned();
        let refuse = |line, cause: String| InputError::new(cause).at_line(line).in_file(&path);
        let (labels, name) = (reader.labels(), printable(&path.display().to_string()));
        labels.iter().for_each(|labels| self.check_conditions(labels, &name));
        // For each kind of row: the names of its game's bots by seat, and its own seat.
        let seatings: Vec<_> = labels.iter().filter_map(seating).collect();
        let game = |row: &Row| (row.section, row.outcome.seed, &seatings[row.outcome.bot].0);
        let seat = |row: &Row| seatings[row.outcome.bot].1;
        rows.sort_by(|a, b| (game(a), seat(a)).cmp(&(game(b), seat(b))));

        let (mut unmatched, before) = (Vec::from_iter(reader.cut_line()), self.games.len());
        let mut whole = Vec::new();
        for group in rows.chunk_by(|a, b| game(a) == game(b)) {
            let (firsts, seconds) = group.split_at(group.partition_point(|row| seat(row) == 0));
            let games = firsts.len().min(seconds.len());
            unmatched.extend(firsts[games..].iter().chain(&seconds[games..]).map(|row| row.line));
            whole.extend(firsts.iter().zip(seconds));
        }
        // Bots are numbered in the order in which the file first has them in a whole game.
        let kinds: BTreeSet<_> = whole.iter().flat_map(|(a, b)| [a.outcome.bot, b.outcome.bot]).collect();
        let mut bots = vec![0; labels.len()];
        for kind in kinds {
            bots[kind] = self.index_of(&labels[kind]).map_err(|error| error.in_file(&path))?;
        }
        for (first, second) in whole {
            let rows = [first, second].map(|row| row.outcome.clone());
            let bots = rows.each_ref().map(|row| bots[row.bot]);
            if bots[0] == bots[1] {
                return Err(refuse(
                    first.line,
                    "a bot and its opponent must have different names".to_owned(),
                ));
            }
            if !are_opposite(rows.each_ref().map(|row| row.result)) {
                let cause = format!("the result does not fit that of the opponent, on line {}", second.line);
                return Err(refuse(first.line, cause));
            }
            let (file, section, line) = (self.paths.len(), first.section, first.line);
            self.games.push(Game { bots, rows, file, section, line, rematch: 0 });
        }
        if let Some(line) = unmatched.iter().min() {
            let cause = "a game needs a whole row for each seat, with each bot as the other's opponent";
            if self.games.len() == before {
                return Err(refuse(*line, cause.to_owned()));
            }
            let rows = counted(unmatched.len() as u64, "row");
            self.warnings.push(format!("{name}: left out {rows}, from line {line}: {cause}."));
        } else if rows.is_empty() {
            return Err(InputError::new("the file has a header but no games").in_file(&path));
        }
        self.warnings.extend(reader.warnings().iter().map(ToString::to_string));
        let sidecar = Sidecar::of(&path);
        self.sequential |= sidecar.is_sequential_match();
        self.warnings.extend(sidecar.warnings().iter().map(ToString::to_string));
        if sidecar.is_unfinished() {
            self.warnings.push(Warning::UnfinishedRun(path.clone()).to_string());
        }
        self.paths.push(path);
        Ok(())
    }

    fn check_conditions(&mut self, labels: &Labels, file: &str) {
        let first = self.first.get_or_insert_with(|| labels.clone());
        let both_capped = first.max_pieces.and(labels.max_pieces).is_some();
        let differ =
            has_garbage(first) != has_garbage(labels) || both_capped && first.max_pieces != labels.max_pieces;
        let difference = Setting::from(&*first).difference(&labels.into()).or_else(|| {
            differ.then(|| format!("the settings differ ({} and {})", conditions(first), conditions(labels)))
        });
        let pace = labels.side.as_ref().and_then(|side| side.pace);
        let same_bot = (normalized_name(&labels.bot), labels.bot_id.clone());
        let difference = difference.or((*self.paces.entry(same_bot).or_insert(pace) != pace)
            .then(|| format!("the pace of {} differs", printable(&labels.bot))));
        self.difference = self
            .difference
            .take()
            .or(difference.map(|what| format!("between the first game and {file}, {what}")));
    }

    /// The index of a row's bot, which is added if it is new.
    fn index_of(&mut self, labels: &Labels) -> Result<usize, InputError> {
        let (name, id) = (normalized_name(&labels.bot), printable(&labels.bot_id));
        let is_it = |(known, known_id): &(String, String)| {
            *known == name && (*known_id == id || known_id.is_empty() || id.is_empty())
        };
        match self.bots.iter().position(is_it) {
            Some(place) => Ok(place),
            None if self.bots.len() == MAX_VERSUS_BOTS => Err(InputError::too_large(format!(
                "more than the limit of {MAX_VERSUS_BOTS} bots in versus games"
            ))),
            None => {
                self.bots.push((name, id));
                Ok(self.bots.len() - 1)
            }
        }
    }

    /// Marks the games whose seed had a different result in another match, as happens with timed bots.
    /// A match's two games stay together, even if one of them went as before.
    fn find_rematches(&mut self) {
        self.games.sort_by_key(|game| (game.pair(), game.file, game.section));
        for pair in self.games.chunk_by_mut(|a, b| a.pair() == b.pair()) {
            let (mut known, seating) = (Vec::new(), |game: &Game| usize::from(game.bots[0] > game.bots[1]));
            for games in pair.chunk_by_mut(|a, b| (a.file, a.section) == (b.file, b.section)) {
                let agrees = |ends: &[Option<_>; 2]| {
                    games.iter().all(|game| ends[seating(game)].is_none_or(|ends| ends == game.ends()))
                };
                let rematch = known.iter().position(agrees).unwrap_or(known.len());
                known.resize(known.len().max(rematch + 1), [None; 2]);
                for game in games {
                    (known[rematch][seating(game)], game.rematch) = (Some(game.ends()), rematch);
                }
            }
        }
    }

    /// Sorts the games by seed, and keeps one of each that is there twice.
    fn deduplicate(&mut self, options: &Options) -> Result<(), InputError> {
        let (key, ends) = (|game: &Game| (game.rows[0].seed, game.rematch, game.bots), Game::ends);
        self.games.sort_by_key(key);
        let mut neighbours = self.games.iter().zip(&self.games[1..]);
        if let Some((kept, other)) = neighbours.find(|(a, b)| key(a) == key(b) && ends(a) != ends(b)) {
            let ([a, b], seed) = (kept.bots.map(|bot| quoted(&self.bots[bot].0)), kept.rows[0].seed);
            let advice = if options.allow_mixed {
                "put each match in a file of its own"
            } else {
                (options.adviser)(Advice::AllowRematches)
            };
            let cause = format!(
                "{a} against {b} has another result for seed {seed} in {}, line {}; {advice}",
                self.paths[kept.file].display(),
                kept.line
            );
            return Err(InputError::new(cause).at_line(other.line).in_file(&self.paths[other.file]));
        }
        let before = self.games.len();
        self.games.dedup_by_key(|game| key(game));
        if before > self.games.len() {
            let repeats = grouped((before - self.games.len()) as u64);
            self.warnings.push(format!("Duplicate games were left out ({repeats}), so each counts once."));
        }
        let again = self.games.iter().filter(|game| game.rematch > 0).count() as u64;
        if again > 0 {
            self.warnings.push(format!(
                "Seeds that were played again ({}) count as new ones, so the intervals may be too narrow.",
                counted(again, "game")
            ));
        }
        Ok(())
    }

    /// Adds its id to each name that several bots share.
    fn disambiguate_names(&mut self) {
        let names: Vec<_> = self.bots.iter().map(|(name, _)| name.clone()).collect();
        for (place, (name, id)) in self.bots.iter_mut().enumerate() {
            let namesakes = names.iter().filter(|other| *other == name).count();
            if namesakes > 1 && !names[..place].contains(name) {
                self.warnings.push(format!(
                    "{namesakes} different bots are called {}. They are kept apart.",
                    quoted(name)
                ));
            }
            name.extend((namesakes > 1).then(|| format!(" ({id})")));
        }
    }
}

fn seating(labels: &Labels) -> Option<([String; 2], usize)> {
    let side = labels.side.as_ref()?;
    let mut names = [&labels.bot, &side.opponent].map(|name| normalized_name(name));
    names.swap(0, side.seat);
    Some((names, side.seat))
}

fn are_opposite(results: [Option<GameResult>; 2]) -> bool {
    use GameResult::*;
    let pairs = [(Win, Loss), (Draw, Draw), (Forfeit, WinByForfeit), (Forfeit, Forfeit)];
    pairs.into_iter().any(|(a, b)| results == [Some(a), Some(b)] || results == [Some(b), Some(a)])
}

fn has_garbage(labels: &Labels) -> bool {
    labels.side.as_ref().is_some_and(|side| side.garbage)
}

/// Such as `capped at 500 pieces, garbage on`.
fn conditions(labels: &Labels) -> String {
    let cap = labels
        .max_pieces
        .map(|cap| cap.map_or("no cap, ".to_owned(), |cap| format!("capped at {}, ", counted(cap, "piece"))));
    format!("{}garbage {}", cap.unwrap_or_default(), on_or_off(has_garbage(labels)))
}
