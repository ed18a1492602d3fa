//! The state of a game as the messages describe it. The front end and the bot each keep a copy.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::extension::StartExtension;
use super::location::Letter;
use super::messages::{Randomizer, Start};
use super::options::PieceSource;
use crate::bot::View;
use crate::engine::{self, Board, Game, Move, Piece, Position, Rules, Totals};

/// Far more than any front end shows.
const MAX_QUEUE: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct GameState {
    board: Board,
    combo: u32,
    /// At most 1, unless the rules have surge.
    difficult_clears: u32,
    hold: Option<Piece>,
    /// The piece to play comes first.
    pub(super) queue: Vec<Piece>,
    /// What is left after the end of the queue, in the order of [`Piece::ALL`]. Empty if there is no bag.
    bag: Vec<Piece>,
    pub(super) totals: Totals,
    garbage_rows: u8,
}

/// The rows of a board in `start`: the visible and the hidden ones.
fn rows(rules: &Rules) -> usize {
    rules.height() + usize::from(rules.rotation().hidden_rows)
}

fn has_bag(rules: &Rules) -> bool {
    rules.settings().randomizer == engine::Randomizer::Bag
}

fn difficult_clears(position: &Position<'_>) -> u32 {
    position.rules().surge().map_or(position.back_to_back().into(), |_| position.difficult_clears())
}

fn letters(pieces: &[Piece]) -> Vec<Letter> {
    pieces.iter().copied().map(Letter).collect()
}

/// The protocol's name for the randomizer.
pub(super) fn randomizer_name(rules: &Rules, piece_source: PieceSource) -> &'static str {
    match (rules.settings().randomizer, rules.pieces() == Piece::ALL) {
        _ if piece_source == PieceSource::Fixed => "unknown",
        (engine::Randomizer::Uniform, true) => "uniform",
        (engine::Randomizer::Bag, true) => "seven_bag",
        (engine::Randomizer::Bag, false) => "general_bag",
        _ => "unknown",
    }
}

impl GameState {
    pub(super) fn of(view: &View<'_>) -> Self {
        Self {
            board: *view.board(),
            combo: view.combo(),
            difficult_clears: difficult_clears(view.position()),
            hold: view.held(),
            queue: [view.piece()].into_iter().chain(view.preview()).collect(),
            bag: view.bag().collect(),
            // `suggest` has the time.
            totals: Totals { frames: 0, ..*view.totals() },
            garbage_rows: view.garbage_rows() as u8,
        }
    }

    /// The `start` message for this state. It has the extension if a `seed` is given.
    pub(super) fn start(&self, rules: &Rules, piece_source: PieceSource, seed: Option<u64>) -> Start {
        let counts = |bag: &[Piece]| -> BTreeMap<String, u32> {
            Piece::ALL.iter().map(|piece| (piece.to_string(), bag.contains(piece).into())).collect()
        };
        let cell = |x, y| self.board.is_filled(x, y).then_some(Cow::Borrowed("G"));
        Start {
            hold: self.hold.map(Letter),
            queue: letters(&self.queue),
            combo: self.combo,
            back_to_back: self.difficult_clears > 0,
            board: (0..rows(rules)).map(|y| (0..rules.width()).map(|x| cell(x, y)).collect()).collect(),
            randomizer: match randomizer_name(rules, piece_source) {
                "uniform" => Randomizer::Uniform,
                "seven_bag" => Randomizer::SevenBag { bag_state: letters(&self.bag) },
                "general_bag" => Randomizer::GeneralBag {
                    current_bag: counts(&self.bag),
                    filled_bag: counts(rules.pieces()),
                },
                _ => Randomizer::Unknown,
            },
            tetris_sim: seed.map(|seed| {
                StartExtension::new(
                    seed,
                    letters(&self.bag),
                    self.totals,
                    self.garbage_rows,
                    rules.surge().map(|_| self.difficult_clears),
                )
            }),
        }
    }

    /// The state in a `start` message, or what is wrong with that message.
    pub(super) fn read(start: &Start, rules: &Rules) -> Result<Self, String> {
        let (mut board, width) = (*rules.empty_board(), rules.width());
        for (y, row) in start.board.iter().enumerate() {
            match row.iter().flatten().count() {
                _ if row.len() != width => {
                    return Err(format!("row {y} has {} cells, not {width}", row.len()));
                }
                1.. if y >= rows(rules) => return Err(format!("row {y} is above the board, and not empty")),
                filled if filled == width => {
                    return Err(format!("row {y} is full, so it would have cleared"));
                }
                _ => (0..width).filter(|&x| row[x].is_some()).for_each(|x| board.fill(x, y)),
            }
        }
        if start.queue.len() > MAX_QUEUE {
            return Err(format!("a queue may have at most {MAX_QUEUE} pieces"));
        }
        let (left, totals) = match (&start.tetris_sim, &start.randomizer) {
            (Some(progress), _) => (&progress.bag[..], progress.totals().ok_or("the counts are too large")?),
            (None, Randomizer::SevenBag { bag_state }) => (&bag_state[..], Totals::default()),
            (None, _) => (&[][..], Totals::default()),
        };
        let garbage_rows = start.tetris_sim.as_ref().map_or(0, |progress| progress.garbage_rows);
        if usize::from(garbage_rows) > board.stack_height() {
            return Err("there are more garbage rows than the stack has".to_owned());
        }
        let chain =
            rules.surge().and(start.tetris_sim.as_ref()).and_then(|progress| progress.difficult_clears);
        let mut state = Self {
            board,
            combo: start.combo,
            difficult_clears: chain.unwrap_or(start.back_to_back.into()),
            hold: start.hold.map(|letter| letter.0),
            queue: start.queue.iter().map(|letter| letter.0).collect(),
            bag: rules
                .pieces()
                .iter()
                .copied()
                .filter(|&piece| has_bag(rules) && left.contains(&Letter(piece)))
                .collect(),
            totals,
            garbage_rows,
        };
        state.refill_empty_bag(rules);
        Ok(state)
    }

    fn position<'r>(&self, rules: &'r Rules) -> Position<'r> {
        Position::restored(rules, self.board, self.combo, self.difficult_clears, self.totals.lines)
            .with_garbage_rows(self.garbage_rows)
    }

    /// A game to show a bot. Pieces beyond the preview of the rules go back into the bag.
    pub(super) fn game<'r>(&self, rules: &'r Rules) -> Game<'r> {
        let (shown, hidden) = self.queue.split_at(self.queue.len().min(rules.preview() + 1));
        let mut bag = self.bag.clone();
        if has_bag(rules) {
            for &piece in hidden.iter().rev() {
                if bag.len() >= rules.pieces().len() {
                    bag.clear();
                }
                bag.push(piece);
            }
        }
        Game::restored(self.position(rules), shown, self.hold, &bag, self.totals)
    }

    /// Applies a `play`. Another front end may have other wall kicks, so any empty cells are accepted.
    pub(super) fn play(&mut self, play: Move, rules: &Rules) -> Result<(), String> {
        let placement = play.placement();
        let (piece, used) = match (play.holds(), self.hold) {
            (false, _) => (self.queue.first().copied(), 1),
            (true, Some(held)) => (Some(held), 1),
            (true, None) => (self.queue.get(1).copied(), 2),
        };
        if piece != Some(placement.piece()) || self.queue.is_empty() {
            return Err(format!(
                "{} is neither the piece to play nor the one that a hold brings",
                placement.piece()
            ));
        }
        if !self.board.fits(placement) || placement.y() + placement.height() > rows(rules) {
            return Err(format!("{placement} overlaps the stack or a wall"));
        }
        let mut position = self.position(rules);
        let clear = position.lock(placement);
        self.totals.add(clear, position.board());
        self.totals.garbage_cleared.add((self.garbage_rows - position.garbage_rows()).into());
        (self.board, self.combo) = (*position.board(), position.combo());
        (self.difficult_clears, self.garbage_rows) = (difficult_clears(&position), position.garbage_rows());
        if play.holds() {
            self.hold = Some(self.queue[0]);
        }
        self.queue.drain(..used);
        Ok(())
    }

    /// Applies a `new_piece`.
    pub(super) fn add(&mut self, piece: Piece, rules: &Rules) -> Result<(), String> {
        if self.queue.len() >= MAX_QUEUE {
            return Err(format!("a queue may have at most {MAX_QUEUE} pieces"));
        }
        self.queue.push(piece);
        // As in the engine, a piece that repeats too soon begins a new bag.
        if !self.bag.contains(&piece) {
            self.bag.clear();
            self.refill_empty_bag(rules);
        }
        self.bag.retain(|&left| left != piece);
        self.refill_empty_bag(rules);
        Ok(())
    }

    fn refill_empty_bag(&mut self, rules: &Rules) {
        if self.bag.is_empty() && has_bag(rules) {
            self.bag.extend(rules.pieces());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Garbage;
    use crate::eval::{Evaluator, Weights};

    #[test]
    fn either_kind_of_message_rebuilds_all_that_a_bot_sees() {
        let (weights, mut had_combo) = (Weights::builtin("lee").unwrap(), false);
        for rules in Rules::presets() {
            let (mut game, mut garbage) = (Game::new(&rules, 5), Garbage::new(5));
            for turn in 0..150 {
                let Some(view) = View::new(&game, Evaluator::default()) else { break };
                let (mut state, chosen) = (GameState::of(&view), view.best_move(&weights).unwrap());
                let start =
                    serde_json::to_string(&state.start(&rules, PieceSource::Seeded, Some(5))).unwrap();
                let rebuilt =
                    GameState::read(&serde_json::from_str(&start).unwrap(), &rules).unwrap().game(&rules);
                let seen = View::new(&rebuilt, Evaluator::default()).unwrap();
                assert_eq!(
                    (&GameState::of(&seen), seen.level(), seen.moves()),
                    (&state, view.level(), view.moves())
                );
                had_combo |= seen.combo() > 1;

                game.receive(if turn % 30 == 9 { 4 } else { 0 });
                let clear = game.play(chosen).unwrap();
                let garbage_entered =
                    game.entered().followed_by(game.settle(clear, &mut garbage)).holes().len() > 0;
                let Some(view) = View::new(&game, Evaluator::default()) else { break };
                let next = GameState::of(&view);
                state.play(chosen, &rules).unwrap();
                next.queue[state.queue.len()..].iter().for_each(|&piece| state.add(piece, &rules).unwrap());
                assert_eq!(state == next, !garbage_entered, "{} at {turn}", rules.name());
            }
        }
        assert!(had_combo);
    }

    #[test]
    fn pieces_beyond_the_preview_go_back_into_the_bag() {
        let long = Rules::preset("guideline").unwrap().with_settings(["preview=14"]).unwrap();
        let state = GameState::of(&View::new(&Game::new(&long, 1), Evaluator::default()).unwrap());
        for preview in 1..=14 {
            let short = long.clone().with_settings([&*format!("preview={preview}")]).unwrap();
            assert!(state.game(&short).bag().eq(Game::new(&short, 1).bag()), "{preview}");
        }
    }
}
