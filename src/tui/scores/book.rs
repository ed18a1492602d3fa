//! `scores.json`: every score that was saved, in the order of saving.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::engine::Rules;
use crate::input::{InputError, format};
use crate::tui::user_file::UserFile;

const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
pub(crate) struct Book {
    pub(crate) scores: Vec<Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) name: String,
    pub(crate) score: u64,
    pub(crate) lines: u64,
    pub(crate) pieces: u64,
    pub(crate) seconds: u64,
    /// In UTC, as RFC 3339 has it.
    pub(crate) saved: String,
    /// `alone`, `two_players` or `against_bot`.
    pub(crate) mode: String,
    pub(crate) garbage: bool,
    pub(crate) seed: u64,
    #[serde(flatten)]
    pub(crate) under: Under,
    /// Keys that this release does not know, which are written back as they were.
    #[serde(flatten)]
    pub(crate) others: Map<String, Value>,
}

/// The rules that a score was made under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Under {
    pub(crate) rules: String,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Scores compete if they share it.
    pub(crate) ranking_id: String,
}

impl Under {
    pub(crate) fn of(rules: &Rules) -> Self {
        let (width, height) = (rules.width(), rules.height());
        Self { rules: rules.name().to_owned(), width, height, ranking_id: rules.id_by_hand() }
    }
}

/// The scores under one rule set, best first. Of two equal scores, the earlier is ahead.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    pub(crate) title: String,
    pub(crate) under: Under,
    pub(crate) scores: Vec<Score>,
}

impl Ranking {
    pub(crate) fn empty(under: Under) -> Self {
        Self {
            title: format!("{}, {}x{}", under.rules, under.width, under.height),
            under,
            scores: Vec::new(),
        }
    }
}

impl Book {
    /// In the order of their titles.
    pub(crate) fn rankings(mut self) -> Vec<Ranking> {
        self.scores.sort_by(|a, b| a.under.ranking_id.cmp(&b.under.ranking_id));
        let ranking = |scores: &[Score]| {
            let mut ranking = Ranking { scores: scores.to_vec(), ..Ranking::empty(scores[0].under.clone()) };
            ranking.scores.sort_by_key(|score| Reverse(score.score));
            ranking
        };
        let groups = self.scores.chunk_by(|a, b| a.under.ranking_id == b.under.ranking_id);
        let mut rankings: Vec<Ranking> = groups.map(ranking).collect();
        rankings.sort_by(|a, b| a.title.cmp(&b.title));
        // A rules file keeps its name when it is edited.
        for namesakes in rankings.chunk_by_mut(|a, b| a.title == b.title).filter(|group| group.len() > 1) {
            namesakes.iter_mut().for_each(|one| one.title += &format!(" ({})", one.under.ranking_id));
        }
        rankings
    }
}

impl UserFile for Book {
    const NAME: &str = "scores.json";
    /// Over 200,000 scores.
    const SIZE_LIMIT: u64 = 64 << 20;

    fn parse(text: &str) -> Result<Self, InputError> {
        // Striking out the last score leaves a comma after the one before.
        let before = |text: &'_ str, mark| text.trim_end().strip_suffix(mark).map(str::len);
        let comma = ['}', ']', ','].into_iter().try_fold(text.len(), |end, mark| before(&text[..end], mark));
        let mended = comma.map(|at| [&text[..at], &text[at + 1..]].join(" "));
        format::parse_json(mended.as_deref().unwrap_or(text), "a file of scores", FORMAT)
    }

    /// A score a line.
    fn text(&self) -> String {
        let lines: Vec<String> = self.scores.iter().map(|score| json!(score).to_string()).collect();
        format!("{{\"format\": {FORMAT}, \"scores\": [\n{}\n]}}\n", lines.join(",\n"))
    }
}
