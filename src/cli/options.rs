//! Options that several subcommands take.

use std::path::Path;

use super::terminal;
use crate::bot::{Player, Registry};
use crate::engine::{Position, Rules, Sequence};
use crate::input::InputError;
use crate::input::file::{TYPED_FILE_LIMIT, parse_file};
use crate::input::number::parse_count;
use crate::input::printable::{printable, quoted};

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
    /// How long a bot may think before it is asked for its move, in milliseconds
    #[arg(long, value_name = "MS", default_value = "0", value_parser = parse_count, allow_negative_numbers = true)]
    move_time: u64,
    /// How long it may then take to answer
    #[arg(long, value_name = "MS", default_value = "5000", value_parser = parse_count, allow_negative_numbers = true)]
    timeout: u64,
}

impl OutsideArgs {
    /// The bots that `specs` mean under `rules`, each named by its spec. Their warnings are printed.
    pub(super) fn players(
        &self,
        registry: &Registry,
        specs: &[impl AsRef<str>],
        _rules: &Rules,
    ) -> Result<Vec<Player>, InputError> {
        specs.iter().map(|spec| find_player(registry, spec.as_ref())).collect()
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
