//! Python bots as the library's players. `tetris_sim._bridge` puts each kind of bot into the form read here.

use std::sync::Arc;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt};
use tetris_sim::batch::BatchBot;
use tetris_sim::tbp::{self, ExternalBot, PieceSource};
use tetris_sim::{
    Bot, BotError, Error, Factory, Feature, InputError, Move, NewGame, OwnedGame, Params, Player, Random,
    Registry, Rules, View,
};

use crate::afterstates::{Afterstates, Table};
use crate::arguments::{self, Options};
use crate::errors::blame;
use crate::game::Game;
use crate::interpreter::ThreadState;
use crate::supervisor::Supervisor;
use crate::{features, moves};

/// The bots of a job. Finding one may read a file or start a process, so that is left to the job's thread.
pub(crate) struct Entrants(Vec<(Option<String>, Entrant)>);

enum Entrant {
    Spec(String),
    Python(Box<Player>),
}

impl Entrants {
    /// Reads the option `bots`: a list of a label or `None`, and a spec or a `Player`.
    pub fn new(options: &Options<'_>, supervisor: &Arc<Supervisor>) -> PyResult<Self> {
        let entrant = |(label, bot): (Option<String>, Bound<'_, PyAny>)| {
            if let Ok(spec) = bot.extract() {
                return Ok((label, Entrant::Spec(spec)));
            }
            let player = Player::new(&bot.getattr("name")?.to_string(), factory(&bot, supervisor)?);
            Ok((label, Entrant::Python(Box::new(player))))
        };
        options.get::<Vec<_>>("bots")?.into_iter().map(entrant).collect::<PyResult<_>>().map(Self)
    }

    pub fn players(
        self,
        rules: &Rules,
        pieces: PieceSource,
        supervisor: &Arc<Supervisor>,
    ) -> Result<Vec<Player>, Error> {
        let (registry, external) = (registry(supervisor), tbp::Options::new().piece_source(pieces));
        let player = |(label, entrant): (Option<String>, Entrant)| {
            let player = match entrant {
                Entrant::Python(player) => *player,
                Entrant::Spec(spec) if ExternalBot::is_spec(&spec) => {
                    ExternalBot::parse(&spec)?.start(rules, &external, &supervisor.cancel)?
                }
                Entrant::Spec(spec) => registry.find(&spec)?,
            };
            supervisor.warn(player.warnings());
            Ok(if let Some(label) = label { player.labelled(&label) } else { player })
        };
        self.0.into_iter().map(player).collect()
    }
}

/// The built-in bots, the registered features, and `py:FILE:NAME`.
pub(crate) fn registry(supervisor: &Arc<Supervisor>) -> Registry {
    let (mut registry, supervisor) = (features::registry(supervisor), Arc::clone(supervisor));
    registry.set_python_loader(move |target, params| {
        let load =
            |py: Python<'_>| Ok(py.import("tetris_sim._loader")?.call_method1("load", (target,))?.unbind());
        let maker = supervisor.call(&ThreadState::keep(), load).map_err(as_input_error)?;
        make(&maker, params, &supervisor)
    });
    registry
}

/// Reads the parameters of a `Maker`, and calls it with them.
pub(crate) fn make(
    maker: &Py<PyAny>,
    params: &mut Params,
    supervisor: &Arc<Supervisor>,
) -> Result<Factory, InputError> {
    enum Made {
        Python(Factory),
        Spec(String),
    }
    let made = supervisor.call(&ThreadState::keep(), |py| {
        let (maker, values) = (maker.bind(py), PyDict::new(py));
        for (key, default) in maker.getattr("defaults")?.cast_into::<PyDict>()? {
            if let Err(error) = read_parameter(params, &key.to_string(), &default, &values)? {
                return Ok(Err(error));
            }
        }
        let bot = maker.call_method1("make", (values,))?;
        Ok(Ok(if let Ok(spec) = bot.extract() {
            Made::Spec(spec)
        } else {
            Made::Python(factory(&bot, supervisor)?)
        }))
    });
    match made.map_err(as_input_error)?? {
        Made::Python(factory) => Ok(factory),
        // This registry is new, so it has the features that the function's file has registered.
        Made::Spec(spec) => {
            let player = features::registry(supervisor).find(&spec)?;
            Ok(player.factory().clone().identity(player.id()))
        }
    }
}

/// Adds the value of a parameter to `values`. Its type is that of its default.
fn read_parameter(
    params: &mut Params,
    key: &str,
    default: &Bound<'_, PyAny>,
    values: &Bound<'_, PyDict>,
) -> PyResult<Result<(), InputError>> {
    let stored = if default.is_instance_of::<PyBool>() {
        params.flag(key, default.extract()?).map(|value| values.set_item(key, value))
    } else if default.is_instance_of::<PyInt>() {
        params.count(key, default.extract()?, 0..=u64::MAX).map(|value| values.set_item(key, value))
    } else if default.is_instance_of::<PyFloat>() {
        params.number(key, default.extract()?).map(|value| values.set_item(key, value))
    } else {
        Ok(values.set_item(key, params.text(key, &default.to_string())))
    };
    stored.map_or_else(|error| Ok(Err(error)), |stored| stored.map(Ok))
}

fn as_input_error(error: BotError) -> InputError {
    InputError::new(error.to_string())
}

/// The factory for a `Player`.
fn factory(player: &Bound<'_, PyAny>, supervisor: &Arc<Supervisor>) -> PyResult<Factory> {
    let (function, supervisor) = (Arc::new(player.getattr("function")?.unbind()), Arc::clone(supervisor));
    let factory = if let Some(batch_size) = arguments::extract("batch_size", &player.getattr("batch_size")?)?
    {
        let features = arguments::features(&player.getattr("features")?)?;
        Factory::batched(move |rules| ValueBot::new(&function, &features, rules, &supervisor))
            .batch_size(batch_size)
    } else {
        let factory = Factory::new(move |game| PlainBot::new(&function, game, &supervisor));
        if player.getattr("memoryless")?.is_truthy()? { factory.memoryless() } else { factory }
    };
    Ok(factory.identity(player.getattr("identity")?.to_string()))
}

/// A function that scores the afterstates of many games.
struct ValueBot {
    function: Arc<Py<PyAny>>,
    table: Arc<Table>,
    supervisor: Arc<Supervisor>,
    thread: ThreadState,
}

impl ValueBot {
    fn new(
        function: &Arc<Py<PyAny>>,
        features: &[Feature],
        rules: &Rules,
        supervisor: &Arc<Supervisor>,
    ) -> Self {
        Self {
            function: Arc::clone(function),
            table: Arc::new(Table::new(Arc::new(rules.clone()), features)),
            supervisor: Arc::clone(supervisor),
            thread: ThreadState::keep(),
        }
    }
}

impl BatchBot for ValueBot {
    fn choose(&mut self, views: &[View<'_>], moves: &mut Vec<Move>) -> Result<(), BotError> {
        if Arc::get_mut(&mut self.table).is_none() {
            // The function has kept the last afterstates, so their memory cannot be used again.
            self.table = Arc::new(Table::new(Arc::clone(&self.table.rules), self.table.moves.columns()));
        }
        Arc::get_mut(&mut self.table).expect("the table is not shared").fill(views);
        self.supervisor.call(&self.thread, |py| {
            let values = self.function.bind(py).call1((Afterstates::new(Arc::clone(&self.table)),))?;
            self.table.choose(views, &values, moves).map_err(|error| blame(self.function.bind(py), error))
        })
    }
}

/// An object that chooses the moves of one game.
struct PlainBot {
    /// Takes the rules and a seed, and returns the game's bot.
    start: Arc<Py<PyAny>>,
    bot: Option<Py<PyAny>>,
    random: Random,
    supervisor: Arc<Supervisor>,
    thread: ThreadState,
}

impl PlainBot {
    fn new(start: &Arc<Py<PyAny>>, game: &NewGame<'_>, supervisor: &Arc<Supervisor>) -> Self {
        let (start, supervisor) = (Arc::clone(start), Arc::clone(supervisor));
        Self { start, bot: None, random: game.random(), supervisor, thread: ThreadState::keep() }
    }
}

impl Bot for PlainBot {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        self.supervisor.call(&self.thread, |py| {
            let bot = match &self.bot {
                Some(bot) => bot,
                None => {
                    let rules = crate::rules::Rules(Arc::new(view.rules().clone()));
                    self.bot.insert(self.start.call1(py, (rules, self.random.next_u64()))?)
                }
            };
            let choose = bot.bind(py).getattr(intern!(py, "choose"))?;
            let choice = choose.call1((fork(view, &mut self.random),))?;
            moves::resolve(&choice, || view.moves()).map_err(|error| blame(&choose, error))
        })
    }

    fn adjust(&mut self, view: &View<'_>, planned: Move) -> Result<Move, BotError> {
        self.supervisor.call(&self.thread, |py| {
            let Some(bot) = &self.bot else { return Ok(planned) };
            let Some(adjust) = bot.bind(py).getattr_opt(intern!(py, "adjust"))? else { return Ok(planned) };
            let choice = adjust.call1((fork(view, &mut self.random), moves::Move(planned)))?;
            moves::resolve(&choice, || view.moves()).map_err(|error| blame(&adjust, error))
        })
    }
}

fn fork(view: &View<'_>, random: &mut Random) -> Game {
    Game(OwnedGame::from(&view.fork(random.next_u64())))
}
