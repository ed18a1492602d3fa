//! The options that name the output files of `run` and `versus`.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::cli::error::CliError;
use crate::cli::options::files_named;
use crate::cli::shell;
use crate::error::Error;
use crate::input::InputError;
use crate::run::{Existing, Output};

const DEFAULT_FOLDER: &str = "results/";

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct FileArgs {
    /// The CSV to write, or - for standard output [default: a new file in results/]
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    /// Also save every move in this file, so that `tetris-sim replay` does not need the bots
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Overwrite the --out and --record files if they exist
    #[arg(long)]
    force: bool,
    /// Keep the rows in the CSV and play the remaining games, after an interruption or with a larger --games
    #[arg(long)]
    resume: bool,
}

/// What the other options say about the files that a job uses.
pub(crate) struct Inputs<'a> {
    /// Each `--bot`.
    pub(crate) specs: &'a [String],
    pub(crate) rules_spec: &'a str,
    pub(crate) sequence: Option<&'a Path>,
    /// It may be a fumen, and not a file.
    pub(crate) board: Option<&'a Path>,
    pub(crate) protocol_log: Option<&'a Path>,
}

impl FileArgs {
    /// Fails if the CSV and the JSON report would both go to standard output.
    pub(crate) fn leave_stdout_to(&self, json: bool) -> Result<(), InputError> {
        if json && self.is_stdout() {
            return Err(InputError::new("--json and --out - both need standard output; choose one"));
        }
        Ok(())
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.out.as_ref().is_some_and(|out| out == "-")
    }

    /// What a message calls the destination of the rows. `csv` is their file, if that is on disk.
    pub(super) fn destination(&self, csv: Option<&Path>) -> String {
        match csv.or(self.out.as_deref()) {
            Some(path) if !self.is_stdout() => path.display().to_string(),
            _ => "standard output".to_owned(),
        }
    }

    pub(super) fn output(
        &self,
        inputs: &Inputs<'_>,
        stdout: impl Write + 'static,
    ) -> Result<Output<'static>, InputError> {
        let mut output = match &self.out {
            None => Output::folder(DEFAULT_FOLDER),
            Some(_) if self.is_stdout() => Output::writer("standard output", stdout),
            Some(path) => Output::file(path),
        };
        let existing = match (self.resume, self.force) {
            (false, false) => Existing::Refuse,
            (false, true) => Existing::Overwrite,
            (true, false) => Existing::Resume,
            (true, true) => Existing::ResumeOrOverwrite,
        };
        output = output.existing(existing).command(shell::invocation()).specs(inputs.specs);
        for input in files_named(inputs.specs, inputs.rules_spec).into_iter().chain(inputs.board) {
            output = output.protect(input);
        }
        if let Some(sequence) = inputs.sequence {
            output = output.sequence_file(sequence);
        }
        if let Some(record) = &self.record {
            if record == "-" {
                return Err(InputError::new("--record needs a file of its own"));
            }
            output = output.record(record);
        }
        // The log has been opened by now, so it exists.
        if inputs.protocol_log.is_some_and(|log| log != "-" && output.writes_to(log)) {
            return Err(InputError::new("--protocol-log needs a file of its own"));
        }
        Ok(output)
    }

    /// Adds to an error about one of the files the option that solves it.
    pub(super) fn with_advice(&self, error: Error) -> CliError {
        let Some(input) = error.as_input() else { return error.into() };
        if self.out.is_none() && self.resume && input.file() == Some(Path::new(DEFAULT_FOLDER)) {
            return input.clone().map_cause(|cause| format!("{cause}; name its file with --out")).into();
        }
        let flag = if input.file() == self.record.as_deref() { "--record" } else { "--out" };
        CliError::with_overwrite_advice(error, flag)
    }
}
