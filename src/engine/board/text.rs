//! Boards as text.

use std::fmt;

use super::{Board, fumen};
use crate::engine::{Piece, Position, Rules, TopOut};
use crate::input::printable::quoted;
use crate::input::{InputError, InputWarning, WarningKind, is_code_fence, is_invisible};

const NOTATIONS: &str = "write each row like ##..#, with # or a piece letter for a filled cell and . or _ for \
                         an empty one, or write every row like 11001";

/// What starts a note after a row. A `<` alone is how our own drawings mark a row.
const NOTE_MARKERS: [&str; 3] = ["<", "←", "//"];

impl Board {
    /// Reads rows of `#` and `.`, top row first. The empty rows above the stack may be left out.
    ///
    /// - Piece letters, `G` and `X` also count as filled, and `_` as empty.
    /// - The rows may instead be `1` and `0`, also as NumPy prints them.
    /// - Blank lines, and spaces, commas, semicolons or bars between cells, are ignored.
    /// - So are a title, a Markdown code fence, a `+---+` frame, the row and column numbers that
    ///   `analyze` draws, and a note after `<-` or `//`.
    ///
    /// A fumen or a link to one gives the field of its first page. [`Position::parse_page`] reads the others.
    ///
    /// [`Position::load`] also warns about a title that could have been a row.
    ///
    /// ```
    /// use tetris_sim::Board;
    ///
    /// let board = Board::parse("#...  <- the left wall\n#.##", 4, 6)?;
    /// assert_eq!(board, Board::parse("[[1 0 0 0]\n [1 0 1 1]]", 4, 6)?);
    /// # Ok::<(), tetris_sim::InputError>(())
    /// ```
    pub fn parse(text: &str, width: usize, height: usize) -> Result<Board, InputError> {
        read(text, None, Board::new(width, height)?, 0, &mut Vec::new())
    }
}

impl<'r> Position<'r> {
    /// The position on one page of a fumen, counted from 1. The fumen may be part of a link.
    ///
    /// The board is the page's field before its piece locks.
    ///
    /// ```
    /// # use tetris_sim::{Position, Rules};
    /// let rules = Rules::default();
    /// let position = Position::parse_page(&rules, "https://fumen.zui.jp/?v115@vhBVQJAAA", 2)?;
    /// assert_eq!(position.board().to_string(), "....#.....\n...###....\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse_page(rules: &'r Rules, fumen: &str, page: usize) -> Result<Self, InputError> {
        Self::parse_with_warnings(rules, fumen, Some(page), &mut Vec::new())
    }

    /// Whether `text` has a fumen in it.
    pub(crate) fn has_fumen(text: &str) -> bool {
        fumen::is_in(text)
    }

    /// Like [`parse`](Self::parse), and warns about anything that it ignores and that could have been meant.
    pub(crate) fn parse_with_warnings(
        rules: &'r Rules,
        text: &str,
        page: Option<usize>,
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Self, InputError> {
        let hidden_rows = match rules.top_out() {
            TopOut::BlockedSpawn | TopOut::Overlap => rules.rotation().hidden_rows.into(),
            _ => 0,
        };
        Self::with_board(rules, read(text, page, *rules.empty_board(), hidden_rows, warnings)?)
    }
}

/// Fills an empty board from rows or a fumen. The stack may reach `hidden_rows` above the board's height.
fn read(
    text: &str,
    page: Option<usize>,
    empty: Board,
    hidden_rows: usize,
    warnings: &mut Vec<InputWarning>,
) -> Result<Board, InputError> {
    if !fumen::is_in(text) {
        if let Some(page) = page.filter(|&page| page != 1) {
            return Err(InputError::new(format!("there is no page {page}: only a fumen has pages")));
        }
        return read_rows(text, empty, hidden_rows, warnings);
    }
    // Rows may have a fumen in a title or a note, which says where they came from.
    let mut about_rows = Vec::new();
    if let (None, Ok(board)) = (page, read_rows(text, empty, hidden_rows, &mut about_rows)) {
        warnings.extend(about_rows);
        return Ok(board);
    }
    read_fumen(text, page, empty, hidden_rows, warnings)
}

fn read_fumen(
    text: &str,
    chosen: Option<usize>,
    mut board: Board,
    hidden_rows: usize,
    warnings: &mut Vec<InputWarning>,
) -> Result<Board, InputError> {
    let (width, number) = (board.width(), chosen.unwrap_or(1));
    if width > fumen::WIDTH {
        let cause = format!("a fumen is {} columns wide, but the board's width is {width}", fumen::WIDTH);
        return Err(InputError::new(cause));
    }
    let page = fumen::read_page(text, number)?;
    let invalid = |cause: String| InputError::new(format!("on page {number} of the fumen, {cause}"));
    let inside = board.full_row();
    let stack = page.rows.iter().rposition(|row| row & inside != 0).map_or(0, |y| y + 1);
    // A narrower board is on the left. The other columns are empty, or a wall at least as high as the stack.
    let wall = ((1 << fumen::WIDTH) - 1) & !inside;
    let wall_height = page.rows.iter().take_while(|&row| row & wall == wall).count();
    if page.rows[wall_height..].iter().any(|row| row & wall != 0) || (1..stack).contains(&wall_height) {
        return Err(invalid(format!("there are cells to the right of the board, whose width is {width}")));
    }
    check_height(stack, &board, hidden_rows).map_err(invalid)?;
    for (y, &row) in page.rows.iter().enumerate() {
        if row & inside == inside {
            return Err(invalid(format!("row {y} from the floor is full, so it would have cleared")));
        }
        (0..width).filter(|x| row >> x & 1 == 1).for_each(|x| board.fill(x, y));
    }

    let mut warn = |cause: String| warnings.push(InputWarning::new(WarningKind::IgnoredText, cause));
    if chosen.is_none() && page.pages > 1 {
        warn(format!("the fumen has {} pages, and no page was chosen, so the first is used", page.pages));
    } else if page.has_piece && number == page.pages {
        warn(format!(
            "the piece on page {number} of the fumen has not locked, so it is not part of the board"
        ));
    }
    Ok(board)
}

fn check_height(stack: usize, board: &Board, hidden_rows: usize) -> Result<(), String> {
    if stack <= board.height() + hidden_rows {
        return Ok(());
    }
    let above = if hidden_rows == 0 { String::new() } else { format!(", with {hidden_rows} hidden rows") };
    Err(format!("the stack is {stack} rows high, but the board's height is {}{above}", board.height()))
}

fn read_rows(
    text: &str,
    mut board: Board,
    hidden_rows: usize,
    warnings: &mut Vec<InputWarning>,
) -> Result<Board, InputError> {
    let width = board.width();
    let rows = rows(text, width, warnings)?;
    for (y, row) in rows.iter().rev().enumerate().rev() {
        let invalid = |cause: String| InputError::new(cause).at_line(row.line);
        if row.cells.len() != width {
            return Err(invalid(format!(
                "this row has {} cells, but the board's width is {width}",
                row.cells.len()
            )));
        }
        if let Some(label) = row.label
            && label != y
        {
            return Err(invalid(format!(
                "this row is numbered {label}, but it is row {y}, counting from 0 at the floor"
            )));
        }
        if !row.cells.contains(&false) {
            return Err(invalid("this row is full, so it would have cleared".to_owned()));
        }
        if row.cells.contains(&true) {
            check_height(y + 1, &board, hidden_rows).map_err(invalid)?;
        }
        for x in (0..width).filter(|&x| row.cells[x]) {
            board.fill(x, y);
        }
    }
    Ok(board)
}

struct Row {
    line: u64,
    /// The row number that is written in front of it.
    label: Option<usize>,
    /// Whether each cell is filled, from the left.
    cells: Vec<bool>,
}

/// The rows in `text`, top row first.
fn rows(text: &str, width: usize, warnings: &mut Vec<InputWarning>) -> Result<Vec<Row>, InputError> {
    let mut lines: Vec<(u64, &str)> = (1..).zip(text.lines()).collect();
    lines.retain(|(_, line)| symbols(line).any(|symbol| !matches!(symbol, '[' | ']')));
    // Between rows, a frame would separate two boards, so there it is an error.
    while lines.pop_if(|(_, line)| is_frame(line, width)).is_some() {}
    let Some(&(_, bottom)) = lines.last() else { return Ok(Vec::new()) };
    let is_numeric =
        numeric_rows(0, bottom).is_ok() || symbols(bottom).all(|c| c.is_ascii_digit() || "[]".contains(c));
    let is_labelled = !is_numeric && split_label(bottom).0.is_some();

    let parse_line = |number: u64, line: &str| {
        if is_numeric { numeric_rows(number, line) } else { symbolic_row(number, line).map(|row| vec![row]) }
    };
    let is_above_rows = |&(number, line): &(u64, &str)| {
        let is_heading = is_labelled && line.trim().parse::<usize>().is_ok();
        let is_row = parse_line(number, line).is_ok_and(|rows| rows[0].cells.len() == width);
        is_frame(line, width) || is_heading || is_title(line) && !is_row
    };
    let first_row = lines.iter().position(|line| !is_above_rows(line)).unwrap_or(0);
    for &(number, title) in lines[..first_row].iter().filter(|(_, line)| is_title(line)) {
        if contains_row(title, width, is_numeric) {
            let cause = "this line has both a row and other text; remove the text, or put it after the row and \"<-\"";
            return Err(InputError::new(cause).at_line(number));
        }
        if resembles_row(title, width, is_numeric) {
            warnings.push(InputWarning::ignored_title(title, "a row of the board").at_line(number));
        }
    }

    let mut rows = Vec::new();
    for &(number, line) in &lines[first_row..] {
        rows.extend(parse_line(number, line).map_err(|error| error.at_line(number))?);
    }
    Ok(rows)
}

/// The characters of a line, without those that only separate cells.
fn symbols(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|&c| !is_separator(c))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || is_invisible(c) || matches!(c, ',' | ';' | '|' | '│' | '"')
}

fn is_filled(symbol: char) -> Option<bool> {
    match symbol {
        '.' | '_' => Some(false),
        '#' | 'X' | 'x' | 'G' | 'g' => Some(true),
        letter => Piece::from_letter(letter).map(|_| true),
    }
}

fn not_a_cell(symbol: &str) -> InputError {
    InputError::new(format!("{} is not a cell; {NOTATIONS}", quoted(symbol)))
}

/// A note needs a space in front of it, so that a mistyped cell cannot hide the rest of a row.
fn without_note(line: &str) -> &str {
    let starts_note =
        |&space: &usize| NOTE_MARKERS.iter().any(|marker| line[space + 1..].starts_with(marker));
    let end = line.match_indices([' ', '\t']).map(|(space, _)| space).find(starts_note);
    &line[..end.unwrap_or(line.len())]
}

/// Splits ` 3 # . #` into its row number and its cells.
fn split_label(line: &str) -> (Option<usize>, &str) {
    if let Some((first, cells)) = line.trim_start().split_once([' ', '\t', '|', '│'])
        && let Ok(label) = first.parse()
        && symbols(cells).next().is_some_and(|symbol| is_filled(symbol).is_some())
    {
        return (Some(label), cells);
    }
    (None, line)
}

fn symbolic_row(line: u64, text: &str) -> Result<Row, InputError> {
    let (label, text) = split_label(without_note(text));
    let cells = symbols(text).map(|symbol| is_filled(symbol).ok_or_else(|| not_a_cell(&symbol.to_string())));
    Ok(Row { line, label, cells: cells.collect::<Result<_, _>>()? })
}

/// The rows on a line of `0` and `1`. There is at least one, and a nested list such as `[[0, 1], [1, 0]]`
/// has several.
fn numeric_rows(line: u64, text: &str) -> Result<Vec<Row>, InputError> {
    // NumPy and PyTorch print `array([[0, 1]], dtype=int8)` and `tensor([[0., 1.]])`.
    let text = without_note(text).trim_start();
    let text =
        ["array(", "np.array(", "tensor("].iter().find_map(|call| text.strip_prefix(call)).unwrap_or(text);
    let text = text.split_once("dtype=").map_or(text, |(values, _)| values);
    let mut rows = Vec::new();
    for list in text.split(']') {
        let mut cells = Vec::new();
        for word in list.split(|c| is_separator(c) || matches!(c, '[' | ')')) {
            if word.chars().all(|digit| matches!(digit, '0' | '1')) {
                cells.extend(word.chars().map(|digit| digit == '1'));
            } else {
                cells.push(numeric_cell(word).ok_or_else(|| not_a_cell(word))?);
            }
        }
        if !cells.is_empty() {
            rows.push(Row { line, label: None, cells });
        }
    }
    if rows.is_empty() { Err(not_a_cell(text)) } else { Ok(rows) }
}

/// Reads `1.`, `0.000e+00` or `True`.
fn numeric_cell(word: &str) -> Option<bool> {
    match word.parse::<f64>() {
        Ok(0.0) if word.starts_with("0.") => Some(false),
        Ok(1.0) if word.starts_with("1.") => Some(true),
        _ => word.to_ascii_lowercase().parse().ok(),
    }
}

/// Whether a line is a code fence, a border such as `+----+`, or the column numbers.
fn is_frame(line: &str, width: usize) -> bool {
    let text: String = symbols(line).collect();
    let is_border = text.starts_with(['+', '└', '┌']) && text.chars().all(|c| "+-=─└┘┌┐".contains(c));
    let column_numbers: String = (0..width).map(|x| (x % 10).to_string()).collect();
    is_code_fence(line) || is_border || text == column_numbers
}

/// Whether a line is words, and not a row with a typo in it.
fn is_title(line: &str) -> bool {
    let non_cells: Vec<char> = symbols(line).filter(|&c| is_filled(c).is_none()).collect();
    if !non_cells.iter().any(|c| c.is_alphabetic()) {
        return false;
    }
    let is_comment = line.starts_with("# ") && !line.contains('.');
    let is_prose =
        line.trim().contains(' ') || non_cells.iter().any(|c| c.is_alphabetic() && !c.is_uppercase());
    is_comment || is_prose && non_cells.len() >= 2 && non_cells.len() > line.matches(['#', '.']).count()
}

/// Whether a title has a whole row in it, as `Top: #...#.....` has.
fn contains_row(title: &str, width: usize, is_numeric: bool) -> bool {
    let text: String = symbols(title).collect();
    if is_numeric {
        return text.split(|c| !matches!(c, '0' | '1' | '.')).any(|run| run.replace('.', "").len() >= width);
    }
    let is_row = |cells: &str| cells.contains(['.', '_']) && cells.chars().all(|c| is_filled(c).is_some());
    // Lower-case cells count only as one word, because they are also the letters of ordinary words.
    let mut runs = text.split(|c: char| c.is_lowercase() || is_filled(c).is_none());
    runs.any(|run| run.len() >= width && is_row(run) && run.contains(|c| !matches!(c, '.' | '_')))
        || title.split_whitespace().any(|word| word.len() == width && is_row(word))
}

/// Whether a title could be a row with several mistakes in it.
fn resembles_row(title: &str, width: usize, is_numeric: bool) -> bool {
    let is_cell = |c: char| matches!(c, '#' | '.' | '_') || is_numeric && matches!(c, '0' | '1');
    let text = title.strip_prefix("# ").unwrap_or(title);
    text.matches(is_cell).count() >= 3
        || text.split_whitespace().any(|word| word.chars().count() == width && word.contains(is_cell))
}

/// The stack in the form that [`Board::parse`] reads, with one line per row.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in (0..self.stack_height()).rev() {
            let row: String =
                (0..self.width()).map(|x| if self.is_filled(x, y) { '#' } else { '.' }).collect();
            writeln!(f, "{row}")?;
        }
        Ok(())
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
    fn a_board_reads_the_same_in_every_notation() {
        for text in [
            "#...\n#.##\n",
            "My board\n\n#;.;.;.\n\n#;.;#;#\n;;;",
            "# test\n....\n|J___|\n|j.XG|",
            "#...  <- the bot should not cover this\n#.## // the floor",
            "An example:\n```text\n#...\n#.##\n```",
            "+----+\n|#...|\n|#.##|\n+----+",
            "│#...│\n│#.##│\n└────┘",
            "   1 played\n 1 # . . .\n 0 # . T #\n   0 1 2 3",
            "   2\n 2 . . . .\n 1 # . . .\n 0 # . # #\n   0 1 2 3",
            "1000\n1011",
            "My board\n0,1,2,3\n1,0,0,0\n1,0,1,1",
            "[[1 0 0 0]\n [1 0 1 1]]",
            "[[1. 0. 0. 0.]\n [1. 0. 1. 1.]]",
            "[[ True False False False]\n [ True False  True  True]]",
            "array([[1, 0, 0, 0],\n       [1, 0, 1, 1]], dtype=int8)",
            "[[1, 0, 0, 0], [1, 0, 1, 1]]",
            "[\n  [1, 0, 0, 0],\n  [1, 0, 1, 1]\n]",
            "1.0e+00 0.0e+00 0.0e+00 0.0e+00\n1.0e+00 0.0e+00 1.0e+00 1.0e+00",
        ] {
            let mut warnings = Vec::new();
            let board =
                read(text, None, Board::new(4, 6).unwrap(), 0, &mut warnings).map(|board| board.to_string());
            assert_eq!((board.as_deref(), &warnings[..]), (Ok("#...\n#.##\n"), &[][..]), "{text}");
        }
    }

    #[test]
    fn an_error_names_its_line() {
        for (text, message) in [
            ("#...\n\n#.#", "line 3: this row has 3 cells"),
            ("#?..\n#.##", "line 1: \"?\" is not a cell; write each row like"),
            ("0110\n#.##", "line 1: \"0\" is not a cell"),
            ("XX00\n#.##", "line 1: \"0\" is not a cell"),
            ("RRB.\n#.##", "line 1: \"R\" is not a cell"),
            ("0 2 2 0\n1 0 1 1", "line 1: \"2\" is not a cell"),
            ("[[0 0 0 0]\n ...\n [1 0 1 1]]", "line 2: \"...\" is not a cell"),
            ("only words", "line 1: \"n\" is not a cell"),
            ("0 1 1 0\n1 0 7 1", "line 2: \"7\" is not a cell"),
            ("#...\n+----+\n#.##", "line 2: \"+\" is not a cell"),
            ("#.##\n----", "line 2: \"-\" is not a cell"),
            ("2 # . . .\n1 # . # #", "line 1: this row is numbered 2, but it is row 1"),
            ("#...\n####", "line 2: this row is full"),
            ("#...\n#...\n#...\n#...\n#...", "line 1: the stack is 5 rows high"),
        ] {
            let error = Board::parse(text, 4, 4).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn a_row_with_other_text_on_its_line_is_never_skipped() {
        for text in [
            "#... the bot should never cover here\n#.##",
            ".... an empty row\n#.##",
            "Upper row here: # . . .\n#.##",
            "# _ _ _ never cover here\n#.##",
            "tt.. never cover here\n#.##",
            "Upper row: 1 0 0 0\n1 0 1 1",
        ] {
            let error = Board::parse(text, 4, 4).unwrap_err().to_string();
            assert!(error.starts_with("line 1: this line has both a row and other text"), "{text}: {error}");
        }
    }

    #[test]
    fn a_title_that_could_be_a_row_gets_a_warning() {
        for title in ["rrb.", "#.. never cover here", "#?.. <- never cover here"] {
            let mut warnings = Vec::new();
            let board =
                read(&format!("\n{title}\n#.##"), None, Board::new(4, 4).unwrap(), 0, &mut warnings).unwrap();
            assert_eq!(board.to_string(), "#.##\n");
            assert_eq!(warnings.iter().map(InputWarning::line).collect::<Vec<_>>(), [Some(2)], "{title}");
        }
    }
}
