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
