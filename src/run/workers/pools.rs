//! The two kinds of pool: greedy bots on the batch kernel, and a [`BatchBot`](crate::batch::BatchBot).

use super::schedule::{Job, JobState};
use crate::batch::{LanePool, PackedGame};
use crate::bot::View;
use crate::engine::{Game, Totals};
use crate::error::Error;
use crate::eval::{LaneKernel, PackedBoard};
use crate::run::Run;
use crate::run::guarded_batch::GuardedBatchBot;
use crate::run::play::{Ending, Stop, next_piece};
use crate::run::stopwatch::{Laps, Stopwatch};

/// With this many games, about 95% of the lanes are in use.
const MAX_LANE_POOL_SIZE: u64 = 4096;

/// The batch kernel's rounds are timed together until they have this many moves, which take about 0.1 ms.
const MOVES_PER_LANE_LAP: u64 = 4096;

/// Players whose games can share a pool, or those that cannot use one.
pub(super) struct PlayerGroup {
    pub(super) players: Vec<usize>,
    /// With fewer games than this, they are played one at a time.
    pub(super) min_pool_size: u64,
    pub(super) max_pool_size: u64,
}

/// Whether a thread may play two games of a bot in turn.
pub(super) fn can_interleave(run: &Run<'_>) -> bool {
    run.players.iter().all(|player| player.factory().is_memoryless())
}

/// Sorts the players into groups. There are none if the games can simply be played in the order of their rows.
pub(super) fn groups_of(run: &Run<'_>, rows_per_thread: u64) -> Vec<PlayerGroup> {
    let min_pool_size = LaneKernel::MIN_BOARDS as u64;
    let can_use_lanes = run.batching
        && run.scenario.sequence.is_none()
        && run.scenario.garbage_rate.is_zero()
        && rows_per_thread >= min_pool_size;
    let mut greedy = PlayerGroup { players: Vec::new(), min_pool_size, max_pool_size: MAX_LANE_POOL_SIZE };
    let mut others = PlayerGroup { players: Vec::new(), min_pool_size: u64::MAX, max_pool_size: 1 };
    let mut groups = Vec::new();
    for (index, player) in run.players.iter().enumerate() {
        let weights = player.factory().greedy_weights();
        if run.batching
            && let Some(batches) = player.factory().batches()
        {
            groups.push(PlayerGroup {
                players: vec![index],
                min_pool_size: 1,
                max_pool_size: batches.size as u64,
            });
        } else if can_use_lanes
            && weights.is_some_and(|weights| LaneKernel::supports(run.evaluator, run.rules, weights))
        {
            greedy.players.push(index);
        } else {
            others.players.push(index);
        }
    }
    if !greedy.players.is_empty() {
        groups.push(greedy);
    }
    let pairs_up_rows = others.players.len() > 1 && can_interleave(run);
    if pairs_up_rows || !groups.is_empty() && !others.players.is_empty() {
        groups.push(others);
    }
    groups
}

/// An empty pool for a group that can use one.
pub(super) fn new_pool<'a, 'r>(run: &'a Run<'r>, group: &'a PlayerGroup) -> Box<dyn Pool<'r> + 'a> {
    let factories = || group.players.iter().map(|&player| run.players[player].factory());
    if let Some(factory) = factories().find_map(|factory| factory.batches()) {
        return Box::new(BatchBotPool {
            run,
            player: group.players[0],
            bot: GuardedBatchBot::new(factory, run.rules),
            games: Vec::new(),
        });
    }
    let weights: Vec<_> = factories().filter_map(|factory| factory.greedy_weights()).collect();
    let lanes = LanePool::new(run.evaluator, run.rules, &weights).expect("the kernel supports the group");
    let board =
        run.scenario.board.map(|board| PackedBoard::pack(&board).expect("the kernel supports the rules"));
    Box::new(GreedyPool { run, players: &group.players, lanes, board: board.unwrap_or(PackedBoard::EMPTY) })
}

/// Games that advance in step on one thread.
pub(super) trait Pool<'r> {
    fn add(&mut self, job: Job<'r>);

    /// Plays a few moves in every game. Those that end leave the pool, and are passed to `ended` with their row.
    /// The time is added to `laps`, which has an entry for each of the run's players.
    fn play(
        &mut self,
        laps: &mut [Laps],
        should_continue: &mut dyn FnMut() -> bool,
        ended: &mut dyn FnMut(u64, Totals, Ending),
    ) -> Result<(), Error>;

    fn status(&self) -> PoolStatus;

    fn take_all(&mut self) -> Vec<Job<'r>>;
}

pub(super) struct PoolStatus {
    pub(super) games: u64,
    /// In all its games.
    pub(super) pieces: u64,
    pub(super) first_row: u64,
    pub(super) pieces_in_first_row: u64,
}

impl PoolStatus {
    /// From the row and the pieces of each game.
    fn of(games: impl Iterator<Item = (u64, u64)>) -> Self {
        let mut status = Self { games: 0, pieces: 0, first_row: u64::MAX, pieces_in_first_row: 0 };
        for (row, pieces) in games {
            status.games += 1;
            status.pieces += pieces;
            if row < status.first_row {
                (status.first_row, status.pieces_in_first_row) = (row, pieces);
            }
        }
        status
    }
}

struct GreedyPool<'a, 'r> {
    run: &'a Run<'r>,
    /// The run's players, in the order of the pool's weights.
    players: &'a [usize],
    lanes: LanePool<'r>,
    /// The board that each game starts on.
    board: PackedBoard,
}

impl<'r> Pool<'r> for GreedyPool<'_, 'r> {
    fn add(&mut self, job: Job<'r>) {
        if let JobState::Packed(game) = job.state {
            return self.lanes.add(*game);
        }
        let (player, seed) = self.run.job(job.row);
        let weights = self.players.binary_search(&player).expect("the player is in the group");
        let game = PackedGame::new(job.row, seed, weights as u16, self.run.max_pieces.unwrap_or(u64::MAX));
        self.lanes.add(game.starting_on(self.board));
    }

    /// The kernel does the same work for each player in the pool, so each move gets an equal share of the time.
    fn play(
        &mut self,
        laps: &mut [Laps],
        should_continue: &mut dyn FnMut() -> bool,
        ended: &mut dyn FnMut(u64, Totals, Ending),
    ) -> Result<(), Error> {
        let games = self.lanes.len() as u64;
        let (mut batch, mut stopwatch, mut moves_in_lap) = (Laps::default(), Stopwatch::start(), 0);
        let mut before_round = || {
            if moves_in_lap >= MOVES_PER_LANE_LAP {
                batch.add(stopwatch.lap(std::mem::take(&mut moves_in_lap)));
            }
            moves_in_lap += games;
            should_continue()
        };
        self.lanes.play(&mut before_round, &mut |row, totals, end| {
            ended(row, totals, Ending { end, detail: String::new() })
        });
        batch.add(stopwatch.lap(moves_in_lap));
        let moves = self.lanes.moves_by_player();
        let all_moves = moves.iter().sum();
        for (&player, &moves) in self.players.iter().zip(moves) {
            laps[player].add_share(&batch, moves, all_moves);
        }
        Ok(())
    }

    fn status(&self) -> PoolStatus {
        PoolStatus::of(self.lanes.games().iter().map(|game| (game.id(), game.totals().pieces)))
    }

    fn take_all(&mut self) -> Vec<Job<'r>> {
        let pause = |game: PackedGame| Job { row: game.id(), state: JobState::Packed(Box::new(game)) };
        self.lanes.take_all().into_iter().map(pause).collect()
    }
}

struct BatchBotPool<'a, 'r> {
    run: &'a Run<'r>,
    player: usize,
    bot: GuardedBatchBot<'a>,
    /// Each with its row.
    games: Vec<(u64, Game<'r>)>,
}

impl<'r> Pool<'r> for BatchBotPool<'_, 'r> {
    fn add(&mut self, job: Job<'r>) {
        self.games.push((job.row, job.into_game(self.run)));
    }

    /// Plays one move in every game.
    fn play(
        &mut self,
        laps: &mut [Laps],
        _: &mut dyn FnMut() -> bool,
        ended: &mut dyn FnMut(u64, Totals, Ending),
    ) -> Result<(), Error> {
        let max_pieces = self.run.max_pieces.unwrap_or(u64::MAX);
        let (mut batch, mut stopwatch) = (Laps::default(), Stopwatch::start());
        let (mut views, mut playing, mut stops) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (_, game)) in self.games.iter().enumerate() {
            match next_piece(game, max_pieces) {
                Ok(piece) => {
                    views.push(View::of_turn(game, piece, self.run.evaluator));
                    playing.push(index);
                }
                Err(end) => stops.push((index, Stop::from(end))),
            }
        }
        let moves = views.len() as u64;
        let answers = self.bot.choose(&views)?;
        for (index, answer) in playing.into_iter().zip(answers) {
            if let Err(stop) = answer.and_then(|chosen| Ok(self.games[index].1.play(chosen)?)) {
                stops.push((index, stop));
            }
        }
        batch.add(stopwatch.lap(moves));
        laps[self.player].add_share(&batch, moves, moves);
        // From the last game down, since a removal moves the last game.
        stops.sort_by_key(|&(index, _)| index);
        for (index, stop) in stops.into_iter().rev() {
            let (row, game) = self.games.swap_remove(index);
            ended(row, *game.totals(), stop.into_ending()?);
        }
        Ok(())
    }

    fn status(&self) -> PoolStatus {
        PoolStatus::of(self.games.iter().map(|(row, game)| (*row, game.totals().pieces)))
    }

    fn take_all(&mut self) -> Vec<Job<'r>> {
        self.games.drain(..).map(|(row, game)| Job { row, state: JobState::Paused(Box::new(game)) }).collect()
    }
}
