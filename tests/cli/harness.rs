//! Running the real program in a folder of its own.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, Output};

/// A fresh working folder, removed when dropped.
pub struct Sandbox(tempfile::TempDir);

/// What a finished command left.
#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program with these arguments, split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tetris-sim"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command.env("XDG_DATA_HOME", self.path("data"));
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Finished {
        let finished = self.run(arguments);
        assert_eq!(finished.status, Some(0), "{arguments}: {finished:#?}");
        finished
    }

    /// Runs a command that must print one JSON object.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        self.ok(arguments).stdout.parse().unwrap()
    }

    /// Runs a command that must fail with this status, and with `message` in what it says.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, message: &str) {
        let finished = self.run(arguments);
        assert!(
            finished.status == Some(status) && finished.stderr.contains(message),
            "{arguments}: {finished:#?}"
        );
    }
}

/// A CSV without the six last columns, which the first release did not write.
pub fn in_first_layout(csv: &str) -> String {
    csv.lines().map(|line| format!("{}\n", line.rsplitn(7, ',').last().unwrap())).collect()
}

/// The rows of a CSV, by column name.
pub fn rows(csv: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().collect::<Result<_, _>>().unwrap()
}
