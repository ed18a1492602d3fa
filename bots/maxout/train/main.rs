//! Learns the network of `maxout` by fitted value iteration, from random weights. `scripts/make_maxout` runs it.
//!
//! The arguments are the millions of moves to play, and the file to write. The result depends on nothing else.

mod games;
#[path = "../inputs.rs"]
mod inputs;
mod learner;
#[path = "../network.rs"]
mod network;
#[path = "../search.rs"]
mod search;
#[path = "../stack.rs"]
mod stack;
#[path = "../stage.rs"]
#[expect(dead_code, reason = "only the bot plays under other rules")]
mod stage;

use std::error::Error;

use fearless_simd::{Level, dispatch};
// The bot's files find these in the crate's root.
use tetris_sim::{Board, Piece, Placement, Position, Random, Rules};

use self::games::{Game, RuleSets};
use self::learner::{Learner, Schedule};
use self::network::Network;
use self::search::Search;
use self::stage::Stage;

/// The games take turns, so that the examples of one batch have little in common with those of the next.
const GAMES: usize = 4096;
const BATCH: usize = 512;
const FIRST_RATE: f32 = 1e-3;
const LAST_RATE: f32 = 1e-5;
const FIRST_DISCOUNT: f32 = 0.9;
const LAST_DISCOUNT: f32 = 0.999;
const WARM_UP_BATCHES: usize = 9000;
const REPORTS: usize = 20;
const START: Stage = Stage { lines: 0, is_short: false, reacts: false };

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [millions, path] = &arguments[..] else { return Err("usage: train_maxout MILLIONS FILE".into()) };
    let batches_per_report = (millions.parse::<usize>()? * 1_000_000).div_ceil(BATCH * REPORTS);

    // No game of a run has these pieces, since they are not dealt from a game's seed.
    let (rules, mut random, cpu) = (RuleSets::new(), Random::new(1), Level::new());
    let mut learner = Learner::new(&mut random);
    let mut games: Vec<Game<'_>> = (0..GAMES).map(|_| Game::new(&rules, &mut random)).collect();
    for report in 0..REPORTS {
        let mut errors = 0.0;
        for batch in report * batches_per_report..(report + 1) * batches_per_report {
            let search = Search::new(&learner.network, cpu, rules.at(START));
            let turn = &mut games[batch * BATCH % GAMES..][..BATCH];
            let examples: Vec<_> = turn.iter_mut().map(|game| game.step(&search, &mut random)).collect();
            let schedule = schedule(batch, REPORTS * batches_per_report);
            errors += f64::from(dispatch!(cpu, _ => learner.learn(&examples, schedule)));
        }
        let bytes = learner.to_bytes();
        std::fs::write(path, &bytes)?;
        let [long, short, reacting] = expected_scores(&Network::from_bytes(&bytes), cpu, &rules);
        println!(
            "{:3}%: error {:.3}; expects {long:.0} by 430 lines, {short:.0} by 230, and {reacting:.0} with a reaction time",
            100 * (report + 1) / REPORTS,
            errors / batches_per_report as f64,
        );
    }
    Ok(())
}

/// The bot first learns to survive, with a short horizon. Only then are its values those of whole games.
fn schedule(batch: usize, batches: usize) -> Schedule {
    let left = 1.0 - batch as f32 / batches as f32;
    let young = 1.0 - (batch as f32 / WARM_UP_BATCHES as f32).min(1.0);
    Schedule {
        rate: LAST_RATE + (FIRST_RATE - LAST_RATE) * left * left,
        discount: LAST_DISCOUNT - (LAST_DISCOUNT - FIRST_DISCOUNT) * young * young,
        learns_usual_values: batch >= WARM_UP_BATCHES / 3,
    }
}

/// What the network says that an empty board is worth, in three kinds of game.
fn expected_scores(network: &Network, cpu: Level, rules: &RuleSets) -> [f32; 3] {
    [START, Stage { is_short: true, ..START }, Stage { reacts: true, ..START }].map(|stage| {
        let (search, position) = (Search::new(network, cpu, rules.at(stage)), Position::new(rules.at(stage)));
        search.expected(&position, stage, Piece::T, &search.candidates(&position, stage, (Piece::T, None), 1))
    })
}
