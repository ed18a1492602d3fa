//! What a comparison needs to know about one game.

use std::num::NonZeroU32;

use super::Metric;
use crate::results::{End, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Game {
    pub seed: u64,
    pub lines: u64,
    pub score: u64,
    pub pieces: u64,
    pub end: End,
    pub extras: Extras,
}

/// The counts of the metrics that a file may lack. For the tetris rate, that is the number of tetrises.
///
/// Every row is held in memory, so each count is kept in 32 bits, plus one. A larger count is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Extras {
    counts: [Option<NonZeroU32>; Metric::ALL.len() - Metric::BASIC.len()],
    /// The scores at the NES levels, where 0 stands for a level that was not reached.
    level_scores: [Option<NonZeroU32>; 2],
}

fn pack(count: Option<u64>) -> Option<NonZeroU32> {
    NonZeroU32::MIN.checked_add(count?.try_into().ok()?)
}

fn unpack(stored: Option<NonZeroU32>) -> Option<u64> {
    stored.map(|stored| u64::from(stored.get() - 1))
}

impl Extras {
    pub fn set(&mut self, metric: Metric, count: Option<u64>) {
        self.counts[metric as usize - Metric::BASIC.len()] = pack(count);
    }

    fn get(&self, metric: Metric) -> Option<u64> {
        unpack(self.counts[metric as usize - Metric::BASIC.len()])
    }

    /// The [`Totals::level_scores`](crate::Totals::level_scores), if they are known.
    pub fn level_scores(&self) -> Option<[Option<u64>; 2]> {
        let [first, second] = self.level_scores.map(unpack);
        Some([first?, second?].map(|score| (score > 0).then_some(score)))
    }

    pub fn forget_level_scores(&mut self) {
        self.level_scores = [None; 2];
    }

    pub fn unknown(&self) -> usize {
        self.counts.iter().chain(&self.level_scores).filter(|count| count.is_none()).count()
    }
}

impl Game {
    /// The count that a metric is made from, if it is known.
    pub fn count(&self, metric: Metric) -> Option<u64> {
        match metric {
            Metric::Lines => Some(self.lines),
            Metric::Score => Some(self.score),
            Metric::Pieces => Some(self.pieces),
            _ => self.extras.get(metric),
        }
    }

    /// The metric in this game alone, if it is known. The tetris rate is in percent.
    pub fn value(&self, metric: Metric) -> Option<f64> {
        let count = self.count(metric)? as f64;
        Some(match metric {
            Metric::TetrisRate => 400.0 * count / self.lines.max(1) as f64,
            _ => count,
        })
    }

    /// Whether the game was stopped before its end. A game that the rules end is complete.
    pub fn is_censored(&self) -> bool {
        self.end.is_capped() && !matches!(self.end, End::LineLimit | End::Goal)
    }
}

impl From<&Outcome> for Game {
    fn from(outcome: &Outcome) -> Self {
        let Outcome { seed, totals, end, .. } = *outcome;
        let mut extras = Extras::default();
        extras.set(Metric::Attack, Some(totals.attack));
        extras.set(Metric::TetrisRate, Some(totals.clears[3]));
        extras.set(Metric::PeakHeight, totals.peak_height());
        extras.set(Metric::TSpins, totals.t_spins());
        extras.set(Metric::PerfectClears, totals.perfect_clears());
        extras.set(Metric::GarbageCleared, totals.garbage_cleared());
        // A row from the first release has neither, and keeps its empty cells when its run is resumed.
        if totals.peak_height().is_some() {
            extras.level_scores = totals.level_scores().map(|score| pack(Some(score.unwrap_or(0))));
        }
        Self { seed, lines: totals.lines, score: totals.score, pieces: totals.pieces, end, extras }
    }
}
