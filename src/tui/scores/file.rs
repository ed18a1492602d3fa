//! `scores.json`: every score that was saved, oldest first.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::engine::Rules;
use crate::input::{InputError, InputWarning, format};
use crate::tui::user_file::UserFile;

const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
pub(crate) struct ScoreFile {
    pub(crate) scores: Vec<Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) name: String,
    pub(crate) score: u64,
    pub(crate) lines: u64,
    pub(crate) pieces: u64,
    /// The lines or garbage rows that were left to clear, under rules that have a goal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) to_go: Option<u64>,
    pub(crate) seconds: u64,
    /// The time in UTC, in RFC 3339 format.
    pub(crate) saved: String,
    /// `alone`, `two_players` or `against_bot`.
    pub(crate) mode: String,
    pub(crate) garbage: bool,
    pub(crate) seed: u64,
    #[serde(flatten)]
    pub(crate) ranked_rules: RankedRules,
    /// Keys that this release does not know. They are written back unchanged.
    #[serde(flatten)]
    pub(crate) unknown_keys: Map<String, Value>,
}

impl Score {
    /// Lower is better. Under a goal, the points do not count.
    fn rank_key(&self) -> (Reverse<u64>, u64, u64, u64) {
        match self.to_go {
            Some(to_go) => (Reverse(0), to_go, self.pieces, self.seconds),
            None => (Reverse(self.score), 0, 0, 0),
        }
    }
}

/// The rules that a score was made under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RankedRules {
    pub(crate) rules: String,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Scores with the same id are in the same ranking.
    pub(crate) ranking_id: String,
}

impl RankedRules {
    pub(crate) fn of(rules: &Rules) -> Self {
        let (width, height) = (rules.width(), rules.height());
        Self { rules: rules.name().to_owned(), width, height, ranking_id: rules.ranking_id() }
    }
}

/// The scores under one rule set, best first. Of two equal scores, the older one comes first.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    pub(crate) title: String,
    pub(crate) ranked_rules: RankedRules,
    pub(crate) scores: Vec<Score>,
}

impl Ranking {
    pub(crate) fn empty(ranked_rules: RankedRules) -> Self {
        Self {
            title: format!("{}, {}x{}", ranked_rules.rules, ranked_rules.width, ranked_rules.height),
            ranked_rules,
            scores: Vec::new(),
        }
    }
}

impl ScoreFile {
    /// The rankings, sorted by title.
    pub(crate) fn rankings(mut self) -> Vec<Ranking> {
        self.scores.sort_by(|a, b| a.ranked_rules.ranking_id.cmp(&b.ranked_rules.ranking_id));
        let ranking = |scores: &[Score]| {
            let mut ranking =
                Ranking { scores: scores.to_vec(), ..Ranking::empty(scores[0].ranked_rules.clone()) };
            ranking.scores.sort_by_key(Score::rank_key);
            ranking
        };
        let groups = self.scores.chunk_by(|a, b| a.ranked_rules.ranking_id == b.ranked_rules.ranking_id);
        let mut rankings: Vec<Ranking> = groups.map(ranking).collect();
        rankings.sort_by(|a, b| a.title.cmp(&b.title));
        // An edited rules file keeps its name, so two rankings can have the same title.
        for same_title in rankings.chunk_by_mut(|a, b| a.title == b.title).filter(|group| group.len() > 1) {
            same_title.iter_mut().for_each(|one| one.title += &format!(" ({})", one.ranked_rules.ranking_id));
        }
        rankings
    }
}

impl UserFile for ScoreFile {
    const NAME: &str = "scores.json";
    /// Enough for over 200,000 scores.
    const SIZE_LIMIT: u64 = 64 << 20;

    fn parse(text: &str, _: &mut Vec<InputWarning>) -> Result<Self, InputError> {
        // Deleting the last score in an editor leaves a trailing comma, which JSON does not allow.
        let before = |text: &'_ str, mark| text.trim_end().strip_suffix(mark).map(str::len);
        let comma = ['}', ']', ','].into_iter().try_fold(text.len(), |end, mark| before(&text[..end], mark));
        let repaired = comma.map(|at| [&text[..at], &text[at + 1..]].join(" "));
        format::parse_json(repaired.as_deref().unwrap_or(text), "a file of scores", FORMAT)
    }

    /// One score per line, so that the file is easy to edit.
    fn to_text(&self) -> String {
        let lines: Vec<String> = self
            .scores
            .iter()
            .map(|score| serde_json::to_string(score).expect("every key is a string"))
            .collect();
        format!("{{\"format\": {FORMAT}, \"scores\": [\n{}\n]}}\n", lines.join(",\n"))
    }
}
