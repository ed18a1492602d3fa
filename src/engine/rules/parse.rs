//! Rule sets from TOML.

use std::ops::RangeInclusive;

use super::{Rules, TopOut};
use crate::engine::queue::Queue;
use crate::engine::{Board, Piece, Sequence};
use crate::input::document::{self, Entry, Value};
use crate::input::number::parse_count;
use crate::input::{InputError, name};

const FORMAT: u32 = 1;
const MOST_POINTS: usize = 1_000_000;

type Setter = fn(&mut Rules, &Entry) -> Result<(), InputError>;

const KEYS: [(&str, Setter); 9] = [
    ("format", |_, entry| entry.check_format(FORMAT)),
    ("base", |_, _| Ok(())),
    ("description", |rules, entry| entry.text().map(|text| rules.description = text.to_owned())),
    ("width", |rules, entry| {
        Board::new(count(entry, &entry.value, Board::WIDTHS)?, rules.height())
            .map(|board| rules.empty_board = board)
    }),
    ("height", |rules, entry| {
        Board::new(rules.width(), count(entry, &entry.value, Board::HEIGHTS)?)
            .map(|board| rules.empty_board = board)
    }),
    ("pieces", |rules, entry| pieces(entry).map(|pieces| rules.pieces = pieces)),
    ("preview", |rules, entry| {
        count(entry, &entry.value, 0..=Queue::CAPACITY - 1).map(|count| rules.preview = count)
    }),
    ("top_out", |rules, entry| {
        name::choose("top_out", entry.text()?, TopOut::NAMES).map(|when| rules.top_out = when)
    }),
    ("line_scores", |rules, entry| line_scores(entry).map(|scores| rules.line_scores = scores)),
];

pub(super) fn rules(name: &str, text: &str) -> Result<Rules, InputError> {
    let entries = document::parse(text)?;
    if entries.is_empty() {
        return Err(InputError::new("there are no settings in it"));
    }
    let mut rules = match entries.iter().find(|entry| name::same(&entry.key, "base")) {
        Some(base) => Rules::preset(base.text()?).map_err(|error| error.at_line(base.line))?,
        None => defaults()?,
    };
    rules.name = name.to_owned();
    for entry in &entries {
        entry.key_among("key", KEYS)?(&mut rules, entry).map_err(|error| error.at_line(entry.line))?;
    }
    Ok(rules)
}

/// What a file gets for the keys that it leaves out: the same as `classic`.
fn defaults() -> Result<Rules, InputError> {
    Ok(Rules {
        name: String::new(),
        description: String::new(),
        empty_board: Board::new(10, 20)?,
        pieces: Piece::ALL.into(),
        preview: 1,
        top_out: TopOut::AfterClear,
        line_scores: [0, 100, 400, 800, 1600],
    })
}

fn count(entry: &Entry, value: &Value, range: RangeInclusive<usize>) -> Result<usize, InputError> {
    let count = value.digits().and_then(|digits| usize::try_from(parse_count(digits).ok()?).ok());
    count.filter(|count| range.contains(count)).ok_or_else(|| {
        entry.refuse(&format!("takes whole numbers from {} to {}", range.start(), range.end()))
    })
}

fn pieces(entry: &Entry) -> Result<Vec<Piece>, InputError> {
    let letters: Sequence =
        entry.text()?.parse().map_err(|error: InputError| InputError::new(error.cause()))?;
    let mut pieces = letters.pieces().to_vec();
    pieces.sort();
    if let Some(pair) = pieces.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(entry.refuse(&format!("has {} twice", pair[0])));
    }
    Ok(pieces)
}

fn line_scores(entry: &Entry) -> Result<[u64; 5], InputError> {
    let mut scores = [0; 5];
    match &entry.value {
        Value::List(points) if points.len() == 4 => {
            for (score, points) in scores[1..].iter_mut().zip(points) {
                *score = count(entry, points, 0..=MOST_POINTS)? as u64;
            }
            Ok(scores)
        }
        _ => Err(entry.refuse("must list the points for 1, 2, 3 and 4 lines")),
    }
}
