//! Ranking the legal moves of one turn by a bot's values.

use crate::bot::{Bot, Factory, View};
use crate::engine::{Clear, Game, Move, Turn};
use crate::error::Error;
use crate::eval::{Evaluator, Features, Weights};
use crate::run::play::{GuardedBot, Stop};

/// One legal move, with the bot's value for it.
pub(crate) struct Candidate {
    pub(crate) play: Move,
    pub(crate) value: Option<f64>,
    /// `None` for a piece that locks overlapping the stack.
    pub(crate) features: Option<Features>,
    pub(crate) clear: Clear,
    /// Whether it tops out, or blocks the spawn of a next piece that is known.
    pub(crate) loses: bool,
    pub(crate) chosen: bool,
}

/// The legal moves, best first.
#[derive(Default)]
pub(crate) struct MoveRanking {
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) weights: Option<Weights>,
}

/// Asks a new bot for its move, and ranks the other moves after it. The ranking is empty if the game is over.
pub(crate) fn rank(game: &Game<'_>, factory: &Factory, seed: u64) -> Result<MoveRanking, Error> {
    let Some(view) = View::new(game, Evaluator::default()) else { return Ok(MoveRanking::default()) };
    let mut bot = GuardedBot::new(factory, view.rules(), seed, view.evaluator());
    let mut ask = || {
        let choice = bot.choose(game, view.piece())?;
        game.clone().play(choice)?;
        bot.call(|bot| rank_after(choice, game, &view, bot))
    };
    ask().map_err(Stop::into_error)
}

/// Puts `choice` first and the moves that lose last. The rest are sorted by the bot's values.
pub(crate) fn rank_after(choice: Move, game: &Game<'_>, view: &View<'_>, bot: &mut dyn Bot) -> MoveRanking {
    let candidate = |play: Move| {
        let features = view.evaluator().features(view.position(), play.placement());
        let mut after = game.clone();
        let clear = after.play(play).expect("an offered move is legal");
        let loses = !view.rules().is_drop_movement() && after.turn() == Turn::ToppedOut;
        Candidate { play, value: bot.value(view, play), features, clear, loses, chosen: play == choice }
    };
    let mut candidates: Vec<Candidate> = game.moves().into_iter().map(candidate).collect();
    // Adding zero turns -0 into 0, so that the two are equal.
    let value = |candidate: &Candidate| candidate.value.unwrap_or(f64::NEG_INFINITY) + 0.0;
    candidates.sort_by(|a, b| {
        b.chosen.cmp(&a.chosen).then(a.loses.cmp(&b.loses)).then(value(b).total_cmp(&value(a)))
    });
    MoveRanking { candidates, weights: bot.weights().cloned() }
}
