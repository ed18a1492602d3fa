//! The jobs that play seeded games: `run`, `versus` and `dataset`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use tetris_sim::run::{Observer, Output, Progress, Shard, Warning};
use tetris_sim::tbp::PieceSource;
use tetris_sim::versus::Tournament;
use tetris_sim::{Board, Error, Rules, Run, Sequence};

use super::{Formats, destination, formats};
use crate::afterstates::{Afterstates, Table};
use crate::arguments::{self, Options, SetIfSome};
use crate::arrays::{Array, vector};
use crate::bots::Entrants;
use crate::errors::OrRaise;
use crate::rules;
use crate::supervisor::Supervisor;

/// The options that these jobs share.
struct Games {
    games: Option<u64>,
    seed: u64,
    max_pieces: Option<u64>,
    threads: Option<usize>,
    board: Option<Board>,
    garbage_rate: Option<f64>,
    bots: Entrants,
}

impl Games {
    fn new(options: &Options<'_>, rules: &Rules, supervisor: &Arc<Supervisor>) -> PyResult<Self> {
        Ok(Self {
            games: options.get("games")?,
            seed: options.get("seed")?,
            max_pieces: options.get("max_pieces")?,
            threads: options.get("threads")?,
            board: options.board(rules)?,
            garbage_rate: options.get("garbage_rate")?,
            bots: Entrants::new(options, supervisor)?,
        })
    }

    fn into_run<'r>(
        self,
        rules: &'r Rules,
        pieces: PieceSource,
        supervisor: &Arc<Supervisor>,
    ) -> Result<Run<'r>, Error> {
        let run = Run::new(rules)
            .seed(self.seed)
            .max_pieces(self.max_pieces)
            .cancel_with(&supervisor.cancel)
            .set_if_some(self.games, Run::games)
            .set_if_some(self.threads, Run::threads)
            .set_if_some(self.board, Run::board)
            .set_if_some(self.garbage_rate, Run::garbage_rate);
        Ok(self.bots.players(rules, pieces, supervisor)?.into_iter().fold(run, Run::player))
    }
}

fn output(options: &Options<'_>) -> PyResult<impl FnOnce() -> Output<'static> + Send + use<>> {
    let ((out, existing), record) = (destination(options)?, options.get::<Option<PathBuf>>("record")?);
    Ok(move || {
        out.map_or_else(Output::discard, Output::file).existing(existing).set_if_some(record, Output::record)
    })
}

fn shard(options: &Options<'_>) -> PyResult<Option<Shard>> {
    options.get::<Option<String>>("shard")?.map(|text| text.parse()).transpose().or_raise()
}

struct Reporter<'a>(&'a Supervisor);

impl Observer for Reporter<'_> {
    fn progress(&mut self, progress: &Progress) {
        let Progress { games, games_finished, pieces, .. } = progress;
        let left = progress.time_left().map_or(String::new(), |left| format!(", {} s left", left.as_secs()));
        self.0.report(
            Some(progress.fraction_done()),
            format!("{games_finished} of {games} games, {pieces} pieces{left}"),
        );
    }

    fn warning(&mut self, warning: &Warning) {
        self.0.warn([warning]);
    }
}

/// See `tetris_sim.run`.
#[pyfunction]
pub(crate) fn run(options: Options<'_>) -> PyResult<Formats> {
    let (supervisor, rules) = (Supervisor::from_options(&options)?, rules::find(&options.object("rules")?)?);
    let (games, output) = (Games::new(&options, &rules, &supervisor)?, output(&options)?);
    let sequence = options
        .get::<Option<String>>("sequence")?
        .map(|text| text.parse::<Sequence>())
        .transpose()
        .or_raise()?;
    let shard = shard(&options)?;
    supervisor.run(&options, move |supervisor| {
        let pieces = if sequence.is_some() { PieceSource::Fixed } else { PieceSource::default() };
        let run = games.into_run(&rules, pieces, supervisor)?;
        let run = run.set_if_some(sequence, Run::sequence).set_if_some(shard, Run::shard);
        let summary = run.write(output(), &mut Reporter(supervisor))?;
        Ok(formats(&summary, &summary.document()))
    })
}

/// See `tetris_sim.versus`.
#[pyfunction]
pub(crate) fn versus(options: Options<'_>) -> PyResult<Formats> {
    let (supervisor, rules) = (Supervisor::from_options(&options)?, rules::find(&options.object("rules")?)?);
    let (games, output) = (Games::new(&options, &rules, &supervisor)?, output(&options)?);
    let (garbage, until_decided) = (options.get::<Option<bool>>("garbage")?, options.get("until_decided")?);
    let (paces, shard) = (options.get::<Vec<f64>>("pace")?, shard(&options)?);
    supervisor.run(&options, move |supervisor| {
        let tournament = Tournament::new(&rules)
            .seed(games.seed)
            .max_pieces(games.max_pieces)
            .until_decided(until_decided)
            .paces(paces)
            .set_if_some(shard, Tournament::shard)
            .cancel_with(&supervisor.cancel)
            .set_if_some(garbage, Tournament::garbage)
            .set_if_some(games.games, Tournament::games)
            .set_if_some(games.threads, Tournament::threads)
            .set_if_some(games.board, Tournament::board);
        let players = games.bots.players(&rules, PieceSource::default(), supervisor)?;
        let tournament = players.into_iter().fold(tournament, Tournament::player);
        let (report, _) = tournament.write(output(), &mut Reporter(supervisor))?;
        Ok(formats(&report, &report.document()))
    })
}

/// See `tetris_sim.dataset`.
#[pyfunction]
pub(crate) fn dataset(options: Options<'_>) -> PyResult<(Afterstates, Array<'_>, Array<'_>)> {
    let (supervisor, rules) = (Supervisor::from_options(&options)?, rules::find(&options.object("rules")?)?);
    let (games, every) = (Games::new(&options, &rules, &supervisor)?, options.get("every")?);
    let features = arguments::features(&options.object("features")?)?;
    let (table, choices, seeds) = supervisor.run(&options, move |supervisor| {
        let run = games.into_run(&rules, PieceSource::default(), supervisor)?;
        let samples = run.sample(every, &mut Reporter(supervisor))?;
        let (moves, seeds): (Vec<_>, Vec<_>) =
            samples.iter().map(|sample| (sample.chosen, sample.seed)).unzip();
        let games = samples.into_iter().map(|sample| sample.game).collect();
        let table = Table::of_games(Arc::clone(&rules), &features, games);
        let choices: Vec<_> = table.indices(&moves).collect();
        Ok((table, choices, seeds))
    })?;
    Ok((Afterstates::new(Arc::new(table)), vector(options.py(), choices), vector(options.py(), seeds)))
}
