//! Numbering the distinct labels of a file, without parsing them again in every row.

use std::collections::HashMap;

use super::cells::{Cells, Labels, RawLabels};
use crate::input::InputError;

/// The maximum number of combinations of bot and settings in one file.
const LIMIT: usize = 10_000;

#[derive(Default)]
pub(super) struct LabelTable {
    /// The distinct labels, in the order in which they first appeared.
    pub labels: Vec<Labels>,
    label_indices: HashMap<Labels, usize>,
    /// Each way that labels were written, with their index in `labels`. `10` and `10.0` are two spellings.
    spellings: Vec<(RawLabels, usize)>,
    spelling_indices: HashMap<RawLabels, usize>,
    /// For each spelling, the one that followed it last time. Rows cycle through the bots in a fixed order,
    /// so this nearly always predicts the next row.
    successors: Vec<usize>,
    previous: usize,
}

impl LabelTable {
    /// The index in `labels` for a row.
    pub fn index_of(&mut self, cells: &mut Cells<'_>) -> Result<usize, InputError> {
        let spelling = match self.successors.get(self.previous) {
            Some(&predicted) if cells.has_labels(&self.spellings[predicted].0) => predicted,
            _ => self.find_or_add(cells)?,
        };
        self.successors[self.previous] = spelling;
        self.previous = spelling;
        Ok(self.spellings[spelling].1)
    }

    fn find_or_add(&mut self, cells: &mut Cells<'_>) -> Result<usize, InputError> {
        let raw = cells.raw_labels();
        if let Some(&spelling) = self.spelling_indices.get(&raw) {
            return Ok(spelling);
        }
        if self.spellings.len() == LIMIT {
            return Err(InputError::too_large(format!("more than {LIMIT} different bots and settings")));
        }
        let index = *self.label_indices.entry(cells.labels()?).or_insert_with_key(|labels| {
            self.labels.push(labels.clone());
            self.labels.len() - 1
        });
        let spelling = self.spellings.len();
        self.spelling_indices.insert(raw.clone(), spelling);
        self.spellings.push((raw, index));
        self.successors.push(spelling);
        Ok(spelling)
    }
}
