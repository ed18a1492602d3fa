//! The table of the levels that games under NES rules reached.

use super::numbers::{UNKNOWN, percentage};
use super::table::{Columns, Table};
use crate::engine::Totals;
use crate::results::LevelSummary;
use crate::text::grouped;

type Row<'a> = (&'a str, &'a [LevelSummary]);

/// A row for each bot, and two columns for each level that any game reached. `None` if there is no such level.
pub(super) fn table<'a>(bot_heading: &str, bots: impl Iterator<Item = Row<'a>>) -> Option<Table> {
    let bots: Vec<Row<'_>> = bots.collect();
    let at = |bot: &Row<'_>, level: u32| bot.1.iter().copied().find(|summary| summary.level == level);
    let was_reached = |&level: &u32| bots.iter().any(|bot| at(bot, level).is_some_and(|it| it.share > 0.0));
    let levels: Vec<u32> = Totals::NES_LEVELS.into_iter().filter(was_reached).collect();
    let heading = |text: String| {
        if bot_heading.starts_with(char::is_uppercase) { crate::text::capitalized(&text) } else { text }
    };
    let mut columns = Columns::new(bots.iter().collect());
    columns.text(bot_heading, &|bot| bot.0.to_owned());
    for &level in &levels {
        columns.numbers(&heading(format!("reached level {level}")), &|bot| {
            at(bot, level).map_or(UNKNOWN.to_owned(), |summary| percentage(summary.share))
        });
        columns.numbers(&heading(format!("score at level {level}")), &|bot| {
            let score = at(bot, level).and_then(|summary| summary.mean_score);
            score.map_or(UNKNOWN.to_owned(), |score| grouped(score.round() as u64))
        });
    }
    (!levels.is_empty()).then(|| columns.into_table())
}
