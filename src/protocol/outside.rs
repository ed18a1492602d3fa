//! An outside program as a [`Bot`], and the processes that wait between its games.

use std::sync::{Arc, Mutex, PoisonError};

use super::conversation::{Conversation, Launch};
use super::failure::Failure;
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
    let pool = Arc::new(Pool { launch, idle: Mutex::new(vec![first]) });
    let factory =
        Factory::new(move |game| Outside { pool: Arc::clone(&pool), seed: game.seed(), talk: None });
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
    talk: Option<Result<Conversation, Failure>>,
}

impl Outside {
    fn talking<T>(
        &mut self,
        step: impl FnOnce(&mut Conversation, u64) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let talk = self.talk.get_or_insert_with(|| self.pool.take());
        let done = step(talk.as_mut().map_err(|failure| failure.clone())?, self.seed);
        done.inspect_err(|failure| *talk = Err(failure.clone()))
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
        if let Some(Ok(mut talk)) = self.talk.take()
            && talk.stop().is_ok()
        {
            self.pool.idle.lock().unwrap_or_else(PoisonError::into_inner).push(talk);
        }
    }
}
