//! A verdict never disagrees with the ranking, with its p-value or with its interval.

use super::*;
use crate::compare::{InconclusiveReason, Verdict};

fn pick<T: Copy>(choices: &[T], random: &mut Random) -> T {
    choices[random.below(choices.len() as u32) as usize]
}

/// From two to five bots of any shape and strength. Some have their own cap, number of games or seeds.
fn random_bots(random: &mut Random) -> Vec<Bot> {
    let (caps, sizes) = ([UNCAPPED, UNCAPPED, 5 * MEAN, MEAN, MEAN / 10, 15], [1, 2, 5, 7, 12, 40, 150]);
    let (cap, games) = (pick(&caps, random), pick(&sizes, random));
    let bot = |_| {
        let bot =
            Bot::new(pick(&SHAPES, random), games, cap).stronger(pick(&[0.05, 1.0, 1.3, 2.0, 30.0], random));
        match random.below(10) {
            0 => Bot { cap: pick(&caps, random), ..bot },
            1 => Bot { games: pick(&sizes, random), first_seed: 3, ..bot },
            _ => bot,
        }
    };
    let count = 2 + (cap ^ games) % 4;
    (0..count).map(bot).collect()
}

#[test]
fn a_verdict_agrees_with_the_ranking_the_p_value_and_the_interval() {
    let (mut random, mut decided, mut undecided) = (Random::new(1), 0, 0);
    for _ in 0..trials(2000) {
        let bots = random_bots(&mut random);
        let metrics = pick(&[&Metric::BASIC[..], &Metric::ALL], &mut random);
        let (metric, sequential) = (pick(metrics, &mut random), random.below(4) == 0);
        let has_goal = random.below(3) == 0;
        let comparison = metrics::play(&bots, metric, has_goal, sequential, &mut random).finish().unwrap();
        let is_race = has_goal && metric.is_survival();
        assert_eq!(comparison.higher_is_better(), !is_race && metric != Metric::PeakHeight);
        let (greater, less) =
            if comparison.higher_is_better() { (Verdict::A, Verdict::B) } else { (Verdict::B, Verdict::A) };
        let best: Vec<_> = comparison.best().iter().map(|bot| bot.name.as_str()).collect();
        assert_eq!(best[0], comparison.ranking()[0].name);
        for pair in comparison.pairs() {
            let [a, b] = pair.bots.map(|bot| &comparison.bots()[bot]);
            let (low, high) = (pair.ratio.low.unwrap_or(0.0), pair.ratio.high.unwrap_or(f64::INFINITY));
            assert_eq!(pair.verdict == greater, low > 1.0, "{pair:?} of {bots:?}");
            assert_eq!(pair.verdict == less, high < 1.0, "{pair:?} of {bots:?}");
            assert_eq!(pair.winner().is_some(), pair.p_corrected.is_some_and(|p| p <= 0.05), "{pair:?}");
            if [&a.name, &b.name].iter().any(|name| *name == best[0]) {
                assert_eq!(pair.winner().is_none(), best.contains(&&*a.name) && best.contains(&&*b.name));
            }
            if is_race && a.finished == 0 {
                assert!(a.rank >= b.rank && a.ranked_by.value.is_none(), "{pair:?} of {bots:?}");
            }
            match pair.verdict {
                Verdict::A => assert!(a.rank < b.rank, "{pair:?} of {bots:?}"),
                Verdict::B => assert!(b.rank < a.rank, "{pair:?} of {bots:?}"),
                Verdict::Inconclusive(InconclusiveReason::TooFewGames) => {
                    assert_eq!((low, high), (0.0, f64::INFINITY))
                }
                Verdict::Inconclusive(_) => {}
            }
            if let Some(ratio) = pair.ratio.value {
                let shown = a.ranked_by.value.unwrap() / b.ranked_by.value.unwrap();
                assert!((ratio - shown).abs() <= 1e-9 * shown, "{pair:?} of {bots:?}");
                assert!(low <= ratio * (1.0 + 1e-9) && ratio <= high * (1.0 + 1e-9), "{pair:?} of {bots:?}");
            }
            *(if pair.winner().is_some() { &mut decided } else { &mut undecided }) += 1;
        }
    }
    assert!(decided > 200 && undecided > 200, "{decided} and {undecided}");
}

#[test]
fn a_sequential_verdict_is_withdrawn_when_later_games_contradict_it() {
    let mut tally = Tally::of_bots(vec![Identity::default(); 2], Metric::Pieces).sequential();
    let mut verdict_after = |seeds: std::ops::Range<u64>, lives: [u64; 2]| {
        for seed in seeds {
            for (bot, pieces) in lives.into_iter().enumerate() {
                tally.add_game(
                    bot,
                    Game { seed, pieces, lines: 0, score: 0, end: End::TopOut, extras: Extras::default() },
                );
                tally.look();
            }
        }
        (tally.judge().1[0].verdict, tally.is_decided())
    };
    assert_eq!(verdict_after(0..40, [600, 300]), (Verdict::A, true));
    assert!(matches!(verdict_after(40..44, [600, 4000]), (Verdict::Inconclusive(_), false)));
    assert_eq!(verdict_after(44..200, [600, 4000]).0, Verdict::B);
}
