//! The work that both the criterion benchmarks and the instruction-count gate measure.

pub mod batches;
pub mod drops;
pub mod reachable;
pub mod rule_sets;

use tetris_sim::{Evaluator, Game, Piece, Placement, Position, Registry, Rules, View};

/// Something to measure, with its inputs already made.
pub struct Workload {
    /// How many operations one run performs.
    #[allow(dead_code, reason = "the gate counts whole runs")]
    pub operations: u64,
    /// Does the work, and returns a number that depends on all of it.
    pub run: Box<dyn FnMut() -> u64>,
}

impl Workload {
    /// Runs it once, so that tables built on first use are not measured.
    pub fn new(operations: usize, mut run: impl FnMut() -> u64 + 'static) -> Self {
        std::hint::black_box(run());
        Self { operations: operations as u64, run: Box::new(run) }
    }
}

/// Calls a macro with every workload, as `file::function`. The function's name is the workload's.
macro_rules! with_workloads {
    ($each:ident) => {
        $each! {
            drops::collision,
            drops::drop_and_lock,
            drops::line_clear,
            drops::placements,
            drops::best_scalar,
            drops::best_simd,
            drops::best_simd_tall,
            drops::score_all_simd,
            drops::game_dellacherie,
            drops::game_heuristic,
            drops::games_heuristic,
            drops::game_survivor,
            drops::games_short,
            batches::pool_dellacherie,
            batches::pool_heuristic,
            batches::pool_survivor,
            batches::pool_short_games,
            batches::pool_two_bots,
            batches::afterstate_features,
            rule_sets::timed_placements,
            rule_sets::tournament_placements,
            rule_sets::tournament_adjustments,
            rule_sets::key_presses,
            rule_sets::game_guideline,
            rule_sets::game_beam,
            rule_sets::games_nes,
            rule_sets::game_maxout,
            reachable::reachable_srs,
            reachable::reachable_tall,
            reachable::reachable_push,
            reachable::reachable_check,
            reachable::perft_guideline,
        }
    };
}
pub(crate) use with_workloads;

/// A rule set that outlives the benchmark.
pub fn rules(name: &str) -> &'static Rules {
    Box::leak(Box::new(Rules::find(name).expect("valid rules")))
}

/// A position met in play, with the piece that came and where it went.
#[derive(Clone, Copy)]
pub struct Sample {
    pub position: Position<'static>,
    pub piece: Piece,
    pub played: Placement,
}

/// The positions of a bot's games, one game after another. They are the same on every run.
pub fn samples(bot: &str, rules: &'static Rules) -> impl Iterator<Item = Sample> + use<> {
    let player = Registry::builtin().find(bot).expect("a built-in bot");
    (0..).flat_map(move |seed| {
        let (mut game, mut bot) = (Game::new(rules, seed), player.factory().make(rules, seed));
        std::iter::from_fn(move || {
            let chosen = bot.choose(&View::new(&game, Evaluator::default())?).expect("a move");
            let (position, played) = (*game.position(), chosen.placement());
            game.play(chosen).expect("a legal move");
            Some(Sample { position, piece: played.piece(), played })
        })
    })
}
