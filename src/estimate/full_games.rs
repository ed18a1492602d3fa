//! The general path of an ensemble: whole [`Game`]s, in which any bot can play.

use super::counts::WeightedCounts;
use super::levels::Levels;
use super::resampler::Walker;
use super::simulator::Simulator;
use crate::engine::Game;
use crate::run::play::Stop;

/// The games of one ensemble. A game stays in its slot, because it is too large to move cheaply.
pub(super) struct FullGames<'r> {
    games: Vec<Game<'r>>,
    /// For each slot, how many walkers refer to it.
    references: Vec<u32>,
}

impl<'r> FullGames<'r> {
    /// One game, in slot 0.
    pub fn new(game: Game<'r>) -> Self {
        Self { games: vec![game], references: Vec::new() }
    }

    /// Plays one piece in the game of each walker, counts the moves and updates the walkers.
    pub fn step(
        &mut self,
        walkers: &mut [Walker],
        levels: &Levels,
        counts: &mut WeightedCounts,
        simulator: &mut Simulator<'r>,
    ) -> Result<(), Stop> {
        if simulator.batch_bot.is_some() {
            return self.step_together(walkers, levels, counts, simulator);
        }
        simulator.setup.evaluator.compiled_for(
            #[inline(always)]
            || {
                self.copy_shared_games(walkers);
                for walker in walkers {
                    let game = &mut self.games[walker.slot];
                    if !simulator.play_piece(game, walker.weight, counts)? {
                        *game = simulator.new_game();
                    }
                    walker.level = level_of(game, levels);
                }
                Ok(())
            },
        )
    }

    /// The same with one call of a batch bot. It draws the same random numbers in the same order.
    fn step_together(
        &mut self,
        walkers: &mut [Walker],
        levels: &Levels,
        counts: &mut WeightedCounts,
        simulator: &mut Simulator<'r>,
    ) -> Result<(), Stop> {
        self.copy_shared_games(walkers);
        let deaths: Vec<_> =
            walkers.iter().map(|walker| simulator.begin_piece(&mut self.games[walker.slot])).collect();
        let alive = walkers.iter().zip(&deaths).filter(|(_, death)| death.is_none());
        let mut moves = simulator.choose_all(alive.map(|(walker, _)| &self.games[walker.slot]))?.into_iter();
        for (walker, death) in walkers.iter_mut().zip(deaths) {
            let game = &mut self.games[walker.slot];
            match death {
                Some(height) => counts.add_death(walker.weight, height),
                None => simulator.finish_piece(
                    game,
                    moves.next().expect("a move per game"),
                    walker.weight,
                    counts,
                )?,
            }
            walker.level = level_of(game, levels);
        }
        Ok(())
    }

    /// After a split, several walkers share a slot. This gives each of them a slot of its own.
    #[inline(always)]
    fn copy_shared_games(&mut self, walkers: &mut [Walker]) {
        self.references.clear();
        self.references.resize(self.games.len(), 0);
        walkers.iter().for_each(|walker| self.references[walker.slot] += 1);
        let mut free = 0;
        for walker in walkers {
            if self.references[walker.slot] == 1 {
                continue;
            }
            self.references[walker.slot] -= 1;
            while self.references.get(free).is_some_and(|&count| count > 0) {
                free += 1;
            }
            let copy = self.games[walker.slot].clone();
            match self.games.get_mut(free) {
                Some(unused) => *unused = copy,
                None => self.games.push(copy),
            }
            walker.slot = free;
            free += 1;
        }
    }
}

#[inline(always)]
fn level_of(game: &Game<'_>, levels: &Levels) -> usize {
    // Every game began on an empty board.
    let (board, totals) = (game.board(), game.totals());
    let cells = (4 * totals.pieces).saturating_sub(board.width() as u64 * totals.lines);
    levels.of(board.stack_height() as u8, cells as u16)
}
