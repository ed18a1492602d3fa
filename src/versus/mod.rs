//! Two bots on two boards.

// The command line is still to come.
#![allow(dead_code, unused_imports)]

mod duel;

pub(crate) use duel::{Duel, Played};
