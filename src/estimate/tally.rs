//! What a weighted game has come to.

/// Lines, deaths and near deaths, each counted by the weight of the copy that it happened to.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    pub lines: f64,
    /// For each height, how often the stack rose to it from below. The last stands for death.
    ///
    /// A death counts as a rise to every height above the stack, so no count is less than the deaths.
    pub rises: Vec<f64>,
}

impl Tally {
    /// An empty tally, for a board with `height` visible rows.
    pub fn new(height: usize) -> Self {
        Self { lines: 0.0, rises: vec![0.0; height + 2] }
    }

    /// Counts a move that took the stack from one height to another.
    #[inline]
    pub fn add_move(&mut self, weight: f64, lines: u8, from: usize, to: usize) {
        self.lines += weight * f64::from(lines);
        let top = self.rises.len() - 2;
        self.rises.iter_mut().take(to.min(top) + 1).skip(from + 1).for_each(|count| *count += weight);
    }

    /// Counts a death with the stack at this height.
    pub fn add_death(&mut self, weight: f64, height: usize) {
        let top = self.rises.len() - 2;
        self.rises[height.min(top) + 1..].iter_mut().for_each(|count| *count += weight);
    }

    pub fn deaths(&self) -> f64 {
        self.rises[self.rises.len() - 1]
    }

    /// What has been added since it stood at `earlier`.
    pub fn since(&self, earlier: &Tally) -> Tally {
        let rises = self.rises.iter().zip(&earlier.rises).map(|(now, then)| now - then).collect();
        Tally { lines: self.lines - earlier.lines, rises }
    }
}
