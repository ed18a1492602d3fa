use crate::bot::Registry;
use crate::cli::options::{BackendArgs, Cap, ExternalArgs, GarbageArgs, RulesArgs, WorkArgs, parse_cap};
use crate::cli::run::{FileArgs, GAMES_UNTIL_DECIDED, Plan, check_labels};
use crate::engine::Rules;
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::results::manifest::VersusSettings;
use crate::run::Run;
use crate::versus::Tournament;

const EXAMPLES: &str = "\
Examples:
  tetris-sim versus --bot dt20 --bot lee
  tetris-sim versus --bot mine.toml --bot dt20 --until-decided
  tetris-sim versus --bot dt10 --bot dt20 --bot bcts --bot lee --games 200
  tetris-sim versus --bot dt10 --bot dt20 --rules classic --height 10    # a race";

#[derive(clap::Args, Debug)]
#[command(before_help = EXAMPLES, mut_arg("rules", |rules| rules.default_value("guideline")))]
pub(crate) struct Args {
    /// A name from `tetris-sim bots`, name:key=value,..., a weights file, or tbp:COMMAND. Give two, or more for a round robin
    #[arg(long = "bot", value_name = "SPEC", required = true)]
    bots: Vec<String>,
    /// What the results call a bot instead of its spec. Give one for each --bot, in the same order
    #[arg(long = "label", value_name = "NAME", allow_hyphen_values = true)]
    labels: Vec<String>,
    /// Games for each pair of bots, two to a seed [default: 100; 100k with --until-decided]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    games: Option<u64>,
    /// Stop as soon as a sequential test has decided every pair of bots, or else at --games
    #[arg(long)]
    pub(super) until_decided: bool,
    #[command(flatten)]
    garbage: GarbageArgs,
    /// The first seed. Each is played from both seats
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// Call it a draw when both boards are alive after this many pieces each
    #[arg(long, value_name = "N|none", default_value = "10000", value_parser = parse_cap)]
    max_pieces: Cap,
    #[command(flatten)]
    files: FileArgs,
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
    outside: ExternalArgs,
}

impl Args {
    fn games(&self) -> u64 {
        self.games.unwrap_or(if self.until_decided { GAMES_UNTIL_DECIDED } else { Run::DEFAULT_GAMES })
    }

    /// The tournament that they describe. This reads every file that they name.
    pub(super) fn tournament<'r>(
        &self,
        rules: &'r Rules,
        registry: &Registry,
    ) -> Result<Tournament<'r>, InputError> {
        check_labels(&self.labels, &self.bots)?;
        self.files.leave_stdout_to(self.json)?;
        let garbage = self.garbage.under(rules)?;
        let mut run = Run::new(rules).seed(self.seed).max_pieces(self.max_pieces.0);
        for (i, player) in self.outside.players(registry, &self.bots, rules)?.into_iter().enumerate() {
            run = run.player(player.labelled(&self.name(i)));
        }
        Tournament::new(self.work.share_out(run), self.games(), garbage, self.backend.evaluator)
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

    pub(super) fn plan<'a>(&'a self, tournament: &'a Tournament<'a>) -> Plan<'a> {
        let (run, labels) = (tournament.run(), tournament.labels().clone());
        Plan {
            versus: labels
                .garbage()
                .map(|garbage| VersusSettings { garbage, until_decided: self.until_decided }),
            run,
            labels,
            files: &self.files,
            specs: &self.bots,
            rules_spec: &self.rules.rules,
            sequence: None,
            protocol_log: self.outside.protocol_log.as_deref(),
            seed: self.seed,
            games: self.games(),
            until_decided: self.until_decided,
            shard: None,
            backend: self.backend.evaluator,
            threads: run.driver(&crate::cancel::Cancel::new()).threads_for(tournament.games()),
            quiet: self.work.quiet,
        }
    }
}
