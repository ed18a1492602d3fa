//! The frames that the fastest keys for a placement take.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{Key, Seen};
use crate::engine::drops::is_drop;
use crate::engine::rotation::{Falling, Rotation};
use crate::engine::shape::SHAPES;
use crate::engine::{Board, IllegalMove, Piece, Placement, Position};

/// A piece that spawns this many rows above the stack cannot touch it in its first turn.
const CLEARANCE: usize = 5;

/// For each shape and column, the fewest shifts and turns that take a piece there over an empty board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::engine) struct OpenRoutes([[Option<u8>; Board::MAX_WIDTH]; SHAPES.len()]);

impl OpenRoutes {
    pub(in crate::engine) fn new(rotation: Rotation, empty: &Board) -> Self {
        let mut routes = Self([[None; _]; _]);
        for spawn in Piece::ALL.into_iter().filter_map(|piece| rotation.spawn(empty, piece)) {
            let (mut waiting, mut seen) = (VecDeque::from([(spawn, 0)]), Seen::default());
            while let Some((falling, keys)) = waiting.pop_front() {
                if seen.insert(falling) {
                    let at = rotation.placement(falling);
                    routes.0[usize::from(at.shape)][at.x()].get_or_insert(keys);
                    let steps = Key::STEPS.into_iter().filter(|&key| key != Key::SoftDrop);
                    waiting.extend(
                        steps.filter_map(|key| Some((key.step(rotation, empty, falling)?, keys + 1))),
                    );
                }
            }
        }
        routes
    }
}

impl Position<'_> {
    /// The frames from the spawn to the lock at `placement`, on the route that is fastest under the
    /// `key_delay` and `soft_drop_delay` of the rules. A hold and a hard drop take no time.
    ///
    /// ```
    /// # use tetris_sim::{Placement, Position, Rules};
    /// let rules = Rules::preset("ppt")?;
    /// let position = Position::parse(&rules, "###.......\n..........")?;
    /// // The I falls 19 rows, and then moves one column to the left.
    /// let tuck = Placement::from_cells([(2, 0), (3, 0), (4, 0), (5, 0)]).unwrap();
    /// assert_eq!(position.route_frames(tuck)?, 19 * 2 + 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn route_frames(&self, placement: Placement) -> Result<u32, IllegalMove> {
        self.check(placement)?;
        self.legal_route_frames(placement).ok_or(IllegalMove::Unreachable(placement))
    }

    pub(in crate::engine) fn legal_route_frames(&self, placement: Placement) -> Option<u32> {
        let Some(routes) = self.rules().open_routes() else { return Some(0) };
        self.drop_frames(routes, placement).or_else(|| self.search_frames(placement))
    }

    /// The frames of a plain drop, if no route that touches the stack could be faster.
    fn drop_frames(&self, routes: &OpenRoutes, placement: Placement) -> Option<u32> {
        let (settings, board) = (self.rules().settings(), self.board());
        let rows = board.height().checked_sub(board.stack_height() + CLEARANCE)? as u32;
        let frames = u32::from(routes.0[usize::from(placement.shape)][placement.x()]?) * settings.key_delay;
        // Such a route must come down to the stack and press a key there. A kick goes down at most two rows.
        let least_otherwise =
            rows * settings.soft_drop_delay.min(settings.key_delay / 2) + settings.key_delay;
        (frames <= least_otherwise && settings.hard_drop && is_drop(board, placement)).then_some(frames)
    }

    /// Dijkstra's algorithm from the spawn.
    fn search_frames(&self, goal: Placement) -> Option<u32> {
        let (settings, rotation, board) = (self.rules().settings(), self.rules().rotation(), self.board());
        let (mut places, mut seen): (Vec<Falling>, _) = (vec![self.spawn(goal.piece())?], Seen::default());
        let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((frames, index))) = waiting.pop() {
            let falling = places[index];
            if !seen.insert(falling) {
                continue;
            }
            if self.locks_at(falling, goal) {
                return Some(frames);
            }
            for key in Key::STEPS {
                if let Some(next) = key.step(rotation, board, falling) {
                    let delay =
                        if key == Key::SoftDrop { settings.soft_drop_delay } else { settings.key_delay };
                    waiting.push(Reverse((frames + delay, places.len())));
                    places.push(next);
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::{Game, Random, Rules, Turn};

    #[test]
    fn the_table_of_drops_gives_the_frames_of_the_search() {
        let variants =
            ["key_delay=2", "key_delay=3,soft_drop_delay=0", "width=4,height=14", "rotation=nes,key_delay=1"];
        for settings in variants.into_iter().chain(["rotation=srs-plus,half_turns=true,soft_drop_delay=1"]) {
            let rules = Rules::preset("ppt").unwrap().with_settings([settings]).unwrap();
            let (mut random, mut shortcuts) = (Random::new(3), 0);
            for seed in 0..4 {
                let mut game = Game::new(&rules, seed);
                while let Turn::Play(piece) = game.turn() {
                    let position = game.position();
                    for placement in &position.placements(piece) {
                        let Some(frames) = position.drop_frames(rules.open_routes().unwrap(), placement)
                        else {
                            continue;
                        };
                        assert_eq!(
                            Some(frames),
                            position.search_frames(placement),
                            "{settings}: {placement}"
                        );
                        shortcuts += 1;
                    }
                    game.play(*random.choose(&game.moves()).unwrap()).unwrap();
                }
            }
            assert!(shortcuts > 50, "{settings}");
        }
    }
}
