//! The format version of a file. `docs/reference/formats.md` lists the formats.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{ErrorKind, InputError};

/// Rejects a format version that this release cannot read.
pub(crate) fn check(format: u64, newest: u32) -> Result<(), InputError> {
    if format == 0 {
        return Err(InputError::new("its format is 0, but format versions start at 1"));
    }
    if format > newest.into() {
        let cause =
            format!("its format is {format}, and this release reads up to {newest}; upgrade tetris-sim");
        return Err(InputError::new(cause).with_kind(ErrorKind::NewerFormat));
    }
    Ok(())
}

/// Reads a JSON object with a `format` key. `kind` says what it should be, such as `a manifest`.
///
/// The version is read first, because a newer format may not fit `T`.
pub(crate) fn parse_json<T: DeserializeOwned>(text: &str, kind: &str, newest: u32) -> Result<T, InputError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Version {
        format: u64,
    }
    let invalid =
        |error: serde_json::Error| InputError::new(format!("not {kind}: {error}")).with_source(error);
    check(serde_json::from_str::<Version>(text).map_err(invalid)?.format, newest)?;
    serde_json::from_str(text).map_err(invalid)
}
