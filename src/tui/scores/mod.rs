//! The rankings of the scores that `play` saves.

mod file;
mod report;

pub(crate) use self::file::{RankedRules, Ranking, Score, ScoreFile};
pub(crate) use self::report::{json, table, text};
use super::user_file;
use crate::engine::Rules;
use crate::error::Error;
use crate::input::name;

/// Which rankings to list. A field that is `None` matches them all.
pub(crate) struct Filter<'a> {
    /// A rule set or a rules file. It also matches the same rule set with any overrides.
    pub(crate) rules: Option<&'a str>,
    pub(crate) width: Option<usize>,
    pub(crate) height: Option<usize>,
}

/// Reads the saved scores, and returns the rankings that match `filter`.
pub(crate) fn rankings(filter: &Filter<'_>, warnings: &mut Vec<String>) -> Result<Vec<Ranking>, Error> {
    let mut rankings = user_file::load::<ScoreFile>(warnings)?.rankings();
    if let Some(spec) = filter.rules {
        let has_name = |ranking: &Ranking| {
            let saved = &ranking.ranked_rules.rules;
            name::same(saved, spec) || name::same(Rules::split_spec(saved).0, spec)
        };
        let mut rules_warnings = Vec::new();
        let id = match Rules::find_with_warnings(spec, &mut rules_warnings) {
            Ok(rules) => Some(rules.ranking_id()),
            // The rules file may have been deleted since the games were played.
            Err(_) if rankings.iter().any(has_name) => None,
            Err(error) => return Err(error.into()),
        };
        warnings.extend(rules_warnings.iter().map(ToString::to_string));
        rankings.retain(|ranking| has_name(ranking) || Some(&ranking.ranked_rules.ranking_id) == id.as_ref());
    }
    rankings.retain(|ranking| {
        filter.width.is_none_or(|width| width == ranking.ranked_rules.width)
            && filter.height.is_none_or(|height| height == ranking.ranked_rules.height)
    });
    Ok(rankings)
}
