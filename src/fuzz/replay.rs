//! The target for move records.

use super::support::in_file;
use super::{BOTS, Verdict, assert_printable};
use crate::error::Error;
use crate::input::InputError;
use crate::replay::Replay;
use crate::results::record::Record;

pub(super) fn record(bytes: &[u8]) -> Verdict {
    let path = in_file("record.moves", bytes);
    Record::find(&path, 0)?;
    let play = || -> Result<(), Error> {
        for replay in Replay::options().open_all(&path, 0, &BOTS)? {
            assert_eq!(replay.playback()?.finish()?.outcomes.len(), replay.bots().len());
        }
        Ok(())
    };
    play().map_err(|error| {
        assert_printable(&error.to_string());
        InputError::new(error.to_string())
    })
}
