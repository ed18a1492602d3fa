//! The target for move records.

use std::sync::LazyLock;

use super::{BOTS, Verdict, assert_printable};
use crate::cli::error::CliError;
use crate::cli::options::ExternalArgs;
use crate::cli::replay::{Given, Playback, Setup};
use crate::input::InputError;
use crate::results::record::Record;

use super::support::{arguments, in_file};

pub(super) fn record(bytes: &[u8]) -> Verdict {
    static ARGUMENTS: LazyLock<(Given, ExternalArgs)> = LazyLock::new(|| (arguments(""), arguments("")));
    let path = in_file("record.moves", bytes);
    Record::find(&path, 0)?;
    for setup in Setup::find(&path, 0, &ARGUMENTS.0, &ARGUMENTS.1, &BOTS)? {
        let mut playback = Playback::new(&setup)?;
        let mut step = || {
            playback.step().map_err(|error: CliError| {
                assert_printable(&error.to_string());
                InputError::new(error.to_string())
            })
        };
        while step()?.is_some() {}
        assert_eq!(playback.outcomes().len(), setup.rows.len());
    }
    Ok(())
}
