//! The candidates of an external bot, each of which is another command.
//!
//! A generation may have thousands of candidates. So a process is only started when a game needs one, and
//! only one idle process per thread is kept for later games.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use crate::bot::{Bot, BotError, Factory, Player, View};
use crate::cancel::Cancel;
use crate::engine::{Move, Rules};
use crate::input::ErrorKind;
use crate::tbp::{ExternalBot, Options};

/// A player for each of `bots`, for games on `threads` threads. Their processes quit when all are dropped.
pub(super) fn players(
    bots: Vec<ExternalBot>,
    options: &Options,
    threads: usize,
    cancel: &Cancel,
) -> Vec<Player> {
    let launcher = Arc::new(Launcher {
        options: options.clone(),
        cancel: cancel.clone(),
        idle: Mutex::default(),
        max_idle: threads,
    });
    let player = |bot: ExternalBot| {
        let (spec, launcher) = (bot.spec().to_owned(), Arc::clone(&launcher));
        let candidate = Arc::new(Candidate { bot, launcher, first_failed_seed: AtomicU64::new(u64::MAX) });
        let factory = Factory::new(move |game| CandidateBot {
            candidate: Arc::clone(&candidate),
            seed: game.seed(),
            started: None,
        });
        Player::new(&spec, factory)
    };
    bots.into_iter().map(player).collect()
}

/// Starts and reuses the processes of one generation.
struct Launcher {
    options: Options,
    cancel: Cancel,
    /// The oldest first. Each has only ever played one game at a time, so it has one process.
    idle: Mutex<VecDeque<Player>>,
    max_idle: usize,
}

impl Launcher {
    /// A program that refuses to start with a candidate's values is a failure of that candidate.
    fn take(&self, bot: &ExternalBot, rules: &Rules) -> Result<Player, BotError> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(player) =
            idle.iter().position(|player| player.name() == bot.spec()).and_then(|at| idle.remove(at))
        {
            return Ok(player);
        }
        drop(idle);
        bot.start(rules, &self.options, &self.cancel).map_err(|error| match error.kind() {
            ErrorKind::InvalidInput => error.into(),
            _ => BotError::harness(error),
        })
    }

    fn put_back(&self, player: Player) {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.push_back(player);
        let oldest = if idle.len() > self.max_idle { idle.pop_front() } else { None };
        // Dropping a player waits for its process to quit, and other threads must not wait for that.
        drop(idle);
        drop(oldest);
    }
}

struct Candidate {
    bot: ExternalBot,
    launcher: Arc<Launcher>,
    /// The games after a failure do not count. They are skipped, because each could wait for a timeout.
    first_failed_seed: AtomicU64,
}

/// The bot of one game.
struct CandidateBot {
    candidate: Arc<Candidate>,
    seed: u64,
    started: Option<(Player, Box<dyn Bot>)>,
}

impl CandidateBot {
    fn ask(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        let Candidate { bot, launcher, first_failed_seed } = &*self.candidate;
        if first_failed_seed.load(Relaxed) < self.seed {
            return Err("it failed in an earlier game".into());
        }
        let (_, bot) = match &mut self.started {
            Some(started) => started,
            empty => {
                let player = launcher.take(bot, view.rules())?;
                let bot = player.factory().make(view.rules(), self.seed);
                empty.insert((player, bot))
            }
        };
        bot.choose(view)
    }
}

impl Bot for CandidateBot {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        self.ask(view).inspect_err(|_| {
            self.candidate.first_failed_seed.fetch_min(self.seed, Relaxed);
            self.started = None;
        })
    }
}

impl Drop for CandidateBot {
    fn drop(&mut self) {
        if let Some((player, bot)) = self.started.take() {
            // This ends the game, and so returns the process to its player.
            drop(bot);
            self.candidate.launcher.put_back(player);
        }
    }
}
