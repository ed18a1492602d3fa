//! The file of `--html`: whether it may be replaced, and writing it.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use super::{Args, html};
use crate::cli::error::CliError;
use crate::cli::terminal;
use crate::input::InputError;
use crate::input::file::unwritable;
use crate::input::printable::printable;
use crate::output::is_same_file;

/// An earlier page may be replaced, and anything else only with `--force`. An input never may.
pub(super) fn refuse_to_lose(page: &Path, args: &Args) -> Result<(), InputError> {
    if args.prints_page() && (args.json || args.markdown) {
        let other = if args.json { "--json" } else { "--markdown" };
        return Err(InputError::new(format!("{other} and --html - both need standard output; choose one")));
    }
    // Reading a pipe would wait for ever, and writing to one loses nothing.
    if args.prints_page() || !page.is_file() {
        return Ok(());
    }
    if args.files.iter().any(|file| is_same_file(file, page)) {
        return Err(
            InputError::new("this file is being compared, so it cannot also be the --html").in_file(page)
        );
    }
    let mut start = Vec::new();
    let read = File::open(page).and_then(|file| file.take(html::START.len() as u64).read_to_end(&mut start));
    let replaceable = read.is_ok() && html::START.as_bytes().starts_with(&start);
    if replaceable || args.force {
        return Ok(());
    }
    Err(InputError::new("already exists; choose another --html, or add --force to overwrite it")
        .in_file(page))
}

pub(super) fn write_page(path: &Path, page: &str) -> Result<(), CliError> {
    if path == "-" {
        return terminal::print(page);
    }
    let mut file = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| File::create(path))
        .map_err(|error| unwritable(path, &error))?;
    let name = path.display().to_string();
    file.write_all(page.as_bytes()).map_err(|error| CliError::on_write(&name, error))?;
    terminal::note(&format!("Wrote {}", printable(&name)));
    Ok(())
}
