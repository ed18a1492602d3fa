//! The command line, as a user runs it.
#![cfg(feature = "cli")]

mod analyze;
mod bad_input;
mod harness;
mod rules;
mod run;
