//! Each mistake gets its cause and its exit status, and leaves no file behind.

use std::io::Read;
use std::process::Stdio;

use crate::harness::{Finished, Sandbox};

#[test]
fn bad_settings_are_rejected_before_any_file_is_made() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        ("--bot heurstic", "unknown bot \"heurstic\"; did you mean \"heuristic\"?"),
        ("--bot lee --rules reserch", "did you mean \"research\"?"),
        ("--bot lee:hols=1", "did you mean \"holes\"?"),
        ("--bot lee:holes=nan", "must be a number"),
        ("--bot lee:holes=1e99", "from -1e12 to 1e12"),
        ("--bot random:depth=2", "unknown parameter \"depth\""),
        ("--bot missing.toml", "missing.toml: cannot read it"),
        ("--bot lee --bot lee", "a label of its own"),
        ("--bot lee --label a --label b", "one --label for each --bot"),
        ("--bot lee --games 0", "at least 1"),
        ("--bot lee --games -5", "is negative"),
        ("--bot lee --games many", "not a whole number"),
        ("--bot lee --max-pieces 0", "at least 1, or none"),
        ("--bot lee --threads 0", "from 1 to 1024"),
        ("--bot lee --seed 18446744073709551615 --games 2", "overflow"),
        ("--bot lee --width 17", "from 4 to 16"),
        ("--bot lee --height 3", "from 4 to 40"),
        ("--bot lee --backend scaler", "did you mean \"scalar\"?"),
        ("--bot lee --out .", "cannot write it"),
        ("--games 5", "--bot"),
    ] {
        sandbox.fails(arguments, 2, message);
    }
    assert!(sandbox.list(".").is_empty());
}

#[test]
fn an_error_in_a_file_names_the_file_and_the_line() {
    let sandbox = Sandbox::new();
    sandbox
        .write("w.toml", "[weights]\nholes = nan")
        .write("b.txt", "#.........\n##")
        .write("s.txt", "IO\nTX");
    sandbox.write("huge.toml", "#".repeat(2 << 20));
    sandbox.fails("--bot w.toml", 2, "w.toml, line 2: the weight of holes is NaN");
    sandbox.fails("analyze --board b.txt --piece T", 2, "b.txt, line 2: this row has 2 cells");
    sandbox.fails("--bot lee --sequence s.txt", 2, "s.txt, line 2: \"X\" is not a piece");
    sandbox.fails("--bot huge.toml", 2, "huge.toml: larger than the limit of 1 MiB");
    sandbox.fails("--bot lee --out s.txt/out.csv", 2, "out.csv: cannot write it");
}

#[test]
fn a_weight_that_rounds_to_zero_gets_a_warning() {
    let warning = Sandbox::new().ok("--bot lee:holes=-1e9 --games 1 --out -").stderr;
    assert!(warning.contains("the weight of lines_cleared is so small"), "{warning}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_the_run() {
    Sandbox::new().fails("--bot random --out /dev/full", 1, "the disk is full");
}

#[test]
fn a_closed_pipe_stops_the_run_with_a_message() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("--bot random --games 1e12 --out -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 500]).unwrap();
    let Finished { status, stderr, .. } = child.wait_with_output().unwrap().into();
    assert!(status == Some(1) && stderr.contains("the pipe was closed"), "{status:?}: {stderr}");
}

#[test]
fn a_piece_that_the_rules_never_deal_is_rejected() {
    let sandbox = Sandbox::new();
    sandbox.write("s.txt", "Opening\nSZ\nZT").write("sz.txt", "SZ");
    sandbox.ok("--bot lee --rules sz --sequence sz.txt --games 1 --out a.csv --record a.moves");
    let record = sandbox.read("a.moves").replace("sequence SZ", "sequence ST");
    let line = record.lines().position(|line| line == "sequence ST").unwrap() + 1;
    sandbox.write("a.moves", record);
    for (arguments, place) in [
        ("--rules sz --bot lee --sequence s.txt", "s.txt, line 3: the sequence"),
        ("play --rules sz --sequence s.txt", "s.txt, line 3: the sequence"),
        ("replay a.csv --seed 0 --sequence s.txt --bot lee", "s.txt, line 3: the sequence"),
        ("replay a.moves --seed 0", &format!("a.moves, line {line}: the sequence")),
        ("analyze --rules sz --piece T", "--piece"),
        ("analyze --rules sz --piece S --preview ZT", "--preview"),
        ("analyze --rules sz --piece S --hold T", "--hold"),
        ("perft --rules sz --queue ST", "--queue"),
    ] {
        sandbox.fails(arguments, 2, &format!("{place} has T, which \"sz\" does not deal; its pieces are SZ"));
    }
}

/// Runs a line of shell, in which `$0` is the program.
#[cfg(unix)]
fn in_shell(sandbox: &Sandbox, line: &str) -> Finished {
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(sandbox.path(".")).args(["-c", line, env!("CARGO_BIN_EXE_tetris-sim")]);
    shell.output().unwrap().into()
}

#[test]
#[cfg(unix)]
fn a_limit_on_file_size_fails_the_run_and_leaves_whole_rows() {
    let sandbox = Sandbox::new();
    let Finished { status, stderr, .. } =
        in_shell(&sandbox, "ulimit -f 40; exec \"$0\" --bot random --games 2k --out a.csv");
    assert!(status == Some(1) && stderr.contains("ulimit -f"), "{status:?}: {stderr}");
    assert!(sandbox.read("a.csv").ends_with(",,0\n"));
}

#[test]
#[cfg(unix)]
fn a_file_without_an_end_is_rejected() {
    let sandbox = Sandbox::new();
    for arguments in [
        "--bot /dev/zero",
        "rules /dev/zero",
        "perft --queue I --board /dev/zero",
        "compare /dev/zero",
        "replay /dev/zero --seed 0",
    ] {
        sandbox.fails(arguments, 2, "than the limit of 1 MiB");
    }
    std::fs::File::create(sandbox.path("huge.txt")).unwrap().set_len(257 << 20).unwrap();
    sandbox.fails("--bot lee --sequence huge.txt", 2, "larger than the limit of 256 MiB");
}

#[test]
#[cfg(unix)]
fn a_pipe_is_read_only_if_it_has_a_writer() {
    let sandbox = Sandbox::new();
    let fed = in_shell(&sandbox, "mkfifo a.toml a.csv; echo 'width = 5' | \"$0\" rules /dev/stdin");
    assert!(fed.stdout.contains("width = 5"), "{fed:?}");
    std::thread::scope(|scope| {
        for arguments in ["rules a.toml", "compare a.csv"] {
            scope.spawn(|| sandbox.fails(arguments, 2, "no program is writing to it"));
        }
    });
}
