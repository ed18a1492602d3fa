//! The options for external bots.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::load::find_player;
use super::values::parse_millis;
use crate::bot::{Player, Registry};
use crate::cli::bot_processes;
use crate::cli::interrupt::Interrupt;
use crate::engine::Rules;
use crate::error::Error;
use crate::input::InputError;
use crate::tbp::{ExternalBot, Log, Options, PieceSource};

/// The command's protocol log, which is opened once.
static LOG: OnceLock<Log> = OnceLock::new();

/// How external bots are run.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "External bots (--bot tbp:COMMAND)")]
pub(crate) struct ExternalArgs {
    /// How long a bot may think before it is asked for its move, such as 10 or 2s
    #[arg(long, value_name = "MS", default_value = "0", value_parser = parse_millis::<0>)]
    move_time: Duration,
    /// How long a bot may take to answer once it is asked
    #[arg(long, value_name = "MS", default_value = "5000", value_parser = parse_millis::<1>)]
    timeout: Duration,
    /// How long a bot may take to start and become ready
    #[arg(long, value_name = "MS", default_value = "20000", value_parser = parse_millis::<1>)]
    startup_timeout: Duration,
    /// Append every message and the bots' standard error to this file; - means standard error
    #[arg(long, value_name = "FILE|-")]
    pub(crate) protocol_log: Option<PathBuf>,
}

impl ExternalArgs {
    /// The bots that `specs` name, each labelled with its spec. Their warnings are printed.
    ///
    /// External bots are started here. From then on Ctrl-C is caught, so that their processes can be killed.
    pub(crate) fn find_players(
        &self,
        registry: &Registry,
        specs: &[impl AsRef<str>],
        rules: &Rules,
        piece_source: PieceSource,
    ) -> Result<Vec<Player>, Error> {
        let options = self.options()?.piece_source(piece_source);
        let find = |spec: &str| {
            if ExternalBot::is_spec(spec) {
                ExternalBot::parse(spec)?.start(rules, &options, Interrupt::listen().cancel())
            } else {
                Ok(find_player(registry, spec)?)
            }
        };
        specs.iter().map(|spec| find(spec.as_ref())).collect()
    }

    /// The library's options for these arguments. This opens the log, but starts no bot.
    pub(crate) fn options(&self) -> Result<Options, InputError> {
        let options = Options::new()
            .move_time(self.move_time)
            .timeout(self.timeout)
            .startup_timeout(self.startup_timeout)
            .spawn_with(bot_processes::spawn);
        match &self.protocol_log {
            Some(path) => Ok(options.log(open_log(path)?)),
            None => Ok(options),
        }
    }

    /// The command-line arguments that reproduce the time limits.
    pub(crate) fn words(&self) -> Vec<String> {
        let limits = [
            ("--move-time", self.move_time, 0),
            ("--timeout", self.timeout, 5000),
            ("--startup-timeout", self.startup_timeout, 20_000),
        ];
        let changed = limits.into_iter().filter(|(_, limit, default)| limit.as_millis() != *default);
        changed.flat_map(|(flag, limit, _)| [flag.to_owned(), limit.as_millis().to_string()]).collect()
    }

    /// Fails if a write to the log failed. The last lines are written after the job, when the bots quit.
    pub(crate) fn check_log() -> Result<(), Error> {
        LOG.get().map_or(Ok(()), Log::check)
    }
}

fn open_log(path: &Path) -> Result<Log, InputError> {
    if let Some(log) = LOG.get() {
        return Ok(log.clone());
    }
    let log = if path == Path::new("-") { Log::to_writer(io::stderr())? } else { Log::open(path)? };
    Ok(LOG.get_or_init(|| log).clone())
}
