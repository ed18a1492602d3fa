//! The estimates and the verdicts, on games whose right answer is known.

use serde_json::json;

use super::*;

#[test]
fn a_capped_game_is_no_death_and_makes_the_mean_a_lower_bound() {
    let sandbox = holding(&games("a", 0, [100, 200, 300, 999], 400));
    let bot = &sandbox.json("compare r.csv --json")["bots"][0];
    assert_eq!([&bot["games"], &bot["deaths"], &bot["capped"]], [4, 3, 1]);
    assert_eq!((&bot["mean_pieces"], &bot["mean_pieces_is_lower_bound"]), (&json!(250.0), &json!(true)));
    assert_eq!((&bot["median_pieces"], &bot["median_pieces_is_lower_bound"]), (&json!(250.0), &json!(false)));
    assert_near(&bot["pieces_per_death"], 333.3, 0.001);
    assert_near(&bot["expected_pieces"], 333.3, 0.001);
    assert_near(&bot["expected_lines"], 133.3, 0.001);
    let text = sandbox.ok("compare r.csv --metric pieces").stdout;
    assert!(text.contains("≥ 250") && text.contains("333.3"), "{text}");
}

#[test]
fn with_no_deaths_there_is_a_bound_and_never_an_estimate() {
    let bot = &compare(&games("a", 0, [9999; 50], 5000))["bots"][0];
    assert_eq!(
        [&bot["expected_lines"], &bot["expected_lines_high"], &bot["pieces_per_death"]],
        [&Value::Null; 3]
    );
    assert_near(&bot["expected_lines_low"], 50.0 * 4800.0 * 0.4 / 3.689, 0.001);
}

#[test]
fn a_failure_counts_as_a_death_and_is_reported() {
    let report =
        compare("a,r,0,2,0,0,crash\na,r,1,9,0,0,timeout\na,r,2,5,0,0,illegal_move\na,r,3,50,9,0,top_out\n");
    assert_eq!([&report["bots"][0]["deaths"], &report["bots"][0]["failures"]], [4, 3]);
    assert_says(&report["warnings"], "failed in 3 of 4 games");
}

#[test]
fn the_same_results_under_two_names_are_inconclusive() {
    for cap in [u64::MAX, 500] {
        let rows = ["a", "b"].map(|bot| games(bot, 0, exponential(100, 500.0, 1), cap));
        let pair = &compare(&rows.concat())["pairs"][0];
        assert_eq!((&pair["verdict"], &pair["ratio"]), (&json!("inconclusive"), &json!(1.0)));
        assert_says(&pair["reason"], "same on every seed");
    }
}

#[test]
fn twenty_pairs_all_won_by_one_bot_say_that_it_is_better_whatever_the_margins() {
    let margins: [fn(u64) -> u64; 3] = [|_| 5, |i| 100 * i, |i| if i == 7 { 1_000_000 } else { 5 }];
    for margin in margins {
        let (winner, loser) =
            (finished("w", (1..=20).map(|i| 500 * i + margin(i))), finished("l", (1..=20).map(|i| 500 * i)));
        assert_eq!(compare(&format!("{winner}{loser}"))["pairs"][0]["verdict"], "a");
        let pair = &compare(&format!("{loser}{winner}"))["pairs"][0];
        assert_eq!([&pair["a"], &pair["b"], &pair["verdict"], &pair["test"]], ["l", "w", "b", "paired"]);
        assert_says(&pair["reason"], "w is better than l");
    }
}

#[test]
fn games_on_other_seeds_are_not_paired() {
    let rows =
        finished("a", exponential(200, 900.0, 1)) + &games("b", 1000, exponential(150, 450.0, 1), u64::MAX);
    let pair = &compare(&rows)["pairs"][0];
    assert_eq!([&pair["test"], &pair["verdict"]], ["unpaired", "a"]);
    assert_near(&pair["ratio"], 2.0, 0.01);
}

#[test]
fn one_game_each_is_inconclusive_with_the_reason() {
    for cap in [u64::MAX, 5000] {
        let pair = &compare(&(games("a", 0, [9000], cap) + &finished("b", [20])))["pairs"][0];
        assert_eq!(pair["verdict"], "inconclusive");
        assert_says(&pair["reason"], "One game");
    }
}

#[test]
fn bots_that_never_died_get_no_verdict_on_lines_but_may_on_score() {
    let row = |seed| {
        format!("a,r,{seed},1000,399,{},piece_limit\nb,r,{seed},1000,390,{seed},piece_limit\n", 900 + seed)
    };
    let sandbox = holding(&(0..100).map(row).collect::<String>());
    let report = sandbox.json("compare r.csv --json");
    assert_eq!(
        (&report["pairs"][0]["verdict"], each(&report["bots"], "rank")),
        (&json!("inconclusive"), json!([1, 1]))
    );
    assert_says(&report["pairs"][0]["reason"], "Neither bot died");
    assert_eq!(sandbox.json("compare r.csv --json --metric SCORE")["pairs"][0]["verdict"], "a");
}

#[test]
fn a_bot_that_never_died_beats_one_that_often_did_by_at_least_some_ratio() {
    let report =
        compare(&(games("a", 0, exponential(30, 2000.0, 1), 5000) + &games("b", 0, [9999; 30], 5000)));
    let pair = &report["pairs"][0];
    assert_eq!([&pair["verdict"], &pair["test"]], ["b", "survival"]);
    assert!(pair["ratio"].is_null() && pair["ratio_high"].as_f64().unwrap() < 0.1);
    assert_eq!(each(&report["bots"], "rank"), json!([2, 1]));
}

#[test]
fn different_caps_are_fine_for_survival_but_not_for_means() {
    // The better bot has the lower cap, and so the lower mean.
    let rows = games("a", 0, exponential(1000, 4000.0, 1), 1000)
        + &games("b", 0, exponential(1000, 2000.0, 7), 9000);
    let sandbox = holding(&rows);
    let report = sandbox.json("compare r.csv --json");
    assert_eq!(report["pairs"][0]["verdict"], "a");
    assert_near(&report["pairs"][0]["ratio"], 2.0, 0.02);
    assert_says(&report["warnings"], "different caps");
    let by_score = &sandbox.json("compare r.csv --json --metric score")["pairs"][0];
    assert_eq!((&by_score["verdict"], &by_score["ratio"]), (&json!("inconclusive"), &Value::Null));
    assert_says(&by_score["reason"], "different caps");
}

#[test]
fn the_games_that_an_inconclusive_verdict_asks_for_settle_it() {
    let pair = |count| {
        let rows =
            finished("a", exponential(count, 1100.0, 1)) + &finished("b", exponential(count, 1000.0, 37));
        compare(&rows)["pairs"][0].clone()
    };
    let first = pair(100);
    let more = first["more_games"].as_u64().unwrap();
    assert!(first["verdict"] == "inconclusive" && (1000..2500).contains(&more), "{first}");
    assert_says(&first["reason"], "more games");
    assert_eq!(pair(100 + more)["verdict"], "a");
}

#[test]
fn a_narrow_verdict_does_not_survive_the_correction_for_many_pairs() {
    let two = finished("a", [200; 6]) + &finished("b", [100; 6]);
    assert_eq!(compare(&two)["pairs"][0]["verdict"], "a");
    let pair = &compare(&(two + &finished("c", [90, 210, 90, 210, 90, 210])))["pairs"][0];
    assert_eq!(
        [&pair["verdict"], &pair["p"], &pair["p_corrected"]],
        [&json!("inconclusive"), &json!(0.03125), &json!(0.09375)]
    );
}

#[test]
fn survival_curves_that_cross_after_the_cap_give_no_verdict() {
    let ageing = games("a", 0, (600..1000).chain([9999; 600]), 1000);
    let risky = games("b", 0, [10; 500].into_iter().chain([900; 5]).chain([9999; 495]), 1000);
    let pair = &compare(&(ageing + &risky))["pairs"][0];
    assert_eq!([&pair["verdict"], &pair["inconclusive_reason"]], ["inconclusive", "hidden_by_cap"]);
    assert_says(&pair["reason"], "Raise --max-pieces");
}

#[test]
fn a_short_cap_and_an_unsteady_rate_are_warned_of() {
    let warnings = |lengths: Vec<u64>, cap| compare(&games("a", 0, lengths, cap))["warnings"].clone();
    let after_opening = || exponential(2000, 1000.0, 1).map(|length| length + 50).collect();
    assert_eq!(warnings(after_opening(), 2000), json!([]));
    assert_says(&warnings(after_opening(), 200), "cap is too short");
    assert_says(&warnings(vec![9999; 100], 100), "cap is too short");
    let mixture = exponential(500, 100.0, 1).chain(exponential(500, 9000.0, 1)).collect();
    assert_says(&warnings(mixture, 2000), "it falls");
    let ageing = exponential(1000, 4e6, 1).map(u64::isqrt).collect();
    assert_says(&warnings(ageing, 2000), "it rises");
}

#[test]
fn fail_if_worse_fails_only_when_a_bot_is_shown_worse_than_the_first() {
    let [good, twin, bad] =
        [("good", 200), ("twin", 200), ("bad", 100)].map(|(bot, length)| finished(bot, [length; 20]));
    holding(&format!("{good}{twin}{bad}")).fails(
        "compare r.csv --fail-if-worse",
        1,
        "bad is worse than good",
    );
    holding(&format!("{good}{bad}")).ok("compare r.csv");
    for passing in [format!("{bad}{good}"), format!("{good}{twin}"), good] {
        holding(&passing).ok("compare r.csv --fail-if-worse");
    }
}

#[test]
fn a_gate_that_cannot_fail_warns_and_can_be_made_to_fail() {
    let nobody_died = games("a", 0, [9999; 50], 1000) + &games("b", 0, [9999; 50], 1000);
    let too_few = finished("a", [300; 3]) + &finished("b", [200; 3]);
    for rows in [nobody_died, too_few, finished("a", [300; 9])] {
        let sandbox = holding(&rows);
        assert!(sandbox.ok("compare r.csv --fail-if-worse").stdout.contains("--fail-if-worse cannot fail"));
        assert_says(
            &sandbox.json("compare r.csv --fail-if-worse --json")["warnings"],
            "--fail-if-untestable",
        );
        let strict = sandbox.run("compare r.csv --fail-if-worse --fail-if-untestable");
        assert!(!strict.stdout.contains("--fail-if-untestable"));
        sandbox.fails("compare r.csv --fail-if-worse --fail-if-untestable", 1, "error: the");
    }
    let close = finished("a", exponential(50, 900.0, 1)) + &finished("b", exponential(50, 880.0, 7));
    holding(&close).ok("compare r.csv --fail-if-worse --fail-if-untestable");
}

#[test]
fn degenerate_games_give_no_nan_and_no_panic_in_any_report() {
    let most = u64::MAX;
    let shapes = [
        (0, 0, "top_out"),
        (0, 0, "piece_limit"),
        (7, 0, "crash"),
        (most, most, "top_out"),
        (most, most, "piece_limit"),
    ];
    // A bot for each shape with one game, and for each two shapes with twelve games of both.
    let mut rows = String::new();
    for (i, first) in shapes.iter().enumerate() {
        rows += &format!("one{i},r,{most},{},{1},{1},{2}\n", first.0, first.1, first.2);
        for (j, second) in shapes.iter().enumerate().skip(i) {
            for (seed, (pieces, lines, end)) in [first, second].repeat(12).into_iter().enumerate() {
                rows += &format!("two{i}{j},r,{seed},{pieces},{lines},{lines},{end}\n");
            }
        }
    }
    let zeros = finished("a", [0; 9]) + &finished("b", [0; 9]);
    for sandbox in [holding(&rows), holding(&zeros), holding(&games("a", 0, [5], 1))] {
        for metric in ["lines", "score", "pieces"] {
            let text = sandbox.ok(&format!("compare r.csv --metric {metric} --html r.html")).stdout
                + &sandbox.read("r.html");
            assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        }
    }
}
