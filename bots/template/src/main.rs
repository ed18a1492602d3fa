//! A bot of your own, with the whole `tetris-sim` command line: try `--bot mine`.

mod features;

use std::process::ExitCode;

use tetris_sim::{Bot, BotError, Factory, Move, Placement, Registry, Scores, View, Weights};

/// Plays with the `dt20` weights, but subtracts `penalty` from placements in the rightmost column.
struct Mine {
    weights: Weights,
    penalty: i32,
    scores: Scores,
}

impl Bot for Mine {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        view.score_all(&self.weights, &mut self.scores);
        let at_wall = |at: Placement| at.x() + at.width() == view.board().width();
        if self.scores.best().is_some_and(|best| at_wall(best.placement)) {
            self.scores.adjust(|at| if at_wall(at) { -self.penalty } else { 0 });
        }
        let best = self.scores.best().map(|best| best.placement.into());
        // Under some rules the only legal moves may be holds.
        Ok(best.or_else(|| view.moves().pop()).ok_or("no legal move")?)
    }
}

fn main() -> ExitCode {
    let mut registry = Registry::builtin();
    registry.register("mine", "dt20, but avoids the rightmost column", |params| {
        let weights = params.weights(&Weights::builtin("dt20")?)?;
        let penalty = (params.number("penalty", 1.0)?.clamp(0.0, 1e3) * weights.scale()) as i32;
        let factory =
            Factory::new(move |_| Mine { weights: weights.clone(), penalty, scores: Scores::new() });
        // The source is part of the bot's id, so results from before and after an edit are never mixed.
        let factory = factory.identity(include_str!("main.rs"));
        // This lets `estimate` measure the bot. Remove it if a move depends on earlier turns.
        Ok(factory.memoryless())
    });
    for feature in features::all() {
        registry.register_feature(feature).expect("the name of the feature is valid");
    }
    tetris_sim::main(registry)
}
