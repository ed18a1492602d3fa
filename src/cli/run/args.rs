//! The options of `run`.

use std::path::PathBuf;

use super::files::{FileArgs, Inputs};
use crate::bot::Registry;
use crate::cli::options::{
    BackendArgs, BatchArgs, BoardArgs, Cap, ExternalArgs, GarbageRateArgs, RulesArgs, WorkArgs,
    load_sequence, parse_cap,
};
use crate::compare::{Metric, Tally};
use crate::engine::Rules;
use crate::error::Error;
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::results::Shard;
use crate::run::Run;
use crate::tbp::PieceSource;

pub(crate) const EXAMPLES: &str = "\
Examples:
  tetris-sim run --bot heuristic --games 10000
  tetris-sim run --bot dt10 --bot dt20 --height 10 --max-pieces none --games 1k
  tetris-sim run --bot heuristic --bot mine.toml --height 8 --max-pieces none --until-decided
  tetris-sim run --bot dt20 --bot lee --rules guideline --garbage-rate 0.3
  tetris-sim run --bot dt20 --games 1M --shard 3/8 --out shards/3.csv --resume";

const MAX_LABEL_CHARS: usize = 200;
/// Enough to detect a difference of about 2%.
const GAMES_UNTIL_DECIDED: u64 = 100_000;

#[derive(clap::Args, Clone, Debug)]
#[group(id = "run")]
pub(crate) struct Args {
    /// A name from `tetris-sim bots`, name:key=value,..., a weights file, or tbp:COMMAND. Repeat it to play several bots on the same seeds
    #[arg(long = "bot", value_name = "SPEC", required = true)]
    pub(super) bots: Vec<String>,
    /// A name for the bot in the results, in place of its spec. Give one for each --bot, in the same order
    #[arg(long = "label", value_name = "NAME", allow_hyphen_values = true)]
    pub(super) labels: Vec<String>,
    /// Games per bot, such as 500, 10k or 1e6 [default: 100; 1 with --sequence; 100k with --until-decided]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub(super) games: Option<u64>,
    /// Stop early, as soon as a sequential test finds a significant difference in every pair of bots
    #[arg(long, conflicts_with = "sequence")]
    pub(super) until_decided: bool,
    /// What to rank and compare several bots by: lines, score, pieces, attack, tetris_rate, peak_height (lower is better), t_spins, perfect_clears or garbage_cleared. If the rules have a goal, lines and pieces both rank by the fewest pieces to reach it
    #[arg(long, value_name = "NAME", default_value_t)]
    pub(super) metric: Metric,
    /// With over three bots, show every pair, and not only those with the best bot
    #[arg(long)]
    pub(super) all_pairs: bool,
    /// The seed of the first game; game i has seed S + i
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    pub(super) seed: u64,
    /// Stop a game that is still alive after this many pieces
    #[arg(long, value_name = "N|none", default_value = "10000", value_parser = parse_cap)]
    pub(super) max_pieces: Cap,
    /// Deal the piece letters in this file instead of random pieces
    #[arg(long, value_name = "FILE")]
    pub(super) sequence: Option<PathBuf>,
    #[command(flatten)]
    pub(super) board: BoardArgs,
    #[command(flatten)]
    pub(super) attacks: GarbageRateArgs,
    #[command(flatten)]
    pub(super) files: FileArgs,
    /// Play only part I of N, counted from 1; `tetris-sim merge` joins the parts
    #[arg(long, value_name = "I/N", conflicts_with = "until_decided")]
    pub(super) shard: Option<Shard>,
    /// Print the report as JSON, in the same form as `compare --json`
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) work: WorkArgs,
    #[command(flatten)]
    pub(super) backend: BackendArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    pub(super) rules: RulesArgs,
    #[command(flatten)]
    external: ExternalArgs,
}

impl Args {
    pub(super) fn games(&self) -> u64 {
        match self.games {
            Some(games) => games,
            None if self.sequence.is_some() => 1,
            None if self.until_decided => GAMES_UNTIL_DECIDED,
            None => Run::DEFAULT_GAMES,
        }
    }

    /// The comparison to build, if there are several bots, the report is JSON, or the summary lacks the metric.
    pub(super) fn tally(&self, run: &Run<'_>) -> Option<Tally> {
        if self.bots.len() == 1 && !self.json && self.metric.is_basic() {
            return None;
        }
        let tally = Tally::new(run, self.metric);
        Some(if self.until_decided { tally.sequential() } else { tally })
    }

    /// The run that the options describe. This reads every file that they name, and starts external bots.
    pub(super) fn run<'r>(&self, rules: &'r Rules, registry: &Registry) -> Result<Run<'r>, Error> {
        check_labels(&self.labels, &self.bots)?;
        self.files.leave_stdout_to(self.json)?;
        if self.until_decided && self.bots.len() < 2 {
            return Err(InputError::new("--until-decided compares bots, so it needs a second --bot").into());
        }
        let mut run = self
            .work
            .apply_to(Run::new(rules))
            .games(self.games())
            .seed(self.seed)
            .max_pieces(self.max_pieces.0)
            .garbage_rate(self.attacks.garbage_rate.get())
            .batching(self.batch.batching())
            .evaluator(self.backend.evaluator);
        if let Some(shard) = self.shard {
            run = run.shard(shard);
        }
        if let Some(board) = self.board.load(rules)? {
            run = run.board(board);
        }
        let pieces = if self.sequence.is_some() { PieceSource::Fixed } else { PieceSource::Seeded };
        let players = self.external.find_players(registry, &self.bots, rules, pieces)?;
        for (i, player) in players.into_iter().enumerate() {
            run = run.player(player.labelled(self.labels.get(i).unwrap_or(&self.bots[i])));
        }
        if let Some(path) = &self.sequence {
            run = run.sequence(load_sequence(rules, path)?);
        }
        Ok(run)
    }

    pub(super) fn inputs(&self) -> Inputs<'_> {
        Inputs {
            specs: &self.bots,
            rules_spec: &self.rules.rules,
            sequence: self.sequence.as_deref(),
            board: self.board.board.as_deref(),
            protocol_log: self.external.protocol_log.as_deref(),
        }
    }
}

pub(crate) fn check_labels(labels: &[String], specs: &[String]) -> Result<(), InputError> {
    if !labels.is_empty() && labels.len() != specs.len() {
        return Err(InputError::new("give one --label for each --bot, or none"));
    }
    if labels.iter().any(|label| label.trim().is_empty() || label.chars().count() > MAX_LABEL_CHARS) {
        return Err(InputError::new(format!("a --label must have from 1 to {MAX_LABEL_CHARS} characters")));
    }
    Ok(())
}
