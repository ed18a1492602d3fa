//! Our statistics against the numbers from scipy and lifelines that `scripts/pin_statistics.py` wrote.

use serde_json::Value;

use super::distribution::{binomial_at_most, gamma_quantile, student_critical, student_two_sided};
use super::*;

fn pinned(path: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(include_str!("../../tests/data/statistics.json")).unwrap();
    let cases = all.pointer(path).unwrap().as_array().unwrap().clone();
    assert!(!cases.is_empty());
    cases
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_close(ours: f64, theirs: f64) {
    assert!((ours / theirs - 1.0).abs() < 1e-5, "{ours} is not {theirs}");
}

#[track_caller]
fn assert_estimate(ours: Estimate, theirs: &[f64]) {
    for (ours, &theirs) in [ours.value, ours.low, ours.high].into_iter().zip(theirs) {
        assert_close(ours.unwrap(), theirs);
    }
}

#[test]
fn distributions_match_scipy() {
    let check = |name: &str, ours: fn(&[f64]) -> f64| {
        for case in pinned(&format!("/distributions/{name}")).iter().map(numbers) {
            assert_close(ours(&case), case[case.len() - 1]);
        }
    };
    check("student_two_sided", |x| student_two_sided(x[0], x[1]));
    check("student_critical", |x| student_critical(ALPHA, x[0]));
    check("gamma_quantile", |x| gamma_quantile(x[0], x[1]));
    check("binomial_at_most", |x| binomial_at_most(x[0] as u64, x[1] as u64, x[2]));
}

#[test]
fn means_medians_ratios_and_t_tests_match_scipy() {
    for case in pinned("/means") {
        let (a, b) = (numbers(&case["a"]), numbers(&case["b"]));
        let (mut first, mut second, mut pairs) = (Moments::default(), Moments::default(), Pairs::default());
        a.iter().for_each(|&value| first.add(value));
        b.iter().for_each(|&value| second.add(value));
        a.iter().zip(&b).for_each(|(&a, &b)| pairs.add(a, b));
        let counts: Counts = a.iter().map(|&value| (value as u64, false)).collect();
        let difference = match case["paired"].as_bool().unwrap() {
            true => Difference::paired(&pairs),
            false => Difference::independent(&first, &second),
        };
        assert_estimate(first.estimate(), &numbers(&case["mean"]));
        assert_estimate(counts.median(), &numbers(&case["median"]));
        assert_estimate(difference.ratio, &numbers(&case["ratio"]));
        assert_close(difference.test.p, case["p"].as_f64().unwrap());
    }
}

#[test]
fn survival_curves_lifetimes_and_log_rank_tests_match_lifelines() {
    for case in pinned("/survival") {
        let [a, b]: [Counts; 2] = [("a", 0), ("b", 1)].map(|(sample, side)| {
            let cap = numbers(&case["caps"])[side];
            numbers(&case[sample]).into_iter().map(|time| (time.min(cap) as u64, time > cap)).collect()
        });
        for point in case["curve"].as_array().unwrap().iter().map(numbers) {
            let step = kaplan_meier(&a).find(|step| step.time == point[0] as u64).unwrap();
            assert_estimate(step.estimate(), &point[1..]);
        }
        assert_close(Lifetime::fit(&a, 0).unwrap().mean.value.unwrap(), case["expected"].as_f64().unwrap());
        let test = log_rank(&a, &b);
        assert_close(test.z * test.z, case["chi_squared"].as_f64().unwrap());
        assert_close(test.p, case["p"].as_f64().unwrap());
    }
}
