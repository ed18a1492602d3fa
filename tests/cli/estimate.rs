use crate::harness::Sandbox;

const SMALL: &str = "estimate --rules research --height 6";

#[test]
fn the_answer_is_the_same_on_any_threads_and_within_the_precision() {
    let sandbox = Sandbox::new();
    for (option, method) in [("", "plain"), ("--split", "splitting")] {
        let on =
            |threads| sandbox.json(&format!("{SMALL} --bot dellacherie {option} --threads {threads} --json"));
        let answer = on(1);
        assert_eq!(answer, on(3));
        let [low, lines, high] = ["low", "lines", "high"].map(|key| answer[key].as_f64().unwrap());
        assert!(0.95 * lines <= low && low < lines && lines < high && high <= 1.05 * lines, "{answer}");
        assert!((66.0..82.0).contains(&lines), "plain games average 73.8 lines: {answer}");
        assert!(answer["method"] == method && answer["pieces_simulated"].as_u64() > Some(0));
    }
}

#[test]
fn several_bots_are_ranked_with_ratios_and_the_first_stays_on_top_of_the_json() {
    let (sandbox, command) = (Sandbox::new(), format!("{SMALL} --bot lee --bot dt10"));
    let answer = sandbox.json(&format!("{command} --json"));
    assert_eq!(
        [&answer["bot"], &answer["bots"][0]["bot"], &answer["pairs"][0]["a"]],
        ["lee", "dt10", "dt10"]
    );
    assert!(answer["pairs"][0]["ratio_low"].as_f64() > Some(1.0));
    assert!(sandbox.ok(&command).stdout.contains("better"));
}

#[test]
fn a_bot_that_cannot_die_gets_a_bound_and_no_figure() {
    let command =
        "estimate --bot dellacherie --rules research --set pieces=O --height 8 --budget 300k --json";
    let finished = Sandbox::new().ok(command);
    let answer: serde_json::Value = finished.stdout.parse().unwrap();
    assert!(answer["lines"].is_null() && answer["high"].is_null() && answer["low"].as_f64() > Some(100.0));
    assert!(finished.stderr.contains("only a lower bound"));
}

#[test]
fn a_time_budget_ends_a_precision_that_is_out_of_reach() {
    let answer = Sandbox::new().json("estimate --bot dt20 --precision 0.01% --time 100ms --json");
    assert_eq!(answer["end"], "time");
}

#[test]
fn what_cannot_be_estimated_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for (options, reason) in [
        ("--rules nes", "play changes with the level"),
        ("--set line_limit=40", "line limit"),
        ("--precision 0", "not a precision"),
        ("--time soon", "not a time"),
        ("--budget 0", "at least 1"),
        ("--threads 0", "threads"),
        ("--bot dt20", "two bots"),
    ] {
        sandbox.fails(&format!("estimate --bot dt20 {options}"), 2, reason);
    }
}

#[test]
fn the_json_keeps_every_key_of_format_1() {
    let frozen: serde_json::Value = include_str!("../data/formats/estimate-1.json").parse().unwrap();
    let answer = Sandbox::new().json(&format!("{SMALL} --bot dellacherie --bot dt10 --json"));
    for path in ["", "/bots/0", "/pairs/0"] {
        let [then, now] = [&frozen, &answer].map(|json| json.pointer(path).unwrap().as_object().unwrap());
        assert!(then.keys().all(|key| now.contains_key(key)), "{path}");
    }
}
