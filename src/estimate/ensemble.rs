//! A weighted ensemble: one endless game, simulated as many copies whose weights sum to 1.
//!
//! Each danger level has a target weight, which is smaller for rarer levels. Each step does three things:
//!
//! 1. A copy that is well above the target of its level is split into equal parts.
//! 2. Two copies on one level that are well below the target are merged. One of them, chosen in
//!    proportion to its weight, continues with the weight of both.
//! 3. Every copy plays its own random piece. A copy that dies starts a new game.
//!
//! Splitting and merging do not change the expected weight on any position. So the expected counts are
//! those of one ordinary game, and the levels and targets affect only the variance.

use super::counts::WeightedCounts;
use super::full_games::FullGames;
use super::levels::Levels;
use super::packed_games::{Batch, PackedGames};
use super::resampler::{Resampler, Walker};
use super::simulator::Simulator;
use crate::engine::{Game, Random, Rules};
use crate::run::play::Stop;

/// The target weight of a level is its tail probability divided by this.
const COPIES_PER_LEVEL: f64 = 4.0;
/// The pilot's tail probabilities count as much as this many steps of the ensemble itself.
const PILOT_STEPS: f64 = 1000.0;
const STEPS_BETWEEN_TARGET_UPDATES: u64 = 4;

/// The steps after which the empty starting board no longer matters: enough pieces to fill it 12 times.
pub(super) fn burn_in_steps(rules: &Rules) -> u64 {
    (3 * rules.width() * rules.height()) as u64
}

enum Games<'r> {
    Full(FullGames<'r>),
    Packed(PackedGames),
}

pub(super) struct Ensemble<'r> {
    levels: Levels,
    walkers: Vec<Walker>,
    games: Games<'r>,
    /// For each level, the weight that has been on it, summed over the steps.
    visits: Vec<f64>,
    /// For each level, the reciprocal of its target weight.
    density: Vec<f64>,
    resampler: Resampler,
    pub steps: u64,
    pub counts: WeightedCounts,
}

/// Steps each ensemble with its simulator for as long as `should_continue` is true of the pair.
///
/// Ensembles of packed games advance in step, so that the kernel gets the boards of all of them at once.
pub(super) fn advance<'r>(
    pairs: &mut [(&mut Ensemble<'r>, &mut Simulator<'r>)],
    should_continue: &dyn Fn(&Ensemble<'r>, &Simulator<'r>) -> bool,
) -> Result<(), Stop> {
    let mut batch = match pairs {
        [(Ensemble { games: Games::Packed(_), .. }, first), ..] => Some(Batch::new(
            first.setup,
            pairs.iter().filter_map(|(_, simulator)| simulator.weights).collect(),
        )),
        _ => None,
    };
    let mut active: Vec<_> = pairs.iter_mut().enumerate().collect();
    loop {
        active.retain(|(_, (ensemble, simulator))| should_continue(ensemble, simulator));
        if active.is_empty() {
            return Ok(());
        }
        for (player, (ensemble, simulator)) in &mut active {
            simulator.check_cancelled()?;
            ensemble.resample(&mut simulator.random);
            let Ensemble { games, walkers, levels, counts, .. } = ensemble;
            match games {
                Games::Full(games) => games.step(walkers, levels, counts, simulator)?,
                Games::Packed(games) => {
                    games.submit(walkers, simulator, *player, batch.as_mut().expect("all games are packed"));
                }
            }
        }
        let Some(batch) = &mut batch else { continue };
        batch.play();
        for (_, (ensemble, simulator)) in &mut active {
            if let Ensemble { games: Games::Packed(games), walkers, levels, counts, .. } = ensemble {
                games.collect(walkers, levels, counts, simulator, batch);
            }
        }
        batch.clear();
    }
}

impl<'r> Ensemble<'r> {
    /// One new game, which has all the weight. It may be `packed` only if the bot has a batch form.
    pub fn new(rules: &'r Rules, levels: &Levels, seed: u64, packed: bool) -> Self {
        let games = if packed {
            Games::Packed(PackedGames::new(rules, seed))
        } else {
            Games::Full(FullGames::new(Game::new(rules, seed)))
        };
        Self {
            walkers: vec![Walker { slot: 0, level: 0, weight: 1.0 }],
            games,
            visits: vec![0.0; levels.count()],
            density: Vec::new(),
            resampler: Resampler::default(),
            levels: levels.clone(),
            steps: 0,
            counts: WeightedCounts::new(rules.height()),
        }
    }

    /// The part of a step that comes before the moves.
    fn resample(&mut self, random: &mut Random) {
        self.steps += 1;
        self.walkers.iter().for_each(|walker| self.visits[walker.level] += walker.weight);
        if self.steps % STEPS_BETWEEN_TARGET_UPDATES == 1 {
            self.update_targets();
        }
        self.resampler.split_and_merge(&mut self.walkers, &self.density, random);
    }

    /// For each level, the fraction of turns spent on it or above it, in the pilot and this game together.
    pub fn tail_probabilities(&self) -> Vec<f64> {
        let mut tails = self.levels.tail_probabilities.clone();
        let pilot_steps = if tails[0] > 0.0 { PILOT_STEPS } else { 0.0 };
        let mut visits_above = 0.0;
        for (tail, visits) in tails.iter_mut().zip(&self.visits).rev() {
            visits_above += visits;
            *tail = (*tail * pilot_steps + visits_above) / (pilot_steps + self.steps as f64);
        }
        tails
    }

    fn update_targets(&mut self) {
        let tails = self.tail_probabilities();
        // A level that has not been reached is treated like the highest one that has. A level that is
        // rarer than the last moves before a death gets no more effort than those moves do.
        let rarest = tails.iter().copied().rfind(|&tail| tail > 0.0).unwrap_or(1.0);
        let floor = rarest.max(2.0 * self.counts.deaths() / self.steps as f64).max(1e-300);
        self.density = tails.iter().map(|tail| COPIES_PER_LEVEL / tail.max(floor)).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::estimate::Setup;
    use crate::estimate::resampler::MAX_COPIES;
    use crate::{Cancel, Evaluator, Player, Registry};

    /// One ensemble for each player, after `steps` steps for the first and a few more for each later one.
    fn simulate<'r>(
        setup: Setup<'r>,
        players: &'r [Player],
        steps: u64,
        packed: bool,
    ) -> Vec<(Ensemble<'r>, u64)> {
        let (mut ensembles, mut simulators) = (Vec::new(), Vec::new());
        for (seed, player) in (0..).zip(players) {
            ensembles.push(Ensemble::new(setup.rules, &Levels::coarse(setup.rules), seed, packed));
            simulators.push(Simulator::new(setup, player.factory(), seed, &Cancel::new()));
        }
        let mut pairs: Vec<_> = ensembles.iter_mut().zip(&mut simulators).collect();
        for first in 0..pairs.len() {
            advance(&mut pairs[first..], &|ensemble, _| ensemble.steps < steps + 5 * first as u64).unwrap();
        }
        ensembles.into_iter().zip(simulators.iter().map(|simulator| simulator.pieces)).collect()
    }

    #[test]
    fn the_weights_sum_to_one_and_the_number_of_copies_is_limited() {
        let rules = Rules::preset("research").unwrap().with_size(10, 40).unwrap();
        let players = [Registry::builtin().find("dt20").unwrap()];
        let walkers = simulate(Setup::new(&rules), &players, 400, false).remove(0).0.walkers;
        assert!((walkers.iter().map(|walker| walker.weight).sum::<f64>() - 1.0).abs() < 1e-12);
        assert!(walkers.iter().any(|walker| walker.weight < 1e-7));
        assert!(walkers.len() < 4 * MAX_COPIES as usize);
    }

    #[test]
    fn packed_games_give_exactly_the_counts_of_full_games() {
        let players =
            ["dt20", "lee", "dellacherie:holes=1"].map(|spec| Registry::builtin().find(spec).unwrap());
        for rules in [
            "research:height=7",
            "classic",
            "classic:height=5,randomizer=bag,preview=3",
            "research:height=10,randomizer=nes",
            "classic:height=4,randomizer=history",
            "sz",
        ] {
            let rules = &Rules::find(rules).unwrap();
            let summary = |setup, packed| -> Vec<_> {
                let ensembles = simulate(setup, &players, 100, packed).into_iter();
                ensembles.map(|(ensemble, pieces)| (ensemble.counts, ensemble.visits, pieces)).collect()
            };
            let full = summary(Setup::new(rules), false);
            assert!(full[2].0.deaths() > 0.0);
            for evaluator in Evaluator::available().filter(|evaluator| evaluator.name() != "scalar") {
                let setup = Setup { evaluator, ..Setup::new(rules) };
                assert_eq!(summary(setup, true), full, "{} on {}", rules.name(), evaluator.name());
            }
        }
    }
}
