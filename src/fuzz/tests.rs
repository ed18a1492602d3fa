use std::collections::BTreeMap;
use std::env;
use std::panic::catch_unwind;

use super::mutation::mutate;
use super::{TARGETS, Target};
use crate::engine::Random;
use crate::error::panic_message;
use crate::input::number::parse_count;

/// Mutants for each target, unless `FUZZ_CASES` asks for more.
const CASES: u64 = 100;

#[test]
fn mutated_samples_are_rejected_or_keep_every_property() {
    let cases = env::var("FUZZ_CASES").map_or(CASES, |typed| parse_count(&typed).unwrap());
    let chosen = env::var("FUZZ_TARGET").ok().map(|name| Target::named(&name).name);
    let mut failures = BTreeMap::new();
    for target in TARGETS.iter().filter(|target| chosen.is_none_or(|name| name == target.name)) {
        let samples = (target.samples)();
        for sample in &samples {
            assert_eq!(target.run(sample.as_bytes()), Ok(()), "{}: {sample}", target.name);
        }
        let mut accepted = 0;
        for mut random in (0..cases).map(Random::new) {
            let mut bytes = random.choose(&samples).unwrap().clone().into_bytes();
            for _ in 0..=random.below(3) {
                mutate(&mut bytes, random.choose(&samples).unwrap().as_bytes(), &mut random);
            }
            match catch_unwind(|| target.run(&bytes)) {
                Ok(verdict) => accepted += u64::from(verdict.is_ok()),
                Err(panic) => {
                    let kind: String = panic_message(&*panic).chars().take(50).collect();
                    failures.entry((target.name, kind)).or_insert_with(|| bytes.escape_ascii().to_string());
                }
            }
        }
        println!("{}: {accepted} of {cases} accepted", target.name);
        assert!(accepted > 0, "no mutant gets past the parser of {}", target.name);
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn deep_nesting_is_rejected_without_overflowing_the_stack() {
    let key = ["a"; 70].join(".");
    let toml = format!("{key} = {}1{}", format!("{{ {key} = ").repeat(70), " }".repeat(70));
    for name in ["weights", "rules", "options"] {
        let error = Target::named(name).run(toml.as_bytes()).unwrap_err();
        assert!(error.cause().contains("limit of 32 levels"), "{error}");
    }
    let lists = "[".repeat(100_000) + &"]".repeat(100_000);
    let json = format!(r#"{{"format":1,"type":"rules","scores":[{{"a":{lists}}}]}}"#);
    for name in ["weights", "rules", "options", "manifest", "checkpoint", "scores", "to_bot"] {
        for text in [&format!("a = {lists}"), &json, &format!("{} = 1", ["a"; 100_000].join("."))] {
            assert!(Target::named(name).run(text.as_bytes()).is_err(), "{name}");
        }
    }
}

#[test]
fn a_del_character_in_a_description_survives_printing() {
    assert_eq!(Target::named("rules").run(br#"description = "a\u007fb""#), Ok(()));
}

#[test]
fn a_row_of_totals_is_not_taken_for_a_newer_format() {
    let csv = "bot,seed,pieces,lines,score,end,format\na,0,9,1,1,top_out,1\nb,0,9,1,1,top_out,1\nTotal,0,18,2,2,,2\n";
    let error = Target::named("results").run(csv.as_bytes()).unwrap_err();
    assert_eq!((error.line(), error.cause()), (Some(4), "the column \"end\" has no value"));
}

#[test]
fn the_last_score_can_be_deleted_by_hand() {
    let target = Target::named("scores");
    let sample = (target.samples)().remove(0);
    let mut lines: Vec<&str> = sample.lines().collect();
    lines.remove(lines.len() - 2);
    assert!(lines[lines.len() - 2].ends_with(','));
    assert_eq!(target.run(lines.join("\n").as_bytes()), Ok(()));
}

#[test]
fn impossible_durations_are_rejected() {
    let target = Target::named("manifest");
    let mut manifest: serde_json::Value = (target.samples)()[0].parse().unwrap();
    for seconds in [-1.0, 1e308] {
        manifest["seconds"] = seconds.into();
        assert!(target.run(manifest.to_string().as_bytes()).unwrap_err().cause().contains("seconds"));
    }
}

#[test]
fn an_error_stays_short_however_long_the_invalid_value_is() {
    let text = format!(r#"{{"format":"{}"}}"#, "é".repeat(100_000));
    let error = Target::named("manifest").run(text.as_bytes()).unwrap_err().to_string();
    assert!(error.len() < 5000 && error.ends_with("é..."), "{error}");
}
