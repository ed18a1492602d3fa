//! The warnings and errors of opening a saved game.

use std::fmt;
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::error::Error;
use crate::input::{InputError, InputWarning};

/// A problem that does not prevent a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A file was read in spite of a problem, such as bytes that are not valid text.
    Input(InputWarning),
    /// The manifest beside the CSV could not be read, so it was ignored.
    UnreadableManifest(InputError),
    /// An option is not what the game was played with, so the replay will probably differ.
    DifferentSetting(Setting),
}

/// A setting of a game that has a fingerprint in the CSV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The bot and its parameters.
    Bot,
    /// An external bot's command and time limits.
    ExternalBot,
    /// The rules and the size of the board.
    Rules,
    /// The fixed sequence of pieces.
    Sequence,
    /// The starting board.
    Board,
}

impl Warning {
    /// Adds the warnings that are new. Several games of a seed can read the same file.
    pub(super) fn add_all(list: &mut Vec<Self>, warnings: impl IntoIterator<Item = InputWarning>) {
        for warning in warnings.into_iter().map(Self::Input) {
            if !list.contains(&warning) {
                list.push(warning);
            }
        }
    }
}

/// A warning serializes as its message.
impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (given, column) = match self {
            Self::Input(warning) => return warning.fmt(f),
            Self::UnreadableManifest(error) => return error.fmt(f),
            Self::DifferentSetting(Setting::Bot) => ("bot", "bot_id"),
            Self::DifferentSetting(Setting::ExternalBot) => ("bot, move time or timeout", "bot_id"),
            Self::DifferentSetting(Setting::Rules) => ("rules or board size", "rules_id"),
            Self::DifferentSetting(Setting::Sequence) => ("sequence", "sequence_id"),
            Self::DifferentSetting(Setting::Board) => ("board", "board_id"),
        };
        write!(f, "the game was not played with the given {given} (the {column} differs)")
    }
}

/// Why a game could not be opened, and which option would help. The command line names the flag.
#[derive(Debug)]
pub(crate) struct OpenError {
    pub(crate) error: Error,
    pub(crate) remedy: Option<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    ChooseGame,
    ChooseVersusGame,
    GiveBot,
    GiveExternalBot,
    GiveRules,
    GiveSequence,
    GiveBoard,
}

impl OpenError {
    pub(super) fn new(error: InputError, remedy: Remedy) -> Self {
        Self { error: error.into(), remedy: Some(remedy) }
    }

    /// Names the row that the error is about, unless it is about another file.
    pub(super) fn at_row(self, file: &Path, line: u64) -> Self {
        match self.error.as_input() {
            Some(input) if input.file().is_none() => {
                Self { error: input.clone().at_line(line).in_file(file).into(), ..self }
            }
            _ => self,
        }
    }
}

impl From<Error> for OpenError {
    fn from(error: Error) -> Self {
        Self { error, remedy: None }
    }
}

impl From<InputError> for OpenError {
    fn from(error: InputError) -> Self {
        Error::from(error).into()
    }
}

impl From<OpenError> for Error {
    fn from(error: OpenError) -> Self {
        error.error
    }
}
