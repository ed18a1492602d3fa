//! Ranks the moves of a bot with weights, on a separate thread.
//!
//! It uses a second copy of the bot, so that ranking cannot change how the first copy plays.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::cursor::BoardFrame;
use super::source::Source;
use crate::analyze::{MoveRanking, rank_after};
use crate::bot::View;
use crate::engine::{Game, Move, OwnedGame};
use crate::eval::Evaluator;
use crate::run::play::GuardedBot;
use crate::tui::screen::Waker;

/// The screen waits this long for a ranking, so that a fast one appears with its board and does not flicker.
const QUICK_RESPONSE: Duration = Duration::from_millis(15);

/// A round and a seat.
type TurnId = (u64, usize);

pub(super) struct Ranker {
    requests: Sender<(TurnId, OwnedGame, Move)>,
    responses: Receiver<(TurnId, Option<MoveRanking>)>,
    requested: Option<TurnId>,
    latest: Option<(TurnId, Option<MoveRanking>)>,
}

impl Ranker {
    pub(super) fn start(source: &Arc<Source>, waker: &Waker) -> Self {
        let (requests, receiver) = mpsc::channel::<(TurnId, OwnedGame, Move)>();
        let (sender, responses) = mpsc::channel();
        let source = Arc::clone(source);
        let work = move |waker: &Waker| {
            let mut bots = [None, None];
            while let Ok(request) = receiver.recv() {
                // Only the latest request is still on the screen.
                let (turn @ (_, seat), game, chosen) = receiver.try_iter().last().unwrap_or(request);
                let ranking = source.players[seat].as_ref().and_then(|player| {
                    let bot = bots[seat].get_or_insert_with(|| {
                        GuardedBot::new(player.factory(), &source.rules, source.seed, Evaluator::default())
                    });
                    rank(bot, game.game(), chosen)
                });
                let _ = sender.send((turn, ranking));
                waker.wake();
            }
            Ok(())
        };
        // The game can be watched without a ranking.
        waker.spawn(work, drop);
        Self { requests, responses, requested: None, latest: None }
    }

    /// Collects the responses so far, and requests the ranking of this turn if that has not been done.
    pub(super) fn request(&mut self, turn: TurnId, board: &BoardFrame<'_>) {
        if let Some(response) = self.responses.try_iter().last() {
            self.latest = Some(response);
        }
        let Some((chosen, _)) = board.next_move else { return };
        if self.requested == Some(turn) {
            return;
        }
        let is_idle = self.requested.replace(turn) == self.latest.as_ref().map(|latest| latest.0);
        let _ = self.requests.send((turn, OwnedGame::from(&board.game), chosen));
        if is_idle && let Ok(response) = self.responses.recv_timeout(QUICK_RESPONSE) {
            self.latest = Some(response);
        }
    }

    /// Whether the latest response is a ranking for this seat. This stays true while the next one is computed.
    pub(super) fn has_ranked(&self, seat: usize) -> bool {
        matches!(self.latest, Some(((_, ranked_seat), Some(_))) if ranked_seat == seat)
    }

    /// `None` until there is a response for `turn`, and `Some(None)` if the bot has no weights.
    pub(super) fn ranking(&self, turn: TurnId) -> Option<Option<&MoveRanking>> {
        self.latest.as_ref().filter(|latest| latest.0 == turn).map(|latest| latest.1.as_ref())
    }
}

fn rank(bot: &mut GuardedBot, game: &Game<'_>, chosen: Move) -> Option<MoveRanking> {
    if !bot.call(|bot| bot.weights().is_some()).ok()? {
        return None;
    }
    // The bot is asked for its move first, as in `analyze`, because its values may come from that search.
    let view = View::new(game, Evaluator::default())?;
    bot.choose(game, view.piece()).ok()?;
    bot.call(|bot| rank_after(chosen, game, &view, bot)).ok()
}
