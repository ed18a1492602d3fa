//! Options that several subcommands take.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::interrupt::Interrupt;
use super::terminal;
use crate::bot::{Player, Registry};
use crate::engine::{Position, Rules, Sequence};
use crate::input::InputError;
use crate::input::file::{TYPED_FILE_LIMIT, parse_file};
use crate::input::number::parse_count;
use crate::input::printable::{printable, quoted};
use crate::protocol::{self, Dealing, Launch, Limits, Log};

const SEQUENCE_LIMIT: u64 = 256 << 20;

/// Which rule set, on which board.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Rules")]
pub(super) struct RulesArgs {
    /// A rule set from `tetris-sim rules`, or a rules file
    #[arg(long, value_name = "NAME|FILE", default_value = RulesArgs::DEFAULT)]
    pub(super) rules: String,
    /// Columns, from 4 to 16 [default: the rule set's]
    #[arg(long, value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    pub(super) width: Option<usize>,
    /// Visible rows, from 4 to 40 [default: the rule set's]
    #[arg(long, value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    pub(super) height: Option<usize>,
    /// Change one key of the rule set; `tetris-sim rules NAME` shows them. May be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub(super) set: Vec<String>,
}

impl RulesArgs {
    const DEFAULT: &str = "classic";

    pub(super) fn load(&self) -> Result<Rules, InputError> {
        let rules = Rules::find(&self.rules)?.with_settings(self.set.iter().map(String::as_str))?;
        let (width, height) = (self.width.unwrap_or(rules.width()), self.height.unwrap_or(rules.height()));
        rules.with_size(width, height)
    }

    /// The words that give these options again.
    pub(super) fn words(&self) -> Vec<String> {
        let options = [
            ("--rules", Some(self.rules.clone()).filter(|rules| rules != Self::DEFAULT)),
            ("--width", self.width.map(|width| width.to_string())),
            ("--height", self.height.map(|height| height.to_string())),
        ];
        let set = self.set.iter().map(|setting| ("--set", Some(setting.clone())));
        options
            .into_iter()
            .chain(set)
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten()
            .collect()
    }
}

/// How bots that are programs of their own are run.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Outside bots (--bot tbp:COMMAND)")]
pub(super) struct OutsideArgs {
    /// Milliseconds that a bot may think before it is asked for its move
    #[arg(long, value_name = "MS", default_value = "0", value_parser = parse_millis::<0>, allow_negative_numbers = true)]
    move_time: Duration,
    /// Milliseconds that it may then take to answer
    #[arg(long, value_name = "MS", default_value = "5000", value_parser = parse_millis::<1>, allow_negative_numbers = true)]
    timeout: Duration,
    /// Milliseconds that it may take to start and be ready
    #[arg(long, value_name = "MS", default_value = "20000", value_parser = parse_millis::<1>, allow_negative_numbers = true)]
    startup_timeout: Duration,
    /// Add every message and the bots' standard error to this file, or - for standard error
    #[arg(long, value_name = "FILE|-")]
    protocol_log: Option<PathBuf>,
}

impl OutsideArgs {
    /// The bots that `specs` mean under `rules`, each named by its spec. Their warnings are printed.
    ///
    /// An outside bot is started here. Once an [`Interrupt`] is requested it fails, so a game that
    /// fails after that is to be dropped.
    pub(super) fn players(
        &self,
        registry: &Registry,
        specs: &[impl AsRef<str>],
        rules: &Rules,
    ) -> Result<Vec<Player>, InputError> {
        self.players_dealt(registry, specs, rules, Dealing::Seeded)
    }

    /// The same, for games that may have a fixed list of pieces.
    pub(super) fn players_dealt(
        &self,
        registry: &Registry,
        specs: &[impl AsRef<str>],
        rules: &Rules,
        dealing: Dealing,
    ) -> Result<Vec<Player>, InputError> {
        let log = self.log()?;
        let player = |spec: &str| match protocol::command_in(spec) {
            None => find_player(registry, spec),
            Some(command) => command
                .and_then(|command| protocol::player(spec, self.launch(command, rules, dealing, log.clone())))
                .map_err(|error| InputError::new(format!("bot {}: {error}", quoted(spec)))),
        };
        specs.iter().map(|spec| player(spec.as_ref())).collect()
    }

    pub(super) fn log(&self) -> Result<Option<Log>, InputError> {
        self.protocol_log.as_deref().map(Log::open).transpose()
    }

    /// From here on Ctrl-C is caught, so that the bot's processes can be ended.
    pub(super) fn launch(
        &self,
        command: Vec<String>,
        rules: &Rules,
        dealing: Dealing,
        log: Option<Log>,
    ) -> Launch {
        Interrupt::listen();
        let limits =
            Limits { move_time: self.move_time, timeout: self.timeout, startup: self.startup_timeout };
        Launch { command, rules: rules.clone(), dealing, limits, log }
    }
}

fn parse_millis<const LEAST: u64>(typed: &str) -> Result<Duration, InputError> {
    const DAY: u64 = 86_400_000;
    let digits = typed.trim_end().trim_end_matches("ms");
    let millis = parse_count(digits).ok().filter(|millis| (LEAST..=DAY).contains(millis));
    let refusal = || InputError::new(format!("it takes whole milliseconds, from {LEAST} to {DAY} (a day)"));
    millis.map(Duration::from_millis).ok_or_else(refusal)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Switch {
    On,
    Off,
}

impl Switch {
    /// Whether two bots send each other garbage, given `--garbage`.
    pub(super) fn garbage(given: Option<Self>, rules: &Rules) -> Result<bool, InputError> {
        let garbage = given.map_or(rules.has_attack(), |switch| switch == Switch::On);
        if garbage && !rules.has_attack() {
            return Err(InputError::new(format!(
                "the rules {} have no attack, so there is no garbage to send; add --set attack=true",
                quoted(rules.name())
            )));
        }
        Ok(garbage)
    }
}

/// A cap that may be lifted with `none`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cap(pub(super) Option<u64>);

pub(super) fn parse_cap(typed: &str) -> Result<Cap, InputError> {
    let lifted = ["none", "unlimited", "inf"].iter().any(|word| typed.trim().eq_ignore_ascii_case(word));
    if lifted { Ok(Cap(None)) } else { parse_count(typed).map(|cap| Cap(Some(cap))) }
}

pub(super) fn parse_size(typed: &str) -> Result<usize, InputError> {
    parse_count(typed).map(|count| count.try_into().unwrap_or(usize::MAX))
}

/// The bot that `spec` means. Its warnings are printed.
pub(super) fn find_player(registry: &Registry, spec: &str) -> Result<Player, InputError> {
    let player = registry.find(spec)?;
    for warning in player.warnings() {
        terminal::note(&format!("warning: bot {}: {}", quoted(spec), printable(warning)));
    }
    Ok(player)
}

pub(super) fn load_sequence(path: &Path) -> Result<Sequence, InputError> {
    parse_file(path, SEQUENCE_LIMIT, str::parse)
}

/// The position in a board file, or the empty one.
pub(super) fn load_position<'r>(rules: &'r Rules, board: Option<&Path>) -> Result<Position<'r>, InputError> {
    let Some(path) = board else { return Ok(Position::new(rules)) };
    parse_file(path, TYPED_FILE_LIMIT, |text| Position::parse(rules, text))
}
