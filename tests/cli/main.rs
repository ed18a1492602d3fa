//! The command line, as a user runs it.
#![cfg(feature = "cli")]

mod analyze;
mod bad_input;
mod bots;
mod compare;
mod completions;
mod contract;
#[cfg(unix)]
mod docs;
mod estimate;
mod external;
mod files;
mod formats;
mod goals;
mod harness;
mod help;
mod limits;
mod merge;
mod perft;
#[cfg(unix)]
mod play;
mod positions;
mod record;
mod replay;
mod resume;
mod rules;
mod run;
mod scores;
mod stops;
#[cfg(unix)]
mod terminal;
mod tune;
mod typed_input;
mod versus;
mod watch;
