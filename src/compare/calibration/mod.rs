//! Simulations of whole comparisons whose truth is known, to show that the error rates are as stated.
//!
//! They are seeded, so they cannot fail by chance. The ignored tests print the tables of
//! `docs/internals/statistics.md`, which has the command.

mod agreement;
mod coverage;
mod false_verdicts;
mod metrics;
mod power;

use super::Metric;
use super::game::{Extras, Game};
use super::identity::{Identity, RuleFacts};
use super::metric::Criterion;
use super::{Pair, Tally};
use crate::engine::Random;
use crate::results::End;

const UNCAPPED: u64 = u64::MAX;

/// The mean pieces of a simulated bot, unless a test changes it.
const MEAN: u64 = 2000;

/// The distribution of a bot's lifetime.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    /// Safe for 20 to 60 pieces, and then dying at a steady rate, as real bots do.
    Exponential,
    /// Normal, with a standard deviation of a tenth of the mean.
    Constant,
    /// Lost after 20 to 40 pieces in 90% of the games, and nearly constant in the rest.
    EarlyOrConstant,
    /// The same, but exponential in the rest.
    EarlyOrExponential,
    /// With this standard deviation of the logarithm.
    Lognormal(f64),
    /// Weibull with a shape of 3: the death rate grows with the square of the time.
    Rising,
}

const SHAPES: [Shape; 8] = [
    Shape::Exponential,
    Shape::Constant,
    Shape::EarlyOrConstant,
    Shape::EarlyOrExponential,
    Shape::Lognormal(1.0),
    Shape::Lognormal(1.5),
    Shape::Lognormal(2.0),
    Shape::Rising,
];

#[derive(Clone, Copy, Debug)]
struct Bot {
    shape: Shape,
    mean: f64,
    cap: u64,
    games: u64,
    first_seed: u64,
}

impl Bot {
    fn new(shape: Shape, games: u64, cap: u64) -> Self {
        Self { shape, mean: MEAN as f64, cap, games, first_seed: 0 }
    }

    fn exponential(games: u64, cap: u64) -> Self {
        Self::new(Shape::Exponential, games, cap)
    }

    fn on_other_seeds(self) -> Self {
        Self { first_seed: 1 << 32, ..self }
    }

    fn stronger(self, factor: f64) -> Self {
        Self { mean: self.mean * factor, ..self }
    }

    fn lifetime(&self, random: &mut Random) -> f64 {
        let (mean, uniform) = (self.mean, random.fraction());
        let exponential = -(1.0 - random.fraction()).ln();
        let normal = (2.0 * exponential).sqrt() * (std::f64::consts::TAU * random.fraction()).cos();
        let long_game = (mean - 0.9 * 30.0) / 0.1;
        match self.shape {
            Shape::Exponential => 20.0 + 40.0 * uniform + (mean - 40.0) * exponential,
            Shape::Constant => mean * (1.0 + 0.1 * normal),
            Shape::EarlyOrConstant | Shape::EarlyOrExponential if uniform < 0.9 => {
                20.0 + 20.0 * uniform / 0.9
            }
            Shape::EarlyOrConstant => long_game * (1.0 + 0.1 * normal),
            Shape::EarlyOrExponential => long_game * exponential,
            Shape::Lognormal(sigma) => mean * (sigma * normal - sigma * sigma / 2.0).exp(),
            Shape::Rising => mean * exponential.cbrt() / 0.892_979_5,
        }
    }

    /// The board holds 70 cells at a death and 20 at the cap.
    fn play(&self, seed: u64, random: &mut Random) -> Game {
        let life = self.lifetime(random).round() as u64;
        let (pieces, cells, end) =
            if life > self.cap { (self.cap, 20, End::PieceLimit) } else { (life, 70, End::TopOut) };
        let lines = (4 * pieces).saturating_sub(cells) / 10;
        Game {
            seed,
            pieces,
            lines,
            score: 100 * lines + u64::from(random.below(500)),
            end,
            extras: Extras::default(),
        }
    }

    /// Rounding down takes 0.4 of a line.
    fn expected_lines(&self) -> f64 {
        0.4 * self.mean - 7.0 - 0.4
    }
}

/// Plays the bots' games in the order of a run, and stops when a sequential test has decided.
fn play(bots: &[Bot], metric: Metric, sequential: bool, random: &mut Random) -> Tally {
    play_with(bots, Criterion::new(metric, false), sequential, random, Bot::play)
}

fn play_with(
    bots: &[Bot],
    criterion: Criterion,
    sequential: bool,
    random: &mut Random,
    play_game: impl Fn(&Bot, u64, &mut Random) -> Game,
) -> Tally {
    let rules = RuleFacts { has_goal: criterion.has_goal, ..RuleFacts::default() };
    let identity = |bot| Identity { name: format!("bot {bot}"), rules, ..Identity::default() };
    let tally = Tally::of_bots((0..bots.len()).map(identity).collect(), criterion.metric);
    let mut tally = if sequential { tally.sequential() } else { tally };
    let mut turns: Vec<_> = (0..bots.len())
        .flat_map(|bot| (0..bots[bot].games).map(move |game| (bots[bot].first_seed + game, bot)))
        .collect();
    turns.sort();
    for (seed, bot) in turns {
        tally.add_game(bot, play_game(&bots[bot], seed, random));
        tally.look();
        if tally.is_decided() {
            break;
        }
    }
    tally
}

fn verdicts(bots: &[Bot], metric: Metric, sequential: bool, random: &mut Random) -> Vec<Pair> {
    play(bots, metric, sequential, random).judge().1
}

/// The number of simulated comparisons per rate: the environment's `TRIALS`, or else `usual`.
fn trials(usual: u32) -> u32 {
    std::env::var("TRIALS").map_or(usual, |trials| trials.parse().unwrap())
}

/// Three standard errors of a rate that was measured in this many trials.
fn noise(rate: f64, trials: u32) -> f64 {
    3.0 * (rate * (1.0 - rate) / f64::from(trials)).sqrt()
}

/// Prints the share of trials in which `happens`, and checks it with room for the trials' own noise.
fn check(what: &str, [least, most]: [f64; 2], mut happens: impl FnMut(&mut Random) -> bool) {
    let (trials, mut random) = (trials(300), Random::new(1));
    let share = (0..trials).filter(|_| happens(&mut random)).count() as f64 / f64::from(trials);
    println!("{:5.1}%  {what}", 100.0 * share);
    assert!((least - noise(least, trials)..=most + noise(most, trials)).contains(&share), "{what}: {share}");
}

fn describe(cap: u64) -> String {
    if cap == UNCAPPED { "no cap".to_owned() } else { format!("cap {cap}") }
}
