//! Our statistics against the numbers from scipy and lifelines that `scripts/pin_statistics.py` wrote.

use serde_json::Value;

use super::distribution::{
    binomial_at_most, gamma_quantile, student_critical, student_from_normal, student_two_sided,
};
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
fn the_closed_form_for_student_t_is_close_to_the_exact_quantile() {
    for freedom in [5.0, 9.0, 35.0, 500.0, 1e7] {
        assert!(
            (student_from_normal(1.959_964, freedom) / student_critical(ALPHA, freedom) - 1.0).abs() < 0.003
        );
    }
}

#[test]
fn means_and_medians_match_scipy() {
    for case in pinned("/means") {
        let values = numbers(&case["a"]);
        let mut moments = Moments::default();
        values.iter().for_each(|&value| moments.add(value));
        let counts: Counts = values.iter().map(|&value| (value as u64, false)).collect();
        assert_estimate(moments.estimate(), &numbers(&case["mean"]));
        assert_estimate(counts.median(), &numbers(&case["median"]));
    }
}

#[test]
fn survival_curves_and_lifetimes_match_lifelines() {
    for case in pinned("/survival") {
        let cap = case["cap"].as_f64().unwrap();
        let a: Counts =
            numbers(&case["a"]).into_iter().map(|time| (time.min(cap) as u64, time > cap)).collect();
        for point in case["curve"].as_array().unwrap().iter().map(numbers) {
            let step = kaplan_meier(&a).find(|step| step.time == point[0] as u64).unwrap();
            assert_estimate(step.estimate(), &point[1..]);
        }
        assert_close(Lifetime::fit(&a, 0).unwrap().mean.value.unwrap(), case["expected"].as_f64().unwrap());
    }
}
