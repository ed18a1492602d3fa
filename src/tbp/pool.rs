//! The processes of one external bot, which are reused from game to game.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::connection::{Config, Connection};
use super::failure::Failure;
use super::process::TIME_TO_QUIT;
use super::timer::Timer;
use crate::engine::Rules;
use crate::error::Error;
use crate::input::ErrorKind;
use crate::input::printable::quoted;

/// It grows to as many processes as the bot plays games at the same time.
pub(super) struct Pool {
    config: Config,
    /// The name and version of the first process. They are part of the `bot_id`, so they must never change.
    title: String,
    idle: Mutex<Vec<PooledConnection>>,
    /// It is cleared when a process does not answer `rules` a second time, so that we wait for that only once.
    supports_reset: AtomicBool,
}

pub(super) struct PooledConnection {
    pub(super) connection: Connection,
    /// The rules that the process has accepted.
    rules: Rules,
}

impl Pool {
    /// Starts the first process.
    pub(super) fn start(config: Config, rules: &Rules) -> Result<Self, Error> {
        let connection = Connection::open(&config, rules).map_err(|failure| config.input_error(failure))?;
        Ok(Self {
            config,
            title: connection.info.title(),
            idle: Mutex::new(vec![PooledConnection { connection, rules: rules.clone() }]),
            supports_reset: AtomicBool::new(true),
        })
    }

    pub(super) fn title(&self) -> &str {
        &self.title
    }

    /// A process that is ready for a new game. No game has begun, so a failure is never a game's result.
    pub(super) fn take(&self, rules: &Rules) -> Result<PooledConnection, Error> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        if let Some(mut pooled) = idle {
            match self.prepare_for_game(&mut pooled, rules) {
                Ok(true) => return Ok(pooled),
                Ok(false) => shut_down(vec![pooled]),
                // It failed between two games, so it is simply replaced.
                Err(Failure::Bot(_)) => {}
                Err(Failure::Harness(error)) => return Err(error),
            }
        }
        self.open(rules)
    }

    /// Returns whether the process can play the game.
    fn prepare_for_game(&self, pooled: &mut PooledConnection, rules: &Rules) -> Result<bool, Failure> {
        if pooled.rules != *rules {
            return Ok(false);
        }
        pooled.connection.discard_output()?;
        if !pooled.connection.is_reused || !self.supports_reset.load(Relaxed) {
            return Ok(true);
        }
        let confirmed = pooled.connection.reset(rules);
        if !matches!(confirmed, Ok(true)) {
            self.supports_reset.store(false, Relaxed);
        }
        confirmed
    }

    /// Starts a new process.
    pub(super) fn open(&self, rules: &Rules) -> Result<PooledConnection, Error> {
        let error = |cause| Error::new(ErrorKind::Bot, format!("bot {}: {cause}", quoted(&self.config.spec)));
        let connection = Connection::open(&self.config, rules).map_err(|failure| {
            failure
                .into_error(|failure| error(format!("a new process failed before its first game: {failure}")))
        })?;
        let title = connection.info.title();
        if title != self.title {
            return Err(error(format!(
                "its name or version changed from \"{}\" to \"{title}\" when a new process started, so its \
                 results would mix two different bots",
                self.title
            )));
        }
        Ok(PooledConnection { connection, rules: rules.clone() })
    }

    /// Ends the game of a process, and keeps the process for another game unless that fails.
    pub(super) fn put_back(&self, mut pooled: PooledConnection) {
        if pooled.connection.stop().is_ok() {
            pooled.connection.is_reused = true;
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(pooled);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        shut_down(std::mem::take(self.idle.get_mut().unwrap_or_else(PoisonError::into_inner)));
    }
}

/// Sends `quit` to each process, gives them time to exit, and kills what is left.
fn shut_down(mut processes: Vec<PooledConnection>) {
    processes.retain_mut(|pooled| pooled.connection.quit().is_ok());
    for pooled in &mut processes {
        pooled.connection.process.close_input();
    }
    let mut timer = Timer::start(TIME_TO_QUIT);
    for pooled in &mut processes {
        pooled.connection.process.wait_for_exit(&mut timer);
    }
}
