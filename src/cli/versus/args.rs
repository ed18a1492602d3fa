use crate::bot::Registry;
use crate::cli::options::{
    BackendArgs, BoardArgs, Cap, ExternalArgs, GarbageArgs, RulesArgs, WorkArgs, parse_cap,
};
use crate::cli::run::{FileArgs, Inputs, check_labels};
use crate::engine::Rules;
use crate::error::Error;
use crate::input::number::parse_count;
use crate::results::Shard;
use crate::tbp::PieceSource;
use crate::versus::Tournament;

const EXAMPLES: &str = "\
Examples:
  tetris-sim versus --bot dt20 --bot lee
  tetris-sim versus --bot mine.toml --bot dt20 --until-decided
  tetris-sim versus --bot dt20 --bot lee --rules tetrio --pace 2 --pace 3
  tetris-sim versus --bot dt10 --bot dt20 --bot bcts --bot lee --games 200
  tetris-sim versus --bot dt10 --bot dt20 --rules classic --height 10    # a race";

#[derive(clap::Args, Debug)]
#[command(before_help = EXAMPLES, mut_arg("rules", |rules| rules.default_value("guideline")))]
pub(crate) struct Args {
    /// A name from `tetris-sim bots`, name:key=value,..., a weights file, or tbp:COMMAND. Give two, or more for a round robin
    #[arg(long = "bot", value_name = "SPEC", required = true)]
    pub(super) bots: Vec<String>,
    /// A name for a bot in the results, instead of its spec. Give one per --bot, in the same order
    #[arg(long = "label", value_name = "NAME", allow_hyphen_values = true)]
    labels: Vec<String>,
    /// Games per pair of bots, two per seed [default: 100; 100k with --until-decided]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    games: Option<u64>,
    /// Stop as soon as a sequential test has decided every pair of bots, or else at --games
    #[arg(long)]
    pub(super) until_decided: bool,
    #[command(flatten)]
    garbage: GarbageArgs,
    /// Pieces per second, in place of the pace or the delays of the rules. Give one for all bots, or one per --bot
    #[arg(long = "pace", value_name = "N")]
    paces: Vec<f64>,
    /// Play only part I of N of the seeds, counted from 1; `tetris-sim merge` joins the parts
    #[arg(long, value_name = "I/N", conflicts_with = "until_decided")]
    shard: Option<Shard>,
    /// The first seed. Each is played from both seats
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// A game is a draw if both boards are alive after this many pieces each
    #[arg(long, value_name = "N|none", default_value = "10000", value_parser = parse_cap)]
    max_pieces: Cap,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    pub(super) files: FileArgs,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) work: WorkArgs,
    #[command(flatten)]
    pub(super) backend: BackendArgs,
    #[command(flatten)]
    pub(super) rules: RulesArgs,
    #[command(flatten)]
    external: ExternalArgs,
}

impl Args {
    /// The tournament that they describe. This reads every file that they name.
    pub(super) fn tournament<'r>(
        &self,
        rules: &'r Rules,
        registry: &Registry,
    ) -> Result<Tournament<'r>, Error> {
        check_labels(&self.labels, &self.bots)?;
        self.files.leave_stdout_to(self.json)?;
        let mut tournament = Tournament::new(rules)
            .garbage(self.garbage.under(rules)?)
            .paces(self.paces.iter().copied())
            .seed(self.seed)
            .max_pieces(self.max_pieces.0)
            .until_decided(self.until_decided)
            .evaluator(self.backend.evaluator);
        if let Some(games) = self.games {
            tournament = tournament.games(games);
        }
        if let Some(shard) = self.shard {
            tournament = tournament.shard(shard);
        }
        if let Some(board) = self.board.load(rules)? {
            tournament = tournament.board(board);
        }
        if let Some(threads) = self.work.threads {
            tournament = tournament.threads(threads);
        }
        let players = self.external.find_players(registry, &self.bots, rules, PieceSource::Seeded)?;
        for (index, player) in players.into_iter().enumerate() {
            tournament = tournament.player(player.labelled(&self.name(index)));
        }
        Ok(tournament)
    }

    /// A spec that is given again is called `spec#2`, and so on.
    fn name(&self, bot: usize) -> String {
        let spec = self.bots[bot].trim();
        match (self.labels.get(bot), self.bots[..bot].iter().filter(|earlier| earlier.trim() == spec).count())
        {
            (Some(label), _) => label.trim().to_owned(),
            (None, 0) => spec.to_owned(),
            (None, earlier) => format!("{spec}#{}", earlier + 1),
        }
    }

    pub(super) fn inputs(&self) -> Inputs<'_> {
        Inputs {
            specs: &self.bots,
            rules_spec: &self.rules.rules,
            sequence: None,
            board: self.board.board.as_deref(),
            protocol_log: self.external.protocol_log.as_deref(),
        }
    }
}
