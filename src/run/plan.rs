//! What a run or a tournament is about to play.

use super::Run;
use super::output::FileOptions;
use crate::bot::Player;
use crate::results::RunLabels;
use crate::results::manifest::{
    self, BotSettings, Host, Manifest, Settings, StartingBoard, Status, VersusSettings,
};
use crate::results::timing::Times;
use crate::text::utc_now;

/// The most bots, and the most characters of each name, in the default name of a CSV.
const BOTS_IN_NAME: usize = 3;
const CHARS_PER_NAME: usize = 24;

pub(crate) struct Plan<'a> {
    /// The players, the rules, the seeds, the threads, the back end and the flag that cancels the job.
    pub(crate) run: &'a Run<'a>,
    pub(crate) labels: RunLabels,
    /// The manifest's `games`: for each bot in a run, and for each pair of bots in a tournament.
    pub(crate) games: u64,
    /// The games in the finished file, of all bots together.
    pub(crate) total_games: u64,
    pub(crate) versus: Option<VersusSettings>,
}

impl Plan<'_> {
    pub(super) fn threads(&self, games_kept: u64) -> usize {
        self.run.driver(&self.run.cancel_flag()).threads_for(self.total_games - games_kept)
    }

    /// A name for the CSV, such as `heuristic-classic-20261225-093000`. The time is in UTC.
    pub(super) fn default_stem(&self) -> String {
        let mut words = Vec::new();
        if self.versus.is_some() {
            words.push("versus".to_owned());
        }
        words.extend(self.run.players.iter().take(BOTS_IN_NAME).map(|player| safe_name(player.name())));
        words.push(safe_name(&self.labels.rules));
        words.push(utc_now().replace(['-', ':', 'Z'], "").replace('T', "-"));
        if let Some(shard) = self.run.shard {
            words.push(format!("shard{}of{}", shard.index(), shard.count()));
        }
        words.retain(|word| !word.is_empty());
        words.join("-")
    }

    /// The manifest at the start of the run.
    pub(super) fn manifest(&self, options: &FileOptions) -> Manifest {
        let (run, labels) = (self.run, self.labels.clone());
        let bot = |(index, player): (usize, &Player)| BotSettings {
            bot: player.name().to_owned(),
            spec: options.specs.get(index).map_or(player.spec(), String::as_str).to_owned(),
            bot_id: player.id(),
            parameters: player.parameters().clone(),
        };
        Manifest {
            format: manifest::FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            status: Status::Running,
            command: options.command.clone(),
            settings: Settings {
                bots: run.players.iter().enumerate().map(bot).collect(),
                rules: labels.rules,
                rules_id: labels.rules_id,
                rules_toml: run.rules.to_toml(),
                seed: run.seed,
                games: self.games,
                shard: run.shard,
                max_pieces: labels.max_pieces,
                sequence: options.sequence_file.as_ref().map(|path| path.display().to_string()),
                sequence_id: run.scenario.sequence.is_some().then_some(labels.sequence_id),
                board: run.scenario.starting_board().map(|board| StartingBoard {
                    id: labels.board_id,
                    rows: board.to_string().lines().map(str::to_owned).collect(),
                }),
                garbage_rate: labels.garbage_rate,
                versus: self.versus.clone(),
            },
            host: Host::current(run.evaluator.name(), self.threads(0)),
            started: utc_now(),
            seconds: 0.0,
            rows: 0,
            pieces: 0,
            times: Times::default(),
            record: options.record.as_ref().map(|path| path.display().to_string()),
            warnings: Vec::new(),
        }
    }
}

/// The start of a spec or of a file name, in characters that are safe in any path or command.
fn safe_name(name: &str) -> String {
    let without_parameters = name.split(':').next().unwrap_or_default();
    let file_name = without_parameters.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_safe = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let safe = file_name.trim_end_matches(".toml").chars().filter(is_safe);
    safe.skip_while(|&c| c == '-').take(CHARS_PER_NAME).collect()
}
