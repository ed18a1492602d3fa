//! Boards as rows of `#` and `.`.

use std::fmt;

use super::Board;
use crate::engine::Piece;
use crate::input::printable::quoted;
use crate::input::{InputError, is_invisible};

impl Board {
    /// Reads rows of `#` and `.`, top first, with the empty rows above the stack left out.
    ///
    /// Piece letters, `G` and `X` also count as filled, and `_` as empty. Blank lines, a title, and
    /// spaces, commas, semicolons or bars between cells are passed over.
    pub fn parse(text: &str, width: usize, height: usize) -> Result<Board, InputError> {
        Board::parse_with_hidden_rows(text, width, height, 0)
    }

    /// The same, where cells may also lie in this many rows above the visible ones.
    pub(crate) fn parse_with_hidden_rows(
        text: &str,
        width: usize,
        height: usize,
        hidden: usize,
    ) -> Result<Board, InputError> {
        let mut board = Board::new(width, height)?;
        let lines = (1..).zip(text.lines()).filter(|(_, line)| symbols(line).next().is_some());
        let lines: Vec<(u64, &str)> = lines.collect();
        let first_row = lines.iter().position(|(_, line)| !is_title(line)).unwrap_or(0);

        for (y, &(number, line)) in lines[first_row..].iter().rev().enumerate().rev() {
            let row = parse_row(line, width).map_err(|error| error.at_line(number))?;
            if row == board.full_row {
                return Err(InputError::new("this row is full, so it would have cleared").at_line(number));
            }
            if row != 0 && y >= height + hidden {
                let above = if hidden == 0 { String::new() } else { format!(", with {hidden} hidden rows") };
                let cause =
                    format!("the stack is {} rows high, but the board's height is {height}{above}", y + 1);
                return Err(InputError::new(cause).at_line(number));
            }
            (0..width).filter(|x| row >> x & 1 == 1).for_each(|x| board.fill(x, y));
        }
        Ok(board)
    }
}

fn symbols(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|c| !c.is_whitespace() && !is_invisible(*c) && !matches!(c, ',' | ';' | '|' | '"'))
}

fn is_filled(symbol: char) -> Option<bool> {
    match symbol {
        '.' | '_' => Some(false),
        '#' | 'X' | 'x' | 'G' | 'g' => Some(true),
        letter => Piece::from_letter(letter).map(|_| true),
    }
}

/// Words, as opposed to a row with a slip in it.
fn is_title(line: &str) -> bool {
    let foreign: Vec<char> = symbols(line).filter(|&c| is_filled(c).is_none()).collect();
    let comment = line.starts_with("# ") && !line.contains('.') && foreign.iter().any(|c| c.is_alphabetic());
    let written = line.trim().contains(' ') || foreign.iter().any(|c| c.is_alphabetic() && !c.is_uppercase());
    let letters = foreign.iter().filter(|c| c.is_alphabetic()).count();
    comment
        || written && letters > 0 && foreign.len() >= 2 && foreign.len() > line.matches(['#', '.']).count()
}

fn parse_row(line: &str, width: usize) -> Result<u16, InputError> {
    let cell = |symbol: char| {
        is_filled(symbol).ok_or_else(|| {
            InputError::new(format!(
                "{} is not a cell; use # for filled and . for empty",
                quoted(&symbol.to_string())
            ))
        })
    };
    let cells = symbols(line).map(cell).collect::<Result<Vec<bool>, _>>()?;
    if cells.len() != width {
        return Err(InputError::new(format!(
            "this row has {} cells, but the board's width is {width}",
            cells.len()
        )));
    }
    Ok(cells.into_iter().rev().fold(0, |right, filled| right << 1 | u16::from(filled)))
}

/// The stack in the form that [`Board::parse`] reads, a line a row.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.stack_height()).rev().try_for_each(|y| {
            let row: String =
                (0..self.width()).map(|x| if self.is_filled(x, y) { '#' } else { '.' }).collect();
            writeln!(f, "{row}")
        })
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board {}x{}\n{self}", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_reads_the_same_however_it_was_typed() {
        for text in ["#...\n#.##\n", "My board\n\n#;.;.;.\n\n#;.;#;#\n;;;", "# test\n....\n|J___|\n|j.XG|"] {
            assert_eq!(Board::parse(text, 4, 6).unwrap().to_string(), "#...\n#.##\n", "{text}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, message) in [
            ("#...\n\n#.#", "line 3: this row has 3 cells"),
            ("#?..\n#.##", "line 1: \"?\" is not a cell"),
            ("0110\n#.##", "line 1: \"0\" is not a cell"),
            ("XX00\n#.##", "line 1: \"0\" is not a cell"),
            ("RRB.\n#.##", "line 1: \"R\" is not a cell"),
            ("only words", "line 1: \"n\" is not a cell"),
            ("#...\n####", "line 2: this row is full"),
            ("#...\n#...\n#...\n#...\n#...", "line 1: the stack is 5 rows high"),
        ] {
            let error = Board::parse(text, 4, 4).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
