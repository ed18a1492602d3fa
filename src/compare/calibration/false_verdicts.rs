//! How often bots with equal means are called different, and how often the lower mean wins.

use super::*;
use crate::compare::Verdict;
use crate::compare::judge::judge;
use crate::compare::metric::Criterion;
use crate::compare::record::Record;
use crate::compare::sample::Sample;
use crate::compare::tally::SharedSeeds;
use crate::stats::Pairs;

/// The limits on the rate of false verdicts, and on the rate at which the lower mean wins.
const MAX_FALSE: f64 = 0.08;
const MAX_REVERSED: f64 = 0.05;

/// The highest rate among the pairs of shapes.
#[derive(Debug)]
struct Worst {
    rate: f64,
    shapes: [Shape; 2],
}

impl Worst {
    fn of(counts: &[([usize; 2], u32)], trials: u32) -> Self {
        let &(shapes, count) = counts.iter().max_by_key(|(_, count)| count).unwrap();
        Self { rate: f64::from(count) / f64::from(trials), shapes: shapes.map(|shape| SHAPES[shape]) }
    }

    fn is_within(&self, limit: f64, trials: u32) -> bool {
        self.rate <= limit + noise(limit, trials)
    }
}

impl std::fmt::Display for Worst {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.1}% {:?}", 100.0 * self.rate, self.shapes)
    }
}

/// Compares every shape with every shape that is `factor` times as strong, and finds the pair of shapes for
/// which each of `events` is most frequent. A trial's games are shared by all its pairs, to save time.
fn worst_fixed<const N: usize>(
    games: u64,
    cap: u64,
    factor: f64,
    trials: u32,
    events: [fn(&Pair) -> bool; N],
) -> [Worst; N] {
    let all = (0..SHAPES.len()).flat_map(|a| (0..SHAPES.len()).map(move |b| [a, b]));
    let shape_pairs: Vec<_> = all.filter(|[a, b]| factor != 1.0 || a <= b).map(|pair| (pair, 0)).collect();
    let mut counts = events.map(|_| shape_pairs.clone());
    let mut random = Random::new(games);
    for _ in 0..trials {
        let [first, second] = [1.0, factor].map(|factor| {
            SHAPES.map(|shape| sample(Bot::new(shape, games, cap).stronger(factor), &mut random))
        });
        for (index, &([a, b], _)) in shape_pairs.iter().enumerate() {
            let mut values = Pairs::default();
            first[a].1.iter().zip(&second[b].1).for_each(|(&a, &b)| values.add(a, b));
            let samples = [first[a].0.clone(), second[b].0.clone()];
            let pairs = judge(
                Criterion::new(Metric::Lines, false),
                false,
                &["", ""],
                &samples,
                &[SharedSeeds { bots: [0, 1], values }],
            );
            for (counts, event) in counts.iter_mut().zip(events) {
                counts[index].1 += u32::from(event(&pairs[0]));
            }
        }
    }
    counts.map(|counts| Worst::of(&counts, trials))
}

/// A bot's sample, and the lines of each of its games.
fn sample(bot: Bot, random: &mut Random) -> (Sample, Vec<f64>) {
    let games: Vec<_> = (0..bot.games).map(|seed| bot.play(seed, random)).collect();
    let mut record = Record::default();
    games.iter().for_each(|game| record.add(game, Metric::Lines));
    (Sample::new(&mut record, Metric::Lines), games.iter().map(|game| game.lines as f64).collect())
}

fn has_winner(pair: &Pair) -> bool {
    pair.winner().is_some()
}

/// A cap of twice the mean hides too much of a lognormal tail, so under such a cap the limits apply only to the
/// verdicts that are not marked as assuming a steady rate.
fn is_calibrated(cap: u64, [any, unmarked, reversed]: [Worst; 3], trials: u32) -> bool {
    unmarked.is_within(MAX_FALSE, trials)
        && (cap <= 2 * MEAN || any.is_within(MAX_FALSE, trials) && reversed.is_within(MAX_REVERSED, trials))
}

fn check_fixed(games: u64, cap: u64, trials: u32) -> bool {
    let [any, unmarked] = worst_fixed(
        games,
        cap,
        1.0,
        trials,
        [has_winner, |pair| has_winner(pair) && !pair.assumes_steady_rate],
    );
    let [reversed] = worst_fixed(games, cap, 1.1, trials, [|pair| pair.verdict == Verdict::A]);
    println!(
        "{}, {games} games: false {any}, unmarked {unmarked}, lower mean wins {reversed}",
        describe(cap)
    );
    is_calibrated(cap, [any, unmarked, reversed], trials)
}

#[test]
fn no_pair_of_shapes_gets_many_false_verdicts() {
    for (games, cap) in [(12, UNCAPPED), (50, UNCAPPED), (50, 3 * MEAN)] {
        assert!(check_fixed(games, cap, trials(100)));
    }
}

#[test]
fn many_capped_games_do_not_make_the_slow_start_of_a_lognormal_lifetime_a_verdict() {
    let bots = [Bot::exponential(1000, MEAN), Bot::new(Shape::Lognormal(1.0), 1000, MEAN)];
    let mut random = Random::new(1);
    let found =
        (0..30).filter(|_| has_winner(&verdicts(&bots, Metric::Lines, false, &mut random)[0])).count();
    assert!(found <= 4, "{found} of 30");
}

#[test]
#[ignore = "takes a minute when optimised"]
fn table_of_fixed_tests() {
    let mut passed = true;
    for cap in [UNCAPPED, 5 * MEAN, 2 * MEAN, MEAN] {
        for games in [6, 10, 20, 40, 100, 400, 1000] {
            passed &= check_fixed(games, cap, trials(1000));
        }
    }
    assert!(passed);
}

#[test]
#[ignore = "takes a minute when optimised"]
fn table_of_sequential_tests() {
    let (trials, mut passed) = (trials(250), true);
    for cap in [UNCAPPED, 5 * MEAN, 2 * MEAN] {
        let (mut any, mut unmarked, mut reversed) = (Vec::new(), Vec::new(), Vec::new());
        for shapes in (0..SHAPES.len()).flat_map(|b| (0..=b).map(move |a| [a, b])) {
            let (bots, mut random) = (shapes.map(|shape| Bot::new(SHAPES[shape], 500, cap)), Random::new(1));
            let pairs = (0..trials).flat_map(|_| verdicts(&bots, Metric::Lines, true, &mut random));
            let decided: Vec<_> = pairs.filter(has_winner).collect();
            let count = |event: fn(&&Pair) -> bool| decided.iter().filter(event).count() as u32;
            any.push((shapes, decided.len() as u32));
            unmarked.push((shapes, count(|pair| !pair.assumes_steady_rate)));
            // A bot with a lower mean wins less often than it does with an equal one.
            reversed.push((
                shapes,
                count(|pair| pair.verdict == Verdict::A).max(count(|pair| pair.verdict == Verdict::B)),
            ));
        }
        let [any, unmarked, reversed] = [any, unmarked, reversed].map(|counts| Worst::of(&counts, trials));
        println!(
            "{}, up to 500 seeds: false {any}, unmarked {unmarked}, for one side {reversed}",
            describe(cap)
        );
        passed &= is_calibrated(cap, [any, unmarked, reversed], trials);
    }
    assert!(passed);
}

#[test]
fn equal_exponential_bots_are_seldom_called_different() {
    let bot = Bot::exponential;
    let strong = |games| bot(games, 10_000).stronger(100.0);
    for (what, metric, bots) in [
        ("10 pairs", Metric::Lines, vec![bot(10, UNCAPPED); 2]),
        ("200 pairs", Metric::Lines, vec![bot(200, UNCAPPED); 2]),
        ("10 and 300 unpaired", Metric::Lines, vec![bot(10, UNCAPPED), bot(300, UNCAPPED).on_other_seeds()]),
        ("10 games, cap 2000", Metric::Lines, vec![bot(10, MEAN); 2]),
        ("200 games, cap 2000", Metric::Lines, vec![bot(200, MEAN); 2]),
        ("200 games, caps 600 and 6000", Metric::Lines, vec![bot(200, 600), bot(200, 6000)]),
        ("20 and 400 games, 5% die", Metric::Lines, vec![strong(20), strong(400)]),
        ("60 games, 5% die", Metric::Lines, vec![strong(60); 2]),
        ("score, 200 pairs, cap 2000", Metric::Score, vec![bot(200, MEAN); 2]),
        ("any of 10 bots, 50 games", Metric::Lines, vec![bot(50, UNCAPPED); 10]),
        ("any of 10 bots, 100 games, cap 2000", Metric::Lines, vec![bot(100, MEAN); 10]),
    ] {
        check(&format!("false verdict, {what}"), [0.0, 0.055], |random| {
            verdicts(&bots, metric, false, random).iter().any(has_winner)
        });
    }
}

#[test]
fn equal_bots_are_seldom_called_different_however_often_one_looks() {
    let shaped = |shape| Bot::new(shape, 120, UNCAPPED);
    for (what, bots) in [
        ("exponential, cap 600", vec![Bot::exponential(120, 600); 2]),
        ("constant against lognormal", vec![shaped(Shape::Constant), shaped(Shape::Lognormal(2.0))]),
        ("any of 3 bots", vec![shaped(Shape::Exponential); 3]),
    ] {
        check(&format!("false sequential verdict, {what}"), [0.0, 0.05], |random| {
            verdicts(&bots, Metric::Lines, true, random).iter().any(has_winner)
        });
    }
}

#[test]
fn a_steady_bot_seldom_beats_one_with_twice_its_mean_that_mostly_dies_early() {
    for (games, sequential) in [(10, false), (25, false), (40, false), (100, true)] {
        let steady = Bot { mean: 75.0, ..Bot::new(Shape::Constant, games, UNCAPPED) };
        let bots = [steady, Bot { shape: Shape::EarlyOrConstant, ..steady.stronger(2.0) }];
        check(
            &format!("half the mean wins, {games} games, sequential {sequential}"),
            [0.0, 0.03],
            |random| verdicts(&bots, Metric::Pieces, sequential, random)[0].verdict == Verdict::A,
        );
    }
}
