//! Reading the field of one page of a fumen, the diagram format that Tetris players share.
//!
//! A fumen is a list of base-64 digits. Each page has its field as a run-length coded difference from what
//! the page before it left, then a piece with some flags, and perhaps a comment.

use std::ops::Range;

use crate::input::printable::quoted;
use crate::input::{InputError, is_invisible};
use crate::text::counted;

pub(super) const WIDTH: usize = 10;
const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// 0 is empty, 1 to 7 are the pieces, and 8 is grey.
const MAX_COLOUR: usize = 8;

/// One page, as a viewer shows it before its piece locks.
pub(super) struct Page {
    /// From the floor up, with bit `x` set for each filled cell.
    pub(super) rows: Vec<u16>,
    pub(super) has_piece: bool,
    /// The number of pages in the whole fumen.
    pub(super) pages: usize,
}

/// Whether `text` has the start of a fumen, such as `v115@`.
pub(super) fn is_in(text: &str) -> bool {
    find_marker(text).is_some()
}

/// Reads the page with this number, counted from 1. Every page is checked.
pub(super) fn read_page(text: &str, number: usize) -> Result<Page, InputError> {
    let (height, digits) = extract(text)?;
    let mut decoder = Decoder { digits: &digits, cells: vec![0; (height + 1) * WIDTH], unchanged: 0 };
    let (mut pages, mut found) = (0, None);
    while pages == 0 || !decoder.digits.is_empty() {
        pages += 1;
        let invalid = |cause| {
            InputError::new(format!(
                "page {pages} of the fumen {cause}; copy all of it again, with no text after it"
            ))
        };
        let action = decoder.next_page().map_err(invalid)?;
        if pages == number {
            found = Some((decoder.rows(), action.colour != 0));
        }
        decoder.apply(&action).map_err(invalid)?;
    }
    let Some((rows, has_piece)) = found else {
        let pages = counted(pages as u64, "page");
        return Err(InputError::new(format!(
            "there is no page {number}: the fumen has {pages}, counted from 1"
        )));
    };
    Ok(Page { rows, has_piece, pages })
}

/// The place of the first `v115@`, and its version. Links to a viewer have `d` or `m` for the `v`, and may
/// have `%40` for the `@`.
fn find_marker(text: &str) -> Option<(Range<usize>, &str)> {
    text.match_indices(['v', 'd', 'm', 'V', 'D', 'M']).find_map(|(start, _)| {
        let version = text.get(start + 1..start + 4)?;
        let sign = ["@", "%40"].into_iter().find(|sign| text[start + 4..].starts_with(sign))?;
        let is_version = version.starts_with('1') && version.bytes().all(|byte| byte.is_ascii_digit());
        is_version.then_some((start..start + 4 + sign.len(), version))
    })
}

/// The rows of the field and the digits, from a fumen, a link or a text that has one of them.
fn extract(text: &str) -> Result<(usize, Vec<u8>), InputError> {
    let (marker, version) = find_marker(text).ok_or_else(|| InputError::new("there is no fumen in it"))?;
    let height = match version {
        "115" => 23,
        "110" => 21,
        _ => {
            return Err(InputError::new(format!(
                "the fumen has version {version}, and only 115 and 110 can be read; open it in an editor, and copy it again"
            )));
        }
    };
    let rest = &text[marker.end..];
    if is_in(rest) {
        return Err(InputError::new("there is more than one fumen in it; keep only one"));
    }
    // A link may have more parameters, and a pasted fumen may be in quotes, brackets or a code fence.
    let data = rest.split(['&', '#', '"', '\'', '`', ')', '>', ']']).next().unwrap_or_default();
    let mut data = data.trim_end().trim_end_matches(['.', ',']).to_owned();
    for (escape, symbol) in
        [("%2B", "+"), ("%2b", "+"), ("%2F", "/"), ("%2f", "/"), ("%3F", "?"), ("%3f", "?")]
    {
        data = data.replace(escape, symbol);
    }
    // Editors put a `?` after every 47 digits, so that a long fumen can wrap.
    let symbols = data.chars().filter(|&c| c != '?' && !c.is_whitespace() && !is_invisible(c));
    let digits = symbols.map(|symbol| {
        let not_a_digit =
            || InputError::new(format!("a fumen cannot contain {}", quoted(&symbol.to_string())));
        DIGITS.find(symbol).map(|digit| digit as u8).ok_or_else(not_a_digit)
    });
    Ok((height, digits.collect::<Result<_, _>>()?))
}

/// What happens between one page and the next.
struct Action {
    /// 0 if there is no piece.
    colour: u8,
    rotation: usize,
    /// The index of the cell that the piece turns around.
    pivot: usize,
    rises: bool,
    mirrors: bool,
    /// Without this flag, nothing happens.
    locks: bool,
}

impl Action {
    /// The piece's cells, as columns to the right of its pivot and rows below it.
    fn offsets(&self) -> [(isize, isize); 4] {
        // Each step of the rotation is a quarter turn anticlockwise. I, S and Z have only two states.
        let upright = self.rotation % 2;
        let (cells, turns) = match self.colour {
            1 => ([(-1, 0), (0, 0), (1, 0), (2, 0)], 3 * upright), // I
            2 => ([(-1, 0), (0, 0), (1, 0), (-1, 1)], self.rotation), // L
            3 => ([(0, 0), (1, 0), (0, 1), (1, 1)], 0),            // O
            4 => ([(-1, 0), (0, 0), (0, 1), (1, 1)], upright),     // Z
            5 => ([(-1, 0), (0, 0), (1, 0), (0, 1)], self.rotation), // T
            6 => ([(-1, 0), (0, 0), (1, 0), (1, 1)], self.rotation), // J
            _ => ([(0, 0), (1, 0), (-1, 1), (0, 1)], 3 * upright), // S
        };
        cells.map(|cell| (0..turns).fold(cell, |(right, down), _| (down, -right)))
    }
}

struct Decoder<'a> {
    digits: &'a [u8],
    /// The colours, top row first. The last row is below the floor, and enters when a page rises.
    cells: Vec<u8>,
    /// How many more pages have no difference in their field.
    unchanged: usize,
}

impl Decoder<'_> {
    /// A number of `length` digits, the lowest first.
    fn number(&mut self, length: usize) -> Result<usize, &'static str> {
        let digits = self.digits.split_off(..length).ok_or("is cut short")?;
        Ok(digits.iter().rev().fold(0, |higher, &digit| higher * 64 + usize::from(digit)))
    }

    /// Makes `cells` the field of the next page.
    fn next_page(&mut self) -> Result<Action, &'static str> {
        match self.unchanged.checked_sub(1) {
            Some(fewer) => self.unchanged = fewer,
            None => self.change_field()?,
        }
        let (number, cells) = (self.number(3)?, self.cells.len());
        let flag = |bit: u32| (number / 32 / cells) >> bit & 1 == 1;
        if flag(3) {
            // Five digits hold four characters of the comment.
            for _ in 0..self.number(2)?.div_ceil(4) {
                self.number(5)?;
            }
        }
        Ok(Action {
            colour: (number % 8) as u8,
            rotation: number / 8 % 4,
            pivot: number / 32 % cells,
            rises: flag(0),
            mirrors: flag(1),
            locks: !flag(4),
        })
    }

    fn change_field(&mut self) -> Result<(), &'static str> {
        let (size, mut start) = (self.cells.len(), 0);
        while start < size {
            // The change is offset by the greatest colour, so that it is never negative.
            let run = self.number(2)?;
            let (change, length) = (run / size, run % size + 1);
            for cell in self.cells.get_mut(start..start + length).ok_or("has too many cells")? {
                *cell = match (usize::from(*cell) + change).checked_sub(MAX_COLOUR) {
                    Some(colour @ 0..=MAX_COLOUR) => colour as u8,
                    _ => return Err("has a cell that is not valid"),
                };
            }
            if (change, length) == (MAX_COLOUR, size) {
                self.unchanged = self.number(1)?;
            }
            start += length;
        }
        Ok(())
    }

    /// Locks the piece, clears lines, and then raises and mirrors the field.
    fn apply(&mut self, action: &Action) -> Result<(), &'static str> {
        if !action.locks {
            return Ok(());
        }
        let floor = self.cells.len() - WIDTH;
        if action.colour != 0 {
            for (right, down) in action.offsets() {
                let column = (action.pivot % WIDTH).wrapping_add_signed(right);
                let row = (action.pivot / WIDTH).wrapping_add_signed(down);
                if column >= WIDTH || row >= floor / WIDTH {
                    return Err("has a piece outside the field");
                }
                self.cells[row * WIDTH + column] = action.colour;
            }
        }
        for start in (0..floor).step_by(WIDTH) {
            if !self.cells[start..start + WIDTH].contains(&0) {
                self.cells.copy_within(..start, WIDTH);
                self.cells[..WIDTH].fill(0);
            }
        }
        if action.rises {
            self.cells.copy_within(WIDTH.., 0);
            self.cells[floor..].fill(0);
        }
        if action.mirrors {
            self.cells[..floor].chunks_mut(WIDTH).for_each(<[u8]>::reverse);
        }
        Ok(())
    }

    fn rows(&self) -> Vec<u16> {
        let bits =
            |row: &[u8]| row.iter().rev().fold(0, |right, &colour| right << 1 | u16::from(colour != 0));
        self.cells.rchunks(WIDTH).skip(1).map(bits).collect()
    }
}
