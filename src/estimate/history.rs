//! The counts of all replicates over time, and the estimate that they support.

use super::counts::WeightedCounts;
use super::result::relative_margin;
use crate::stats::{Estimate, Moments};

/// The burn-in is at least the steps so far divided by this, so its bias shrinks as the interval narrows.
const BURN_IN_DIVISOR: u64 = 5;
/// If the replicates have a larger coefficient of variation than this, their mean depends on a few rare
/// bursts of deaths. Larger bursts have then probably not been seen, and no interval can be trusted.
const MAX_VARIATION: f64 = 0.5;
/// A rate is still changing if its two halves differ by more than this many standard errors.
const MAX_DRIFT: f64 = 3.5;
/// Fewer whole games than this show too little of how their lengths vary.
const MIN_GAMES: f64 = 200.0;

/// The counts of every replicate after `steps` pieces.
struct Snapshot {
    steps: u64,
    counts: Vec<WeightedCounts>,
}

/// Snapshots are a constant factor apart, so there are at most a few hundred.
pub(super) struct History {
    snapshots: Vec<Snapshot>,
    /// The minimum number of steps to discard. It is `None` for whole games, which need no burn-in.
    burn_in: Option<u64>,
}

impl History {
    pub fn new(burn_in: Option<u64>) -> Self {
        Self { snapshots: Vec::new(), burn_in }
    }

    pub fn add(&mut self, steps: u64, counts: Vec<WeightedCounts>) {
        self.snapshots.push(Snapshot { steps, counts });
    }

    pub fn steps(&self) -> u64 {
        self.snapshots.last().map_or(0, |snapshot| snapshot.steps)
    }

    /// The mean lines per game, or else a lower bound on it.
    pub fn lines(&self) -> Estimate {
        let Some(last) = self.snapshots.last() else { return Estimate::default() };
        self.lines_per_death(&self.snapshots).unwrap_or_else(|| self.lower_bound(last))
    }

    fn lower_bound(&self, last: &Snapshot) -> Estimate {
        // Every lost game crosses every height, so a game has at least as many lines as an upcrossing.
        let mut heights = (1..last.counts[0].death_index()).rev();
        let by_height = heights.find_map(|height| self.lines_per_upcrossing(&self.snapshots, height)?.low);
        // The lines so far, with the burn-in, belong to the lost games and to one game in progress.
        let so_far = last.counts.iter().map(|counts| (counts.lines, counts.deaths() + 1.0));
        let by_games = ratio(so_far).and_then(|(lines, _)| lines.low);
        Estimate::at_least(by_height.unwrap_or(0.0).max(by_games.unwrap_or(0.0)))
    }

    /// Whether the interval is within `precision`, and an earlier snapshot predicted that it would be.
    ///
    /// Stopping at the first narrow interval would favour moments when the replicates agree by chance.
    pub fn is_precise(&self, precision: f64) -> bool {
        let margin = |snapshots| relative_margin(self.lines_per_death(snapshots)?);
        let earlier = &self.snapshots[..self.snapshots.len().saturating_sub(2)];
        let (Some(now), Some(then)) = (margin(&self.snapshots), margin(earlier)) else { return false };
        let growth = self.steps() as f64 / earlier[earlier.len() - 1].steps as f64;
        now <= precision && then / growth.sqrt() <= precision
    }

    fn lines_per_death(&self, snapshots: &[Snapshot]) -> Option<Estimate> {
        self.lines_per_upcrossing(snapshots, snapshots.last()?.counts[0].death_index())
    }

    /// The lines per upcrossing of `height` at the last of `snapshots`, if they support an estimate.
    fn lines_per_upcrossing(&self, snapshots: &[Snapshot], height: usize) -> Option<Estimate> {
        let last = snapshots.last()?;
        let kept = match self.burn_in {
            Some(burn_in) => stationary_counts(snapshots, burn_in, height)?,
            None if last.counts.iter().map(WeightedCounts::deaths).sum::<f64>() < MIN_GAMES => return None,
            None => last.counts.clone(),
        };
        let (lines, variation) = ratio(kept.iter().map(|counts| (counts.lines, counts.upcrossings[height])))?;
        (variation <= MAX_VARIATION).then_some(lines)
    }
}

/// The counts after the burn-in, if enough steps remain and their rate of upcrossings of `height` is constant.
fn stationary_counts(snapshots: &[Snapshot], burn_in: u64, height: usize) -> Option<Vec<WeightedCounts>> {
    let last = snapshots.last()?;
    let first_from = |steps: u64| snapshots.iter().find(|snapshot| snapshot.steps >= steps);
    let start = first_from(burn_in.max(last.steps / BURN_IN_DIVISOR))?;
    if last.steps < 3 * start.steps {
        return None;
    }
    let middle = first_from(start.steps.midpoint(last.steps))?;
    let rate = |from: &Snapshot, to: &Snapshot, replicate: usize| {
        let events = to.counts[replicate].upcrossings[height] - from.counts[replicate].upcrossings[height];
        events / (to.steps - from.steps) as f64
    };
    let mut drift = Moments::default();
    for replicate in 0..last.counts.len() {
        drift.add(rate(middle, last, replicate) - rate(start, middle, replicate));
    }
    let is_stationary = drift.mean().abs() <= MAX_DRIFT * (drift.variance() / drift.count() as f64).sqrt();
    is_stationary.then(|| last.counts.iter().zip(&start.counts).map(|(now, then)| now.since(then)).collect())
}

/// Total lines divided by total events, and the coefficient of variation of one replicate.
///
/// The interval is computed for events per line, because that is a mean over the replicates, whose
/// skewness can be corrected.
fn ratio(replicates: impl Iterator<Item = (f64, f64)> + Clone) -> Option<(Estimate, f64)> {
    let count = replicates.clone().count() as f64;
    let all_lines: f64 = replicates.clone().map(|(lines, _)| lines).sum();
    let all_events: f64 = replicates.clone().map(|(_, events)| events).sum();
    if all_lines <= 0.0 || all_events <= 0.0 {
        return None;
    }
    let mut relative = Moments::default();
    for (lines, events) in replicates {
        relative.add(1.0 + count * (events / all_events - lines / all_lines));
    }
    let lines = relative.estimate().inverse().map(|factor| factor * all_lines / all_events);
    Some((lines, relative.variance().sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 32 replicates that clear one line per step, reach 3 rows every 10 steps, and have died
    /// `deaths(replicate, steps)` times.
    fn history(deaths: impl Fn(f64, f64) -> f64) -> History {
        let mut history = History::new(Some(100));
        for steps in (1..=20).map(|snapshot| 100 * snapshot) {
            let counts = |replicate: u8| {
                let (lines, deaths) = (steps as f64, deaths(replicate.into(), steps as f64));
                WeightedCounts { lines, upcrossings: vec![0.0, 0.0, 0.0, lines / 10.0, deaths, deaths] }
            };
            history.add(steps, (0..32).map(counts).collect());
        }
        history
    }

    /// It sums to 0 over the replicates.
    fn noise(replicate: f64, steps: f64) -> f64 {
        (replicate - 15.5) * steps.sin()
    }

    #[test]
    fn the_burn_in_is_discarded() {
        let history = history(|replicate, steps| 1e-9 * (steps - 300.0 + noise(replicate, steps)).max(0.0));
        assert!((history.lines().value.unwrap() / 1e9 - 1.0).abs() < 0.005);
        assert!(history.is_precise(0.02) && !history.is_precise(0.001));
    }

    #[test]
    fn deaths_in_only_one_replicate_give_only_a_bound() {
        let history = history(|replicate, steps| if replicate == 0.0 { 1e-9 * steps } else { 0.0 });
        assert_eq!(history.lines().map(f64::round), Estimate::at_least(2000.0));
        assert!(!history.is_precise(0.99));
    }

    #[test]
    fn a_death_rate_that_keeps_rising_gives_only_a_bound() {
        let history = history(|replicate, steps| 1e-9 * (steps * steps + noise(replicate, steps)));
        assert_eq!(history.lines().value, None);
    }
}
