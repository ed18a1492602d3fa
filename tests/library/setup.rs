//! Short ways to write rules, games and placements in a test.

use tetris_sim::{Game, Placement, Position, Rules};

/// A preset's name, and after it any `key=value`, with spaces between.
pub fn rules(spec: &str) -> Rules {
    let mut words = spec.split(' ');
    Rules::preset(words.next().unwrap()).unwrap().with_settings(words).unwrap()
}

/// The rules on a low board, with few enough rows of a cheese race to leave room.
pub fn lowered(rules: Rules, height: usize) -> Rules {
    let rules =
        if rules.name() == "cheese" { rules.with_settings(["cheese_rows=2"]).unwrap() } else { rules };
    rules.with_size(10, height).unwrap()
}

/// `rows` are top first, with `/` or line breaks between them.
pub fn position<'r>(rules: &'r Rules, rows: &str) -> Position<'r> {
    Position::parse(rules, &rows.replace('/', "\n")).unwrap()
}

pub fn game<'r>(rules: &'r Rules, rows: &str, pieces: &str) -> Game<'r> {
    Game::from_sequence(position(rules, rows), pieces.parse().unwrap())
}

pub fn cells(cells: [(usize, usize); 4]) -> Placement {
    Placement::from_cells(cells).unwrap()
}

pub fn upright_i(x: usize, y: usize) -> Placement {
    cells([0, 1, 2, 3].map(|up| (x, y + up)))
}

pub fn flat_i(x: usize, y: usize) -> Placement {
    cells([0, 1, 2, 3].map(|right| (x + right, y)))
}

/// `rows` are hexadecimal masks from the floor up, with bit `x` for column `x`, and commas between them.
pub fn hex_position<'r>(rules: &'r Rules, rows: &str) -> Position<'r> {
    let draw = |row: &str| {
        let cells = u16::from_str_radix(row, 16).unwrap();
        (0..10).map(|x| if cells >> x & 1 == 1 { '#' } else { '.' }).chain(['\n']).collect::<String>()
    };
    Position::parse(rules, &rows.rsplit(',').map(draw).collect::<String>()).unwrap()
}

/// The words of each line of a file in `tests/data/` that is not a comment.
pub fn cases(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(' ').collect())
}
