//! The settings of a tournament, and playing it.

use super::referee::Referee;
use super::report::Report;
use super::schedule::Schedule;
use crate::bot::Player;
use crate::cancel::Cancel;
use crate::engine::{Board, Pace, Rules};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::results::manifest::VersusSettings;
use crate::results::{Shard, on_or_off};
use crate::run::{Observer, Output, Plan, Run, Session, Summary};

/// A match of two bots, or a round robin of up to 20. Every pair plays each seed from both seats.
///
/// ```
/// use tetris_sim::versus::Tournament;
/// use tetris_sim::{Registry, Rules};
///
/// let (rules, bots) = (Rules::preset("guideline")?, Registry::builtin());
/// let tournament = Tournament::new(&rules).player(bots.find("dt20")?).player(bots.find("random")?);
/// let report = tournament.games(20).play(&mut ())?;
/// assert_eq!(report.pairs[0].wins, [20, 0]);
/// assert_eq!(report.worse_than_baseline(), ["random"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tournament<'r> {
    run: Run<'r>,
    games: Option<u64>,
    garbage: Option<bool>,
    until_decided: bool,
    paces: Vec<f64>,
}

impl<'r> Tournament<'r> {
    const MAX_GAMES_UNTIL_DECIDED: u64 = 100_000;

    /// A tournament with no players yet: 100 games per pair from seed 0, capped at 10,000 pieces, with one
    /// thread per core.
    pub fn new(rules: &'r Rules) -> Self {
        Self { run: Run::new(rules), games: None, garbage: None, until_decided: false, paces: Vec::new() }
    }

    /// Adds a player. Each must have a different name. Ratings are relative to the first.
    pub fn player(self, player: Player) -> Self {
        Self { run: self.run.player(player), ..self }
    }

    /// Sets the number of games per pair of bots. Each seed is used for two games.
    pub fn games(self, games: u64) -> Self {
        Self { games: Some(games), ..self }
    }

    /// Sets the first seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { run: self.run.seed(seed), ..self }
    }

    /// Sets the number of pieces per board at which a game is drawn. `None` removes the cap.
    pub fn max_pieces(self, max_pieces: Option<u64>) -> Self {
        Self { run: self.run.max_pieces(max_pieces), ..self }
    }

    /// Starts both boards of every game on this board, as [`Run::board`] does.
    pub fn board(self, board: Board) -> Self {
        Self { run: self.run.board(board), ..self }
    }

    /// Sets whether clears send garbage. By default they do if the rules have attack and no goal. Without
    /// garbage, the board that lasts longer wins. Under rules with a goal, the first board to reach it wins.
    pub fn garbage(self, garbage: bool) -> Self {
        Self { garbage: Some(garbage), ..self }
    }

    /// Sets the pieces per second, from 0.1 to 60: one value for all players, or one for each. That replaces
    /// the pace and the delays of the rules.
    pub fn paces(self, paces: impl IntoIterator<Item = f64>) -> Self {
        Self { paces: paces.into_iter().collect(), ..self }
    }

    /// Plays only a part of the seeds, each from both seats. [`Merge`](crate::results::Merge) joins the parts.
    pub fn shard(self, shard: Shard) -> Self {
        Self { run: self.run.shard(shard), ..self }
    }

    /// Stops as soon as a sequential test has decided every pair. The number of games is then a limit, and
    /// is 100,000 by default.
    pub fn until_decided(self, until_decided: bool) -> Self {
        Self { until_decided, ..self }
    }

    /// Sets the number of threads. It never changes the results.
    pub fn threads(self, threads: usize) -> Self {
        Self { run: self.run.threads(threads), ..self }
    }

    /// Sets the back end that bots use to score placements, as [`Run::evaluator`] does. It never changes the results.
    pub fn evaluator(self, evaluator: Evaluator) -> Self {
        Self { run: self.run.evaluator(evaluator), ..self }
    }

    /// Makes the tournament stop when `cancel` is set. The games that were finished in order are kept.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { run: self.run.cancel_with(cancel), ..self }
    }

    /// Plays the games without writing any file.
    ///
    /// The observer gets two rows per game, seat 0 first. The `bot` of each is the index of its player.
    pub fn play(&self, observer: &mut dyn Observer) -> Result<Report, Error> {
        Ok(self.write(Output::discard(), observer)?.0)
    }

    /// Plays the games and writes or resumes their CSV, as [`Run::write`] does.
    pub fn write(&self, output: Output<'_>, observer: &mut dyn Observer) -> Result<(Report, Summary), Error> {
        let default_games =
            if self.until_decided { Self::MAX_GAMES_UNTIL_DECIDED } else { Run::DEFAULT_GAMES };
        let (games, garbage) = (self.games.unwrap_or(default_games), self.sends_garbage()?);
        if self.until_decided && self.run.is_shard() {
            return Err(InputError::new(
                "a shard cannot stop once it is decided, since it has only some games",
            )
            .into());
        }
        let paces = self.pace_of_each_player()?;
        let schedule = Schedule::new(self.run.clone(), games, garbage, &paces)?;
        let plan = Plan {
            run: schedule.run(),
            labels: schedule.labels().clone(),
            games,
            total_games: schedule.games(),
            versus: Some(VersusSettings { garbage, until_decided: self.until_decided, paces }),
        };

        let mut referee = Referee::new(&schedule, self.until_decided, observer);
        let session = Session::open(&plan, output, &mut referee)?;
        let kept = session.games_kept();
        let summary = session.play(&mut referee, |collector, spool_folder, cancel| {
            schedule.play(kept, spool_folder, cancel, collector)
        })?;

        let bots = self.run.players().iter().map(|player| (player.name().to_owned(), player.id())).collect();
        let description = format!("{}, garbage {}", summary.settings(), on_or_off(garbage));
        Ok((Report::new(bots, garbage, referee.into_standings(), description), summary))
    }

    fn pace_of_each_player(&self) -> Result<Vec<Pace>, InputError> {
        let (given, players) = (self.paces.len(), self.run.players().len());
        if given > 1 && given != players {
            return Err(InputError::new(format!(
                "give one pace, or one for each of the {players} bots, not {given}"
            )));
        }
        self.paces.iter().cycle().take(players).map(|&pace| pace.try_into()).collect()
    }

    fn sends_garbage(&self) -> Result<bool, InputError> {
        let rules = self.run.rules();
        if self.garbage == Some(true) {
            check_attack(rules)?;
        }
        Ok(self.garbage.unwrap_or(rules.sends_garbage_by_default()))
    }
}

pub(crate) fn check_attack(rules: &Rules) -> Result<(), InputError> {
    if !rules.has_attack() {
        let name = quoted(rules.name());
        return Err(InputError::new(format!(
            "the rules {name} have no attack, so there is no garbage to send"
        )));
    }
    Ok(())
}
