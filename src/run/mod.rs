//! Plays seeded games in parallel, and writes them to a CSV that can be resumed.
//!
//! Build a [`Run`], and then call one of these:
//!
//! | Method | Result |
//! | --- | --- |
//! | [`Run::play`] | Passes each game's outcome to a closure |
//! | [`Run::write_csv`] | Writes or resumes a CSV, and returns a [`Summary`] |
//! | [`Run::write`] | The same for any [`Output`]: a writer, a file with a default name, or a move record too |
//!
//! An [`Observer`] receives the rows, progress and warnings. The [`results`](crate::results) module reads
//! and merges the files.

pub(crate) mod driver;
mod files;
pub(crate) mod guarded_batch;
pub(crate) mod interleave;
mod observer;
mod output;
mod plan;
pub(crate) mod play;
mod progress;
mod recorded;
mod resume;
mod samples;
mod session;
mod stopwatch;
mod summary;
mod window;
mod workers;

use std::ops::ControlFlow;
use std::path::Path;

pub use observer::{Observer, Start};
pub use output::{Existing, Output};
pub(crate) use plan::Plan;
pub use progress::Progress;
pub(crate) use recorded::Finished;
pub use samples::Sample;
pub(crate) use session::Session;
pub use summary::{BotSummary, Summary};

use self::driver::{Consumer, Driver, ThreadError};
use self::play::Ending;
use self::stopwatch::PlayerTimes;
use crate::bot::Player;
use crate::cancel::Cancel;
use crate::engine::{Board, Game, GarbageRate, Rules, Scenario, Sequence, Totals};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::input::printable::quoted;
use crate::input::{ErrorKind, InputError};
use crate::results::shard::Seeds;
use crate::results::{BotLabels, Outcome, RunLabels};
pub use crate::results::{Shard, Status, TimePerMove, Warning};

pub(crate) const MAX_THREADS: usize = 1024;
pub(crate) const MAX_PLAYERS: usize = 256;

/// A set of seeded games. Every player plays every seed.
///
/// ```
/// use tetris_sim::{Registry, Rules, Run};
///
/// let rules = Rules::preset("research")?.with_size(10, 6)?;
/// let run = Run::new(&rules).player(Registry::builtin().find("dellacherie")?).games(100).max_pieces(None);
/// let mut lines = 0;
/// run.play(|outcome| lines += outcome.totals.lines)?;
/// assert!((50..100).contains(&(lines / 100)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Run<'r> {
    rules: &'r Rules,
    players: Vec<Player>,
    games: u64,
    seed: u64,
    max_pieces: Option<u64>,
    threads: Option<usize>,
    scenario: Scenario,
    /// The garbage rate as it was given. The scenario has it only if it is valid.
    garbage_rate: f64,
    evaluator: Evaluator,
    batching: bool,
    shard: Option<Shard>,
    cancel: Option<Cancel>,
    /// The number of rows at the start that are not played, because a resumed file has them.
    rows_kept: u64,
}

/// Why [`Run::play`] did not start or did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A setting is not valid.
    #[error(transparent)]
    Settings(#[from] InputError),
    /// The operating system refused to start a thread.
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// The harness failed after the run had started, so the remaining games have no outcome.
    #[error(transparent)]
    Harness(Error),
    /// The run was cancelled: see [`Run::cancel_with`].
    #[error("the run was cancelled")]
    Cancelled,
}

impl From<Error> for RunError {
    fn from(error: Error) -> Self {
        if let Some(input) = error.as_input() {
            return Self::Settings(input.clone());
        }
        if error.kind() == ErrorKind::Cancelled {
            return Self::Cancelled;
        }
        match std::error::Error::source(&error).and_then(|source| source.downcast_ref::<ThreadError>()) {
            Some(refusal) => Self::Threads(refusal.to_string()),
            None => Self::Harness(error),
        }
    }
}

impl<'r> Run<'r> {
    pub(crate) const DEFAULT_GAMES: u64 = 100;
    const DEFAULT_MAX_PIECES: u64 = 10_000;

    /// A run with no players yet: 100 games from seed 0, capped at 10,000 pieces, with one thread per core.
    pub fn new(rules: &'r Rules) -> Self {
        Self {
            rules,
            players: Vec::new(),
            games: Self::DEFAULT_GAMES,
            seed: 0,
            max_pieces: Some(Self::DEFAULT_MAX_PIECES),
            threads: None,
            scenario: Scenario::default(),
            garbage_rate: 0.0,
            evaluator: Evaluator::default(),
            batching: true,
            shard: None,
            cancel: None,
            rows_kept: 0,
        }
    }

    /// Adds a player. Each must have a different name, and there may be up to 256.
    pub fn player(mut self, player: Player) -> Self {
        self.players.push(player);
        self
    }

    /// Sets how many games each player plays.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// Sets the first seed. Game `i` has this seed plus `i`.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of pieces after which a game is stopped. `None` removes the cap.
    pub fn max_pieces(self, max_pieces: Option<u64>) -> Self {
        Self { max_pieces, ..self }
    }

    /// Sets the number of threads. It never changes the outcomes.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Deals these pieces in every game. The seeds then only affect the bots' own random numbers, and
    /// any garbage.
    pub fn sequence(mut self, sequence: Sequence) -> Self {
        self.scenario.sequence = Some(sequence);
        self
    }

    /// Starts every game on this board, which must have the size that the rules give. Each row then has the
    /// board's fingerprint, and the manifest has the board.
    ///
    /// ```
    /// use tetris_sim::{Position, Registry, Rules, Run};
    ///
    /// let rules = Rules::default();
    /// let board = *Position::parse(&rules, &"#########.\n".repeat(12))?.board();
    /// let run = Run::new(&rules).player(Registry::builtin().find("dt20")?).board(board).games(3);
    /// run.max_pieces(Some(50)).play(|game| assert!(game.totals.peak_height() >= Some(12)))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn board(mut self, board: Board) -> Self {
        self.scenario.board = Some(board);
        self
    }

    /// Attacks every game at random, with this many lines of garbage per piece on average, from 0 to 4. Each
    /// game is the one that [`Game::with_garbage_rate`] gives with the game's seed.
    pub fn garbage_rate(mut self, garbage_rate: f64) -> Self {
        self.scenario.garbage_rate = garbage_rate.try_into().unwrap_or_default();
        Self { garbage_rate, ..self }
    }

    /// Sets the back end that bots use to score placements. It never changes the outcomes.
    ///
    /// It does not affect move generation, whose back end is set by [`Rules::with_backend`].
    pub fn evaluator(self, evaluator: Evaluator) -> Self {
        Self { evaluator, ..self }
    }

    /// Sets whether bots that can play many games at once do so, which is the default. It never changes
    /// the outcomes.
    pub fn batching(self, batching: bool) -> Self {
        Self { batching, ..self }
    }

    /// Plays only one part of the games. Every shard takes the settings of the whole run, and
    /// [`Merge`](crate::results::Merge) joins their CSVs.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Makes the run stop when `cancel` is set. The rows that were finished in order are kept.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    /// Plays the games, and writes them to a CSV with a manifest beside it. This is short for
    /// [`write`](Self::write) with [`Output::file`].
    ///
    /// ```
    /// use tetris_sim::run::Existing;
    /// use tetris_sim::{Registry, Rules, Run};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("dt20.csv");
    /// let rules = Rules::default();
    /// let run = Run::new(&rules).player(Registry::builtin().find("dt20")?).max_pieces(Some(100));
    /// run.clone().games(10).write_csv(&path, Existing::Refuse, &mut ())?;
    ///
    /// // Only the 20 new games are played.
    /// let summary = run.games(30).write_csv(&path, Existing::Resume, &mut ())?;
    /// assert_eq!((summary.rows_kept, summary.rows), (10, 30));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write_csv(
        &self,
        path: impl AsRef<Path>,
        existing: Existing,
        observer: &mut dyn Observer,
    ) -> Result<Summary, Error> {
        self.write(Output::file(path.as_ref()).existing(existing), observer)
    }

    /// Plays the games, and writes each row to `output` as soon as the rows before it are written.
    ///
    /// A bot's failure is not an error: it is a row, and [`Summary::failed_games`] counts it. If the run is
    /// cancelled, if the harness fails or if a file cannot be written, the run stops with an error. The rows
    /// so far are then kept, the manifest says why the run stopped, and [`Existing::Resume`] continues it.
    pub fn write(&self, output: Output<'_>, observer: &mut dyn Observer) -> Result<Summary, Error> {
        let plan = Plan {
            run: self,
            labels: self.labels(),
            games: self.games,
            total_games: self.rows()?,
            versus: None,
        };
        let session = Session::open(&plan, output, observer)?;
        let remaining = Self { rows_kept: session.games_kept(), ..self.clone() };
        session.play(observer, |collector, spool_folder, cancel| {
            let times = PlayerTimes::new(self.players.len());
            let played = match spool_folder {
                Some(folder) => remaining.play_recorded(folder, cancel, &times, collector),
                None => remaining.play_unrecorded(cancel, Some(&times), collector),
            };
            collector.add_times(times);
            played
        })
    }

    /// Plays the games, and passes each outcome to `each` on this thread, ordered by seed and then by player.
    ///
    /// With one thread or one game, the bots run on this thread too, unless the run can be cancelled.
    pub fn play(&self, mut each: impl FnMut(Outcome)) -> Result<(), RunError> {
        struct Each<F>(F);
        impl<F: FnMut(Outcome)> Consumer<Outcome> for Each<F> {
            fn receive(&mut self, outcome: Outcome) -> ControlFlow<()> {
                self.0(outcome);
                ControlFlow::Continue(())
            }
        }
        if self.thread_count() == 1 && self.cancel.is_none() {
            return Ok(self.play_here(&mut each)?);
        }
        Ok(self.play_unrecorded(&self.cancel_flag(), None, &mut Each(each))?)
    }

    /// The number of games to play, or what is wrong with the settings.
    pub(crate) fn rows(&self) -> Result<u64, InputError> {
        let refuse = |cause: String| Err(InputError::new(cause));
        if !(1..=MAX_PLAYERS).contains(&self.players.len()) {
            return refuse(format!("a run takes from 1 to {MAX_PLAYERS} bots"));
        }
        for (index, player) in self.players.iter().enumerate() {
            if self.players[..index].iter().any(|earlier| earlier.name() == player.name()) {
                return refuse(format!(
                    "two bots are called {}; give each a label of its own",
                    quoted(player.name())
                ));
            }
        }
        if self.games == 0 {
            return refuse("the number of games must be at least 1".to_owned());
        }
        if self.max_pieces == Some(0) {
            return refuse("the cap on pieces must be at least 1, or none".to_owned());
        }
        if self.threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
            return refuse(format!("the number of threads must be from 1 to {MAX_THREADS}"));
        }
        if self.seed.checked_add(self.games - 1).is_none() {
            return refuse(format!(
                "{} games from seed {} would overflow the last seed, {}",
                self.games,
                self.seed,
                u64::MAX
            ));
        }
        GarbageRate::try_from(self.garbage_rate)?;
        self.scenario.check(self.rules)?;
        match self.seeds().count.checked_mul(self.players.len() as u64) {
            Some(rows) => Ok(rows.saturating_sub(self.rows_kept)),
            None => refuse("that is too many games".to_owned()),
        }
    }

    pub(crate) fn seeds(&self) -> Seeds {
        self.shard.unwrap_or(Shard::WHOLE).seeds(self.seed, self.games)
    }

    /// Whether its shard has the last game of the whole run.
    pub(crate) fn plays_last_seed(&self) -> bool {
        self.shard.is_none_or(|shard| self.games.saturating_sub(1) % shard.count() + 1 == shard.index())
    }

    pub(crate) fn is_shard(&self) -> bool {
        self.shard.is_some()
    }

    /// The flag that stops the run. If it was given none, this one is never set.
    pub(crate) fn cancel_flag(&self) -> Cancel {
        self.cancel.clone().unwrap_or_default()
    }

    pub(crate) fn rules(&self) -> &'r Rules {
        self.rules
    }

    pub(crate) fn backend(&self) -> Evaluator {
        self.evaluator
    }

    pub(crate) fn players(&self) -> &[Player] {
        &self.players
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The number of threads that it plays on.
    pub(crate) fn thread_count(&self) -> usize {
        self.driver(&Cancel::new()).threads_for(self.rows().unwrap_or(0))
    }

    pub(crate) fn driver<'c>(&self, cancel: &'c Cancel) -> Driver<'c> {
        Driver::new(self.threads, cancel)
    }

    /// The player and the seed of a row, which is counted from the first row that is played.
    fn job(&self, row: u64) -> (usize, u64) {
        self.seeds().of_row(self.rows_kept + row, self.players.len())
    }

    fn outcome(&self, row: u64, totals: Totals, Ending { end, detail }: Ending) -> Outcome {
        let (bot, seed) = self.job(row);
        Outcome { bot, seed, totals, end, detail, result: None }
    }

    pub(crate) fn new_game(&self, seed: u64) -> Game<'r> {
        self.scenario.game(self.rules, seed)
    }

    /// The columns that are the same in every row of a bot.
    pub(crate) fn labels(&self) -> RunLabels {
        RunLabels {
            bots: self
                .players
                .iter()
                .map(|player| BotLabels { name: player.name().to_owned(), id: player.id(), side: None })
                .collect(),
            rules: self.rules.name().to_owned(),
            width: self.rules.width(),
            height: self.rules.height(),
            max_pieces: self.max_pieces,
            rules_id: self.rules.id(),
            sequence_id: self.scenario.sequence.as_ref().map(Sequence::id).unwrap_or_default(),
            board_id: self.scenario.board_id(),
            garbage_rate: self.scenario.garbage_rate,
            timed: self.rules.has_clock(),
            has_nes_levels: self.rules.has_nes_levels(),
        }
    }
}
