//! Bots that choose the moves of many games in one call.

use std::sync::Arc;

use super::{Bot, BotError, View};
use crate::engine::{Move, Rules};

/// A player that chooses the moves of many games in one call, which suits a neural network or a call
/// into another language. Make a player of it with [`Factory::batched`](crate::Factory::batched).
///
/// Each move must depend only on that game's view. The games of a batch and their order change from call
/// to call, and any job may also ask about one game at a time.
///
/// ```
/// use tetris_sim::batch::BatchBot;
/// use tetris_sim::{BotError, Factory, Move, Player, Rules, Run, View};
///
/// struct Lowest;
///
/// impl BatchBot for Lowest {
///     fn choose(&mut self, views: &[View<'_>], moves: &mut Vec<Move>) -> Result<(), BotError> {
///         for view in views {
///             let lowest = view.moves().into_iter().min_by_key(|chosen| chosen.placement().y());
///             moves.push(lowest.ok_or("no legal move")?);
///         }
///         Ok(())
///     }
/// }
///
/// let rules = Rules::default();
/// let player = Player::new("lowest", Factory::batched(|_rules| Lowest));
/// Run::new(&rules).player(player).games(20).play(|game| assert!(game.totals.pieces > 20))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait BatchBot {
    /// Pushes one move for each view, in the same order, onto `moves`, which is empty. There is at least
    /// one view, and each has a legal move.
    ///
    /// After an error or a panic, a run asks again about smaller batches. Only a game that also fails
    /// alone ends, with the reason in its row.
    fn choose(&mut self, views: &[View<'_>], moves: &mut Vec<Move>) -> Result<(), BotError>;
}

/// Replaces `moves` with the bot's answer, and checks that it has one move per view.
pub(crate) fn choose_checked(
    bot: &mut dyn BatchBot,
    views: &[View<'_>],
    moves: &mut Vec<Move>,
) -> Result<(), BotError> {
    moves.clear();
    bot.choose(views, moves)?;
    if moves.len() != views.len() {
        return Err(
            format!("expected one move per game, {} in all, but got {}", views.len(), moves.len()).into()
        );
    }
    Ok(())
}

type Make = dyn Fn(&Rules) -> Box<dyn BatchBot> + Send + Sync;

/// Makes a [`BatchBot`] for each thread.
#[derive(Clone)]
pub(crate) struct BatchFactory {
    make: Arc<Make>,
    /// The most games in one call.
    pub(crate) size: usize,
}

impl BatchFactory {
    const DEFAULT_SIZE: usize = 256;

    pub(super) fn new(make: Arc<Make>) -> Self {
        Self { make, size: Self::DEFAULT_SIZE }
    }

    pub(crate) fn make(&self, rules: &Rules) -> Box<dyn BatchBot> {
        (self.make)(rules)
    }

    /// The same bot, for the jobs that play one game at a time.
    pub(super) fn make_single(&self, rules: &Rules) -> impl Bot + use<> {
        BatchOfOne { bot: self.make(rules), moves: Vec::with_capacity(1) }
    }
}

struct BatchOfOne {
    bot: Box<dyn BatchBot>,
    moves: Vec<Move>,
}

impl Bot for BatchOfOne {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        choose_checked(&mut *self.bot, &[*view], &mut self.moves)?;
        Ok(self.moves[0])
    }
}
