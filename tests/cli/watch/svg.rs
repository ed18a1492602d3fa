use crate::harness::{Finished, Sandbox, rows};

#[test]
fn the_picture_in_the_readme_is_what_its_command_writes() {
    let manual = include_str!("../../../docs/reference/watch.md");
    let command = manual.lines().find(|line| line.contains("--svg docs/versus.svg")).unwrap();
    let arguments = command.replace("tetris-sim", "").replace("docs/versus.svg", "-");
    let svg = Sandbox::new().ok(&arguments).stdout;
    assert!(svg == include_str!("../../../docs/versus.svg").replace('\r', ""), "run: {command}");
    assert!(svg.len() < 150_000 && !svg.contains("<script") && svg.matches("http").count() == 1);
}

#[test]
fn the_last_pieces_of_a_row_end_on_its_totals() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot lee --height 6 --games 1 --out run.csv");
    let row = rows(&sandbox.read("run.csv")).remove(0);
    let pieces: u64 = row["pieces"].parse().unwrap();
    let stderr = sandbox.ok("watch run.csv --last 5 --pace 2 --svg end.svg").stderr;
    assert!(stderr.contains(&format!("pieces {} to {pieces} ", pieces - 4)), "{stderr}");
    let svg = sandbox.read("end.svg");
    let last = svg.lines().find(|line| line.contains("top out")).unwrap();
    assert!(
        [&row["pieces"], &row["lines"]].iter().all(|total| last.contains(&format!(">{total}<"))),
        "{last}"
    );
    assert!(svg.contains("strip 4500ms steps(5)"));
}

#[test]
fn a_bot_name_is_escaped() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot lee --label <script>&한 --games 1 --max-pieces 5 --out run.csv");
    let svg = sandbox.ok("watch run.csv --svg -").stdout;
    assert!(svg.contains("&lt;script&gt;&amp;한") && !svg.contains("<script"));
}

#[test]
fn no_file_is_overwritten_without_force() {
    let sandbox = Sandbox::new();
    sandbox.write("old.svg", "mine").fails("watch --svg old.svg", 2, "--force");
    assert_eq!(sandbox.read("old.svg"), "mine");
    sandbox.ok("watch --svg old.svg --pieces 2 --force");
    assert!(sandbox.read("old.svg").starts_with("<svg"));
    sandbox.ok("--bot lee --games 1 --max-pieces 5 --out run.csv");
    sandbox.fails("watch run.csv --svg run.csv --force", 2, "is an input of this command");
}

#[test]
fn a_file_that_a_running_job_has_locked_is_not_overwritten_even_with_force() {
    let sandbox = Sandbox::new();
    sandbox.ok("--bot lee --games 1 --max-pieces 5 --out run.csv --record live.moves");
    let before = sandbox.read("live.moves");
    let job = std::fs::File::open(sandbox.path("live.moves")).unwrap();
    job.lock().unwrap();
    sandbox.fails("watch --svg live.moves --force", 2, "is writing this file");
    job.unlock().unwrap();
    assert_eq!(sandbox.read("live.moves"), before);
}

#[test]
#[cfg(unix)]
fn a_failed_write_leaves_the_old_file_and_no_partial_one() {
    let sandbox = Sandbox::new();
    sandbox.write("old.svg", "mine");
    for name in ["old.svg", "new.svg"] {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "ulimit -f 4; exec \"$0\" watch --svg $1 --force"]);
        let output =
            shell.args([env!("CARGO_BIN_EXE_tetris-sim"), name]).current_dir(sandbox.path("")).output();
        let Finished { status, stderr, .. } = output.unwrap().into();
        assert!(status == Some(1) && stderr.contains(&format!("cannot write to {name}")), "{stderr}");
    }
    assert_eq!((sandbox.list(""), sandbox.read("old.svg")), (vec!["old.svg".to_owned()], "mine".to_owned()));
}

#[test]
fn bad_usage_is_rejected_with_its_cause() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("--bot heuristic", "watch needs a terminal"),
        ("--bot lee --bot lee --bot lee", "twice for a versus game"),
        ("--garbage on", "needs two bots"),
        ("--pace 0", "from 0.1 to 10000"),
        ("--svg a.svg --pieces 1M", "1 to 2000 pieces"),
        ("--svg a.svg --bot random --from 5000", "the game has only"),
        ("--svg none/a.svg", "its folder does not exist"),
        ("none.csv", "none.csv"),
    ] {
        sandbox.fails(&format!("watch {arguments}"), 2, cause);
    }
    assert!(sandbox.list("").is_empty());
}
