//! The lanes' tallies at each look, and the figure that they support.

use super::tally::Tally;
use crate::stats::{Estimate, Moments};

/// The first fifth of a split game is always left out, so whatever bias the opening leaves dies away
/// as the interval narrows.
const KEPT_TO_DROPPED: u64 = 4;
/// Lanes that scatter more than this about their mean rest on a few lucky bursts. Larger bursts are
/// then likely to be unseen, and no interval can be trusted.
const WIDEST_SCATTER: f64 = 0.5;
/// A rate is still changing if its two halves are this many standard errors apart.
const DRIFT: f64 = 3.5;
/// Fewer whole games than this show too little of how their lengths vary.
const MIN_GAMES: f64 = 200.0;

/// Every lane's tally once it had played `steps` pieces.
struct Look {
    steps: u64,
    tallies: Vec<Tally>,
}

/// The looks are a constant factor apart, so there are never more than a few hundred.
pub(super) struct Record {
    looks: Vec<Look>,
    /// The least steps to leave out as the opening. `None` for whole games, which keep theirs.
    opening: Option<u64>,
}

impl Record {
    pub fn new(opening: Option<u64>) -> Self {
        Self { looks: Vec::new(), opening }
    }

    pub fn add(&mut self, steps: u64, tallies: Vec<Tally>) {
        self.looks.push(Look { steps, tallies });
    }

    pub fn steps(&self) -> u64 {
        self.looks.last().map_or(0, |look| look.steps)
    }

    /// Mean lines a game, or else a lower bound on it.
    pub fn lines(&self) -> Estimate {
        let Some(last) = self.looks.last() else { return Estimate::default() };
        let death = last.tallies[0].rises.len() - 1;
        self.lines_for_each_rise(&self.looks, death).unwrap_or_else(|| {
            // Every lost game rises to every height, so it has at least the lines that a rise has.
            let by_height = (1..death).rev().find_map(|to| self.lines_for_each_rise(&self.looks, to)?.low);
            // The lines so far belong to the games that were lost and to one more, opening or not.
            let so_far = last.tallies.iter().map(|tally| (tally.lines, tally.deaths() + 1.0));
            let by_games = ratio(so_far).and_then(|(lines, _)| lines.low);
            Estimate::at_least(by_height.unwrap_or(0.0).max(by_games.unwrap_or(0.0)))
        })
    }

    /// Whether the interval is within `precision`, and an earlier look foretold that it would be.
    ///
    /// To stop at the first narrow interval would pick the moments when the lanes happen to agree.
    pub fn is_precise(&self, precision: f64) -> bool {
        let margin_of = |looks: &[Look]| {
            margin(self.lines_for_each_rise(looks, looks.last()?.tallies[0].rises.len() - 1)?)
        };
        let earlier = &self.looks[..self.looks.len().saturating_sub(2)];
        let Some((now, then)) = margin_of(&self.looks).zip(margin_of(earlier)) else { return false };
        let growth = self.steps() as f64 / earlier[earlier.len() - 1].steps as f64;
        now <= precision && then / growth.sqrt() <= precision
    }

    /// The lines for each rise to a height as of the last of `looks`, if they support a figure.
    fn lines_for_each_rise(&self, looks: &[Look], height: usize) -> Option<Estimate> {
        let last = looks.last()?;
        let kept = match self.opening {
            Some(opening) => settled(looks, opening, height)?,
            None if last.tallies.iter().map(Tally::deaths).sum::<f64>() < MIN_GAMES => return None,
            None => last.tallies.clone(),
        };
        let (lines, scatter) = ratio(kept.iter().map(|tally| (tally.lines, tally.rises[height])))?;
        (scatter <= WIDEST_SCATTER).then_some(lines)
    }
}

/// The wider side of an interval, as a share of its figure.
pub(crate) fn margin(estimate: Estimate) -> Option<f64> {
    let value = estimate.value.filter(|&value| value > 0.0)?;
    Some((estimate.high? - value).max(value - estimate.low?) / value)
}

/// The tallies without the opening, if enough is left and its rate of rises to `height` is steady.
fn settled(looks: &[Look], opening: u64, height: usize) -> Option<Vec<Tally>> {
    let last = looks.last()?;
    let first_from = |steps: u64| looks.iter().find(|look| look.steps >= steps);
    let start = first_from(opening.max(last.steps / (KEPT_TO_DROPPED + 1)))?;
    let middle = first_from(start.steps.midpoint(last.steps)).filter(|_| last.steps >= 3 * start.steps)?;
    let rate = |from: &Look, to: &Look, lane: usize| {
        (to.tallies[lane].rises[height] - from.tallies[lane].rises[height]) / (to.steps - from.steps) as f64
    };
    let mut change = Moments::default();
    (0..last.tallies.len()).for_each(|lane| change.add(rate(middle, last, lane) - rate(start, middle, lane)));
    let is_steady = change.mean().abs() <= DRIFT * (change.variance() / change.count() as f64).sqrt();
    is_steady.then(|| last.tallies.iter().zip(&start.tallies).map(|(now, then)| now.since(then)).collect())
}

/// All the lanes' lines over all their events, and the standard deviation of one lane as a share of that.
///
/// The interval is made for events over lines, since that is a mean of lanes and its skew can be corrected.
fn ratio(lanes: impl Iterator<Item = (f64, f64)> + Clone) -> Option<(Estimate, f64)> {
    let count = lanes.clone().count() as f64;
    let (all_lines, all_events) =
        lanes.clone().fold((0.0, 0.0), |sum, lane| (sum.0 + lane.0, sum.1 + lane.1));
    if all_lines <= 0.0 || all_events <= 0.0 {
        return None;
    }
    let mut relative = Moments::default();
    lanes.for_each(|(lines, events)| relative.add(1.0 + count * (events / all_events - lines / all_lines)));
    let lines = relative.estimate().inverse().map(|factor| factor * all_lines / all_events);
    Some((lines, relative.variance().sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 32 lanes that clear a line a step, rise to 3 rows every 10 steps, and have died `deaths(lane, steps)` times.
    fn record(deaths: impl Fn(f64, f64) -> f64) -> Record {
        let mut record = Record::new(Some(100));
        for steps in (1..=20).map(|look| 100 * look) {
            let tally = |lane: u8| {
                let (lines, deaths) = (steps as f64, deaths(lane.into(), steps as f64));
                Tally { lines, rises: vec![0.0, 0.0, 0.0, lines / 10.0, deaths, deaths] }
            };
            record.add(steps, (0..32).map(tally).collect());
        }
        record
    }

    /// It adds up to 0 over the lanes.
    fn noise(lane: f64, steps: f64) -> f64 {
        (lane - 15.5) * steps.sin()
    }

    #[test]
    fn the_safe_opening_is_left_out() {
        let record = record(|lane, steps| 1e-9 * (steps - 300.0 + noise(lane, steps)).max(0.0));
        assert!((record.lines().value.unwrap() / 1e9 - 1.0).abs() < 0.005);
        assert!(record.is_precise(0.02) && !record.is_precise(0.001));
    }

    #[test]
    fn deaths_in_one_lane_give_only_a_bound() {
        let record = record(|lane, steps| if lane == 0.0 { 1e-9 * steps } else { 0.0 });
        assert_eq!(record.lines().map(f64::round), Estimate::at_least(2000.0));
        assert!(!record.is_precise(0.99));
    }

    #[test]
    fn a_death_rate_that_keeps_rising_gives_only_a_bound() {
        let record = record(|lane, steps| 1e-9 * (steps * steps + noise(lane, steps)));
        assert_eq!(record.lines().value, None);
    }
}
