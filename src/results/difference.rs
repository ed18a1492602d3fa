//! Describes how the settings of two runs differ.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::{BotSettings, Settings};
use super::on_or_off;
use super::read::Labels;
use crate::input::printable::quoted;

/// The most differences that one message lists.
const MAX_NAMED: usize = 8;

/// The differences between two runs, found in their manifests or in their rows.
pub(crate) struct Differences<'a> {
    /// Where each side is from, such as `in a.csv`.
    sides: [&'a str; 2],
    found: Vec<String>,
}

impl<'a> Differences<'a> {
    pub(crate) fn between(one: &'a str, other: &'a str) -> Self {
        Self { sides: [one, other], found: Vec::new() }
    }

    /// Records the setting `what` if its two values differ, and returns whether they do.
    pub(crate) fn check(&mut self, what: &str, values: [impl ToString; 2]) -> bool {
        let ([a, b], [one, other]) = (values.map(|value| value.to_string()), self.sides);
        if a != b {
            self.found.push(format!("{what} is {a} {one}, but {b} {other}"));
        }
        a != b
    }

    /// Compares everything but the seeds.
    pub(crate) fn of_settings(mut self, both: [&Settings; 2]) -> Self {
        if self.different_jobs(both.map(|run| run.versus.as_ref().map(|versus| versus.garbage))) {
            return self;
        }
        let paces = |run: &Settings| {
            let paces = run.versus.iter().flat_map(|versus| &versus.paces).map(ToString::to_string);
            or_none(paces.reduce(|list, pace| format!("{list} and {pace}")))
        };
        self.check("the pace", both.map(paces));
        if !self.check("the number of bots", both.map(|run| run.bots.len())) {
            for (i, (a, b)) in both[0].bots.iter().zip(&both[1].bots).enumerate() {
                self.bots(i + 1, [a, b]);
            }
        }
        let renamed = self.check("the rule set", both.map(|run| quoted(&run.rules)));
        if !renamed && both[0].rules_id != both[1].rules_id {
            let keys = both.map(|run| pairs(run.rules_toml.lines().filter(|line| !line.starts_with('#'))));
            if !self.keys(&keys, "not set", |key| format!("the rules' {key}")) {
                self.check("rules_id", both.map(|run| &run.rules_id));
            }
        }
        self.check("the cap on pieces", both.map(|run| or_none(run.max_pieces)));
        self.check("the fingerprint of the sequence", both.map(|run| or_none(run.sequence_id.as_ref())));
        self.check(
            "the starting board",
            both.map(|run| run.board.as_ref().map_or("empty", |board| &board.id)),
        );
        self.check("the garbage rate", both.map(|run| run.garbage_rate));
        self
    }

    /// Compares which seeds are played, but not how many.
    pub(crate) fn of_seeds(mut self, both: [&Settings; 2]) -> Self {
        self.check("the first seed", both.map(|run| run.seed));
        self.check("the shard", both.map(|run| or_none(run.shard.filter(|shard| shard.count > 1))));
        self
    }

    /// Compares two rows, which have only fingerprints for most settings.
    pub(crate) fn of_labels(mut self, both: [&Labels; 2]) -> Self {
        let sides = both.map(|row| row.side.as_ref());
        if self.different_jobs(sides.map(|side| side.map(|side| side.garbage))) {
            return self;
        }
        if let [Some(one), Some(other)] = sides {
            self.check("the pace", [one, other].map(|side| or_none(side.pace)));
            self.check("the opponent", [one, other].map(|side| format!("\"{}\"", side.opponent)));
            self.check("the seat", [one.seat, other.seat]);
        }
        if !self.check("the bot", both.map(|row| format!("\"{}\"", row.bot))) {
            let what = format!("the bot_id of {} (its weights or parameters)", quoted(&both[0].bot));
            self.check(&what, both.map(|row| &row.bot_id));
        }
        let explained = self.check("the rule set", both.map(|row| format!("\"{}\"", row.rules)))
            | self.check("the width", both.map(|row| or_none(row.width)))
            | self.check("the height", both.map(|row| or_none(row.height)));
        if !explained {
            self.check("the rules_id (the settings of the rules)", both.map(|row| &row.rules_id));
        }
        self.check(
            "the cap on pieces",
            both.map(|row| row.max_pieces.map_or("not given".to_owned(), or_none)),
        );
        let sequences = both.map(|row| if row.sequence_id.is_empty() { "none" } else { &row.sequence_id });
        self.check("the fingerprint of the sequence", sequences);
        self.check(
            "the starting board",
            both.map(|row| if row.board_id.is_empty() { "empty" } else { &row.board_id }),
        );
        self.check("the garbage rate", both.map(|row| row.garbage_rate));
        self
    }

    /// All the differences in one sentence, if there are any.
    pub(crate) fn sentence(mut self) -> Option<String> {
        let more = self.found.len().saturating_sub(MAX_NAMED);
        self.found.truncate(MAX_NAMED);
        if more > 0 {
            self.found.push(format!("and {more} more"));
        }
        (!self.found.is_empty()).then(|| self.found.join("; "))
    }

    /// Compares the garbage setting, which only `versus` has. Returns whether just one side is from `versus`.
    fn different_jobs(&mut self, garbage: [Option<bool>; 2]) -> bool {
        if let [Some(one), Some(other)] = garbage {
            self.check("garbage", [one, other].map(on_or_off));
        }
        self.check("the job", garbage.map(|garbage| if garbage.is_some() { "`versus`" } else { "`run`" }))
    }

    fn bots(&mut self, number: usize, both: [&BotSettings; 2]) {
        let renamed = self.check(&format!("bot {number}"), both.map(|bot| format!("\"{}\"", bot.bot)));
        if renamed || both[0].bot_id == both[1].bot_id {
            return;
        }
        let name = quoted(&both[0].bot);
        let others = both.map(|bot| {
            let others = bot.parameters.iter().filter(|(key, _)| *key != "weights");
            others.map(|(key, value)| (key.as_str(), value.as_str())).collect()
        });
        let weights = both.map(BotSettings::integer_weights);
        let explained = self.keys(&others, "not set", |key| format!("the parameter {key} of {name}"))
            | self.keys(&weights, "0", |key| format!("among the scaled weights of {name}, {key}"));
        if !explained {
            self.check(&format!("the bot_id of {name} (its version)"), both.map(|bot| &bot.bot_id));
        }
    }

    /// Compares two maps key by key, and returns whether they differ. `absent` stands for a missing value.
    fn keys(
        &mut self,
        both: &[BTreeMap<&str, &str>; 2],
        absent: &str,
        what: impl Fn(&str) -> String,
    ) -> bool {
        let keys: BTreeSet<&str> = both.iter().flat_map(BTreeMap::keys).copied().collect();
        let before = self.found.len();
        for key in keys {
            self.check(&what(key), both.each_ref().map(|values| values.get(key).copied().unwrap_or(absent)));
        }
        self.found.len() > before
    }
}

/// Splits texts of the form `key = value`.
pub(super) fn pairs<'t>(texts: impl Iterator<Item = &'t str>) -> BTreeMap<&'t str, &'t str> {
    texts.filter_map(|text| text.split_once('=')).map(|(key, value)| (key.trim(), value.trim())).collect()
}

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}
