//! Encodes outcomes as lines of CSV.

use super::escape::escape;
use super::read::Labels;
use super::{
    COLUMNS, FORMAT, LEVEL_COLUMNS, Outcome, RunLabels, Side, TIMED_COLUMNS, VERSUS_COLUMNS, on_or_off,
};
use crate::input::printable::printable;

/// Encodes the outcomes of one run. A row is always one line, so a file can be truncated at any line end.
pub(crate) struct RowEncoder {
    /// One for each bot.
    fixed: Vec<FixedColumns>,
    is_versus: bool,
    is_timed: bool,
    has_nes_levels: bool,
    /// The board and the garbage rate. `None` in the first release's layout, which has neither them nor the
    /// counts before them.
    scenario: Option<Vec<u8>>,
}

/// The columns that are the same in every row of a bot, which are encoded only once.
struct FixedColumns {
    before_seed: Vec<u8>,
    after_detail: Vec<u8>,
    /// Empty except in a versus game.
    after_result: Vec<u8>,
    /// The `pace` column, between its commas.
    after_frames: Vec<u8>,
}

impl RowEncoder {
    pub(crate) fn new(run: &RunLabels) -> Self {
        let (width, height, format) = (run.width.to_string(), run.height.to_string(), FORMAT.to_string());
        let cap = run.max_pieces.map_or("none".to_owned(), |cap| cap.to_string());
        let fixed = run.bots.iter().map(|bot| {
            let before_seed = fields(&[&bot.name, &run.rules], b',');
            let settings = [&width, &height, &cap, &bot.id, &run.rules_id, &run.sequence_id, &format]
                .map(String::as_str);
            match &bot.side {
                None => FixedColumns {
                    before_seed,
                    after_detail: fields(&settings, b','),
                    after_result: Vec::new(),
                    after_frames: b",,".into(),
                },
                Some(Side { opponent, seat, garbage, pace }) => FixedColumns {
                    before_seed,
                    after_detail: fields(&[&settings[..], &[opponent]].concat(), b','),
                    after_result: format!(",{},{seat},", on_or_off(*garbage)).into_bytes(),
                    after_frames: format!(",{},", pace.map(|pace| pace.to_string()).unwrap_or_default())
                        .into_bytes(),
                },
            }
        });
        let scenario = fields(&[&run.board_id, &run.garbage_rate.to_string()], b',');
        Self {
            fixed: fixed.collect(),
            is_versus: run.boards() == 2,
            is_timed: run.timed,
            has_nes_levels: run.has_nes_levels,
            scenario: Some(scenario),
        }
    }

    /// Encodes rows as the first release did, to recognise its files.
    pub(crate) fn of_first_release(run: &RunLabels) -> Self {
        Self { scenario: None, ..Self::new(run) }
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        let first = &COLUMNS[..if self.is_versus { VERSUS_COLUMNS.end } else { VERSUS_COLUMNS.start }];
        if self.scenario.is_none() {
            return fields(first, b'\n');
        }
        let timed = if self.is_timed { &COLUMNS[TIMED_COLUMNS] } else { &[] };
        let levels = if self.has_nes_levels { &COLUMNS[LEVEL_COLUMNS] } else { &[] };
        fields(&[first, &COLUMNS[VERSUS_COLUMNS.end..TIMED_COLUMNS.start], timed, levels].concat(), b'\n')
    }

    /// Appends one row, with its line end.
    pub(crate) fn encode(&self, outcome: &Outcome, out: &mut Vec<u8>) {
        let (fixed, totals) = (&self.fixed[outcome.bot], &outcome.totals);
        let [singles, doubles, triples, tetrises] = totals.clears;
        out.extend(&fixed.before_seed);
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
        out.extend(&fixed.after_detail);
        if let Some(result) = outcome.result {
            out.extend(result.name().as_bytes());
            out.extend(&fixed.after_result);
        }
        if let Some(scenario) = &self.scenario {
            let counts =
                [totals.peak_height(), totals.t_spins(), totals.perfect_clears(), totals.garbage_cleared()];
            encode_counts(counts, out);
            out.extend(scenario);
            if self.is_timed {
                out.extend(itoa::Buffer::new().format(totals.frames).as_bytes());
                out.extend(&fixed.after_frames);
            }
            if self.has_nes_levels {
                encode_counts(totals.level_scores(), out);
            }
        }
        // Every field has ended with a comma.
        out.pop();
        out.push(b'\n');
    }
}

#[inline]
fn encode_counts<const N: usize>(counts: [Option<u64>; N], out: &mut Vec<u8>) {
    for count in counts {
        if let Some(count) = count {
            out.extend(itoa::Buffer::new().format(count).as_bytes());
        }
        out.push(b',');
    }
}

impl RunLabels {
    /// The labels of each bot, as a reader of the CSV finds them.
    pub(crate) fn as_read(&self) -> Vec<Labels> {
        let labels = self.bots.iter().map(|bot| Labels {
            bot: as_read(&bot.name),
            bot_id: bot.id.clone(),
            rules: as_read(&self.rules),
            rules_id: self.rules_id.clone(),
            sequence_id: self.sequence_id.clone(),
            board_id: self.board_id.clone(),
            garbage_rate: self.garbage_rate,
            width: Some(self.width as u64),
            height: Some(self.height as u64),
            max_pieces: Some(self.max_pieces),
            side: bot.side.as_ref().map(|side| Side { opponent: as_read(&side.opponent), ..*side }),
        });
        labels.collect()
    }
}

/// Text as a reader finds it: on one line, and without spaces at either end. Writing it in this form means
/// that a row which is read and written again does not change.
pub(crate) fn as_read(text: &str) -> String {
    printable(text).trim_ascii().to_owned()
}

/// Text fields, escaped and quoted where needed. The byte `end` follows the last one.
fn fields(texts: &[&str], end: u8) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    let one_line = texts.iter().map(|text| escape(&as_read(text)).into_owned());
    writer.write_record(one_line).expect("writing to memory cannot fail");
    let mut bytes = writer.into_inner().expect("writing to memory cannot fail");
    bytes.pop();
    bytes.push(end);
    bytes
}
