//! Every legal move of one turn, as a bot ranks them.

use crate::bot::{Bot, Factory, View};
use crate::engine::{Clear, Game, Move, Turn};
use crate::eval::{Evaluator, Features, Weights};
use crate::run::play::{Ending, ask, carry_out, guarded};

/// One legal move, as the bot sees it.
pub(in crate::cli) struct Candidate {
    pub(in crate::cli) play: Move,
    pub(in crate::cli) value: Option<f64>,
    /// `None` for a piece that locks overlapping the stack.
    pub(in crate::cli) features: Option<Features>,
    pub(in crate::cli) clear: Clear,
    /// Whether it tops out, or blocks the spawn of a next piece that was given.
    pub(in crate::cli) loses: bool,
    pub(in crate::cli) chosen: bool,
}

/// The legal moves, best first.
#[derive(Default)]
pub(in crate::cli) struct Ranking {
    pub(in crate::cli) candidates: Vec<Candidate>,
    pub(in crate::cli) weights: Option<Weights>,
}

/// Asks a new bot for its move, and ranks the others after it.
pub(super) fn rank(game: &Game<'_>, factory: &Factory, seed: u64) -> Result<Ranking, Ending> {
    let Some(view) = View::new(game, Evaluator::default()) else { return Ok(Ranking::default()) };
    guarded(|| {
        let bot = &mut *factory.make(view.rules(), seed);
        let choice = ask(bot, game, view.piece(), view.evaluator())?;
        carry_out(&mut game.clone(), choice)?;
        Ok(rank_around(choice, game, &view, bot))
    })
}

/// Every legal move by the bot's values, after the one that it chose.
pub(in crate::cli) fn rank_around(
    choice: Move,
    game: &Game<'_>,
    view: &View<'_>,
    bot: &mut dyn Bot,
) -> Ranking {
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
