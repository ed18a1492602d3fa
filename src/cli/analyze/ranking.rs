//! Every legal move of one turn, as a bot ranks them.

use crate::bot::{Bot, Factory, View};
use crate::engine::{Clear, Game, Move, Turn};
use crate::eval::{Evaluator, Features, Weights};
use crate::run::play::{GuardedBot, Stop};

/// One legal move, as the bot sees it.
pub(crate) struct Candidate {
    pub(crate) play: Move,
    pub(crate) value: Option<f64>,
    /// `None` for a piece that locks overlapping the stack.
    pub(crate) features: Option<Features>,
    pub(crate) clear: Clear,
    /// Whether it tops out, or blocks the spawn of a next piece that was given.
    pub(crate) loses: bool,
    pub(crate) chosen: bool,
}

/// The legal moves, best first.
#[derive(Default)]
pub(crate) struct Ranking {
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) weights: Option<Weights>,
}

/// Asks a new bot for its move, and ranks the others after it.
pub(super) fn rank(game: &Game<'_>, factory: &Factory, seed: u64) -> Result<Ranking, Stop> {
    let Some(view) = View::new(game, Evaluator::default()) else { return Ok(Ranking::default()) };
    let mut bot = GuardedBot::new(factory, view.rules(), seed, view.evaluator());
    let choice = bot.choose(game, view.piece())?;
    game.clone().play(choice)?;
    bot.call(|bot| rank_around(choice, game, &view, bot))
}

/// Every legal move by the bot's values, after the one that it chose.
pub(crate) fn rank_around(choice: Move, game: &Game<'_>, view: &View<'_>, bot: &mut dyn Bot) -> Ranking {
    let candidate = |play: Move| {
        let features = view.evaluator().features(view.position(), play.placement());
        let mut after = game.clone();
        let clear = after.play(play).expect("an offered move is legal");
        let loses = !view.rules().is_drop_movement() && after.turn() == Turn::ToppedOut;
        Candidate { play, value: bot.value(view, play), features, clear, loses, chosen: play == choice }
    };
    let mut candidates: Vec<Candidate> = game.moves().into_iter().map(candidate).collect();
    let value = |candidate: &Candidate| candidate.value.unwrap_or(f64::NEG_INFINITY) + 0.0;
    candidates.sort_by(|a, b| {
        b.chosen.cmp(&a.chosen).then(a.loses.cmp(&b.loses)).then(value(b).total_cmp(&value(a)))
    });
    Ranking { candidates, weights: bot.weights().cloned() }
}
