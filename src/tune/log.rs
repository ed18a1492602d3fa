//! The CSV log, which has a row per generation. It holds nothing that varies between runs.

use super::objective::Objective;
use super::tuning::Tuning;

const FORMAT: u32 = 1;
/// Columns are never removed or renamed. They are followed by `unfinished` if the objective is pieces, and
/// then by a column for each tuned parameter.
const COLUMNS: [&str; 11] = [
    "format",
    "generation",
    "objective",
    "pieces_simulated",
    "height",
    "centre",
    "best",
    "median",
    "spread",
    "deathless",
    "failures",
];

impl Tuning<'_> {
    /// The log as CSV, with a row for each generation so far.
    pub fn log_csv(&self) -> String {
        let names = self.parameters().iter().map(|parameter| format!("value_{}", parameter.name));
        let has_goal = self.settings.objective == Objective::Pieces;
        let columns = COLUMNS.into_iter().chain(has_goal.then_some("unfinished"));
        let mut rows: Vec<Vec<String>> = vec![columns.map(str::to_owned).chain(names).collect()];
        let mut pieces = 0_u64;
        for (index, generation) in self.generations().iter().enumerate() {
            pieces = pieces.saturating_add(generation.pieces);
            let cells: [String; COLUMNS.len()] = [
                FORMAT.to_string(),
                (index + 1).to_string(),
                self.settings.objective.name().to_owned(),
                pieces.to_string(),
                generation.height.to_string(),
                generation.centre.map(|centre| centre.to_string()).unwrap_or_default(),
                generation.best.to_string(),
                generation.median.to_string(),
                generation.spread.to_string(),
                generation.never_died.to_string(),
                generation.failed.to_string(),
            ];
            let cells = cells.into_iter().chain(has_goal.then(|| generation.unfinished.to_string()));
            rows.push(cells.chain(generation.values.iter().map(f64::to_string)).collect());
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        rows.iter().try_for_each(|row| writer.write_record(row)).expect("all rows have the same length");
        String::from_utf8_lossy(&writer.into_inner().expect("writing to memory succeeds")).into_owned()
    }
}
