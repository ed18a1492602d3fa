//! An external program as a [`Player`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::connection::{Config, Reply};
use super::failure::Failure;
use super::pool::{Pool, PooledConnection};
use super::watchdog::{Lease, Watchdog};
use crate::bot::{Bot, BotError, Factory, Player, View, setup_time};
use crate::engine::{Move, Rules};
use crate::error::Error;
use crate::input::ErrorKind;
use crate::results::End;

/// Starts the first process, so a bot that cannot play at all fails here.
pub(super) fn start(config: Config, rules: &Rules) -> Result<Player, Error> {
    let (spec, identity) = (config.spec.clone(), format!("tbp:{}", config.command.join("\0")));
    let (move_time, timeout) = (config.options.move_time, config.options.timeout);
    let pool = Arc::new(Pool::start(config, rules)?);
    // These names are in manifests and in the fingerprint, so they cannot change.
    let parameters = [
        ("name_and_version", pool.title().to_owned()),
        ("--move-time", move_time.as_millis().to_string()),
        ("--timeout", timeout.as_millis().to_string()),
    ];
    // An opponent with the same limits cannot take longer than this for its turn.
    let watchdog = Watchdog::start(move_time.saturating_add(timeout))
        .map_err(|error| Error::system("start a thread", error))?;
    let factory = Factory::new(move |game| GameBot {
        pool: Arc::clone(&pool),
        lease: watchdog.new_lease(),
        seed: game.seed(),
        has_moved: false,
    });
    Ok(Player::new(&spec, factory.identity(identity)).with_parameters(parameters))
}

/// The bot of one game. It takes a process when it first needs one, and returns it unless it failed.
struct GameBot {
    pool: Arc<Pool>,
    lease: Arc<Mutex<Lease>>,
    seed: u64,
    has_moved: bool,
}

impl GameBot {
    /// Runs `step` with the game's process. After one failure, every later call fails in the same way.
    fn with_process<T>(
        &self,
        rules: &Rules,
        step: impl FnOnce(&mut PooledConnection) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut lease = self.lease.lock().unwrap_or_else(PoisonError::into_inner);
        let take = || Ok(setup_time::exclude(|| self.pool.take(rules))?);
        let run_step = || match lease.process.get_or_insert_with(take) {
            Ok(pooled) => step(pooled),
            Err(failure) => Err(failure.clone()),
        };
        // Only our own code runs here. If a panic escaped, it would be recorded as the bot's crash.
        let result = catch_unwind(AssertUnwindSafe(run_step)).unwrap_or_else(|_| {
            Err(Error::new(ErrorKind::Harness, "tetris-sim panicked while it ran an external bot").into())
        });
        lease.last_used = Instant::now();
        if let Err(failure) = &result {
            lease.process = Some(Err(failure.clone()));
        }
        result
    }

    fn ask(&self, pooled: &mut PooledConnection, view: &View<'_>) -> Result<Move, Failure> {
        let mut reply = pooled.connection.ask(view, self.seed);
        // An illegal first move may be a late answer from the previous game, so a new process is asked instead.
        let is_illegal = matches!(&reply, Err(Failure::Bot(failure)) if failure.end == End::IllegalMove);
        if is_illegal && pooled.connection.is_reused && !self.has_moved {
            *pooled = setup_time::exclude(|| self.pool.open(view.rules()))?;
            reply = pooled.connection.ask(view, self.seed);
        }
        match reply? {
            Reply::Suggested(answer, _) => {
                pooled.connection.queue_play(answer.play, answer.tbp_move, view.rules());
                Ok(answer.play)
            }
            // The bot gets no `play` for this move, because it may not consider the move possible.
            Reply::Lost(play) => Ok(play),
        }
    }
}

impl Bot for GameBot {
    fn prepare(&mut self, view: &View<'_>) {
        // A failure is kept for `choose` to report.
        let _ = self.with_process(view.rules(), |pooled| pooled.connection.send_turn(view, self.seed));
    }

    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        let play = self.with_process(view.rules(), |pooled| self.ask(pooled, view))?;
        self.has_moved = true;
        Ok(play)
    }
}

impl Drop for GameBot {
    fn drop(&mut self) {
        let process = self.lease.lock().unwrap_or_else(PoisonError::into_inner).process.take();
        if let Some(Ok(pooled)) = process {
            self.pool.put_back(pooled);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::cancel::Cancel;
    use crate::engine::Game;
    use crate::eval::Evaluator;
    use crate::tbp::{ExternalBot, Options};

    /// A bot that gets ready, and then copies its input to a file.
    fn listener(file: &tempfile::NamedTempFile) -> ExternalBot {
        let script = r#"echo '{"type":"info"}'; read -r rules; echo '{"type":"ready"}'; cat > "$0""#;
        ExternalBot::new("sh", &["-c", script, file.path().to_str().unwrap()])
    }

    #[test]
    fn a_bot_that_is_left_thinking_is_stopped_and_its_next_turn_starts_it_again() {
        let (received, rules) =
            (tempfile::NamedTempFile::new().unwrap(), Rules::preset("guideline").unwrap());
        let minute = Duration::from_secs(60);
        let options = Options::new().timeout(Duration::from_millis(1)).startup_timeout(minute);
        let player = listener(&received).start(&rules, &options, &Cancel::new()).unwrap();
        let (mut bot, game, started) =
            (player.factory().make(&rules, 0), Game::new(&rules, 0), Instant::now());
        for turns in 1..=2 {
            bot.prepare(&View::new(&game, Evaluator::default()).unwrap());
            let count = |word| std::fs::read_to_string(received.path()).unwrap().matches(word).count();
            while [count("start"), count("stop")] != [turns; 2] {
                assert!(started.elapsed() < minute);
                std::thread::sleep(Duration::from_millis(10));
            }
        }
    }

    #[test]
    fn a_panic_in_our_own_code_is_a_failure_of_the_harness() {
        let (received, rules) =
            (tempfile::NamedTempFile::new().unwrap(), Rules::preset("guideline").unwrap());
        let command = listener(&received).command().to_vec();
        let config = Config { spec: String::new(), command, options: Options::new(), cancel: Cancel::new() };
        let bot = GameBot {
            pool: Arc::new(Pool::start(config, &rules).unwrap()),
            lease: Watchdog::start(Duration::MAX).unwrap().new_lease(),
            seed: 0,
            has_moved: false,
        };
        let result = bot.with_process::<()>(&rules, |_| panic!("a bug in the engine"));
        assert!(matches!(result, Err(Failure::Harness(error)) if error.kind() == ErrorKind::Harness));
    }
}
