//! How many games it takes to find a real difference between exponential lifetimes.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal};

use super::*;
use crate::compare::Verdict;
use crate::stats::{ALPHA, Moments, student_critical};

/// The classical test of whether the first bot is better: the paired t test or a clean sweep, or the
/// log-rank test if any game was capped. Those are efficient here, but mislead for other shapes.
fn classical_test(games: &[[Game; 2]]) -> bool {
    if games.iter().flatten().all(|game| !game.is_censored()) {
        let mut differences = Moments::default();
        games.iter().for_each(|[a, b]| differences.add(a.lines as f64 - b.lines as f64));
        let count = games.len() as f64;
        let t = differences.mean() / (differences.variance() / count).sqrt();
        return t > student_critical(ALPHA, count - 1.0) || games.iter().all(|[a, b]| a.lines > b.lines);
    }
    let mut ends: Vec<_> = games
        .iter()
        .flat_map(|pair| [0, 1].map(|bot| (pair[bot].pieces, pair[bot].is_censored(), bot)))
        .collect();
    ends.sort_unstable();
    let (mut alive, mut spared, mut variance) = ([games.len() as f64; 2], 0.0, 0.0);
    for (_, _, bot) in ends.into_iter().filter(|(_, is_censored, _)| !is_censored) {
        let share = alive[0] / (alive[0] + alive[1]);
        spared += share - f64::from(bot == 0);
        variance += share * (1.0 - share);
        alive[bot] -= 1.0;
    }
    // With few deaths, the exact binomial test must agree.
    let deaths = alive.map(|alive| games.len() as f64 - alive);
    let (all, expected) = (deaths[0] + deaths[1], deaths[0] + spared);
    let exact = || Binomial::new(expected / all, all as u64).unwrap().cdf(deaths[0] as u64);
    spared > 1.96 * f64::sqrt(variance) && (expected.min(all - expected) >= 20.0 || exact() <= ALPHA / 2.0)
}

/// How many more games than the classical test ours needs for the same power, as a share. `games` give the
/// classical test a power of about 80%. Ours gets 10% more, and the rest is interpolated from the two powers.
fn extra_games(factor: f64, cap: u64, games: u64, trials: u32) -> f64 {
    let more = (games as f64 * 1.1).round() as u64;
    let bots = [Bot::exponential(more, cap).stronger(factor), Bot::exponential(more, cap)];
    let (mut random, mut found) = (Random::new(1), [0, 0]);
    for _ in 0..trials {
        let played: Vec<_> = (0..more).map(|seed| bots.map(|bot| bot.play(seed, &mut random))).collect();
        let mut tally = Tally::of_bots(vec![Identity::default(); 2], Metric::Lines);
        played.iter().for_each(|pair| (0..2).for_each(|bot| tally.add_game(bot, pair[bot])));
        found[0] += u32::from(classical_test(&played[..games as usize]));
        found[1] += u32::from(tally.judge().1[0].verdict == Verdict::A);
    }
    let powers = found.map(|found| f64::from(found) / f64::from(trials));
    let [classical, ours] = powers.map(|power| 1.96 + Normal::standard().inverse_cdf(power));
    let extra = more as f64 / games as f64 * (classical / ours).powi(2) - 1.0;
    println!(
        "{}, ratio {factor}, {games} games: {:+.0}% games (powers {powers:.3?})",
        describe(cap),
        100.0 * extra
    );
    extra
}

#[test]
fn the_fixed_test_needs_about_as_many_games_as_the_classical_ones() {
    for (factor, cap, games) in [(1.5, UNCAPPED, 100), (1.5, 3 * MEAN, 105)] {
        // Half of this limit is room for the noise of so few trials.
        assert!(extra_games(factor, cap, games, trials(500)) < 0.2);
    }
}

#[test]
#[ignore = "takes ten seconds when optimised"]
fn table_of_games_needed() {
    let mut passed = true;
    for (cap, sizes) in [
        (UNCAPPED, [470, 100, 36, 17, 11]),
        (5 * MEAN, [470, 98, 35, 16, 10]),
        (2 * MEAN, [540, 115, 42, 22, 13]),
        (MEAN, [750, 170, 65, 32, 19]),
        (MEAN / 2, [1250, 280, 110, 54, 32]),
    ] {
        for (factor, games) in [1.2, 1.5, 2.0, 3.0, 5.0].into_iter().zip(sizes) {
            let extra = extra_games(factor, cap, games, trials(4000));
            // With few games or a low cap, the allowances for a tail that the games cannot show cost more.
            let limit = match (games, cap) {
                (..35, _) => 0.7,
                (_, ..=MEAN) => 0.15,
                // One point of this is room for the noise of the trials.
                _ => 0.11,
            };
            passed &= extra < limit;
        }
    }
    assert!(passed);
}

#[test]
fn the_sequential_test_finds_a_real_difference() {
    let bots = [Bot::exponential(90, UNCAPPED).stronger(2.0), Bot::exponential(90, UNCAPPED)];
    check("twice the mean found within 90 seeds", [0.8, 1.0], |random| {
        verdicts(&bots, Metric::Lines, true, random)[0].verdict == Verdict::A
    });
}

#[test]
fn the_games_that_a_verdict_asks_for_usually_decide_it() {
    check("50% gain found after 40 pairs and as many more as asked for", [0.6, 1.0], |random| {
        let mut compare = |games| {
            let bots = [Bot::exponential(games, UNCAPPED).stronger(1.5), Bot::exponential(games, UNCAPPED)];
            verdicts(&bots, Metric::Lines, false, random).remove(0)
        };
        loop {
            if let Some(more) = compare(40).more_games {
                return compare((40 + more).min(500)).verdict == Verdict::A;
            }
        }
    });
}
