//! Options that several subcommands take, so that each has one name, one syntax and one wording.

mod external;
mod garbage;
mod load;
mod rules;
mod scenario;
mod values;
mod work;

pub(crate) use self::external::ExternalArgs;
pub(crate) use self::garbage::GarbageArgs;
pub(crate) use self::load::{files_named, find_player, find_rules, load_sequence};
pub(crate) use self::rules::RulesArgs;
pub(crate) use self::scenario::{BoardArgs, GarbageRateArgs};
pub(crate) use self::values::{Cap, count_in, decimal, parse_cap, parse_size, parse_time};
pub(crate) use self::work::{BackendArgs, BatchArgs, WorkArgs};
