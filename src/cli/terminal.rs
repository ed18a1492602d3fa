//! The standard streams, without the panic that `println!` gives on a closed pipe.

use std::io::{self, Write};

use super::error::CliError;

/// Writes a result to standard output, as it is.
pub(super) fn print(text: &str) -> Result<(), CliError> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(CliError::on_stdout)
}

/// Writes one JSON object to standard output.
pub(super) fn print_json(object: &serde_json::Value) -> Result<(), CliError> {
    print(&format!("{object:#}\n"))
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(super) fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
