//! The JSON beside a CSV: the full settings, and everything that varies from one run to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::difference::pairs;
use super::shard::Shard;
use super::{BotLabels, RunLabels};
use crate::engine::Rules;
use crate::input::file::parse_file;
use crate::input::{InputError, format};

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
    /// Of play, added up over resumed runs and merged shards. A killed run's are not known.
    pub(crate) seconds: f64,
    pub(crate) rows: u64,
    pub(crate) pieces: u64,
    /// The file that `--record` saved the moves in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) record: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Running,
    Complete,
    Interrupted,
    Failed,
}

/// What fixes the rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) bots: Vec<BotSettings>,
    pub(crate) rules: String,
    pub(crate) rules_id: String,
    /// Every setting of the rule set, as a rules file.
    pub(crate) rules_toml: String,
    pub(crate) seed: u64,
    /// Of the whole run, also in a shard.
    pub(crate) games: u64,
    pub(crate) shard: Option<Shard>,
    pub(crate) max_pieces: Option<u64>,
    pub(crate) sequence: Option<String>,
    pub(crate) sequence_id: Option<String>,
    /// Only `versus` writes it. `games` are then those of each pair of bots.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) versus: Option<VersusSettings>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct VersusSettings {
    pub(crate) garbage: bool,
    pub(crate) until_decided: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BotSettings {
    pub(crate) bot: String,
    pub(crate) spec: String,
    pub(crate) bot_id: String,
    /// Its parameters in force, defaults too. Weights are given as their integers.
    pub(crate) parameters: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Host {
    pub(crate) name: String,
    pub(crate) os: String,
    pub(crate) arch: String,
    pub(crate) backend: String,
    pub(crate) threads: usize,
}

impl Settings {
    pub(crate) fn rules(&self) -> Result<Rules, InputError> {
        Rules::parse(&self.rules, &self.rules_toml)
            .map_err(|error| InputError::new(format!("in the manifest's rules_toml, {error}")))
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
        })
    }
}

impl BotSettings {
    /// By feature. Empty for a bot without weights.
    pub(crate) fn integer_weights(&self) -> BTreeMap<&str, &str> {
        pairs(self.parameters.get("weights").into_iter().flat_map(|weights| weights.split(',')))
    }
}

/// `run.manifest.json` for `run.csv`.
pub(crate) fn path_beside(csv: &Path) -> PathBuf {
    let stem = if csv.extension().is_some_and(|ending| ending == "csv") {
        csv.with_extension("")
    } else {
        csv.to_owned()
    };
    with_suffix(stem, SUFFIX)
}

pub(super) fn with_suffix(path: PathBuf, suffix: &str) -> PathBuf {
    let mut path = path.into_os_string();
    path.push(suffix);
    path.into()
}

impl Manifest {
    pub(crate) fn load(path: &Path) -> Result<Manifest, InputError> {
        parse_file(path, SIZE_LIMIT, Self::parse)
    }

    pub(crate) fn parse(text: &str) -> Result<Manifest, InputError> {
        format::parse_json(text, "a manifest", FORMAT).and_then(Manifest::checked)
    }

    /// The manifest of a CSV, if it has one.
    pub(crate) fn beside(csv: &Path) -> Result<Option<Manifest>, InputError> {
        Some(path_beside(csv)).filter(|path| path.is_file()).map(|path| Self::load(&path)).transpose()
    }

    fn checked(self) -> Result<Self, InputError> {
        let Settings { bots, seed, games, .. } = &self.settings;
        let possible = !bots.is_empty() && *games > 0 && seed.checked_add(games - 1).is_some();
        // Beyond this, a sum of many parts could be infinite, which JSON cannot hold.
        if !(0.0..1e300).contains(&self.seconds) {
            return Err(InputError::new(format!("not a manifest: no run takes {:e} seconds", self.seconds)));
        }
        possible
            .then_some(self)
            .ok_or_else(|| InputError::new("not a manifest: no run has such bots and seeds"))
    }

    /// Replaces the file in one step, so that a reader never sees half of it.
    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        let draft = with_suffix(path.to_owned(), &format!(".{}.tmp", std::process::id()));
        let saved = fs::write(&draft, serde_json::to_string_pretty(self)? + "\n")
            .and_then(|()| fs::rename(&draft, path));
        saved.inspect_err(|_| _ = fs::remove_file(&draft))
    }
}
