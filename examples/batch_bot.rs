//! A bot that scores every move of many games in one call. Replace `value` with your own model.

use tetris_sim::batch::{Afterstates, BatchBot};
use tetris_sim::{BotError, Factory, Feature, Move, Player, Registry, Rules, Run, View};

const FEATURES: [Feature; 6] = [
    Feature::LandingHeight,
    Feature::ErodedCells,
    Feature::RowTransitions,
    Feature::ColumnTransitions,
    Feature::Holes,
    Feature::CumulativeWells,
];

/// Dellacherie's weights, so that this bot plays exactly the games of `dellacherie`.
fn value(features: &[f32]) -> f32 {
    features.iter().zip([-1.0, 1.0, -1.0, -1.0, -4.0, -1.0]).map(|(feature, weight)| feature * weight).sum()
}

struct ValueBot {
    afterstates: Afterstates,
}

impl BatchBot for ValueBot {
    fn choose(&mut self, views: &[View<'_>], moves: &mut Vec<Move>) -> Result<(), BotError> {
        self.afterstates.fill(views);
        let values: Vec<f32> = self.afterstates.rows().map(value).collect();
        self.afterstates.best_moves(views, &values, moves)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::preset("research")?.with_size(10, 6)?;
    let mine =
        Player::new("mine", Factory::batched(|_| ValueBot { afterstates: Afterstates::new(&FEATURES) }));
    let run = Run::new(&rules).player(mine).player(Registry::builtin().find("dellacherie")?).games(200);

    let mut lines = [0, 0];
    run.play(|game| lines[game.bot] += game.totals.lines)?;
    println!("In 200 games, the batch bot cleared {} lines, and dellacherie cleared {}.", lines[0], lines[1]);
    assert_eq!(lines[0], lines[1]);
    Ok(())
}
