//! The library, through its public API.

mod bots_under_rules;
mod key_level;
mod key_properties;
mod playthroughs;
mod randomizers;
mod rule_sets;
mod setup;
