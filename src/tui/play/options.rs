//! `options.toml`: what the player chose in the menu.

use std::ops::RangeInclusive;

use super::bindings::{Bindings, Seat};
use crate::input::file::TYPED_FILE_LIMIT;
use crate::input::number::parse_within;
use crate::input::toml_file::{Entry, Schema};
use crate::input::{InputError, InputWarning, name};
use crate::tui::user_file::UserFile;

const FORMAT: u32 = 1;
const PACES: RangeInclusive<f64> = 0.1..=20.0;
const GRAVITIES: RangeInclusive<f64> = 0.001..=60.0;
const KEYS: [&str; 7] = ["format", "ghost", "hold", "gravity", "garbage", "pace", "bell"];
const SCHEMA: Schema<'static> = Schema {
    name: "options files",
    example: ["ghost = false", "pace = 1.5"],
    keys: &KEYS,
    newest_format: FORMAT,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Options {
    pub(super) ghost: bool,
    /// If this is off, hold is disabled even under rules that have it.
    pub(super) hold: bool,
    /// Seconds per row. `None` uses the rules' gravity.
    pub(super) gravity: Option<f64>,
    pub(super) garbage: bool,
    /// The bot's speed in pieces per second.
    pub(super) pace: f64,
    pub(super) bell: bool,
    pub(super) bindings: Bindings,
}

impl Default for Options {
    fn default() -> Self {
        let bindings = Bindings::default();
        Self { ghost: true, hold: true, gravity: None, garbage: false, pace: 1.0, bell: false, bindings }
    }
}

pub(crate) fn parse_pace(typed: &str) -> Result<f64, InputError> {
    parse_within(typed, PACES)
}

impl Options {
    fn read(&mut self, entry: &Entry<'_>) -> Result<(), InputError> {
        let number = || entry.word().ok_or_else(|| entry.error("must be a number"));
        let keys = KEYS.into_iter().chain(Seat::ALL.map(Seat::key_name));
        match entry.key_among("option", keys.map(|key| (key, key)))? {
            "ghost" => self.ghost = entry.flag()?,
            "hold" => self.hold = entry.flag()?,
            "gravity" if name::same(&number()?, "rules") => self.gravity = None,
            "gravity" => self.gravity = Some(parse_within(&number()?, GRAVITIES)?),
            "garbage" => self.garbage = entry.flag()?,
            "pace" => self.pace = parse_pace(&number()?)?,
            "bell" => self.bell = entry.flag()?,
            _ => {}
        }
        Ok(())
    }
}

impl UserFile for Options {
    const NAME: &str = "options.toml";
    const SIZE_LIMIT: u64 = TYPED_FILE_LIMIT;

    fn parse(text: &str, warnings: &mut Vec<InputWarning>) -> Result<Self, InputError> {
        SCHEMA.read(text, warnings, |entries| {
            if entries.is_empty()
                && text.lines().any(|line| !line.trim().is_empty() && !line.starts_with('#'))
            {
                return Err(InputError::new("the file has no options"));
            }
            let mut options = Self::default();
            for entry in entries {
                options.read(entry).map_err(|error| error.at_line(entry.line))?;
            }
            Ok(Self { bindings: Bindings::read(entries)?, ..options })
        })
    }

    fn to_text(&self) -> String {
        let Self { ghost, hold, gravity, garbage, pace, bell, bindings } = self;
        let gravity = gravity.map_or("\"rules\"".to_owned(), |seconds| seconds.to_string());
        format!(
            "format = {FORMAT}\nghost = {ghost}\nhold = {hold}\ngravity = {gravity}\ngarbage = {garbage}\n\
             pace = {pace}\nbell = {bell}\n{}",
            bindings.to_toml()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Options, String> {
        Options::parse(text, &mut Vec::new()).map_err(|error| error.to_string())
    }

    #[test]
    fn the_first_format_still_reads_and_is_written_the_same() {
        let text = include_str!("../../../tests/data/formats/options-1.toml");
        let options = parse(text).unwrap();
        assert_eq!((options.ghost, options.gravity, options.pace), (false, Some(0.3), 1.5));
        assert_eq!(options.to_text(), text);
        assert_eq!(parse(&Options::default().to_text()), Ok(Options::default()));
    }

    #[test]
    fn errors_name_their_line() {
        for (text, message) in [
            ("format = 2\nvolume = 3", "line 1: its format is 2"),
            ("bell = true\ngost = true", "line 2: unknown option \"gost\"; did you mean \"ghost\"?"),
            ("pace = nan", "line 1: \"nan\" is not a number from 0.1 to 20"),
            ("[alone]\nhold = \"q\"", "line 2: q quits"),
            ("[right_player]\nhold = \"A\"", "line 2: a is taken: it is the left player's key for left"),
            ("Some Words", "the file has no options"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn a_file_may_swap_two_keys() {
        assert!(parse("[alone]\nleft = \"right\"\nright = \"left\"").is_ok());
    }
}
