//! Outcomes as lines of CSV.

use super::escape::escape;
use super::read::Labels;
use super::{COLUMNS, FORMAT, Outcome, RUN_COLUMNS, RunLabels, Side, on_or_off};
use crate::input::printable::printable;

/// Turns a run's outcomes into CSV. A row is always one line, so a file can be cut at any line end.
pub(crate) struct RowEncoder {
    /// For each bot, the columns before `seed`, those after `detail` and those after `result`, encoded once.
    fixed: Vec<[Vec<u8>; 3]>,
    columns: usize,
}

impl RowEncoder {
    pub(crate) fn new(run: &RunLabels) -> Self {
        let (width, height, format) = (run.width.to_string(), run.height.to_string(), FORMAT.to_string());
        let cap = run.max_pieces.map_or("none".to_owned(), |cap| cap.to_string());
        let fixed = run.bots.iter().map(|bot| {
            let before = fields(&[&bot.name, &run.rules], b',');
            let after = [&width, &height, &cap, &bot.id, &run.rules_id, &run.sequence_id, &format]
                .map(String::as_str);
            match &bot.side {
                None => [before, fields(&after, b'\n'), Vec::new()],
                Some(Side { opponent, seat, garbage }) => [
                    before,
                    fields(&[&after[..], &[opponent]].concat(), b','),
                    format!(",{},{seat}\n", on_or_off(*garbage)).into_bytes(),
                ],
            }
        });
        Self { fixed: fixed.collect(), columns: if run.boards() == 1 { RUN_COLUMNS } else { COLUMNS.len() } }
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        fields(&COLUMNS[..self.columns], b'\n')
    }

    /// Appends one row, with its line end.
    pub(crate) fn encode(&self, outcome: &Outcome, out: &mut Vec<u8>) {
        let ([before, after, last], totals) = (&self.fixed[outcome.bot], &outcome.totals);
        let [singles, doubles, triples, tetrises] = totals.clears;
        out.extend(before);
        for number in [
            outcome.seed,
            totals.pieces,
            totals.lines,
            totals.score,
            singles,
            doubles,
            triples,
            tetrises,
            totals.attack,
        ] {
            out.extend(itoa::Buffer::new().format(number).as_bytes());
            out.push(b',');
        }
        if outcome.detail.is_empty() {
            out.extend(outcome.end.name().as_bytes());
            out.extend(b",,");
        } else {
            out.extend(fields(&[outcome.end.name(), &outcome.detail], b','));
        }
        out.extend(after);
        if let Some(result) = outcome.result {
            out.extend(result.name().as_bytes());
            out.extend(last);
        }
    }
}

impl RunLabels {
    /// What a reader finds in each bot's rows.
    pub(crate) fn as_read(&self) -> Vec<Labels> {
        let labels = self.bots.iter().map(|bot| Labels {
            bot: as_read(&bot.name),
            bot_id: bot.id.clone(),
            rules: as_read(&self.rules),
            rules_id: self.rules_id.clone(),
            sequence_id: self.sequence_id.clone(),
            width: Some(self.width as u64),
            height: Some(self.height as u64),
            max_pieces: Some(self.max_pieces),
            side: bot.side.as_ref().map(|side| Side { opponent: as_read(&side.opponent), ..*side }),
        });
        labels.collect()
    }
}

/// Text on one line, without the outer spaces that a reader drops, so that a row read back is written alike.
pub(crate) fn as_read(text: &str) -> String {
    printable(text).trim_ascii().to_owned()
}

/// Text fields, escaped and quoted as they need, with `end` after the last.
fn fields(texts: &[&str], end: u8) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    let one_line = texts.iter().map(|text| escape(&as_read(text)).into_owned());
    writer.write_record(one_line).expect("writing to memory cannot fail");
    let mut bytes = writer.into_inner().expect("writing to memory cannot fail");
    bytes.pop();
    bytes.push(end);
    bytes
}
