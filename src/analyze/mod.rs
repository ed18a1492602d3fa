//! Ranking the legal moves of one turn by a bot's values.

use crate::bot::{Bot, Factory, View};
use crate::engine::{Clear, Game, Move, Turn};
use crate::error::Error;
use crate::eval::{AnyFeature, Evaluator, Weights};
use crate::run::play::{GuardedBot, Stop};

/// One legal move, with the bot's value for it.
pub(crate) struct Candidate {
    pub(crate) play: Move,
    pub(crate) value: Option<f64>,
    /// A value for each of the ranking's `features`, or `None` for a piece that locks overlapping the stack.
    pub(crate) features: Option<Vec<f64>>,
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
    /// Every built-in feature, and then the custom features of the weights.
    pub(crate) features: Vec<AnyFeature>,
}

impl MoveRanking {
    /// The value of a feature for one of the candidates.
    pub(crate) fn feature(&self, candidate: &Candidate, feature: &AnyFeature) -> Option<f64> {
        let column = self.features.iter().position(|other| other == feature)?;
        Some(candidate.features.as_ref()?[column])
    }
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
    let weights = bot.weights().cloned();
    let custom: Vec<_> =
        weights.iter().flat_map(Weights::custom).map(|(feature, _)| feature.clone()).collect();
    let columns: Vec<_> = AnyFeature::all(&custom).collect();
    let candidate = |play: Move| {
        let rows = view.evaluator().feature_rows(view.position(), &[play.placement()], &columns);
        let features = rows.unwrap_or_else(|failure| failure.raise()).pop();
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
    MoveRanking { candidates, weights, features: columns }
}
