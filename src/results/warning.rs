//! Problems with result files that do not stop a job.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::input::printable::{printable, quoted};
use crate::input::{InputError, InputWarning};
use crate::text::counted;

/// The most columns that a message names.
const MAX_NAMED: usize = 5;

/// A problem that did not stop a run or a merge. It prints, and is serialized, as one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A file was read, but something in it may not mean what its author wanted.
    Input(InputWarning),
    /// The manifest of a resumed run could not be read, so only the rows were checked against the settings.
    UnreadableManifest(InputError),
    /// Another program had saved the CSV of a resumed run, so it was written again in the standard form.
    #[non_exhaustive]
    Rewritten {
        /// The CSV.
        path: PathBuf,
        /// A copy of the file as the other program saved it.
        backup: PathBuf,
    },
    /// The move record of a resumed run does not have all the games that were played earlier.
    #[non_exhaustive]
    IncompleteRecord {
        /// The move record.
        path: PathBuf,
        /// The games that are in the CSV but not in the record.
        missing_games: u64,
    },
    /// The merged files have these columns, which this release does not know and does not write.
    DroppedColumns(Vec<String>),
    /// None of the merged files has a manifest, so the first and the last seed of the run are not known.
    NoManifests,
    /// The CSV of a resumed run is from an earlier release, so it was written again with this release's columns.
    #[non_exhaustive]
    ColumnsAdded {
        /// The CSV.
        path: PathBuf,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::Input(warning) => warning.to_string(),
            Self::UnreadableManifest(error) => format!("{error}; only the rows are checked"),
            Self::Rewritten { path, backup } => format!(
                "{} was saved by another program, so it has been rewritten; the original is in {}",
                path.display(),
                backup.display()
            ),
            Self::ColumnsAdded { path } => format!(
                "{} is from an earlier release, so columns have been added; its games have no value for \
                 peak_height, t_spins, perfect_clears and garbage_cleared",
                path.display()
            ),
            Self::IncompleteRecord { path, missing_games } => {
                format!("{} lacks the moves of {}", path.display(), counted(*missing_games, "earlier game"))
            }
            Self::DroppedColumns(columns) => {
                let names: Vec<_> = columns.iter().take(MAX_NAMED).map(|name| quoted(name)).collect();
                format!(
                    "left out {} that this release does not know: {}{}",
                    counted(columns.len() as u64, "column"),
                    names.join(", "),
                    if columns.len() > MAX_NAMED { ", ..." } else { "" }
                )
            }
            Self::NoManifests => {
                "the files have no manifests, so missing seeds at the start or the end cannot be detected"
                    .to_owned()
            }
        };
        f.write_str(&printable(&sentence))
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
