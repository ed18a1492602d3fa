//! Output files are written whole or not at all, and what a killed job leaves does not block the next one.

use crate::harness::Sandbox;

const RUN: &str = "--bot random --games 3";

#[test]
fn a_run_that_was_killed_at_its_start_can_be_resumed() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --out whole.csv --record whole.moves"));
    let record = sandbox.read("whole.moves");
    let heading = &record[..record.find("game 1").unwrap()];
    for (index, left) in ["", &heading[..30], heading].into_iter().enumerate() {
        sandbox.write(&format!("{index}.moves"), left).write(&format!("{index}.manifest.json"), "");
        sandbox.ok(&format!("{RUN} --out {index}.csv --record {index}.moves --resume"));
        assert_eq!(sandbox.read(&format!("{index}.csv")), sandbox.read("whole.csv"));
        assert_eq!(sandbox.read(&format!("{index}.moves")), record);
    }
}

#[test]
fn a_record_with_a_long_sequence_resumes_only_with_that_sequence() {
    let sandbox = Sandbox::new();
    sandbox.write("pieces.txt", "IOTSZJL".repeat(50));
    let run = "--bot random --sequence pieces.txt --out a.csv --record a.moves --resume";
    sandbox.ok(&format!("{run} --games 1"));
    sandbox.ok(&format!("{run} --games 2"));
    sandbox.ok("--bot random --sequence pieces.txt --games 2 --out b.csv --record b.moves");
    let record = sandbox.read("a.moves");
    assert_eq!(record, sandbox.read("b.moves"));
    sandbox.write("a.moves", record.replace("JL\ngame 1", "LJ\ngame 1"));
    sandbox.fails(&format!("{run} --games 3"), 2, "not the record of this run");
}

#[test]
fn a_forced_run_that_was_killed_before_it_replaced_its_record_can_be_resumed() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --out whole.csv --record whole.moves"));
    sandbox.write("a.csv", "").write("a.moves", "an older record");
    let resume = format!("{RUN} --out a.csv --record a.moves --resume");
    sandbox.fails(&resume, 2, "not the record of this run");
    assert_eq!(sandbox.read("a.moves"), "an older record");
    sandbox.ok(&format!("{resume} --force"));
    assert_eq!(sandbox.read("a.moves"), sandbox.read("whole.moves"));
}

#[test]
fn only_a_results_file_has_a_claim_to_the_manifest_beside_it() {
    for content in ["", "\x7fELF\0\0", "#!/bin/sh\nexec python3 bot.py\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("mybot", content).write("all", content);
        for _ in 0..2 {
            sandbox.ok(&format!("{RUN} --out mybot.csv --force"));
            sandbox.ok("merge mybot.csv --out all.csv --force");
        }
        assert_eq!(sandbox.read("mybot"), content);
    }
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --out a"));
    sandbox.fails(&format!("{RUN} --out a.csv --force"), 2, "its manifest would replace that of a;");
    sandbox.fails("merge a --out a.csv --force", 2, "its manifest would replace that of a;");
}

#[test]
fn a_merge_without_manifests_removes_the_manifest_of_the_file_that_it_replaces() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot lee --games 1 --max-pieces 5 --out all.csv");
    sandbox.write("a.csv", sandbox.ok(&format!("{RUN} --out -")).stdout);
    assert!(sandbox.ok("merge a.csv --out all.csv --force").stderr.contains("no manifests"));
    assert_eq!(sandbox.list("."), ["a.csv", "all.csv"]);
}

#[test]
fn invalid_text_gets_one_warning_and_a_resumed_file_keeps_its_original() {
    let sandbox = Sandbox::new();
    let whole = sandbox.ok(&format!("{RUN} --out -")).stdout;
    let saved = [b"R\xe9sultats\n", whole.as_bytes()].concat();
    sandbox.write("a.csv", &saved);
    for command in ["merge a.csv --out all.csv".to_owned(), format!("{RUN} --out a.csv --resume")] {
        let finished = sandbox.ok(&command);
        assert_eq!(finished.stderr.lines().filter(|line| line.contains("UTF-8")).count(), 1, "{finished:?}");
    }
    assert_eq!([sandbox.read("a.csv"), sandbox.read("all.csv")], [whole.as_str(); 2]);
    assert_eq!(std::fs::read(sandbox.path("a.csv.orig")).unwrap(), saved);
}

#[cfg(unix)]
#[test]
fn a_file_in_the_place_of_a_folder_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --out a.csv"));
    sandbox.fails(&format!("{RUN} --out a.csv/b.csv"), 2, "a.csv/b.csv: cannot write it: not a directory");
    sandbox.fails("merge a.csv --out a.csv/b.csv", 2, "a.csv/b.csv: cannot write it: not a directory");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::stops::{Running, shell, wait_until};

    const PROGRAM: &str = env!("CARGO_BIN_EXE_tetris-sim");

    /// A CSV with these seeds, made of copies of the one row in `sample`, whose seed is 0.
    fn with_seeds(sample: &str, seeds: impl Iterator<Item = u64>) -> String {
        let (header, row) = sample.split_once('\n').unwrap();
        let rows: String = seeds.map(|seed| row.replacen(",0,", &format!(",{seed},"), 1)).collect();
        format!("{header}\n{rows}")
    }

    fn one_row(sandbox: &Sandbox) -> String {
        sandbox.ok("--bot random --games 1 --out -").stdout
    }

    #[test]
    fn a_merge_that_cannot_be_written_leaves_the_earlier_output() {
        let sandbox = Sandbox::new();
        sandbox.ok("--bot random --games 1000 --out a.csv");
        sandbox.ok(&format!("{RUN} --out all.csv"));
        let files = || (sandbox.list("."), sandbox.read("all.csv"), sandbox.read("all.manifest.json"));
        let before = files();
        let failed =
            shell(&sandbox, &format!("ulimit -f 40; exec '{PROGRAM}' merge a.csv --out all.csv --force"));
        assert!(failed.status == Some(1) && failed.stderr.contains("cannot write to all.csv"), "{failed:?}");
        assert_eq!(files(), before);
    }

    #[test]
    fn a_merge_that_is_killed_leaves_no_file_or_the_whole_file() {
        let sandbox = Sandbox::new();
        let whole = with_seeds(&one_row(&sandbox), 0..30_000);
        sandbox.write("a.csv", &whole);
        let running = Running::of(sandbox.command("merge a.csv --out all.csv"));
        wait_until(|| sandbox.list(".").len() > 1);
        running.signal("KILL");
        assert!(!sandbox.path("all.csv").exists() || sandbox.read("all.csv") == whole);
    }

    #[test]
    fn a_rewrite_that_cannot_be_written_leaves_the_file_as_it_was() {
        let sandbox = Sandbox::new();
        let whole = sandbox.ok("--bot random --games 1000 --out -").stdout;
        let saved = whole.replace(',', ";");
        sandbox.write("a.csv", &saved);
        let resume = "--bot random --games 1000 --out a.csv --resume";
        let failed = shell(&sandbox, &format!("ulimit -f 40; exec '{PROGRAM}' {resume}"));
        assert!(
            failed.status == Some(1) && failed.stderr.contains("cannot write to a.csv.orig"),
            "{failed:?}"
        );
        assert_eq!((sandbox.list("."), sandbox.read("a.csv")), (vec!["a.csv".to_owned()], saved));
        sandbox.ok(resume);
        assert_eq!(sandbox.read("a.csv"), whole);
    }

    /// A reader with its own 64 KiB buffer for each file would need twice the limit.
    #[cfg(target_os = "linux")]
    #[test]
    fn thousands_of_small_shards_merge_in_little_memory() {
        const SHARDS: u64 = 2000;
        let sandbox = Sandbox::new();
        let sample = one_row(&sandbox);
        for shard in 0..SHARDS {
            sandbox.write(
                &format!("{shard}.csv"),
                with_seeds(&sample, (0..3).map(|turn| shard + turn * SHARDS)),
            );
        }
        let merged = shell(&sandbox, &format!("ulimit -d 64000; exec '{PROGRAM}' merge *.csv --out -"));
        assert_eq!(merged.status, Some(0), "{}", merged.stderr);
        assert!(merged.stdout == with_seeds(&sample, 0..3 * SHARDS));
    }

    /// Runs each job at once. As in Slurm, `afterok` needs every task of the earlier job to exit with 0.
    const SBATCH: &str = r#"#!/bin/sh
tasks=1
for word; do
    case $word in
        --array=*) tasks="1 2" ;;
        --dependency=afterok:*) [ -e a-task-failed ] && exit 0 ;;
    esac
done
for task in $tasks; do
    SLURM_ARRAY_TASK_ID=$task sh -c "$word" >&2 || touch a-task-failed
done
echo 1
"#;

    #[test]
    fn the_slurm_recipe_merges_although_a_bot_failed_in_one_game() {
        let page = include_str!("../../docs/reference/long-runs.md");
        let recipe =
            page.split("```").find(|block| block.starts_with("sh\n") && block.contains("sbatch")).unwrap();
        let recipe = recipe["sh\n".len()..]
            .replace("tetris-sim", PROGRAM)
            .replace("--bot dt20 --games 10m", "--bot random --games 6")
            .replace("/100 ", "/2 ");
        let sandbox = Sandbox::new();
        sandbox.write("sbatch", SBATCH);
        std::fs::set_permissions(sandbox.path("sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
        // The first task resumes a shard that has a failure, so it exits with 1.
        sandbox.ok("--bot random --games 2 --shard 1/2 --out tasks/1.csv");
        sandbox.write("tasks/1.csv", sandbox.read("tasks/1.csv").replace("top_out", "crash"));

        let submitted = shell(&sandbox, &format!("PATH=$PWD:$PATH\n{recipe}"));
        assert!(sandbox.path("a-task-failed").exists(), "{submitted:?}");
        let whole = sandbox.ok("--bot random --games 6 --out -").stdout;
        assert_eq!(sandbox.read("tasks.csv"), whole.replacen("top_out", "crash", 1));
    }
}
