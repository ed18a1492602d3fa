//! The library, through its public API.

mod bots_under_rules;
mod drop_properties;
mod drop_rules;
mod garbage;
mod grid;
mod key_level;
mod key_properties;
mod layers;
mod lookahead;
mod perft;
mod playthroughs;
mod published;
mod randomizers;
mod rule_sets;
mod runs;
mod setup;
mod signature;
mod streams;
