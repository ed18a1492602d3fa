//! How often each value occurred, in bounded memory.

use super::distribution::binomial_at_most;
use super::{ALPHA, Estimate};

/// Counts are exact up to this many distinct values. Past it, values keep only their leading bits,
/// as many as fit: at least 10, so none moves by more than 0.2%.
const MAX_BINS: usize = 32_768;

/// Observations wait in a batch of this size, since merging a sorted batch is far cheaper than
/// finding each one's place.
const BATCH: usize = 8_192;

/// The observations of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bin {
    pub value: u64,
    /// Observations that ended by themselves at this value.
    pub events: u64,
    /// Observations that were stopped at this value.
    pub censored: u64,
}

impl Bin {
    pub fn count(&self) -> u64 {
        self.events + self.censored
    }
}

/// Collects [`Counts`]. The result does not depend on the order of the observations.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counter {
    counts: Counts,
    batch: Vec<(u64, bool)>,
}

impl Counter {
    pub fn add(&mut self, value: u64, censored: bool) {
        self.batch.push((value, censored));
        if self.batch.len() == BATCH {
            self.merge_batch();
        }
    }

    /// The counts so far.
    pub fn counts(&mut self) -> &Counts {
        self.merge_batch();
        &self.counts
    }

    pub fn finish(mut self) -> Counts {
        self.merge_batch();
        self.counts
    }

    fn merge_batch(&mut self) {
        self.batch.sort_unstable_by_key(|&(value, _)| value);
        let Counts { bins, dropped_bits } = &mut self.counts;
        bins.reserve_exact(self.batch.len());
        bins.extend(self.batch.drain(..).map(|(value, censored)| Bin {
            value: round_down(value, *dropped_bits),
            events: u64::from(!censored),
            censored: u64::from(censored),
        }));
        // The stable sort finds the two sorted runs, and merges them in linear time.
        bins.sort_by_key(|bin| bin.value);
        self.counts.coarsen(0);
        while self.counts.bins.len() > MAX_BINS {
            self.counts.coarsen(self.counts.dropped_bits + 1);
        }
    }
}

/// A sample as its distinct values, in rising order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    bins: Vec<Bin>,
    /// Values keep their leading `64 - dropped_bits` significant bits.
    dropped_bits: u32,
}

impl Counts {
    pub fn bins(&self) -> &[Bin] {
        &self.bins
    }

    pub fn count(&self) -> u64 {
        self.bins.iter().map(Bin::count).sum()
    }

    pub fn events(&self) -> u64 {
        self.bins.iter().map(|bin| bin.events).sum()
    }

    /// The smallest value at which an observation was censored.
    pub fn first_censored(&self) -> Option<u64> {
        self.bins.iter().find(|bin| bin.censored > 0).map(|bin| bin.value)
    }

    /// The `rank`th smallest value, counting from 1.
    pub fn nth(&self, rank: u64) -> Option<u64> {
        self.reach(rank, Bin::count)
    }

    /// The `rank`th smallest value that was not censored, counting from 1.
    pub fn nth_event(&self, rank: u64) -> Option<u64> {
        self.reach(rank, |bin| bin.events)
    }

    fn reach(&self, rank: u64, weight: impl Fn(&Bin) -> u64) -> Option<u64> {
        let mut seen = 0;
        let reached = self.bins.iter().find(|bin| {
            seen += weight(bin);
            seen >= rank
        });
        reached.map(|bin| bin.value)
    }

    /// The median of the values as seen, between the two order statistics that hold it with at
    /// least 95% confidence. Fewer than six observations have no such interval.
    pub fn median(&self) -> Estimate {
        let n = self.count();
        let nth = |rank| self.nth(rank).map_or(f64::NAN, |value| value as f64);
        let median = (nth(n.div_ceil(2)) + nth(n / 2 + 1)) / 2.0;
        // The lower rank is within one standard deviation, √n / 2, of this start.
        let start = (n / 2).saturating_sub(n.isqrt() + 2);
        match (start..n).find(|&below| binomial_at_most(below, n, 0.5) > ALPHA / 2.0) {
            None | Some(0) => Estimate::point(median),
            Some(rank) => Estimate::new(median, nth(rank), nth(n + 1 - rank)),
        }
    }

    /// Drops at least `bits` bits, and joins the bins of equal value.
    fn coarsen(&mut self, bits: u32) {
        if bits > self.dropped_bits {
            self.dropped_bits = bits;
            self.bins.iter_mut().for_each(|bin| bin.value = round_down(bin.value, bits));
        }
        self.bins.dedup_by(|next, kept| {
            let same = next.value == kept.value;
            if same {
                kept.events += next.events;
                kept.censored += next.censored;
            }
            same
        });
    }
}

/// Rounding is down, so that a lower bound stays one.
fn round_down(value: u64, dropped_bits: u32) -> u64 {
    let shift = dropped_bits.saturating_sub(value.leading_zeros());
    value >> shift << shift
}

#[cfg(test)]
impl FromIterator<(u64, bool)> for Counts {
    fn from_iter<I: IntoIterator<Item = (u64, bool)>>(observations: I) -> Self {
        let mut counter = Counter::default();
        observations.into_iter().for_each(|(value, censored)| counter.add(value, censored));
        counter.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Distinct values of every magnitude, in no order.
    fn scattered(count: u64) -> Vec<u64> {
        (0..count).map(|i| i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (i % 60)).collect()
    }

    fn counts<'a>(values: impl Iterator<Item = &'a u64>) -> Counts {
        values.map(|&value| (value, value % 3 == 0)).collect()
    }

    #[test]
    fn every_rank_matches_a_sorted_list() {
        let mut values = scattered(30_000);
        let counts = counts(values.iter());
        values.sort_unstable();
        for rank in (1..=values.len()).step_by(97) {
            assert_eq!(counts.nth(rank as u64), Some(values[rank - 1]));
        }
        assert_eq!(counts.events(), values.iter().filter(|&value| value % 3 != 0).count() as u64);
    }

    #[test]
    fn many_distinct_values_are_rounded_a_little_and_alike_in_any_order() {
        let mut values = scattered(200_000);
        let forwards = counts(values.iter());
        assert_eq!(forwards, counts(values.iter().rev()));
        assert!(forwards.bins.len() <= MAX_BINS);
        values.sort_unstable();
        for rank in (1..=values.len()).step_by(997) {
            let (exact, kept) = (values[rank - 1], forwards.nth(rank as u64).unwrap());
            assert!(exact - kept <= exact / 512, "{exact} became {kept}");
        }
    }

    #[test]
    fn a_median_needs_six_observations_for_an_interval() {
        assert_eq!(counts([1, 2, 3, 4, 5].iter()).median(), Estimate::point(3.0));
        assert_eq!(counts([1, 2, 3, 4, 5, 6].iter()).median(), Estimate::new(3.5, 1.0, 6.0));
    }
}
