//! `--shard` and `merge`.

use crate::harness::{Sandbox, rows};

const RUN: &str = "--bot dt10 --bot random --height 6 --seed 100 --games 10";

/// A folder with the shards `1.csv`, `2.csv` and so on, and the text of the single run.
fn sharded(count: usize) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    for index in 1..=count {
        sandbox.ok(&format!("{RUN} --shard {index}/{count} --out {index}.csv"));
    }
    let whole = sandbox.ok(&format!("{RUN} --out -")).stdout;
    (sandbox, whole)
}

fn remove_manifests(sandbox: &Sandbox) {
    for name in sandbox.list(".").iter().filter(|name| name.ends_with(".json")) {
        std::fs::remove_file(sandbox.path(name)).unwrap();
    }
}

#[test]
fn shards_in_any_order_merge_into_the_single_run_even_if_some_are_empty() {
    for count in [1, 3, 12] {
        let (sandbox, whole) = sharded(count);
        let all_files: Vec<_> = sandbox.list(".").into_iter().rev().collect();
        sandbox.ok(&format!("merge {} --out all.csv", all_files.join(" ")));
        assert_eq!(sandbox.read("all.csv"), whole);

        // The result is a run like any other.
        let longer = RUN.replace("--games 10", "--games 15");
        sandbox.ok(&format!("{longer} --out all.csv --resume"));
        assert_eq!(sandbox.read("all.csv"), sandbox.ok(&format!("{longer} --out -")).stdout);
    }
}

#[test]
fn a_shard_has_every_nth_seed() {
    let (sandbox, _) = sharded(3);
    let seeds: Vec<_> = rows(&sandbox.read("2.csv")).iter().map(|row| row["seed"].clone()).collect();
    assert_eq!(seeds, ["101", "101", "104", "104", "107", "107"]);
    for (shard, message) in
        [("0/3", "numbered from 1/3"), ("4/3", "to 3/3"), ("1/0", "from 1 to 10000"), ("2", "like 2/8")]
    {
        sandbox.fails(&format!("{RUN} --shard {shard}"), 2, message);
    }
    sandbox.fails(&format!("{RUN} --shard 1/2 --until-decided"), 2, "cannot be used with");
}

#[test]
fn parts_merge_without_manifests_and_after_a_spreadsheet() {
    let (sandbox, whole) = sharded(3);
    remove_manifests(&sandbox);
    let saved =
        format!("\u{feff}Shard two\r\n{}", sandbox.read("2.csv").replace(',', ";").replace('\n', "\r\n"));
    assert_eq!(sandbox.write("2.csv", saved).ok("merge 2.csv 1.csv 3.csv --out -").stdout, whole);
    sandbox.fails("merge 1.csv 2.csv --out -", 2, "3 seeds are missing: seed 102, seed 105, seed 108");
}

#[test]
fn runs_over_adjacent_seeds_merge_too() {
    let (sandbox, _) = sharded(2);
    sandbox.ok(&format!("{} --out next.csv", RUN.replace("100", "110")));
    sandbox.ok(&format!("{} --out far.csv", RUN.replace("100", "150")));
    let both = sandbox.ok(&format!("{} --out -", RUN.replace("--games 10", "--games 20"))).stdout;
    assert_eq!(sandbox.ok("merge next.csv 1.csv 2.csv --out -").stdout, both);
    sandbox.fails("merge next.csv far.csv --out -", 2, "30 seeds are missing: seeds 120 to 149");
}

#[test]
fn gaps_and_duplicates_are_named_and_nothing_is_written() {
    let (sandbox, _) = sharded(3);
    sandbox.write("old.csv", "kept");
    let refused = |files: &str, message: &str| {
        sandbox.fails(&format!("merge {files} --out old.csv --force"), 2, message);
        assert_eq!(sandbox.read("old.csv"), "kept");
    };
    refused("2.csv 3.csv", "seed 100, seed 103, seed 106, seed 109; 1 shard is not among the files: 1/3");
    sandbox.write("copy.csv", sandbox.read("2.csv"));
    refused(
        "1.csv 2.csv 3.csv copy.csv",
        "3 seeds are duplicated: seed 101 (2.csv line 2 and copy.csv line 2)",
    );

    let first = sandbox.read("1.csv");
    let lines: Vec<_> = first.split_inclusive('\n').collect();
    for (text, message) in [
        (lines[..7].concat(), "1 seed is missing: seed 109"),
        (lines[..8].concat(), "seed 109 of \"random\" in 1.csv"),
        (first[..first.len() - 30].to_owned(), "1.csv, line 9: the last row is incomplete"),
        (first.clone() + lines[8], "line 10: cannot merge: seed 109 of \"random\" is a duplicate of line 9"),
        (first.clone() + lines[1], "line 10: seed 100 comes after seed 109"),
        (first.replace("attack", "sent"), "its column \"attack\""),
    ] {
        sandbox.write("1.csv", text);
        refused("1.csv 2.csv 3.csv", message);
    }
    sandbox.write("empty.csv", lines[0]);
    refused("empty.csv", "only headers");
    refused("nowhere.csv", "nowhere.csv: cannot read it");
}

#[test]
fn other_settings_are_named_with_or_without_manifests() {
    for (from, to, messages) in [
        (
            "--height 6",
            "--height 7",
            ["height is 6 in 1.csv, but 7 in 2.csv", "the height is 7 here, but 6 in 1.csv"],
        ),
        ("dt10", "dt20", ["bot 1 is \"dt10\"", "the bot is \"dt20\" here"]),
        ("dt10", "dt10:holes=-1 --label dt10 --label random", ["holes is", "its weights"]),
        ("--seed", "--max-pieces 50 --seed", ["the cap on pieces is 10000", "the cap on pieces is 50"]),
        (
            "--games 10",
            "--games 14",
            ["the number of games is 10 in 1.csv, but 14", "missing: seed 110, seed 112"],
        ),
        ("--seed 100", "--seed 101", ["the first seed is 100 in 1.csv, but 101", "duplicated: seed 102"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{RUN} --shard 1/2 --out 1.csv"));
        sandbox.ok(&format!("{} --shard 2/2 --out 2.csv", RUN.replace(from, to)));
        for message in messages {
            sandbox.fails("merge 1.csv 2.csv --out all.csv", 2, message);
            remove_manifests(&sandbox);
        }
        assert!(!sandbox.path("all.csv").exists());
    }
}

#[test]
fn an_existing_file_needs_force_and_a_part_is_never_overwritten() {
    let (sandbox, whole) = sharded(2);
    sandbox.write("all.csv", "old").fails("merge 1.csv 2.csv --out all.csv", 2, "already exists");
    sandbox.fails("merge 1.csv 2.csv --out ./2.csv --force", 2, "one of the parts");
    sandbox.ok("merge 1.csv 2.csv --out all.csv --force");
    assert_eq!(sandbox.read("all.csv"), whole);
}
