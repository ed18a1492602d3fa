//! The options for bots that are programs of their own.

use std::path::PathBuf;
use std::time::Duration;

use super::load::find_player;
use super::values::parse_millis;
use crate::bot::{Player, Registry};
use crate::cli::interrupt::Interrupt;
use crate::engine::Rules;
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::tbp::{self, Launch, Limits, Log, PieceSource};

/// How bots that are programs of their own are run.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Outside bots (--bot tbp:COMMAND)")]
pub(crate) struct ExternalArgs {
    /// How long a bot may think before it is asked for its move, such as 10 or 2s
    #[arg(long, value_name = "MS", default_value = "0", value_parser = parse_millis::<0>)]
    move_time: Duration,
    /// How long it may then take to answer
    #[arg(long, value_name = "MS", default_value = "5000", value_parser = parse_millis::<1>)]
    timeout: Duration,
    /// How long it may take to start and be ready
    #[arg(long, value_name = "MS", default_value = "20000", value_parser = parse_millis::<1>)]
    startup_timeout: Duration,
    /// Add every message and the bots' standard error to this file, or - for standard error
    #[arg(long, value_name = "FILE|-")]
    pub(crate) protocol_log: Option<PathBuf>,
}

impl ExternalArgs {
    /// The bots that `specs` mean under `rules`, each named by its spec. Their warnings are printed.
    ///
    /// An outside bot is started here. Once an [`Interrupt`] is requested it fails, so a game that
    /// fails after that is to be dropped.
    pub(crate) fn players(
        &self,
        registry: &Registry,
        specs: &[impl AsRef<str>],
        rules: &Rules,
    ) -> Result<Vec<Player>, InputError> {
        self.players_dealt(registry, specs, rules, PieceSource::Seeded)
    }

    /// The same, for games that may have a fixed list of pieces.
    pub(crate) fn players_dealt(
        &self,
        registry: &Registry,
        specs: &[impl AsRef<str>],
        rules: &Rules,
        dealing: PieceSource,
    ) -> Result<Vec<Player>, InputError> {
        let log = self.log()?;
        let player = |spec: &str| match tbp::command_in(spec) {
            None => find_player(registry, spec),
            Some(command) => command
                .and_then(|command| tbp::player(spec, self.launch(command, rules, dealing, log.clone())))
                .map_err(|error| InputError::new(format!("bot {}: {error}", quoted(spec)))),
        };
        specs.iter().map(|spec| player(spec.as_ref())).collect()
    }

    pub(crate) fn log(&self) -> Result<Option<Log>, InputError> {
        self.protocol_log.as_deref().map(Log::open).transpose()
    }

    /// From here on Ctrl-C is caught, so that the bot's processes can be ended.
    pub(crate) fn launch(
        &self,
        command: Vec<String>,
        rules: &Rules,
        dealing: PieceSource,
        log: Option<Log>,
    ) -> Launch {
        Interrupt::listen();
        let limits =
            Limits { move_time: self.move_time, timeout: self.timeout, startup: self.startup_timeout };
        Launch { command, rules: rules.clone(), dealing, limits, log }
    }
}
