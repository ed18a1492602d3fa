//! What `run` or `versus` is about to play, and into which files.

use std::path::{Path, PathBuf};

use crate::bot::Player;
use crate::cli::options::files_named;
use crate::cli::shell;
use crate::eval::Evaluator;
use crate::input::InputError;
use crate::output::is_same_file;
use crate::results::RunLabels;
use crate::results::manifest::{self, BotSettings, Host, Manifest, Settings, Status, VersusSettings};
use crate::results::shard::Shard;
use crate::run::Run;

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct FileArgs {
    /// The CSV to write, or - for standard output [default: a new file under results/]
    #[arg(long, value_name = "FILE|-")]
    pub(super) out: Option<PathBuf>,
    /// Also save every move in this file, which `tetris-sim replay` plays without the bots
    #[arg(long, value_name = "FILE")]
    pub(super) record: Option<PathBuf>,
    /// Overwrite the --out and --record files if they exist
    #[arg(long)]
    pub(super) force: bool,
    /// Keep the rows that the file has and play the rest, after a stop or with more --games
    #[arg(long)]
    pub(super) resume: bool,
}

impl FileArgs {
    pub(crate) fn leave_stdout_to(&self, json: bool) -> Result<(), InputError> {
        if json && self.out.as_ref().is_some_and(|out| out == "-") {
            return Err(InputError::new("--json and --out - both need standard output; choose one"));
        }
        Ok(())
    }
}

pub(crate) struct Plan<'a> {
    /// The players, the rules and the seeds.
    pub(crate) run: &'a Run<'a>,
    pub(crate) labels: RunLabels,
    pub(crate) files: &'a FileArgs,
    pub(crate) specs: &'a [String],
    pub(crate) rules_spec: &'a str,
    pub(crate) sequence: Option<&'a Path>,
    pub(crate) protocol_log: Option<&'a Path>,
    pub(crate) seed: u64,
    pub(crate) games: u64,
    pub(crate) until_decided: bool,
    pub(crate) shard: Option<Shard>,
    pub(crate) versus: Option<VersusSettings>,
    pub(crate) backend: Evaluator,
    pub(crate) threads: usize,
    pub(crate) quiet: bool,
}

impl Plan<'_> {
    /// Keeps the run's own inputs and outputs from being overwritten, even with `--force`.
    pub(super) fn refuse_to_lose_files(&self) -> Result<(), InputError> {
        let mut inputs = files_named(self.specs, self.rules_spec);
        inputs.extend(self.sequence);
        let FileArgs { out, record, .. } = self.files;
        for (flag, path) in [("--out", out), ("--record", record)] {
            if let Some(path) =
                path.as_ref().filter(|path| inputs.iter().any(|input| is_same_file(path, input)))
            {
                let cause = format!("the run reads this file, so it cannot also be the {flag}");
                return Err(InputError::new(cause).in_file(path));
            }
        }
        let csv_files = || out.iter().flat_map(|out| [out.clone(), manifest::path_beside(out)]);
        // The log is open by now, so it exists.
        let is_log =
            |path: PathBuf| self.protocol_log.is_some_and(|log| log != "-" && is_same_file(&path, log));
        if csv_files().chain(record.clone()).any(is_log) {
            return Err(InputError::new("--protocol-log needs a file of its own"));
        }
        let Some(record) = record else { return Ok(()) };
        let is_record = |path: &PathBuf| {
            is_same_file(path, record) || std::path::absolute(path).ok() == std::path::absolute(record).ok()
        };
        if record == "-" || csv_files().any(|path| is_record(&path)) {
            return Err(InputError::new("--record needs a file of its own"));
        }
        Ok(())
    }

    /// Such as `heuristic-classic-20261225-093000`, in UTC.
    pub(super) fn default_stem(&self) -> String {
        let bots = self.run.players().iter().take(3).map(Player::name);
        let names = self.versus.map(|_| "versus").into_iter().chain(bots).chain([self.labels.rules.as_str()]);
        let words = names.map(file_word).filter(|word| !word.is_empty());
        let time = crate::text::utc_now().replace(['-', ':', 'Z'], "").replace('T', "-");
        let shard = self.shard.map(|shard| format!("shard{}of{}", shard.index, shard.count));
        words.chain([time]).chain(shard).collect::<Vec<_>>().join("-")
    }

    pub(super) fn manifest(&self) -> Manifest {
        let labels = self.labels.clone();
        let bot = |(player, spec): (&Player, &String)| BotSettings {
            bot: player.name().to_owned(),
            spec: spec.clone(),
            bot_id: player.id(),
            parameters: player.parameters().clone(),
        };
        Manifest {
            format: manifest::FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            status: Status::Running,
            command: shell::invocation(),
            settings: Settings {
                bots: self.run.players().iter().zip(self.specs).map(bot).collect(),
                rules: labels.rules,
                rules_id: labels.rules_id,
                rules_toml: self.run.rules().to_toml(),
                seed: self.seed,
                games: self.games,
                shard: self.shard,
                max_pieces: labels.max_pieces,
                sequence: self.sequence.map(|path| path.display().to_string()),
                sequence_id: self.sequence.map(|_| labels.sequence_id),
                versus: self.versus,
            },
            host: Host {
                name: gethostname::gethostname().to_string_lossy().into_owned(),
                os: std::env::consts::OS.to_owned(),
                arch: std::env::consts::ARCH.to_owned(),
                backend: self.backend.name().to_owned(),
                threads: self.threads,
            },
            started: crate::text::utc_now(),
            seconds: 0.0,
            rows: 0,
            pieces: 0,
            record: self.files.record.as_ref().map(|path| path.display().to_string()),
        }
    }
}

/// The start of a spec or of a file's name, in characters that are safe in any path or command.
fn file_word(name: &str) -> String {
    let name = name.split(':').next().unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default();
    let safe =
        name.trim_end_matches(".toml").chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    safe.skip_while(|&c| c == '-').take(24).collect()
}
