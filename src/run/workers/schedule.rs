//! Which games a thread plays next, and how many at once.
//!
//! Rows are delivered in order, so a thread always turns to the earliest row that nobody is playing.
//! If that row's bot can play many games at once, the thread fills a pool with that row and the bot's
//! next rows. It pauses those games again when the pool should shrink, or when an earlier row is waiting.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::pools::{PlayerGroup, Pool, PoolStatus, groups_of};
use crate::batch::PackedGame;
use crate::engine::Game;
use crate::error::Error;
use crate::results::Outcome;
use crate::run::Run;
use crate::run::window::Window;

/// How many finished rows may wait behind an unfinished game: about 4 MB of them.
const BACKLOG: u64 = 1 << 15;
/// The most games in the pools of all threads together: about 8 MB of them, and twice that while
/// they are being paused.
const MAX_POOLED_GAMES: u64 = 1 << 14;
/// A thread takes a second game only while this many are left for each of the others.
const RESERVE_PER_THREAD: u64 = 8;
/// A second game may be ahead of this many waiting games, and of one more for each player.
const PAIRING_REACH: usize = 16;
/// Bounds on a pool's size times the pieces in its oldest game. That product measures the work that has
/// no row yet. It may grow with the work that is finished, from about 2 seconds to about a minute.
const MIN_UNFINISHED_WORK: u64 = 1 << 26;
const MAX_UNFINISHED_WORK: u64 = 1 << 31;
/// With more games per thread than this, a pool is never larger than the number of finished games. Such a run
/// is often stopped early, so its first rows should come at once. It costs about 1% of the run at most.
const SLOW_START_GAMES: u64 = 1 << 16;
/// How long a thread with nothing to do sleeps before it looks again.
const IDLE_TIME: Duration = Duration::from_millis(2);

/// A game that no thread is playing.
pub(super) struct Job<'r> {
    pub(super) row: u64,
    pub(super) state: JobState<'r>,
}

pub(super) enum JobState<'r> {
    New,
    Paused(Box<Game<'r>>),
    Packed(Box<PackedGame>),
}

impl<'r> Job<'r> {
    fn new(row: u64) -> Self {
        Self { row, state: JobState::New }
    }

    fn pieces(&self) -> u64 {
        match &self.state {
            JobState::New => 0,
            JobState::Paused(game) => game.totals().pieces,
            JobState::Packed(game) => game.totals().pieces,
        }
    }

    pub(super) fn into_game(self, run: &Run<'r>) -> Game<'r> {
        match self.state {
            JobState::New => run.new_game(run.job(self.row).1),
            JobState::Paused(game) => *game,
            JobState::Packed(game) => game.into_game(run.rules),
        }
    }
}

pub(super) enum Task<'r> {
    Game(Job<'r>),
    /// Fill a pool with the games of the group with this index.
    Pool(usize),
}

/// Hands out the games of a run to its threads.
pub(super) struct Schedule<'a, 'r> {
    run: &'a Run<'r>,
    pub(super) window: Window<Outcome>,
    threads: u64,
    /// Empty if no row is ever played out of order. Rows then come straight from the window.
    groups: Vec<PlayerGroup>,
    group_of_player: Vec<usize>,
    shared: Mutex<Shared<'r>>,
}

#[derive(Default)]
struct Shared<'r> {
    /// For each group, the jobs that have been claimed from the window and are waiting, by row.
    waiting: Vec<BTreeMap<u64, Job<'r>>>,
    pieces_in_waiting_games: u64,
    /// The pools that have games. Each may still pause some for other threads to play.
    active_pools: usize,
    finished_games: u64,
    finished_pieces: u64,
}

impl<'r> Shared<'r> {
    fn push(&mut self, group: usize, job: Job<'r>) {
        self.pieces_in_waiting_games += job.pieces();
        self.waiting[group].insert(job.row, job);
    }

    fn pop(&mut self, group: usize) -> Option<Job<'r>> {
        let (_, job) = self.waiting[group].pop_first()?;
        self.pieces_in_waiting_games -= job.pieces();
        Some(job)
    }

    fn remove(&mut self, group: usize, row: u64) -> Option<Job<'r>> {
        let job = self.waiting[group].remove(&row)?;
        self.pieces_in_waiting_games -= job.pieces();
        Some(job)
    }

    /// The waiting job with the earliest row, and its group.
    fn earliest(&self) -> Option<(usize, &Job<'r>)> {
        let firsts =
            self.waiting.iter().enumerate().filter_map(|(group, jobs)| Some((group, jobs.values().next()?)));
        firsts.min_by_key(|(_, job)| job.row)
    }
}

impl<'a, 'r> Schedule<'a, 'r> {
    pub(super) fn new(run: &'a Run<'r>, threads: usize) -> Result<Self, Error> {
        let (rows, threads) = (run.rows()?, threads as u64);
        let groups = groups_of(run, rows / threads);
        let mut group_of_player = vec![0; run.players.len()];
        for (index, group) in groups.iter().enumerate() {
            group.players.iter().for_each(|&player| group_of_player[player] = index);
        }
        let backlog = if groups.is_empty() { BACKLOG } else { BACKLOG + MAX_POOLED_GAMES };
        let shared =
            Shared { waiting: groups.iter().map(|_| BTreeMap::new()).collect(), ..Shared::default() };
        Ok(Self {
            run,
            window: Window::new(rows, backlog),
            threads,
            groups,
            group_of_player,
            shared: Mutex::new(shared),
        })
    }

    pub(super) fn groups(&self) -> &[PlayerGroup] {
        &self.groups
    }

    pub(super) fn pieces_in_paused_games(&self) -> u64 {
        self.lock().pieces_in_waiting_games
    }

    pub(super) fn add_finished(&self, games: u64, pieces: u64) {
        if !self.groups.is_empty() {
            let mut shared = self.lock();
            shared.finished_games += games;
            shared.finished_pieces = shared.finished_pieces.saturating_add(pieces);
        }
    }

    /// What a thread with no game does next. It waits if there may be work later, and gives `None` if not.
    pub(super) fn next_task(&self) -> Option<Task<'r>> {
        if self.groups.is_empty() {
            return self.window.claim().map(|row| Task::Game(Job::new(row)));
        }
        while !self.window.is_closed() {
            let mut shared = self.lock();
            match self.next_group(&mut shared) {
                Some((group, true)) => {
                    shared.active_pools += 1;
                    return Some(Task::Pool(group));
                }
                Some((group, false)) => return shared.pop(group).map(Task::Game),
                None if self.window.unclaimed() == 0 && shared.active_pools == 0 => return None,
                None => drop(shared),
            }
            std::thread::sleep(IDLE_TIME);
        }
        None
    }

    /// A game to interleave with the one that a thread has, if that leaves no other thread idle.
    /// It is a game of the same player, because the two are timed together.
    pub(super) fn second_game(&self, player: usize) -> Option<Job<'r>> {
        let reserve = RESERVE_PER_THREAD * (self.threads - 1);
        if self.groups.is_empty() {
            return self.window.claim_spare(reserve).map(Job::new);
        }
        let mut shared = self.lock();
        let (group, wants_pool) = self.next_group(&mut shared)?;
        let left = self.window.unclaimed() + shared.waiting.iter().map(|jobs| jobs.len() as u64).sum::<u64>();
        if wants_pool || left <= reserve || group != self.group_of_player[player] {
            return None;
        }
        let (reach, is_own) = (PAIRING_REACH + self.run.players.len(), |row| self.run.job(row).0 == player);
        if let Some(row) = shared.waiting[group].keys().copied().take(reach).find(|&row| is_own(row)) {
            return shared.remove(group, row);
        }
        while shared.waiting[group].len() < reach {
            let (owner, job) = self.claim()?;
            if is_own(job.row) {
                return Some(job);
            }
            shared.push(owner, job);
        }
        None
    }

    /// The group of the earliest row that nobody is playing, and whether it has enough games for a pool.
    fn next_group(&self, shared: &mut Shared<'r>) -> Option<(usize, bool)> {
        if shared.earliest().is_none() {
            let (group, job) = self.claim()?;
            shared.push(group, job);
        }
        let (group, job) = shared.earliest()?;
        let available = shared.waiting[group].len() as u64 + self.share_of(group, self.window.claimable());
        let size = self.pool_size(shared, group, job.pieces()).min(available);
        Some((group, size >= self.groups[group].min_pool_size))
    }

    fn claim(&self) -> Option<(usize, Job<'r>)> {
        let row = self.window.claim_spare(0)?;
        Some((self.group_of_player[self.run.job(row).0], Job::new(row)))
    }

    /// About how many of these rows belong to a group.
    fn share_of(&self, group: usize, rows: u64) -> u64 {
        rows.div_ceil(self.run.players.len() as u64).saturating_mul(self.groups[group].players.len() as u64)
    }

    /// How many games a pool should have, if its oldest has played this many pieces.
    fn pool_size(&self, shared: &Shared<'r>, group: usize, oldest_pieces: u64) -> u64 {
        let allowed_work =
            (shared.finished_pieces / self.threads).clamp(MIN_UNFINISHED_WORK, MAX_UNFINISHED_WORK);
        let mut limit = self.groups[group].max_pool_size.min(MAX_POOLED_GAMES / self.threads);
        limit = limit.min(allowed_work / oldest_pieces.max(1));
        if self.window.jobs() / self.threads > SLOW_START_GAMES {
            limit = limit.min(shared.finished_games / self.threads);
        }
        // Capped games end together. Equal waves avoid a small, slow last one.
        let unfinished = self.window.jobs() - shared.finished_games;
        let share = self.share_of(group, unfinished).div_ceil(self.threads).max(1);
        share.div_ceil(share.div_ceil(limit.max(1)))
    }

    /// Fills the empty pool of a [`Task::Pool`].
    pub(super) fn fill_pool(&self, group: usize, pool: &mut dyn Pool<'r>) {
        let mut shared = self.lock();
        let oldest_pieces = shared.waiting[group].values().next().map_or(0, Job::pieces);
        let size = self.pool_size(&shared, group, oldest_pieces);
        self.add_games(&mut shared, group, pool, size);
    }

    /// Tops a pool up and returns true, or pauses all its games and returns false.
    pub(super) fn refill_or_empty_pool(&self, group: usize, pool: &mut dyn Pool<'r>) -> bool {
        let PoolStatus { games, first_row, pieces_in_first_row, .. } = pool.status();
        let mut shared = self.lock();
        let size = self.pool_size(&shared, group, pieces_in_first_row);
        let is_overtaken =
            shared.earliest().is_some_and(|(other, job)| other != group && job.row < first_row);
        let is_too_large = games > size + size / 4 + 1;
        if games > 0 && !is_overtaken && !is_too_large {
            let added = self.add_games(&mut shared, group, pool, size.saturating_sub(games));
            if games + added >= self.groups[group].min_pool_size {
                return true;
            }
        }
        for job in pool.take_all() {
            shared.push(group, job);
        }
        shared.active_pools -= 1;
        false
    }

    /// Adds up to `count` of the group's earliest games, and returns how many that were.
    fn add_games(&self, shared: &mut Shared<'r>, group: usize, pool: &mut dyn Pool<'r>, count: u64) -> u64 {
        let mut added = 0;
        while added < count {
            let Some((owner, job)) = shared.pop(group).map(|job| (group, job)).or_else(|| self.claim())
            else {
                break;
            };
            if owner == group {
                pool.add(job);
                added += 1;
            } else {
                shared.push(owner, job);
            }
        }
        added
    }

    fn lock(&self) -> MutexGuard<'_, Shared<'r>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{BatchBot, BotError, Factory, Player, View};
    use crate::engine::{Move, Rules, Totals};
    use crate::run::play::Ending;
    use crate::run::stopwatch::Laps;

    struct NeverCalled;

    impl BatchBot for NeverCalled {
        fn choose(&mut self, _: &[View<'_>], _: &mut Vec<Move>) -> Result<(), BotError> {
            unreachable!("these tests play no games")
        }
    }

    fn run_of(rules: &Rules, games: u64) -> Run<'_> {
        Run::new(rules)
            .player(Player::new("bot", Factory::batched(|_| NeverCalled).batch_size(4096)))
            .games(games)
    }

    /// A pool that claims that its first game has this many pieces.
    #[derive(Default)]
    struct AgedPool {
        rows: Vec<u64>,
        pieces: u64,
    }

    impl<'r> Pool<'r> for AgedPool {
        fn add(&mut self, job: Job<'r>) {
            self.rows.push(job.row);
        }

        fn play(
            &mut self,
            _: &mut [Laps],
            _: &mut dyn FnMut() -> bool,
            _: &mut dyn FnMut(u64, Totals, Ending),
        ) -> Result<(), Error> {
            unreachable!("these tests play no games")
        }

        fn status(&self) -> PoolStatus {
            let (games, first_row) = (self.rows.len() as u64, self.rows[0]);
            PoolStatus { games, pieces: games * self.pieces, first_row, pieces_in_first_row: self.pieces }
        }

        fn take_all(&mut self) -> Vec<Job<'r>> {
            self.rows.drain(..).map(Job::new).collect()
        }
    }

    #[test]
    fn threads_share_the_games_in_equal_waves() {
        let rules = Rules::default();
        for (games, threads, size) in [(10_000, 1, 3334), (10_000, 2, 2500), (100, 4, 25), (1 << 16, 64, 256)]
        {
            let run = run_of(&rules, games);
            let schedule = Schedule::new(&run, threads).unwrap();
            assert_eq!(schedule.pool_size(&schedule.lock(), 0, 0), size);
        }
    }

    #[test]
    fn a_pool_shrinks_as_its_games_get_long_and_grows_with_the_finished_work() {
        let rules = Rules::default();
        let run = run_of(&rules, 1 << 14);
        let schedule = Schedule::new(&run, 1).unwrap();
        let sizes =
            || [10_000, 1 << 20, 1 << 40].map(|pieces| schedule.pool_size(&schedule.lock(), 0, pieces));
        assert_eq!(sizes(), [4096, 64, 1]);
        schedule.add_finished(0, u64::MAX);
        assert_eq!(sizes(), [4096, 2048, 1]);
    }

    #[test]
    fn a_huge_run_starts_with_one_game() {
        let rules = Rules::default();
        let run = run_of(&rules, 1 << 30);
        let schedule = Schedule::new(&run, 1).unwrap();
        assert_eq!(schedule.pool_size(&schedule.lock(), 0, 0), 1);
        schedule.add_finished(500, 0);
        assert_eq!(schedule.pool_size(&schedule.lock(), 0, 0), 500);
    }

    #[test]
    fn paused_games_come_back_before_new_ones() {
        let rules = Rules::default();
        let run = run_of(&rules, 1 << 13);
        let (schedule, mut pool) = (Schedule::new(&run, 1).unwrap(), AgedPool::default());
        for _ in 0..2 {
            assert!(matches!(schedule.next_task(), Some(Task::Pool(0))));
            schedule.fill_pool(0, &mut pool);
            assert_eq!(pool.rows, Vec::from_iter(0..4096));
            pool.pieces = 10_000;
            assert!(schedule.refill_or_empty_pool(0, &mut pool));
            pool.pieces = 100_000;
            assert!(!schedule.refill_or_empty_pool(0, &mut pool));
        }
    }
}
