//! The version that a file states. `docs/reference/formats.md` lists the formats.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::InputError;

const UPGRADE: &str = "upgrade tetris-sim";

/// Refuses a version that this release does not read.
pub(crate) fn check(format: u64, newest: u32) -> Result<(), InputError> {
    match format {
        0 => Err(InputError::new("its format is 0, and formats count from 1")),
        _ if format > newest.into() => Err(InputError::new(format!(
            "its format is {format}, and this release reads up to {newest}; {UPGRADE}"
        ))),
        _ => Ok(()),
    }
}

/// Whether a file was refused because a later release wrote it, and not for damage.
pub(crate) fn is_newer(error: &InputError) -> bool {
    error.cause().ends_with(UPGRADE)
}

/// Reads a JSON object with a `format` key. `kind` says what it should be, such as `a manifest`.
///
/// The version is read on its own first, since a later format need not fit `T`.
pub(crate) fn parse_json<T: DeserializeOwned>(text: &str, kind: &str, newest: u32) -> Result<T, InputError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Version {
        format: u64,
    }
    let damaged = |error: serde_json::Error| InputError::new(format!("not {kind}: {error}"));
    check(serde_json::from_str::<Version>(text).map_err(damaged)?.format, newest)?;
    serde_json::from_str(text).map_err(damaged)
}
