//! The standard streams, without the panic that `println!` gives on a closed pipe.

use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use serde_json::Value;

use super::error::CliError;
use crate::input::printable::printable;

/// The version of what `--json` prints. Adding a key does not change it.
const JSON_FORMAT: u32 = 1;

/// Writes a result to standard output, as it is.
pub(crate) fn print(text: &str) -> Result<(), CliError> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(CliError::on_stdout)
}

/// Writes one JSON object to standard output, with its `format` first. Its `warnings` also go to standard error.
pub(crate) fn print_json(report: &impl Serialize) -> Result<(), CliError> {
    let object = serde_json::to_value(report).expect("a report has only string keys");
    let keys = object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value.clone()));
    print(&format!("{:#}\n", Value::from_iter([("format", JSON_FORMAT.into())].into_iter().chain(keys))))?;
    object["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str).for_each(warn);
    Ok(())
}

/// The number of columns to wrap text to: the terminal's, within limits, or 80.
pub(crate) fn width() -> u16 {
    match ratatui::crossterm::terminal::size() {
        Ok((columns, _)) if io::stdout().is_terminal() => columns.clamp(60, 100),
        _ => 80,
    }
}

pub(crate) fn warn(warning: &str) {
    note(&format!("warning: {}", printable(warning)));
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(crate) fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
