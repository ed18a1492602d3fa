//! The fast game loop: two games interleaved on one thread.
//!
//! Each move of a game waits for the one before it, which leaves much of a CPU core idle. Asking
//! both bots and then playing both moves gives it other work during each wait.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::play::{GuardedBot, Stop, error_from_panic, next_piece};
use crate::bot::{Factory, View};
use crate::cancel::Cancel;
use crate::engine::{Game, Move, Totals};
use crate::eval::Evaluator;

/// A game with its bot, which can be paused between moves.
pub(crate) struct OpenGame<'r> {
    game: Game<'r>,
    bot: GuardedBot,
    /// Whether the bot's code is running. That tells its panics from those of the engine.
    is_choosing: bool,
    /// A move that the bot has chosen and that is still to be played.
    chosen: Option<Move>,
    stop: Option<Stop>,
}

impl<'r> OpenGame<'r> {
    pub(crate) fn new(game: Game<'r>, factory: &Factory, seed: u64, evaluator: Evaluator) -> Self {
        let bot = GuardedBot::new(factory, game.position().rules(), seed, evaluator);
        Self { game, bot, is_choosing: false, chosen: None, stop: None }
    }

    pub(crate) fn totals(&self) -> &Totals {
        self.game.totals()
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// The moves so far, and the turn in which the bot failed, if it did.
    pub(super) fn turns(&self) -> u64 {
        let failed = matches!(&self.stop, Some(Stop::Ended(ending)) if ending.end.is_failure());
        self.totals().pieces + u64::from(failed)
    }

    /// Why the game has stopped, if it has. It must not be played further then.
    pub(crate) fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    /// This and [`OpenGame::play`] return `None` if the game stops.
    #[inline(always)]
    fn choose(&mut self, max_pieces: u64) -> Option<()> {
        let piece = match next_piece(&self.game, max_pieces) {
            Ok(piece) => piece,
            Err(end) => return self.end(end),
        };
        let view = View::of_turn(&self.game, piece, self.bot.evaluator());
        let bot = match self.bot.unguarded() {
            Ok(bot) => bot,
            Err(stop) => return self.end(stop),
        };
        self.is_choosing = true;
        let answer = bot.choose(&view);
        self.is_choosing = false;
        match answer {
            Ok(chosen) => self.chosen = Some(chosen),
            Err(error) => return self.end(error),
        }
        Some(())
    }

    #[inline(always)]
    fn play(&mut self) -> Option<()> {
        match self.game.play(self.chosen.take()?) {
            Ok(_) => Some(()),
            Err(illegal) => self.end(illegal),
        }
    }

    #[cold]
    fn end(&mut self, stop: impl Into<Stop>) -> Option<()> {
        self.stop = Some(self.bot.release(stop.into()));
        None
    }
}

/// Plays this many moves in each game, or until one of them stops or `stop` is set.
pub(crate) fn play_interleaved<const GAMES: usize>(
    mut games: [&mut OpenGame<'_>; GAMES],
    max_pieces: Option<u64>,
    moves: u64,
    stop: &Cancel,
) {
    let (max_pieces, evaluator) = (max_pieces.unwrap_or(u64::MAX), games[0].bot.evaluator());
    let mut playing = games.each_mut().map(|game| &mut **game);
    let play = move || {
        evaluator.compiled_for(
            #[inline(always)]
            move || {
                for _ in 0..moves {
                    if stop.is_cancelled() {
                        break;
                    }
                    for game in &mut playing {
                        game.choose(max_pieces)?;
                    }
                    for game in &mut playing {
                        game.play()?;
                    }
                }
                Some(())
            },
        )
    };
    // Catching a panic around each call of a bot would cost a seventh of the speed.
    if let Err(panic) = catch_unwind(AssertUnwindSafe(play)) {
        match games.iter_mut().find(|game| game.is_choosing) {
            Some(game) => game.end(error_from_panic(&*panic)),
            None => resume_unwind(panic),
        };
    }
    // When one game stops, another may have a move that is chosen but not played.
    for game in games {
        game.play();
    }
}
