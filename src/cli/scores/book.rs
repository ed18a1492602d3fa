//! `scores.json`: every score that was saved, in the order of saving.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::cli::user_file::UserFile;
use crate::engine::Rules;
use crate::input::{InputError, format};

const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
pub(in crate::cli) struct Book {
    pub(in crate::cli) scores: Vec<Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::cli) struct Score {
    pub(in crate::cli) name: String,
    pub(in crate::cli) score: u64,
    pub(in crate::cli) lines: u64,
    pub(in crate::cli) pieces: u64,
    pub(in crate::cli) seconds: u64,
    /// In UTC, as RFC 3339 has it.
    pub(in crate::cli) saved: String,
    /// `alone`, `two_players` or `against_bot`.
    pub(in crate::cli) mode: String,
    pub(in crate::cli) garbage: bool,
    pub(in crate::cli) seed: u64,
    #[serde(flatten)]
    pub(in crate::cli) under: Under,
    /// Keys that this release does not know, which are written back as they were.
    #[serde(flatten)]
    pub(in crate::cli) others: Map<String, Value>,
}

/// The rules that a score was made under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::cli) struct Under {
    pub(in crate::cli) rules: String,
    pub(in crate::cli) width: usize,
    pub(in crate::cli) height: usize,
    /// Scores compete if they share it.
    pub(in crate::cli) ranking_id: String,
}

impl Under {
    pub(in crate::cli) fn of(rules: &Rules) -> Self {
        let (width, height) = (rules.width(), rules.height());
        Self { rules: rules.name().to_owned(), width, height, ranking_id: rules.id_by_hand() }
    }
}

/// The scores under one rule set, best first. Of two equal scores, the earlier is ahead.
#[derive(Clone, Debug)]
pub(in crate::cli) struct Ranking {
    pub(in crate::cli) title: String,
    pub(in crate::cli) under: Under,
    pub(in crate::cli) scores: Vec<Score>,
}

impl Ranking {
    pub(in crate::cli) fn empty(under: Under) -> Self {
        Self {
            title: format!("{}, {}x{}", under.rules, under.width, under.height),
            under,
            scores: Vec::new(),
        }
    }
}

impl Book {
    /// In the order of their titles.
    pub(in crate::cli) fn rankings(mut self) -> Vec<Ranking> {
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
