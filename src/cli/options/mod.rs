//! Options that several subcommands take, so that each has one name, one syntax and one wording.

mod garbage;
mod load;
mod outside;
mod rules;
mod values;
mod work;

pub(super) use self::garbage::GarbageArgs;
pub(super) use self::load::{files_named, find_player, load_position, load_sequence};
pub(super) use self::outside::OutsideArgs;
pub(super) use self::rules::RulesArgs;
pub(super) use self::values::{Cap, count_in, decimal, parse_cap, parse_size, parse_time};
pub(super) use self::work::{BackendArgs, WorkArgs};
