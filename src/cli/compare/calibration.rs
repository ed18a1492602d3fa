//! Simulations of whole comparisons whose truth is known, to show that the error rates are as stated.
//!
//! They are seeded, so they cannot fail by chance. `docs/internals/statistics.md` has their output for
//! `TRIALS=10000`.

use super::comparison::Comparison;
use super::game::{Game, Metric};
use super::matchup::{Doubt, Verdict};
use super::standing::Entrant;
use super::tally::Tally;
use crate::engine::Random;
use crate::results::End;
use crate::stats::Estimate;

const UNCAPPED: u64 = u64::MAX;

/// A model bot: safe for 20 to 60 pieces, and then dying at a steady rate.
#[derive(Clone, Copy)]
struct Model {
    tail: f64,
    cap: u64,
    games: u64,
    first_seed: u64,
}

fn bot(games: u64, cap: u64) -> Model {
    Model { tail: 1000.0, cap, games, first_seed: 0 }
}

impl Model {
    fn apart(self) -> Self {
        Self { first_seed: 1 << 32, ..self }
    }

    fn stronger(self, factor: f64) -> Self {
        Self { tail: self.tail * factor, ..self }
    }

    /// A board holds 70 cells at a death and 20 at the cap.
    fn play(&self, seed: u64, random: &mut Random) -> Game {
        let life = 20 + u64::from(random.below(41)) + (-self.tail * (1.0 - random.fraction()).ln()) as u64;
        let (pieces, cells, end) =
            if life > self.cap { (self.cap, 20, End::PieceLimit) } else { (life, 70, End::TopOut) };
        let lines = (4 * pieces - cells) / 10;
        Game { seed, pieces, lines, score: 100 * lines + u64::from(random.below(500)), end }
    }

    /// Rounding down takes half a piece, and 0.4 of a line.
    fn expected_lines(&self) -> f64 {
        0.4 * (40.0 + self.tail - 0.5) - 7.0 - 0.4
    }

    fn median_lines(&self) -> f64 {
        (0.4 * (40.0 + self.tail * 2_f64.ln()) - 7.0).floor()
    }
}

fn compare(bots: &[Model], metric: Metric, sequential: bool, random: &mut Random) -> Comparison {
    let tally = Tally::new(vec![Entrant::default(); bots.len()], metric);
    let mut tally = if sequential { tally.sequential() } else { tally };
    let mut turns: Vec<_> = (0..bots.len())
        .flat_map(|bot| (0..bots[bot].games).map(move |game| (bots[bot].first_seed + game, bot)))
        .collect();
    turns.sort();
    for (seed, bot) in turns {
        tally.add_game(bot, bots[bot].play(seed, random));
        if tally.is_decided() {
            break;
        }
    }
    tally.finish().unwrap()
}

/// Prints the share of trials in which `happens`, and checks it with room for the trials' own noise.
fn check(what: &str, [least, most]: [f64; 2], mut happens: impl FnMut(&mut Random) -> bool) {
    let trials = std::env::var("TRIALS").map_or(400, |trials| trials.parse().unwrap());
    let mut random = Random::new(1);
    let share = (0..trials).filter(|_| happens(&mut random)).count() as f64 / f64::from(trials);
    println!("{:5.1}%  {what}", 100.0 * share);
    let noise = |rate: f64| 3.0 * (rate * (1.0 - rate) / f64::from(trials)).sqrt();
    assert!((least - noise(least)..=most + noise(most)).contains(&share), "{what}: {share}");
}

fn check_coverage(what: &str, bots: &[Model], truth: f64, figure: fn(&Comparison) -> Estimate) {
    check(what, [0.93, 0.98], |random| {
        let Estimate { low, high, .. } = figure(&compare(bots, Metric::Lines, false, random));
        low.is_none_or(|low| low <= truth) && high.is_none_or(|high| truth <= high)
    });
}

fn has_verdict(comparison: &Comparison) -> bool {
    comparison.matchups.iter().any(|pair| matches!(pair.verdict, Verdict::Better(_)))
}

#[test]
fn intervals_of_one_bot_cover_the_truth() {
    for games in [20, 200] {
        let model = bot(games, UNCAPPED);
        check_coverage(&format!("mean, {games} games"), &[model], model.expected_lines(), |c| {
            c.bots[0].expected_lines
        });
        check_coverage(&format!("median, {games} games"), &[model], model.median_lines(), |c| {
            c.bots[0].series(Metric::Lines).median
        });
    }
    for (games, cap) in [(20, 1000), (200, 3000), (200, 1000), (2000, 200)] {
        let (what, model) = (format!("expected lines, {games} games, cap {cap}"), bot(games, cap));
        check_coverage(&what, &[model], model.expected_lines(), |c| c.bots[0].expected_lines);
    }
    let model = bot(100, 10_000).stronger(200.0);
    check_coverage("expected lines, about 5 deaths", &[model], model.expected_lines(), |c| {
        c.bots[0].expected_lines
    });
}

#[test]
fn intervals_of_ratios_cover_the_truth() {
    for (what, a, b) in [
        ("ratio, 20 pairs", bot(20, UNCAPPED), bot(20, UNCAPPED)),
        ("ratio, 200 pairs", bot(200, UNCAPPED), bot(200, UNCAPPED)),
        ("ratio, 100 and 200 unpaired", bot(100, UNCAPPED), bot(200, UNCAPPED).apart()),
        ("ratio, 200 games, cap 1000", bot(200, 1000), bot(200, 1000)),
        ("ratio, 200 games, caps 500 and 3000", bot(200, 500), bot(200, 3000)),
    ] {
        let a = a.stronger(1.5);
        check_coverage(what, &[a, b], a.expected_lines() / b.expected_lines(), |c| c.matchups[0].ratio);
    }
}

#[test]
fn equal_bots_are_seldom_called_different() {
    let strong = |games| bot(games, 10_000).stronger(200.0);
    for (what, metric, bots) in [
        ("10 pairs", Metric::Lines, vec![bot(10, UNCAPPED); 2]),
        ("200 pairs", Metric::Lines, vec![bot(200, UNCAPPED); 2]),
        ("10 and 300 unpaired", Metric::Lines, vec![bot(10, UNCAPPED), bot(300, UNCAPPED).apart()]),
        ("10 games, cap 1000", Metric::Lines, vec![bot(10, 1000); 2]),
        ("200 games, cap 1000", Metric::Lines, vec![bot(200, 1000); 2]),
        ("200 games, caps 300 and 3000", Metric::Lines, vec![bot(200, 300), bot(200, 3000)]),
        ("20 and 400 games, 5% die", Metric::Lines, vec![strong(20), strong(400)]),
        ("score, 200 pairs, cap 1000", Metric::Score, vec![bot(200, 1000); 2]),
        ("any of 10 bots, 50 games", Metric::Lines, vec![bot(50, UNCAPPED); 10]),
        ("any of 10 bots, 100 games, cap 1000", Metric::Lines, vec![bot(100, 1000); 10]),
    ] {
        check(&format!("false verdict, {what}"), [0.0, 0.055], |random| {
            has_verdict(&compare(&bots, metric, false, random))
        });
    }
}

#[test]
fn equal_bots_are_seldom_called_different_however_often_one_looks() {
    for (what, bots) in [
        ("uncapped", vec![bot(2000, UNCAPPED); 2]),
        ("cap 300", vec![bot(2000, 300); 2]),
        ("any of 4 bots", vec![bot(500, UNCAPPED); 4]),
    ] {
        check(&format!("false sequential verdict, {what}"), [0.0, 0.05], |random| {
            has_verdict(&compare(&bots, Metric::Lines, true, random))
        });
    }
}

#[test]
fn a_real_gap_is_found() {
    for (what, games, cap, sequential) in [
        ("270 pairs", 270, UNCAPPED, false),
        ("420 games, cap 1000", 420, 1000, false),
        ("sequentially within 620 pairs", 620, UNCAPPED, true),
    ] {
        let bots = [bot(games, cap).stronger(1.3), bot(games, cap)];
        check(&format!("30% gain found, {what}"), [0.75, 1.0], |random| {
            compare(&bots, Metric::Lines, sequential, random).matchups[0].verdict == Verdict::Better(0)
        });
    }
}

#[test]
fn the_games_asked_for_usually_settle_it() {
    check("30% gain found after 100 pairs and as many more as asked for", [0.6, 1.0], |random| {
        let mut play = |games| {
            let bots = [bot(games, UNCAPPED).stronger(1.3), bot(games, UNCAPPED)];
            compare(&bots, Metric::Lines, false, random).matchups[0].verdict
        };
        loop {
            if let Verdict::Inconclusive(Doubt::TooFewGames(more) | Doubt::TooClose(more)) = play(100) {
                return play((100 + more).min(2000)) == Verdict::Better(0);
            }
        }
    });
}

#[test]
fn a_steady_rate_under_a_long_cap_is_seldom_warned_of() {
    check("needless warning, 200 games, cap 1000", [0.0, 0.02], |random| {
        !compare(&[bot(200, 1000)], Metric::Lines, false, random).warnings.is_empty()
    });
}
