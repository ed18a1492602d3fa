//! Runs a page's commands in a shell, in a copy of the checkout, as a reader would.
//!
//! The shell can find only the programs that are listed here, so a new kind of command fails.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use super::page::root;
use crate::harness::{Finished, Sandbox};

/// The real programs are used for these.
const TOOLS: [&str; 11] = ["bash", "cat", "cmp", "cp", "grep", "head", "iconv", "mkdir", "seq", "sh", "tail"];
/// `stand_in.py` replaces these, and every script under `scripts/`.
const STAND_INS: [&str; 8] = ["tetris-sim", "cargo", "dask", "man", "parallel", "pip", "python", "sbatch"];
/// The parts of the checkout that commands read.
const COPIED: [&str; 3] = ["bots/python", "bots/template", "bots/weights"];

/// The program of `bots/template`. Cargo does not build another package's program for this test.
static TEMPLATE_PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    // Selecting a test keeps the features of the dev-dependencies, so nothing else is built again.
    let arguments = ["build", "--workspace", "--test", "plays", "--message-format", "json"];
    let built =
        Finished::from(Command::new(env!("CARGO")).args(arguments).current_dir(root()).output().unwrap());
    assert_eq!(built.status, Some(0), "{}", built.stderr);
    let mut messages =
        built.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let program = messages.find(|it| it["target"]["name"] == "my-tetris-bot" && it["executable"].is_string());
    program.unwrap()["executable"].as_str().unwrap().into()
});

pub struct Reader(Sandbox);

impl Reader {
    pub fn new() -> Self {
        let home = Sandbox::new();
        for folder in ["bin", "checkout/scripts", "checkout/.ci", "checkout/bots", "checkout/docs"] {
            fs::create_dir_all(home.path(folder)).unwrap();
        }
        for tool in TOOLS {
            symlink(on_path(tool), home.path("bin").join(tool)).unwrap();
        }
        // The one on the path may be a wrapper that needs more of the path.
        let python = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
        symlink(Finished::from(python.unwrap()).stdout.trim(), home.path("bin/python3")).unwrap();

        let scripts = fs::read_dir(root().join("scripts")).unwrap();
        let scripts = scripts.map(|script| Path::new("checkout/scripts").join(script.unwrap().file_name()));
        let others = ["checkout/.ci/run", "checkout/cold-clear-2"].map(PathBuf::from);
        for place in STAND_INS.iter().map(|name| Path::new("bin").join(name)).chain(scripts).chain(others) {
            symlink(root().join("tests/cli/docs/stand_in.py"), home.path("").join(place)).unwrap();
        }
        for folder in COPIED {
            let mut copy = Command::new("cp");
            assert!(
                copy.arg("-R")
                    .arg(root().join(folder))
                    .arg(home.path("checkout/bots"))
                    .status()
                    .unwrap()
                    .success()
            );
        }
        Self(home)
    }

    /// Runs one block. If any command of it fails, the error contains its stderr.
    pub fn run(&self, script: &str) -> Result<(), String> {
        let commands = script.lines().filter(|line| !line.starts_with("export "));
        if commands.flat_map(|line| line.split([' ', '>'])).any(|word| word.starts_with('/') && word != "/") {
            return Err(format!("{script}\nan absolute path would reach outside the sandbox"));
        }
        let mut bash = Command::new(self.0.path("bin/bash"));
        // Only `wait` with an id gives the status of a job in the background.
        bash.args(["-euo", "pipefail", "-c", &format!("{script}\nwait ${{!:-}}")]).env_clear();
        bash.envs([("HOME", self.0.path("")), ("PATH", self.0.path("bin"))]);
        bash.env("REAL_PROGRAM", env!("CARGO_BIN_EXE_tetris-sim")).env("GITHUB_STEP_SUMMARY", "summary.md");
        bash.env("TEMPLATE_PROGRAM", &*TEMPLATE_PROGRAM);
        let Finished { status, stderr, .. } =
            bash.current_dir(self.0.path("checkout")).stdin(Stdio::null()).output().unwrap().into();
        let succeeded = status == Some(0) && !stderr.contains("command not found");
        if succeeded { Ok(()) } else { Err(format!("{script}\n{stderr}")) }
    }
}

fn on_path(tool: &str) -> PathBuf {
    let folders = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&folders).map(|folder| folder.join(tool)).find(|path| path.is_file()).unwrap()
}
