//! The weighted totals of a simulated game.

/// Lines, deaths and near deaths. Each event counts by the weight of the copy in which it happened.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct WeightedCounts {
    pub lines: f64,
    /// For each height, how often the stack reached it from below. The last entry counts deaths.
    ///
    /// A death counts as an upcrossing of every height above the stack.
    pub upcrossings: Vec<f64>,
}

impl WeightedCounts {
    /// All zero, for a board with `height` visible rows.
    pub fn new(height: usize) -> Self {
        Self { lines: 0.0, upcrossings: vec![0.0; height + 2] }
    }

    /// Counts a move that changed the height of the stack from `from` to `to`.
    #[inline(always)]
    pub fn add_move(&mut self, weight: f64, lines: u8, from: usize, to: usize) {
        self.lines += weight * f64::from(lines);
        let (to, last) = (to.min(self.death_index() - 1), self.death_index());
        // Whether the stack rises by one or two rows is unpredictable, so these add 0 instead of branching.
        for height in [from + 1, from + 2] {
            self.upcrossings[height.min(last)] += weight * f64::from(height <= to);
        }
        for height in from + 3..to + 1 {
            self.upcrossings[height] += weight;
        }
    }

    /// Counts a death with the stack at this height.
    pub fn add_death(&mut self, weight: f64, height: usize) {
        let first = (height + 1).min(self.death_index());
        self.upcrossings[first..].iter_mut().for_each(|count| *count += weight);
    }

    /// The entry of `upcrossings` that counts deaths.
    pub fn death_index(&self) -> usize {
        self.upcrossings.len() - 1
    }

    pub fn deaths(&self) -> f64 {
        self.upcrossings[self.death_index()]
    }

    /// What has been counted since `earlier`.
    pub fn since(&self, earlier: &Self) -> Self {
        let pairs = self.upcrossings.iter().zip(&earlier.upcrossings);
        Self { lines: self.lines - earlier.lines, upcrossings: pairs.map(|(now, then)| now - then).collect() }
    }
}
