//! The CSV log, with a row for each generation. It holds nothing that varies between runs.

use crate::tune::{State, Tuning};

const FORMAT: u32 = 1;
/// Only ever added to. A column for each tuned number follows them.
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

pub(super) fn render(tuning: &Tuning<'_>, state: &State) -> String {
    let numbers = tuning.space.dimensions().iter().map(|number| format!("value_{}", number.name));
    let mut rows: Vec<Vec<String>> = vec![COLUMNS.map(str::to_owned).into_iter().chain(numbers).collect()];
    let mut pieces = 0;
    for (index, generation) in state.generations.iter().enumerate() {
        pieces += generation.pieces;
        let cells: [String; COLUMNS.len()] = [
            FORMAT.to_string(),
            (index + 1).to_string(),
            tuning.plan.objective.name().to_owned(),
            pieces.to_string(),
            generation.height.to_string(),
            generation.centre.map(|figure| figure.to_string()).unwrap_or_default(),
            generation.best.to_string(),
            generation.median.to_string(),
            generation.spread.to_string(),
            generation.deathless.to_string(),
            generation.failed.to_string(),
        ];
        rows.push(cells.into_iter().chain(generation.values.iter().map(f64::to_string)).collect());
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row)).expect("the rows are of one length");
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
}
