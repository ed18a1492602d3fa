//! The ranking of a weighted bot's moves, made on a thread of its own.
//!
//! It asks a second copy of the bot, so that the questions cannot change how the first one plays.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::cursor::Shot;
use super::source::Source;
use crate::bot::View;
use crate::cli::analyze::{Ranking, rank_around};
use crate::engine::{Game, Move};
use crate::eval::Evaluator;
use crate::run::play::GuardedBot;
use crate::tui::screen::Waker;

/// An answer that comes this soon is shown along with its board, which saves a flicker.
const PROMPT: Duration = Duration::from_millis(15);

/// A round and a seat.
type Place = (u64, usize);

pub(super) struct Analyst {
    questions: Sender<(Place, Game<'static>, Move)>,
    answers: Receiver<(Place, Option<Ranking>)>,
    asked: Option<Place>,
    answer: Option<(Place, Option<Ranking>)>,
}

impl Analyst {
    pub(super) fn start(source: &Source, waker: &Waker) -> Self {
        let ((questions, asked), (answer, answers)) = (mpsc::channel(), mpsc::channel());
        let source = source.clone();
        waker.spawn(move |waker| {
            let mut bots = [None, None];
            while let Ok(first) = asked.recv() {
                let (place @ (_, seat), game, chosen): (Place, Game<'_>, Move) =
                    asked.try_iter().last().unwrap_or(first);
                let mut rank = || {
                    let factory = source.players[seat].as_ref()?.factory();
                    let bot = bots[seat].get_or_insert_with(|| {
                        GuardedBot::new(factory, source.rules(), source.seed, Evaluator::default())
                    });
                    bot.call(|bot| bot.weights().map(drop)).ok()??;
                    // As in `analyze`, since its values may come from the search for its move.
                    let view = View::new(&game, Evaluator::default())?;
                    bot.choose(&game, view.piece()).ok()?;
                    bot.call(|bot| rank_around(chosen, &game, &view, bot)).ok()
                };
                let _ = answer.send((place, rank()));
                waker.wake();
            }
        });
        Self { questions, answers, asked: None, answer: None }
    }

    /// Asks about a move, unless it has, and takes in the answers so far.
    pub(super) fn consider(&mut self, place: Place, shot: &Shot) {
        self.answer = self.answers.try_iter().last().or(self.answer.take());
        if let Some((chosen, _)) = shot.play.filter(|_| self.asked != Some(place)) {
            let is_free = self.asked.replace(place) == self.answer.as_ref().map(|answer| answer.0);
            let _ = self.questions.send((place, shot.game.clone(), chosen));
            if is_free {
                self.answer = self.answers.recv_timeout(PROMPT).ok().or(self.answer.take());
            }
        }
    }

    /// Whether the latest answer is a ranking for this seat. Unlike the ranking, that lasts from move to move.
    pub(super) fn has_ranked(&self, seat: usize) -> bool {
        self.answer.as_ref().is_some_and(|((_, of), ranking)| *of == seat && ranking.is_some())
    }

    /// `None` until the answer has come. The answer is `None` for a bot without weights.
    pub(super) fn ranking(&self, place: Place) -> Option<Option<&Ranking>> {
        self.answer.as_ref().filter(|answer| answer.0 == place).map(|answer| answer.1.as_ref())
    }
}
