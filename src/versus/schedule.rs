//! The order of the games of a tournament, and playing each of them.

use std::path::Path;

use super::{Duel, Duelists};
use crate::cancel::Cancel;
use crate::engine::Pace;
use crate::error::Error;
use crate::input::InputError;
use crate::results::record::Spool;
use crate::results::{MAX_VERSUS_BOTS, Outcome, RunLabels, seatings};
use crate::run::driver::{Consumer, Worker};
use crate::run::{Finished, Run};

/// The games of each seed are in the order of [`seatings`].
pub(super) struct Schedule<'r> {
    run: Run<'r>,
    labels: RunLabels,
    /// The bots of each of a seed's games, by seat.
    seatings: Vec<[usize; 2]>,
    games: u64,
    garbage: bool,
}

impl<'r> Schedule<'r> {
    /// Schedules `games` games for each pair of players. The other settings come from `run`.
    pub(super) fn new(run: Run<'r>, games: u64, garbage: bool, paces: &[Pace]) -> Result<Self, InputError> {
        let bots = run.players().len();
        if !(2..=MAX_VERSUS_BOTS).contains(&bots) {
            return Err(InputError::new(format!("versus takes from 2 to {MAX_VERSUS_BOTS} bots")));
        }
        let run = run.games(games.div_ceil(2));
        run.rows()?;
        let seatings = seatings(bots);
        games.checked_mul(seatings.len() as u64).ok_or_else(|| InputError::new("that is too many games"))?;
        // If the number of games is odd, the last seed is played from one seat only.
        let ends_halfway = games % 2 == 1 && run.plays_last_seed();
        let games = (2 * run.seeds().count - u64::from(ends_halfway)) * (seatings.len() as u64 / 2);
        let labels = run.labels().into_tournament(garbage, paces);
        Ok(Self { run, labels, seatings, games, garbage })
    }

    /// Its players, rules and seeds.
    pub(super) fn run(&self) -> &Run<'r> {
        &self.run
    }

    /// An [`Outcome`]'s `bot` is an index into the `bots` of these.
    pub(super) fn labels(&self) -> &RunLabels {
        &self.labels
    }

    /// The games of all pairs together.
    pub(super) fn games(&self) -> u64 {
        self.games
    }

    /// The players of a row's game, by seat.
    pub(super) fn seating(&self, row: &Outcome) -> [usize; 2] {
        self.seatings[row.bot / 2]
    }

    /// Whether no game of its seed comes after this row.
    pub(super) fn ends_a_seed(&self, row: &Outcome) -> bool {
        row.bot + 1 == self.labels.bots.len()
    }

    /// Plays all but the first `kept` games. If there is a `spool_folder`, the moves are delivered too,
    /// and those of long games are stored there in the meantime.
    pub(super) fn play(
        &self,
        kept: u64,
        spool_folder: Option<&Path>,
        cancel: &Cancel,
        consumer: &mut dyn Consumer<Finished>,
    ) -> Result<(), Error> {
        let backlog = Finished::backlog(spool_folder.is_some());
        self.run.driver(cancel).for_each(self.games - kept, backlog, consumer, &|game, worker| {
            self.play_game(kept + game, spool_folder.map(Spool::new), worker)
        })
    }

    fn play_game(&self, game: u64, mut moves: Option<Spool>, worker: &Worker) -> Result<Finished, Error> {
        let ((place, seed), rules) = (self.run.seeds().of_row(game, self.seatings.len()), self.run.rules());
        let factories = self.seatings[place].map(|bot| self.run.players()[bot].factory());
        let paces = [0, 1].map(|seat| self.labels.bots[2 * place + seat].side.as_ref()?.pace);
        let mut duel = Duel::new(self.run.new_game(seed), paces, seed, self.garbage, self.labels.max_pieces);
        let mut bots = Duelists::new(factories, rules, seed, self.run.backend());
        let pieces = |duel: &Duel<'_>| duel.game(0).totals().pieces + duel.game(1).totals().pieces;
        while duel.to_move().is_some() {
            if !worker.should_continue(pieces(&duel)) || moves.as_ref().is_some_and(Spool::has_failed) {
                return Finished::abandoned(moves);
            }
            if let (Some((chosen, _)), Some(moves)) = (bots.take_turn(&mut duel)?, &mut moves) {
                moves.push(chosen);
            }
        }
        worker.add_finished(pieces(&duel));
        let row = |seat| Some(Outcome { bot: 2 * place + seat, ..duel.outcome(seat, bots.detail(seat))? });
        Ok(Finished { rows: (0..2).filter_map(row).collect(), moves })
    }
}
