//! Lifetimes that are not exponential, and rules under which nothing may be extrapolated.

use super::*;

#[test]
fn a_steady_bot_and_an_exponential_one_with_about_the_same_mean_are_inconclusive() {
    let games = include_str!("../../data/compare/steady-against-exponential.csv");
    let pair = &Sandbox::new().write("r.csv", games).json("compare r.csv --json")["pairs"][0];
    assert!(pair["verdict"] == "inconclusive" && pair["p"].as_f64() > Some(0.05), "{pair}");
    assert!(pair["ratio_low"].as_f64() < Some(1.0) && pair["ratio_high"].as_f64() > Some(1.0), "{pair}");
}

#[test]
fn a_bot_that_wins_most_seeds_but_has_the_lower_mean_never_wins() {
    let pair = |count: u64| {
        let skew = (1..=count).map(|game| if game % 30 > 26 { 1200 } else { 5 });
        compare(&(finished("steady", (0..count).map(|_| 60)) + &finished("skew", skew)))["pairs"][0].clone()
    };
    let early = pair(25);
    assert_eq!(early["inconclusive_reason"], "too_few_games_for_rare_long_ones");
    assert!(early["ratio_low"].is_null() && early["more_games"] == 11, "{early}");
    assert_eq!([&pair(60)["verdict"], &pair(600)["verdict"]], ["inconclusive", "b"]);
}

#[test]
fn a_heavy_tail_gets_a_warning_and_no_verdict_from_the_games_that_it_lacks() {
    // The log-logistic distribution with a shape of 1.1 has a mean of 10 times its median.
    let heavy = (0..60)
        .map(|i| (f64::from(i) + 0.5) / 60.0)
        .map(|u| (300.0 * (u / (1.0 - u)).powf(1.0 / 1.1)) as u64);
    let report = compare(&(finished("heavy", heavy) + &finished("steady", [3000; 60])));
    assert!(report["pairs"][0]["ratio"].as_f64() < Some(0.5));
    assert_eq!(report["pairs"][0]["verdict"], "inconclusive");
    assert_says(&report["warnings"], "The tail is too heavy for this many games");
}

#[test]
fn nothing_is_extrapolated_where_gravity_rises_with_or_without_the_manifest() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", sandbox.ok("rules nes").stdout);
    let play = "--bot dt20 --set start_level=9 --max-pieces 700 --games 10";
    let from_run = sandbox.json(&format!("{play} --rules mine.toml --out custom.csv --json"));
    sandbox.write("bare.csv", sandbox.ok(&format!("{play} --rules nes --out -")).stdout);
    for report in
        [from_run, sandbox.json("compare custom.csv --json"), sandbox.json("compare bare.csv --json")]
    {
        let bot = &report["bots"][0];
        assert!(bot["expected_lines"].is_null() && bot["expected_lines_low"].as_f64() < Some(280.0), "{bot}");
        assert_says(&report["warnings"], "Gravity rises");
    }
}

#[test]
fn a_game_that_ends_at_the_line_limit_is_complete() {
    let row = |seed: u64| {
        format!(
            "a,nes,{seed},580,230,{},line_limit\nb,nes,{seed},590,230,{},line_limit\n",
            9000 + seed,
            500 - seed
        )
    };
    let sandbox = holding(&(0..10).map(row).collect::<String>());
    let report = sandbox.json("compare r.csv --metric score --json");
    assert_eq!(report["bots"][0]["mean_score_is_lower_bound"], false);
    assert_eq!(report["pairs"][0]["verdict"], "a");
    let text = sandbox.ok("compare r.csv --metric score").stdout;
    assert!(!text.contains(['≥', '>']) && !text.contains("--metric"), "{text}");
}

#[test]
fn too_few_games_are_called_so_and_get_no_interval() {
    let sandbox =
        holding(&(finished("a", [3800, 3900, 4000, 3700]) + &finished("b", [1000, 990, 1010, 1020])));
    let pair = &sandbox.json("compare r.csv --metric score --json")["pairs"][0];
    assert!(pair["ratio_low"].is_null() && pair["ratio_high"].is_null(), "{pair}");
    assert_says(&pair["reason"], "too few games");
    assert!(!pair["reason"].to_string().contains("interval"), "{pair}");
}

#[test]
fn a_verdict_says_so_if_it_needs_the_death_rate_to_stay_steady() {
    for (cap, assumes) in [(1000, true), (9000, false)] {
        let rows = games("a", 0, exponential(300, 4000.0, 1), cap)
            + &games("b", 0, exponential(300, 2000.0, 7), cap);
        let pair = &compare(&rows)["pairs"][0];
        assert!(pair["verdict"] == "a" && pair["assumes_steady_rate"] == assumes, "{pair}");
        assert_eq!(pair["reason"].to_string().contains("This assumes"), assumes);
    }
}
