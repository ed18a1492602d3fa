//! The file of `--html`: whether it may be replaced, and writing it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Args;
use crate::cli::error::CliError;
use crate::cli::terminal;
use crate::input::InputError;
use crate::input::printable::printable;
use crate::output::{Overwrite, check_overwrite, is_same_file, write_text};
use crate::report::html::START;

/// Fails before the files are read if the page could not be written afterwards.
pub(super) fn check(args: &Args) -> Result<(), CliError> {
    let Some(page) = &args.html else { return Ok(()) };
    if args.prints_page() {
        if args.json || args.markdown {
            let other = if args.json { "--json" } else { "--markdown" };
            return Err(InputError::new(format!(
                "{other} and --html - both need standard output; choose one"
            ))
            .into());
        }
        return Ok(());
    }
    if page.is_file() && args.files.iter().any(|file| is_same_file(file, page)) {
        let cause = "this file is being compared, so it cannot also be the --html";
        return Err(InputError::new(cause).in_file(page).into());
    }
    check_overwrite(page, overwrite(page, args))
        .map_err(|error| CliError::with_overwrite_advice(error, "--html"))
}

pub(super) fn write(path: &Path, page: &str, args: &Args) -> Result<(), CliError> {
    if args.prints_page() {
        return terminal::print(page);
    }
    write_text(path, overwrite(path, args), page)
        .map_err(|error| CliError::with_overwrite_advice(error, "--html"))?;
    terminal::note(&format!("Wrote {}", printable(&path.display().to_string())));
    Ok(())
}

/// An earlier page or an empty file may be replaced, and any other file only with `--force`.
fn overwrite(path: &Path, args: &Args) -> Overwrite {
    // Reading a pipe would wait forever.
    if args.force || !path.is_file() {
        return Overwrite::allow_if(args.force);
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(START.len() as u64).read_to_end(&mut start));
    Overwrite::allow_if(read.is_ok() && START.as_bytes().starts_with(&start))
}
