//! One game played again, with each move shown to the caller.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use super::Run;
use super::play::play_out;
use crate::bot::{Bot, BotError, Factory, View};
use crate::engine::{Clear, Game, Move, Piece, Position, Totals, Turn};
use crate::results::Outcome;

/// One move that was played.
#[derive(Clone, Debug)]
pub(crate) struct Step<'r> {
    pub(crate) before: Position<'r>,
    /// The piece that was dealt. After a hold, another is placed.
    pub(crate) piece: Piece,
    pub(crate) held: Option<Piece>,
    pub(crate) play: Move,
    pub(crate) clear: Clear,
    /// With this move counted.
    pub(crate) totals: Totals,
}

/// A bot that leaves a note of its latest move, so that the loop which plays every run need not.
struct Noted {
    bot: Box<dyn Bot>,
    latest: Arc<Mutex<Option<Move>>>,
}

impl Bot for Noted {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        let chosen = self.bot.choose(view)?;
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(chosen);
        Ok(chosen)
    }
}

impl<'r> Run<'r> {
    /// Plays the run's first game on this thread, and returns it as it ended. `None` if `each` stops it.
    pub(crate) fn replay(
        &self,
        mut each: impl FnMut(Step<'r>) -> ControlFlow<()>,
    ) -> Option<(Outcome, Game<'r>)> {
        let (bot, seed) = self.job(0);
        let latest = Arc::new(Mutex::new(None));
        let (factory, note) = (self.players[bot].factory().clone(), Arc::clone(&latest));
        let factory =
            Factory::new(move |game| Noted { bot: factory.make(game.rules(), seed), latest: note.clone() });

        // A second game follows one move behind the one that the bot plays.
        let (mut game, mut behind) = (self.new_game(seed), self.new_game(seed));
        let mut catch_up = || {
            let play = latest.lock().unwrap_or_else(PoisonError::into_inner).take();
            play.and_then(|play| step(&mut behind, play)).is_none_or(|step| each(step).is_continue())
        };
        let (end, detail) =
            play_out(&mut game, &factory, seed, self.evaluator, self.max_pieces, |_| catch_up())?;
        catch_up().then(|| (Outcome { bot, seed, totals: *game.totals(), end, detail, fate: None }, game))
    }
}

/// Plays a move, unless it is illegal.
fn step<'r>(game: &mut Game<'r>, play: Move) -> Option<Step<'r>> {
    let (Turn::Play(piece), before, held) = (game.turn(), *game.position(), game.held()) else { return None };
    let clear = game.play(play).ok()?;
    Some(Step { before, piece, held, play, clear, totals: *game.totals() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::Player;
    use crate::engine::Rules;
    use crate::results::End;

    /// Fails on its third move.
    struct Failing(End);

    impl Bot for Failing {
        fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
            match (view.totals().pieces, self.0) {
                (2, End::Crash) => Err("gave up".into()),
                (2, _) => Ok(Move::after_hold(view.placements()[0])),
                _ => Ok(view.placements()[0].into()),
            }
        }
    }

    #[test]
    fn a_failure_ends_a_replay_as_it_ended_the_run_and_is_no_move() {
        let rules = Rules::default();
        for end in [End::Crash, End::IllegalMove] {
            let run = Run::new(&rules).player(Player::new("failing", Factory::new(move |_| Failing(end))));
            let mut moves = Vec::new();
            let replayed = run.replay(|step| {
                moves.push(step.totals.pieces);
                ControlFlow::Continue(())
            });
            let (outcome, _) = replayed.unwrap();
            assert_eq!((moves, outcome.end), (vec![1, 2], end));
            assert_eq!(Some(outcome), run.play_one(0, 0));
        }
    }
}
