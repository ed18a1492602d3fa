//! The command that starts an external bot, and what can be done with it.

use std::time::Duration;

use super::check::{self, CheckReport, Finding};
use super::connection::Config;
use super::options::Options;
use super::player;
use crate::bot::{Player, spec};
use crate::cancel::Cancel;
use crate::engine::Rules;
use crate::error::Error;
use crate::input::InputError;
use crate::input::printable::quoted;

/// A program that plays over the Tetris Bot Protocol. Only [`start`](Self::start) and
/// [`check`](Self::check) run it.
///
/// ```
/// use tetris_sim::tbp::{ExternalBot, Options};
/// use tetris_sim::{Cancel, Rules, Run};
///
/// # if cfg!(unix) {
/// let rules = Rules::preset("guideline")?;
/// let bot = ExternalBot::parse("tbp:python3 bots/python/greedy.py")?;
/// let player = bot.start(&rules, &Options::new(), &Cancel::new())?;
/// let run = Run::new(&rules).player(player).games(1).max_pieces(Some(20));
/// run.play(|game| assert_eq!(game.totals.pieces, 20))?;
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalBot {
    spec: String,
    /// The program and its arguments. Never empty.
    command: Vec<String>,
}

impl ExternalBot {
    /// The bot that `program` is when it is run with `arguments`.
    ///
    /// ```
    /// let bot = tetris_sim::tbp::ExternalBot::new("python3", &["my bot.py"]);
    /// assert_eq!(bot.spec(), "tbp:python3 'my bot.py'");
    /// ```
    pub fn new(program: &str, arguments: &[&str]) -> Self {
        let words = [&[program], arguments].concat();
        let joined = shlex::Quoter::new().allow_nul(true).join(words.iter().copied());
        Self {
            spec: format!("tbp:{}", joined.expect("only a NUL byte cannot be quoted")),
            command: words.into_iter().map(str::to_owned).collect(),
        }
    }

    /// Whether `spec` has the form `tbp:COMMAND`.
    pub fn is_spec(spec: &str) -> bool {
        spec::external_command(spec).is_some()
    }

    /// Reads a spec of the form `tbp:COMMAND`. The command is split into words as a POSIX shell would
    /// split it, but nothing is expanded.
    pub fn parse(spec: &str) -> Result<Self, InputError> {
        let in_spec = |error: InputError| error.map_cause(|cause| format!("bot {}: {cause}", quoted(spec)));
        Ok(Self { spec: spec.to_owned(), command: split_command(spec).map_err(in_spec)? })
    }

    /// The spec, which is also the name of the bot's [`Player`].
    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// The program and its arguments.
    pub fn command(&self) -> &[String] {
        &self.command
    }

    /// Starts the first process, waits until it accepts `rules`, and returns a player for any job.
    ///
    /// The player starts one process for each game that it plays at the same time, and reuses them. They
    /// are asked to quit, and then killed, when the last clone of the player is dropped. Give the job the
    /// same `cancel`, so that it also interrupts a bot that is in the middle of a move.
    ///
    /// A command that cannot be run, or that does not accept the rules, is an
    /// [input error](Error::as_input). Later, a bot that fails in a game loses only that game. The whole
    /// job stops if a new process cannot be started, if that process reports another name or version, or
    /// if the log cannot be written.
    pub fn start(&self, rules: &Rules, options: &Options, cancel: &Cancel) -> Result<Player, Error> {
        player::start(self.config(options, cancel)?, rules)
    }

    /// Tests the bot against the protocol in a series of short games, and stops at the first failure.
    /// `on_finding` is called as soon as each check ends.
    ///
    /// A bot that fails a check is reported in the findings. An error means that the command cannot be
    /// run, that the harness failed, or that the checks were cancelled.
    ///
    /// ```
    /// use tetris_sim::tbp::{ExternalBot, Options};
    /// use tetris_sim::{Cancel, Rules};
    ///
    /// # if cfg!(unix) {
    /// let bot = ExternalBot::new("echo", &["hello"]);
    /// let report = bot.check(&Rules::preset("guideline")?, &Options::new(), &Cancel::new(), |_| {})?;
    /// assert_eq!(report.failure().map(|finding| finding.check), Some("info"));
    /// # }
    /// # Ok::<(), tetris_sim::Error>(())
    /// ```
    pub fn check(
        &self,
        rules: &Rules,
        options: &Options,
        cancel: &Cancel,
        mut on_finding: impl FnMut(&Finding),
    ) -> Result<CheckReport, Error> {
        check::run(&self.config(options, cancel)?, rules, &mut on_finding)
    }

    fn config(&self, options: &Options, cancel: &Cancel) -> Result<Config, Error> {
        if options.timeout.min(options.startup_timeout) < Duration::from_millis(1) {
            return Err(InputError::new("the timeouts of an external bot must be at least 1 ms").into());
        }
        cancel.check()?;
        Ok(Config {
            spec: self.spec.clone(),
            command: self.command.clone(),
            options: options.clone(),
            cancel: cancel.clone(),
        })
    }
}

fn split_command(spec: &str) -> Result<Vec<String>, InputError> {
    let Some(command) = spec::external_command(spec) else {
        return Err(InputError::new("it is not an external bot; write it as tbp:COMMAND"));
    };
    spec::check_length(command)?;
    // On Windows a backslash is part of a path.
    let command = if cfg!(windows) { command.replace('\\', r"\\") } else { command.to_owned() };
    match shlex::split(&command) {
        None => Err(InputError::new("the command has a quote that is not closed")),
        Some(words) if words.is_empty() => {
            Err(InputError::new("the command is missing; write it like 'tbp:python3 bot.py'"))
        }
        Some(words) => Ok(words),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_words_and_nothing_is_expanded() {
        let bot = ExternalBot::parse(r#" TBP: "my bot" '$HOME' * a:b=1,c"#).unwrap();
        assert_eq!(bot.command(), ["my bot", "$HOME", "*", "a:b=1,c"]);
        for spec in ["tbp:'open", "tbp: ", "heuristic:holes=1"] {
            assert!(ExternalBot::parse(spec).is_err(), "{spec}");
        }
    }

    #[test]
    fn the_spec_of_a_command_parses_to_the_same_bot() {
        let bot = ExternalBot::new("my bot", &["it's", "", "$HOME"]);
        assert_eq!(ExternalBot::parse(bot.spec()), Ok(bot));
    }
}
