//! The docs and the help are true: their commands run, their TOML loads, and their links lead somewhere.

mod links;
mod page;
mod reader;

use std::thread;

use self::page::{Page, root};
use self::reader::Reader;
use crate::harness::Sandbox;
use crate::help;

#[test]
fn every_command_of_the_docs_and_the_help_runs() {
    let docs = Page::all().into_iter().map(|page| (page.name.clone(), page.scripts()));
    let helps = help::pages().into_iter();
    let helps = helps.map(|(name, help)| (format!("{name} --help"), vec![help::examples(&help).join("\n")]));
    let pages: Vec<_> = docs.chain(helps).filter(|(_, scripts)| !scripts.is_empty()).collect();
    let follow = |(name, scripts): &(String, Vec<String>)| {
        let reader = Reader::new();
        scripts
            .iter()
            .find_map(|script| reader.run(script).err())
            .map(|failure| format!("{name}:\n{failure}"))
    };
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let run_share = |first| pages.iter().skip(first).step_by(threads).filter_map(follow).collect::<Vec<_>>();
    let failures: Vec<String> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|first| scope.spawn(move || run_share(first))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn an_outdated_or_unknown_command_is_caught() {
    for (script, failure) in [
        ("tetris-sim --bot lee --gmes 5\ntetris-sim bots", "--gmes"),
        ("tetris-sim --bot lee --games many", "not a whole number"),
        ("tetris-sim compare nowhere.csv | cat", "nowhere.csv"),
        ("tetris-sim play --pace 0", "--pace"),
        ("cargo run --release -p my-tetris-bot -- --bot mine --gmes 5", "--gmes"),
        ("cargo run --release -- --bot mine", "unknown bot"),
        ("cargo run --release -p my-tetris-bot -- --bot mine:penlty=2", "penlty"),
        ("scripts/timing_gate.py", "arguments are required"),
        ("scripts/perft_peers.py a b --rounds many", "invalid int value"),
        ("scripts/beam_match.py peer --move-times 5", "unrecognized arguments"),
        ("scripts/make_beam --resume", "no argument parser"),
        ("cargo bench --bench nothing", "nothing"),
        ("cargo frobnicate", "frobnicate"),
        ("scripts/nothing.py", "nothing.py"),
        ("scripts/instruction_gate.py --nothing", "--nothing"),
        ("make all &", "make"),
        ("/bin/echo", "outside"),
    ] {
        let found = Reader::new().run(script).unwrap_err();
        assert!(found.replacen(script, "", 1).contains(failure), "{found}");
    }
}

#[test]
fn every_toml_example_is_a_bot_or_a_rule_set() {
    let sandbox = Sandbox::new();
    for page in Page::all() {
        // A crate's manifest is Cargo's to read.
        for toml in page.blocks_in("toml").filter(|toml| !toml.contains("[dependencies]")) {
            sandbox.write("example.toml", toml);
            let tries = ["bots", "rules"].map(|kind| sandbox.run(&format!("{kind} example.toml")));
            assert!(tries.iter().any(|it| it.status == Some(0)), "{}: {toml}\n{tries:#?}", page.name);
        }
    }
}

#[test]
fn every_flag_that_the_prose_names_exists() {
    let helps = help::pages();
    let ours: Vec<_> = helps.iter().flat_map(|(_, help)| help::options(help).map(help::flag)).collect();
    let scripts = std::fs::read_dir(root().join("scripts")).unwrap();
    let scripts: String =
        scripts.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()).collect();
    let of_cargo = ["--no-default-features", "--release", "--ignored", "--nocapture"];
    for page in Page::all() {
        let spans = page.prose.split('`').skip(1).step_by(2).filter(|span| !span.contains("cargo "));
        let words = spans.flat_map(|span| span.split(|c: char| !c.is_ascii_alphanumeric() && c != '-'));
        for flag in words.filter(|word| word.starts_with("--") && word.contains(char::is_alphabetic)) {
            let exists =
                ours.contains(&flag) || of_cargo.contains(&flag) || scripts.contains(&format!("\"{flag}\""));
            assert!(exists, "{}: {flag}", page.name);
        }
    }
}
