//! Finding the games of a seed, and deciding where the moves of each come from.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::resolver::{self, Resolver};
use super::rows::SavedRow;
use super::selector::{BotSelector, select_games};
use super::{MoveSource, OpenError, Replay, ReplayOptions, Warning};
use crate::bot::Registry;
use crate::engine::{Rules, Scenario};
use crate::input::{InputError, InputWarning, WarningKind};
use crate::results::manifest::{Manifest, Settings};
use crate::results::record::{Record, RecordedGame};

pub(super) struct Opener<'a> {
    pub(super) file: &'a Path,
    pub(super) seed: u64,
    pub(super) options: &'a ReplayOptions,
    pub(super) registry: &'a Registry,
    pub(super) warnings: &'a mut Vec<Warning>,
}

/// A move record's games of one seed, and its path.
struct RecordFile {
    path: PathBuf,
    record: Record,
}

impl Opener<'_> {
    pub(super) fn open(mut self) -> Result<Vec<Replay>, OpenError> {
        if Record::is_at(self.file) { Ok(self.open_record()?) } else { self.open_csv() }
    }

    fn open_record(&mut self) -> Result<Vec<Replay>, InputError> {
        let options = self.options;
        if options.overrides_rules()
            || options.sequence.is_some()
            || options.board.is_some()
            || options.record.is_some()
        {
            let cause =
                "a move record has its own rules, board, pieces and moves, and they cannot be overridden";
            return Err(InputError::new(cause).in_file(self.file));
        }
        let file = self.read_record(self.file)?;
        self.warn(&file.record.warnings);
        let games = file.record.games.iter().map(|game| SavedRow::from_record(&file.record, game)).collect();
        let (games, _) = select_games(games, &options.bots, self.registry, None)?;
        Ok(games.iter().map(|rows| self.with_recorded_moves(rows, &file, rows[0].line)).collect())
    }

    fn open_csv(&mut self) -> Result<Vec<Replay>, OpenError> {
        let games = SavedRow::games_in_csv(self.file, self.seed, &self.options.cancel, self.warnings)?;
        let manifest = Manifest::beside(self.file).unwrap_or_else(|error| {
            self.warnings.push(Warning::UnreadableManifest(error));
            None
        });
        let settings = manifest.as_ref().map(|manifest| &manifest.settings);
        let (games, selectors) = select_games(games, &self.options.bots, self.registry, settings)?;
        let given_record = self.options.record.as_deref().map(|path| self.read_record(path)).transpose()?;

        // The run's own record can be large, so it is read only if a game needs it.
        let run_record = OnceCell::new();
        let from_run_record = |opener: &Self, rows: &[SavedRow]| {
            let path = manifest.as_ref()?.record.as_deref()?;
            let read = || resolver::locate(path, opener.file).find_map(|path| opener.read_record(&path).ok());
            opener.find_in_record(rows, run_record.get_or_init(read).as_ref()?)
        };

        let mut replays = Vec::new();
        for rows in &games {
            let replay = if let Some(file) = &given_record {
                let cause = format!("{} has no moves for this game", file.path.display());
                self.find_in_record(rows, file).ok_or_else(|| InputError::new(cause).into())
            } else if rows.iter().any(|row| resolver::is_external(row, settings)) {
                // An external bot may not play the same way twice, so its record is preferred.
                from_run_record(self, rows).map_or_else(|| self.with_bots(rows, &selectors, settings), Ok)
            } else {
                self.with_bots(rows, &selectors, settings)
                    .or_else(|error| from_run_record(self, rows).ok_or(error))
            };
            replays.push(replay.map_err(|error| error.at_row(self.file, rows[0].line))?);
        }
        if let Some(manifest) = &manifest {
            self.warn(&manifest.warnings);
        }
        for file in given_record.iter().chain(run_record.get().into_iter().flatten()) {
            self.warn(&file.record.warnings);
        }
        Ok(replays)
    }

    fn warn(&mut self, warnings: &[InputWarning]) {
        Warning::add_all(self.warnings, warnings.iter().cloned());
    }

    fn with_bots(
        &mut self,
        rows: &[SavedRow],
        selectors: &[BotSelector<'_>],
        settings: Option<&Settings>,
    ) -> Result<Replay, OpenError> {
        let mut resolver = Resolver {
            file: self.file,
            options: self.options,
            registry: self.registry,
            settings,
            warnings: self.warnings,
        };
        let rules = resolver.rules(&rows[0])?;
        let scenario = resolver.scenario(&rows[0], &rules)?;
        let mut players = Vec::new();
        for (seat, row) in rows.iter().enumerate() {
            players.push(resolver.player(row, BotSelector::for_row(selectors, seat, row), &rules)?);
        }
        // A bot's warnings about its own settings were shown when the game was first played.
        let about_files = players.iter().flat_map(|player| player.warnings());
        Warning::add_all(self.warnings, about_files.filter(|warning| warning.kind() != WarningKind::Bot));
        Ok(self.replay(rows, rules, scenario, MoveSource::Bots(players)))
    }

    fn read_record(&self, path: &Path) -> Result<RecordFile, InputError> {
        Ok(RecordFile { path: path.to_owned(), record: Record::find(path, self.seed)? })
    }

    /// The game of a CSV's rows, if the record has it.
    fn find_in_record(&self, rows: &[SavedRow], file: &RecordFile) -> Option<Replay> {
        let same_id = |in_row: &str, in_record: &str| in_row.is_empty() || in_row == in_record;
        let (labels, Record { rules, scenario, .. }) = (&rows[0].labels, &file.record);
        if !same_id(&labels.rules_id, &rules.id())
            || !same_id(&labels.board_id, &scenario.board_id())
            || !labels.garbage_rate.is_zero() && labels.garbage_rate != scenario.garbage_rate
        {
            return None;
        }
        let has_same_bots = |game: &&RecordedGame| {
            let mut bots = rows.iter().map(|row| &row.labels).zip(&game.bots);
            game.bots.len() == rows.len()
                && bots.all(|(row, bot)| row.bot == bot.name && same_id(&row.bot_id, &bot.id))
        };
        let game = file.record.games.iter().find(has_same_bots)?;
        Some(self.with_recorded_moves(rows, file, game.line))
    }

    fn with_recorded_moves(&self, rows: &[SavedRow], file: &RecordFile, line: u64) -> Replay {
        let moves = MoveSource::Record { path: file.path.clone(), line };
        self.replay(rows, file.record.rules.clone(), file.record.scenario.clone(), moves)
    }

    fn replay(&self, rows: &[SavedRow], rules: Rules, scenario: Scenario, moves: MoveSource) -> Replay {
        Replay {
            file: self.file.to_owned(),
            rows: rows.to_vec(),
            rules,
            scenario,
            moves,
            warnings: Vec::new(),
            cancel: self.options.cancel.clone(),
        }
    }
}
