//! The manifest: a JSON file beside a CSV, with the full settings and everything that varies between runs.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::difference::pairs;
use super::read::RowReader;
use super::shard::Shard;
use super::timing::Times;
use super::{BotLabels, RunLabels};
use crate::engine::{GarbageRate, Pace, Rules};
use crate::error::Error;
use crate::input::file::load_file;
use crate::input::{ErrorKind, InputError, InputWarning, format};
use crate::output::{Draft, Overwrite, already_exists};

pub(crate) const SUFFIX: &str = ".manifest.json";
const SIZE_LIMIT: u64 = 16 << 20;
pub(crate) const FORMAT: u32 = 1;

/// A new key, here or below, needs `#[serde(default)]`, since older files lack it. Unknown keys are ignored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) format: u32,
    /// The release of tetris-sim that wrote it.
    pub(crate) version: String,
    pub(crate) status: Status,
    /// For people to read. It is never run.
    pub(crate) command: Vec<String>,
    pub(crate) settings: Settings,
    pub(crate) host: Host,
    /// RFC 3339, in UTC.
    pub(crate) started: String,
    /// The playing time, summed over resumes and merged shards. The time of a killed run is lost.
    pub(crate) seconds: f64,
    pub(crate) rows: u64,
    pub(crate) pieces: u64,
    #[serde(default, skip_serializing_if = "Times::is_empty")]
    pub(crate) times: Times,
    /// The move record, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) record: Option<String>,
    /// The warnings from reading the file.
    #[serde(skip)]
    pub(crate) warnings: Vec<InputWarning>,
}

/// The state of a run, as in the `status` key of its manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The run is in progress, or its process was killed.
    Running,
    /// Every game was played, or the run's observer needed no more games.
    Complete,
    /// The run was cancelled. It can be resumed.
    Interrupted,
    /// The harness failed, or a file could not be written. The run can be resumed.
    Failed,
}

/// The settings that determine the rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) bots: Vec<BotSettings>,
    pub(crate) rules: String,
    pub(crate) rules_id: String,
    /// Every setting of the rule set, as a rules file.
    pub(crate) rules_toml: String,
    pub(crate) seed: u64,
    /// The games of the whole run, even in the manifest of a shard.
    pub(crate) games: u64,
    pub(crate) shard: Option<Shard>,
    pub(crate) max_pieces: Option<u64>,
    pub(crate) sequence: Option<String>,
    pub(crate) sequence_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) board: Option<StartingBoard>,
    #[serde(default, skip_serializing_if = "GarbageRate::is_zero")]
    pub(crate) garbage_rate: GarbageRate,
    /// Only `versus` writes this. `games` is then the number of games per pair of bots.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) versus: Option<VersusSettings>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StartingBoard {
    /// The value of the `board_id` column.
    pub(crate) id: String,
    /// As in a board file, top row first.
    pub(crate) rows: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VersusSettings {
    pub(crate) garbage: bool,
    pub(crate) until_decided: bool,
    /// One per bot, if the match set them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) paces: Vec<Pace>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BotSettings {
    pub(crate) bot: String,
    pub(crate) spec: String,
    pub(crate) bot_id: String,
    /// All its parameters, including defaults. Weights are given as their scaled integers.
    pub(crate) parameters: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Host {
    pub(crate) name: String,
    pub(crate) os: String,
    pub(crate) arch: String,
    /// The CPU's model, where the system tells it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cpu: Option<String>,
    pub(crate) backend: String,
    pub(crate) threads: usize,
}

impl Host {
    pub(crate) fn current(backend: &str, threads: usize) -> Self {
        Self {
            name: gethostname::gethostname().to_string_lossy().into_owned(),
            os: std::env::consts::OS.to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            cpu: cpu_model(),
            backend: backend.to_owned(),
            threads,
        }
    }

    /// Containers and CI runners often have the same name on different hardware, so the CPU counts too.
    pub(crate) fn is_same_machine(&self, other: &Self) -> bool {
        (&self.name, &self.os, &self.arch, &self.cpu) == (&other.name, &other.os, &other.arch, &other.cpu)
    }
}

/// Linux lists it once per core, and only the first core's lines are read.
fn cpu_model() -> Option<String> {
    let lines = BufReader::new(fs::File::open("/proc/cpuinfo").ok()?).lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).find_map(|line| {
        let (key, model) = line.split_once(':')?;
        (key.trim() == "model name").then(|| model.trim().to_owned())
    })
}

impl Settings {
    pub(crate) fn rules(&self) -> Result<Rules, InputError> {
        Rules::parse(&self.rules, &self.rules_toml).map_err(|error| {
            InputError::new(format!("in the manifest's rules_toml, {error}")).with_kind(error.kind())
        })
    }

    pub(crate) fn labels(&self) -> Result<RunLabels, InputError> {
        let rules = self.rules()?;
        let bot = |bot: &BotSettings| BotLabels { name: bot.bot.clone(), id: bot.bot_id.clone(), side: None };
        Ok(RunLabels {
            bots: self.bots.iter().map(bot).collect(),
            rules: self.rules.clone(),
            width: rules.width(),
            height: rules.height(),
            max_pieces: self.max_pieces,
            rules_id: self.rules_id.clone(),
            sequence_id: self.sequence_id.clone().unwrap_or_default(),
            board_id: self.board.as_ref().map(|board| board.id.clone()).unwrap_or_default(),
            garbage_rate: self.garbage_rate,
            timed: rules.has_clock(),
            has_nes_levels: rules.has_nes_levels(),
        })
    }

    /// The seeds that the whole run plays. A tournament plays each twice per pair.
    pub(crate) fn seed_count(&self) -> u64 {
        if self.versus.is_some() { self.games.div_ceil(2) } else { self.games }
    }

    /// The rows of one of `games`. A tournament has two for each pair of bots.
    pub(crate) fn rows_per_game(&self) -> u64 {
        let bots = self.bots.len() as u64;
        if self.versus.is_some() { (bots * (bots - 1)).max(1) } else { bots }
    }
}

impl BotSettings {
    /// The weight of each feature. Empty for a bot without weights.
    pub(crate) fn integer_weights(&self) -> BTreeMap<&str, &str> {
        pairs(self.parameters.get("weights").into_iter().flat_map(|weights| weights.split(',')))
    }
}

/// `run.manifest.json` for `run.csv`.
pub(crate) fn path_beside(csv: &Path) -> PathBuf {
    let stem = if csv.extension().is_some_and(|extension| extension == "csv") {
        csv.with_extension("")
    } else {
        csv.to_owned()
    };
    with_suffix(stem, SUFFIX)
}

/// Fails if the manifest of a new CSV at this path would replace a file that must be kept.
pub(super) fn check_overwrite_beside(csv: &Path, overwrite: Overwrite) -> Result<(), InputError> {
    let manifest = path_beside(csv);
    if !fs::metadata(&manifest).is_ok_and(|found| found.len() > 0) {
        return Ok(());
    }
    // The manifest of a deleted CSV describes nothing any more, but any other file belongs to the user.
    if overwrite == Overwrite::Refuse && !csv.exists() && Manifest::beside(csv).is_err() {
        return Err(already_exists(&manifest));
    }
    // Results in `run` and in `run.csv` would have the same manifest. Any other file with such a name, for
    // example the bot's program, has no manifest.
    for other in [csv.with_extension(""), csv.with_added_extension("csv")] {
        if other != csv
            && path_beside(&other) == manifest
            && other.is_file()
            && RowReader::open(&other).is_ok()
        {
            let cause =
                format!("its manifest would replace that of {}; choose another name", other.display());
            return Err(InputError::new(cause).in_file(csv));
        }
    }
    Ok(())
}

pub(super) fn with_suffix(path: PathBuf, suffix: &str) -> PathBuf {
    let mut path = path.into_os_string();
    path.push(suffix);
    path.into()
}

impl Manifest {
    pub(crate) fn load(path: &Path) -> Result<Manifest, InputError> {
        let mut warnings = Vec::new();
        let manifest = load_file(path, SIZE_LIMIT, &mut warnings, |text, _| Self::parse(text))?;
        Ok(Manifest { warnings, ..manifest })
    }

    pub(crate) fn parse(text: &str) -> Result<Manifest, InputError> {
        format::parse_json(text, "a manifest", FORMAT).and_then(Manifest::checked)
    }

    /// The manifest of a CSV, if it has one.
    pub(crate) fn beside(csv: &Path) -> Result<Option<Manifest>, InputError> {
        let path = path_beside(csv);
        if path.is_file() { Self::load(&path).map(Some) } else { Ok(None) }
    }

    fn checked(self) -> Result<Self, InputError> {
        // Beyond this, the sum for many parts could be infinite, which JSON cannot hold.
        if !(0.0..1e300).contains(&self.seconds) {
            return Err(InputError::new(format!("not a manifest: no run takes {:e} seconds", self.seconds)));
        }
        if !self.times.is_plausible() {
            return Err(InputError::new("not a manifest: a time per move is negative or too large"));
        }
        let Settings { bots, seed, games, .. } = &self.settings;
        if bots.is_empty() || *games == 0 || seed.checked_add(games - 1).is_none() {
            return Err(InputError::new(
                "not a manifest: it has no bots, no games, or seeds that are too large",
            ));
        }
        Ok(self)
    }

    /// Replaces the file in one step, so that a reader never sees half of it.
    pub(crate) fn save(&self, path: &Path) -> Result<(), Error> {
        let saved = self.draft(path).and_then(|draft| draft.commit(Overwrite::Allow));
        // The work has begun by now, so this is a failure of the job, not an error in its input.
        saved.map_err(|error| match error.as_input() {
            Some(_) => Error::new(ErrorKind::Io, error.to_string()),
            None => error,
        })
    }

    pub(super) fn draft(&self, path: &Path) -> Result<Draft, Error> {
        let json = serde_json::to_string_pretty(self).expect("a manifest is valid JSON");
        let (draft, ()) = Draft::write(path, |out| {
            writeln!(out, "{json}").map_err(|error| Error::write(path.display(), error))
        })?;
        Ok(draft)
    }
}
