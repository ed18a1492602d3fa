//! Tuning a command that has placeholders.

use serde_json::Value;

use super::{PATIENT, run, sandbox};
use crate::harness::{Sandbox, rows};

const SMALL: &str =
    "tune --rules research --height 4 --budget 1 --population 4 --final-games 5 --quiet --json";

#[track_caller]
fn tune(sandbox: &Sandbox, options: &str, bot: &str) -> Value {
    let finished = run(sandbox, &format!("{SMALL} {PATIENT} {options}"), bot);
    assert_eq!(finished.status, Some(0), "{finished:#?}");
    finished.stdout.parse().unwrap()
}

#[test]
fn it_tunes_like_a_built_in_bot_and_run_reproduces_the_result() {
    let sandbox = sandbox();
    let bot = "python3 greedy.py holes={holes=8} eroded_cells={eroded=1}";
    let result = tune(&sandbox, "--generations 3 --spread 1 --params holes", bot);
    let holes = result["values"]["holes"].as_f64().unwrap();
    assert!(holes < 4.0, "{result}");
    let spec = result["spec"].as_str().unwrap();
    assert_eq!(spec, format!("tbp:python3 greedy.py 'holes={holes}' 'eroded_cells=1'"));

    let games =
        run(&sandbox, &format!("--rules research --height 4 --games 5 --out - {PATIENT}"), &spec[4..]);
    let lines: f64 = rows(&games.stdout).iter().map(|row| row["lines"].parse::<f64>().unwrap()).sum();
    assert_eq!(result["tuned"]["mean"], lines / 5.0);

    assert!(sandbox.read("tuned.toml").contains(spec));
    sandbox.fails("--bot tuned.toml", 2, "a file may not start a program");
}

#[test]
fn a_stopped_job_resumes_to_the_same_files_with_any_threads_but_only_with_the_same_command() {
    let sandbox = sandbox();
    // The wrapper fails from the moment that the log has a generation, until the file `stop` is removed.
    sandbox.write("stop", "").write(
        "bot.sh",
        "[ -e stop ] && [ \"$(cat tuned.log.csv | wc -l)\" -gt 1 ] && exit 1\nexec python3 greedy.py \"$@\"\n",
    );
    let bot = "sh bot.sh holes={holes=-1}";
    let stopped = run(&sandbox, &format!("{SMALL} {PATIENT} --generations 2"), bot);
    assert!(stopped.status == Some(1) && stopped.stderr.contains("after 1 generation"), "{stopped:#?}");
    std::fs::remove_file(sandbox.path("stop")).unwrap();

    let other =
        run(&sandbox, &format!("{SMALL} {PATIENT} --generations 2 --resume"), &format!("{bot} cliffs=1"));
    assert!(other.status == Some(2) && other.stderr.contains("it was made with bot"), "{other:#?}");

    tune(&sandbox, "--generations 2 --resume --threads 3", bot);
    tune(&sandbox, "--generations 2 --out whole.toml --threads 1", bot);
    for end in ["toml", "log.csv", "checkpoint.json"] {
        assert_eq!(sandbox.read(&format!("tuned.{end}")), sandbox.read(&format!("whole.{end}")));
    }
}

#[test]
fn a_program_that_refuses_some_values_fails_only_those_candidates_and_gets_its_text_unchanged() {
    let sandbox = sandbox();
    sandbox.write(
        "picky.py",
        "import sys\nassert sys.argv.pop() == '$(touch x); {a=1}, \"b\"'\n\
         if float(sys.argv.pop()) > 1: sys.exit('too large')\nimport greedy\n",
    );
    let result = tune(&sandbox, "--generations 1", r#"python3 picky.py {x=1} '$(touch x); {{a=1}}, "b"'"#);
    let warning = result["warnings"][0].as_str().unwrap();
    assert!(warning.starts_with("2 candidates failed") && warning.contains("too large"), "{result}");
    assert!(result["values"]["x"].as_f64().unwrap() < 1.0 && !sandbox.path("x").exists());
}

#[test]
fn a_command_that_cannot_be_tuned_is_rejected_before_any_file_is_written() {
    for (options, bot, cause) in [
        ("", "python3 greedy.py holes=-3", "no placeholders"),
        ("", "python3 missing.py {x=1}", "exited with status 2"),
        ("--params y", "python3 greedy.py holes={x=1}", "unknown real-valued parameter"),
        ("--objective survival", "python3 greedy.py holes={x=1}", "only plays whole games"),
        ("--out greedy.py --force", "python3 greedy.py holes={x=1}", "the job reads this file"),
        ("--protocol-log tuned.toml --force", "python3 greedy.py holes={x=1}", "needs a file of its own"),
    ] {
        let sandbox = sandbox();
        let finished = run(&sandbox, &format!("{SMALL} {PATIENT} {options}"), bot);
        assert!(finished.status == Some(2) && finished.stderr.contains(cause), "{bot}: {finished:#?}");
        assert_eq!(sandbox.list(""), ["greedy.py", "mock.py", "plain.py"]);
    }
}
