//! An outside program as a [`Bot`], and the processes that wait between its games.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::conversation::{Conversation, Launch};
use super::failure::Failure;
use super::minder::{Minder, Talk};
use super::process;
use crate::bot::{Bot, BotError, Factory, Player, View};
use crate::engine::Move;
use crate::input::InputError;
use crate::input::printable::printable;

/// The player that a command is. This starts its first process, so a bot that cannot play fails here.
pub(crate) fn player(spec: &str, launch: Launch) -> Result<Player, InputError> {
    let first =
        Conversation::open(&launch).map_err(|failure| InputError::new(printable(&failure.to_string())))?;
    let parameters = [
        ("name_and_version", first.info.title()),
        ("--move-time", launch.limits.move_time.as_millis().to_string()),
        ("--timeout", launch.limits.timeout.as_millis().to_string()),
    ];
    let identity = format!("tbp:{}", launch.command.join("\0"));
    // No opponent that is itself an outside bot takes longer over a turn.
    let minder = Minder::start(launch.limits.move_time + launch.limits.timeout)
        .map_err(|error| InputError::new(format!("cannot start a thread: {error}")))?;
    let pool = Arc::new(Pool { launch, idle: Mutex::new(vec![first]) });
    let factory = Factory::new(move |game| Outside {
        pool: Arc::clone(&pool),
        seed: game.seed(),
        talk: minder.new_talk(),
    });
    Ok(Player::new(spec, factory.identity(identity)).with_parameters(parameters))
}

/// It grows to as many processes as the bot has games at once.
struct Pool {
    launch: Launch,
    idle: Mutex<Vec<Conversation>>,
}

impl Pool {
    fn take(&self) -> Result<Conversation, Failure> {
        let waiting = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let alive = waiting.and_then(|mut talk| talk.process.is_running().then_some(talk));
        alive.map_or_else(|| Conversation::open(&self.launch), Ok)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let idle = self.idle.get_mut().unwrap_or_else(PoisonError::into_inner);
        idle.retain_mut(|talk| talk.quit().is_ok());
        let deadline = process::deadline_to_quit();
        idle.iter_mut().for_each(|talk| _ = talk.process.exit_by(deadline));
    }
}

/// One game. It takes a process when first needed, and hands it back unless it failed.
struct Outside {
    pool: Arc<Pool>,
    seed: u64,
    talk: Arc<Mutex<Talk>>,
}

impl Outside {
    fn talking<T>(
        &mut self,
        step: impl FnOnce(&mut Conversation, u64) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut talk = self.talk.lock().unwrap_or_else(PoisonError::into_inner);
        let state = talk.state.get_or_insert_with(|| self.pool.take());
        let done = step(state.as_mut().map_err(|failure| failure.clone())?, self.seed);
        talk.last_used = Instant::now();
        done.inspect_err(|failure| talk.state = Some(Err(failure.clone())))
    }
}

impl Bot for Outside {
    fn prepare(&mut self, view: &View<'_>) {
        // A failure is kept for `choose` to report.
        let _ = self.talking(|talk, seed| talk.tell(view, seed));
    }

    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        Ok(self.talking(|talk, seed| {
            let (answer, _) = talk.ask(view, seed)?;
            talk.play(answer.play, answer.written, view.rules());
            Ok(answer.play)
        })?)
    }
}

impl Drop for Outside {
    fn drop(&mut self) {
        let state = self.talk.lock().unwrap_or_else(PoisonError::into_inner).state.take();
        if let Some(Ok(mut talk)) = state
            && talk.stop().is_ok()
        {
            self.pool.idle.lock().unwrap_or_else(PoisonError::into_inner).push(talk);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::{Game, Rules};
    use crate::eval::Evaluator;
    use crate::tbp::{Limits, PieceSource};

    #[test]
    fn a_bot_that_is_left_thinking_is_stopped_and_its_next_turn_starts_it_again() {
        let (heard, rules) = (tempfile::NamedTempFile::new().unwrap(), Rules::preset("guideline").unwrap());
        let script = r#"echo '{"type":"info"}'; read -r rules; echo '{"type":"ready"}'; cat > "$0""#;
        let command = ["sh", "-c", script, heard.path().to_str().unwrap()].map(str::to_owned).into();
        let minute = Duration::from_secs(60);
        let limits = Limits { move_time: Duration::ZERO, timeout: Duration::from_millis(1), startup: minute };
        let launch =
            Launch { command, rules: rules.clone(), dealing: PieceSource::Seeded, limits, log: None };
        let (player, game) = (player("thinker", launch).unwrap(), Game::new(&rules, 0));
        let (mut bot, started) = (player.factory().make(&rules, 0), Instant::now());
        for turns in 1..=2 {
            bot.prepare(&View::new(&game, Evaluator::default()).unwrap());
            let count = |word| std::fs::read_to_string(heard.path()).unwrap().matches(word).count();
            while [count("start"), count("stop")] != [turns; 2] {
                assert!(started.elapsed() < minute);
                std::thread::sleep(Duration::from_millis(10));
            }
        }
    }
}
