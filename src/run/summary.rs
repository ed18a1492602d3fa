//! The totals of a run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::plan::Plan;
use super::progress::as_seconds;
use crate::engine::{Goal, Piece, Rules, describe_scenario, per_second};
use crate::results::{End, LevelCounts, LevelSummary, Outcome, RunLabels, Shard, Status, TimePerMove};
use crate::stats::Moments;
use crate::text::counted;

/// What a run played and wrote. Its counts cover the whole file, including the rows that a resumed run kept.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How the run ended. Only [`Observer::finish`](super::Observer::finish) sees a run that is not complete.
    pub status: Status,
    /// The CSV, if it is a file on disk.
    pub path: Option<PathBuf>,
    /// The name of the rule set.
    pub rules: String,
    /// The width of the board.
    pub width: usize,
    /// The height of the board.
    pub height: usize,
    /// The cap on the pieces of a game.
    pub max_pieces: Option<u64>,
    /// The goal of the rules, if they have one.
    pub goal: Option<Goal>,
    /// The part of the seeds that was played, if the run is a shard.
    pub shard: Option<Shard>,
    /// The totals of each bot, in the order of the players. A tournament has an entry for each bot in each
    /// seat against each opponent.
    pub bots: Vec<BotSummary>,
    /// The rows in the CSV.
    pub rows: u64,
    /// The rows that the CSV already had when the run was resumed.
    pub rows_kept: u64,
    /// The pieces in all rows.
    pub pieces: u64,
    /// The pieces in the rows that were kept.
    pub pieces_kept: u64,
    /// The games in which a bot failed.
    pub failed_games: u64,
    /// The first row in which a bot failed. Its `bot` is an index into [`bots`](Self::bots).
    pub first_failure: Option<Outcome>,
    /// The time spent playing since the run was started or resumed. It is serialized as `seconds`.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub elapsed: Duration,
    /// The threads that played.
    pub threads: usize,
    /// The name of the evaluator's back end.
    pub backend: &'static str,
    /// The starting board and the garbage rate, in words.
    #[serde(skip)]
    scenario: String,
}

/// The totals of one bot in a run. The means are zero if it has no games.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BotSummary {
    /// The bot's spec or label.
    pub bot: String,
    /// The fingerprint of the bot and its parameters.
    pub bot_id: String,
    /// The games that it played.
    pub games: u64,
    /// The games that it lost, including those in which it failed.
    pub deaths: u64,
    /// The games that reached the rules' goal.
    pub finished: u64,
    /// The other games that were stopped while it was alive, for any reason.
    pub capped: u64,
    /// The capped games that reached the cap on pieces.
    pub at_max_pieces: u64,
    /// The capped games that reached the rules' limit on lines. Such a game is complete.
    pub at_line_limit: u64,
    /// The games in which it failed: see [`End::is_failure`].
    pub failures: u64,
    /// The pieces in all its games.
    pub pieces: u64,
    /// The mean lines per game.
    pub mean_lines: f64,
    /// The mean score per game.
    pub mean_score: f64,
    /// The mean pieces per game.
    pub mean_pieces: f64,
    /// The mean pieces of the games that reached the goal, divided by the share of games that did, if any did.
    pub pieces_per_finish: Option<f64>,
    /// The share of its lines that it cleared four at a time, if it cleared any and the rules have an I piece.
    pub tetris_rate: Option<f64>,
    /// The mean of each game's greatest stack height, if every row has it.
    pub mean_peak_height: Option<f64>,
    /// How its games stood at levels 19 and 29. It is empty unless the rules have NES levels, and every row says.
    pub levels: Vec<LevelSummary>,
    /// Pieces per second on the game's clock, if it has one.
    pub pieces_per_second: Option<f64>,
    /// Lines of garbage earned per minute on that clock, before cancelling.
    pub attack_per_minute: Option<f64>,
    /// How long its moves took, including those before a resume if the manifest has their times. A tournament
    /// does not measure it.
    pub time_per_move: Option<TimePerMove>,
}

impl Summary {
    /// Whether games reached the cap on pieces and none was lost, so that they say little about survival.
    pub(crate) fn nobody_died(&self) -> bool {
        self.goal.is_none()
            && self.bots.iter().all(|bot| bot.deaths == 0)
            && self.bots.iter().any(|bot| bot.at_max_pieces > 0)
    }

    /// The rules, the board, the cap and the shard, such as `classic, 10x20, no cap`.
    pub(crate) fn settings(&self) -> String {
        let cap = match self.max_pieces {
            Some(cap) => format!("capped at {}", counted(cap, "piece")),
            None => "no cap".to_owned(),
        };
        let shard = self.shard.map_or(String::new(), |shard| format!(", shard {shard}"));
        format!("{}, {}x{}, {cap}{}{shard}", self.rules, self.width, self.height, self.scenario)
    }
}

impl BotSummary {
    /// The games that were stopped before the rules ended them. If there are any, the means are lower bounds.
    pub fn incomplete_games(&self) -> u64 {
        self.capped - self.at_line_limit
    }
}

/// The totals while rows are still being added.
pub(super) struct RunningTotals {
    bots: Vec<BotCounts>,
    rows_per_game: u64,
    rows: u64,
    rows_kept: u64,
    pieces_kept: u64,
    failed_games: u64,
    /// The number of the latest game in which a bot failed. Both bots of a versus game can fail.
    last_failed_game: Option<u64>,
    first_failure: Option<Outcome>,
}

#[derive(Default)]
struct BotCounts {
    /// Without the means.
    summary: BotSummary,
    lines: Moments,
    score: Moments,
    tetrises: f64,
    attack: f64,
    frames: f64,
    peak_height: Moments,
    levels: LevelCounts,
    pieces_of_finishes: Moments,
}

impl RunningTotals {
    pub(super) fn new(labels: &RunLabels) -> Self {
        let bots = labels.bots.iter().map(|bot| BotCounts {
            summary: BotSummary { bot: bot.name.clone(), bot_id: bot.id.clone(), ..BotSummary::default() },
            ..BotCounts::default()
        });
        Self {
            bots: bots.collect(),
            rows_per_game: labels.boards() as u64,
            rows: 0,
            rows_kept: 0,
            pieces_kept: 0,
            failed_games: 0,
            last_failed_game: None,
            first_failure: None,
        }
    }

    pub(super) fn add(&mut self, row: &Outcome) {
        self.bots[row.bot].add(row);
        if row.end.is_failure() {
            let game = Some(self.rows / self.rows_per_game);
            if self.last_failed_game != game {
                self.last_failed_game = game;
                self.failed_games += 1;
            }
            self.first_failure.get_or_insert_with(|| row.clone());
        }
        self.rows += 1;
    }

    /// Adds a row of a resumed file.
    pub(super) fn add_kept(&mut self, row: &Outcome) {
        self.rows_kept += 1;
        self.pieces_kept = self.pieces_kept.saturating_add(row.totals.pieces);
        self.add(row);
    }

    pub(super) fn rows_kept(&self) -> u64 {
        self.rows_kept
    }

    pub(super) fn games_kept(&self) -> u64 {
        self.rows_kept / self.rows_per_game
    }

    pub(super) fn summary(
        self,
        plan: &Plan<'_>,
        path: Option<&Path>,
        status: Status,
        elapsed: Duration,
    ) -> Summary {
        Summary {
            status,
            path: path.map(Path::to_owned),
            rules: plan.labels.rules.clone(),
            width: plan.labels.width,
            height: plan.labels.height,
            max_pieces: plan.labels.max_pieces,
            goal: plan.run.rules.goal(),
            scenario: describe_scenario(&plan.labels.board_id, plan.labels.garbage_rate),
            shard: plan.run.shard,
            rows: self.rows,
            rows_kept: self.rows_kept,
            pieces: self.bots.iter().map(|bot| bot.summary.pieces).fold(0, u64::saturating_add),
            pieces_kept: self.pieces_kept,
            failed_games: self.failed_games,
            elapsed,
            threads: plan.threads(self.games_kept()),
            backend: plan.run.evaluator.name(),
            first_failure: self.first_failure,
            bots: self.bots.into_iter().map(|bot| bot.summary(plan.run.rules)).collect(),
        }
    }
}

impl BotCounts {
    fn add(&mut self, row: &Outcome) {
        let bot = &mut self.summary;
        bot.games += 1;
        bot.deaths += u64::from(!row.end.is_capped());
        bot.finished += u64::from(row.end == End::Goal);
        bot.capped += u64::from(row.end.is_capped() && row.end != End::Goal);
        bot.at_max_pieces += u64::from(row.end == End::PieceLimit);
        bot.at_line_limit += u64::from(row.end == End::LineLimit);
        bot.failures += u64::from(row.end.is_failure());
        bot.pieces = bot.pieces.saturating_add(row.totals.pieces);
        self.lines.add(row.totals.lines as f64);
        self.score.add(row.totals.score as f64);
        self.tetrises += row.totals.clears[3] as f64;
        self.attack += row.totals.attack as f64;
        self.frames += row.totals.frames() as f64;
        if let Some(height) = row.totals.peak_height() {
            self.peak_height.add(height as f64);
            // A row from the first release has neither.
            self.levels.add(row.totals.level_scores());
        }
        if row.end == End::Goal {
            self.pieces_of_finishes.add(row.totals.pieces as f64);
        }
    }

    fn summary(self, rules: &Rules) -> BotSummary {
        if self.summary.games == 0 {
            return self.summary;
        }
        let (games, finished, lines) = (self.summary.games, self.summary.finished, self.lines.sum());
        let has_tetrises = rules.pieces().contains(&Piece::I);
        BotSummary {
            levels: if rules.has_nes_levels() { self.levels.summaries(games) } else { Vec::new() },
            pieces_per_finish: (finished > 0)
                .then(|| self.pieces_of_finishes.mean() * (games as f64 / finished as f64)),
            tetris_rate: (has_tetrises && lines > 0.0).then(|| 4.0 * self.tetrises / lines),
            mean_peak_height: (self.peak_height.count() == games).then(|| self.peak_height.mean()),
            pieces_per_second: per_second(self.summary.pieces as f64, self.frames),
            attack_per_minute: per_second(60.0 * self.attack, self.frames),
            mean_lines: self.lines.mean(),
            mean_score: self.score.mean(),
            mean_pieces: self.summary.pieces as f64 / self.summary.games as f64,
            ..self.summary
        }
    }
}
