use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::params::Tunable;
use super::{Factory, Params, spec};
use crate::engine::Fingerprint;
use crate::eval::{CustomFeature, Weights};
use crate::input::file::{TYPED_FILE_LIMIT, is_path, load_file};
use crate::input::printable::quoted;
use crate::input::{InputError, InputWarning, WarningKind, name};

type Build = dyn Fn(&mut Params) -> Result<Factory, InputError> + Send + Sync;
type LoadPython = dyn Fn(&str, &mut Params) -> Result<Factory, InputError> + Send + Sync;
type BuildFromWeights = fn(&Weights, &mut Params) -> Result<Factory, InputError>;

/// The bots and custom features that can be chosen by name. Start from [`Registry::builtin`] and register your own.
///
/// ```
/// use tetris_sim::Registry;
///
/// let player = Registry::builtin().find("Dellacherie:holes=-5")?;
/// assert_eq!(player.name(), "Dellacherie:holes=-5");
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
pub struct Registry {
    entries: Vec<Entry>,
    /// Sorted by name.
    features: Vec<CustomFeature>,
    from_weights: BuildFromWeights,
    python: Option<Box<LoadPython>>,
}

struct Entry {
    name: String,
    description: String,
    build: Box<Build>,
}

impl Registry {
    /// An empty registry. `from_weights` builds the bot for a weights file.
    pub(crate) fn new(from_weights: BuildFromWeights) -> Self {
        Self { entries: Vec::new(), features: Vec::new(), from_weights, python: None }
    }

    /// Adds a bot, replacing any other with that name. `build` reads its parameters, once per run.
    pub fn register(
        &mut self,
        name: &str,
        description: &str,
        build: impl Fn(&mut Params) -> Result<Factory, InputError> + Send + Sync + 'static,
    ) {
        self.entries.retain(|entry| !name::same(&entry.name, name));
        self.entries.push(Entry {
            name: name.to_owned(),
            description: description.to_owned(),
            build: Box::new(build),
        });
    }

    /// Adds a feature, replacing any other custom feature with that name. It can then be given a weight by name,
    /// as a built-in feature can.
    ///
    /// This fails if the name is not [valid](CustomFeature::new).
    pub fn register_feature(&mut self, feature: CustomFeature) -> Result<(), InputError> {
        feature.check_name()?;
        self.features.retain(|other| !name::same(other.name(), feature.name()));
        self.features.push(feature);
        self.features.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(())
    }

    /// Enables the specs `py:FILE:NAME`, which may be followed by `:key=value,...`. This is for a program
    /// that has a Python interpreter, such as the Python package. `load` gets `FILE:NAME` and the parameters.
    ///
    /// It is never called for a spec that was found in a bot file, a manifest or a CSV.
    pub fn set_python_loader(
        &mut self,
        load: impl Fn(&str, &mut Params) -> Result<Factory, InputError> + Send + Sync + 'static,
    ) {
        self.python = Some(Box::new(load));
    }

    /// The custom features, in the order of their names.
    pub fn features(&self) -> &[CustomFeature] {
        &self.features
    }

    /// Finds the bot for a spec: `name`, `name:key=value,...`, or the path of a weights file or a bot file.
    ///
    /// Any warnings about the file are in [`Player::warnings`].
    pub fn find(&self, spec: &str) -> Result<Player, InputError> {
        spec::check_length(spec)?;
        if spec::external_command(spec).is_some() {
            return Err(InputError::new(format!(
                "bot {}: an external bot only plays whole games, as in `run`. It may keep state or depend on \
                 time, and it has no weights or parameters to show, so it cannot be estimated or served",
                quoted(spec)
            )));
        }
        let (name, typed) = spec.split_once(':').unwrap_or((spec, ""));
        let entries = self.entries.iter().map(|entry| (entry.name.as_str(), entry));
        match name::choose("bot", name.trim(), entries) {
            Ok(entry) => Player::build(spec, &entry.name, typed, &self.features, &entry.build)
                .map_err(|error| in_spec(error, spec)),
            Err(_) if name::same(name.trim(), "py") && !typed.is_empty() => {
                self.find_python(spec).map_err(|error| in_spec(error, spec))
            }
            Err(_) if is_path(name) || Path::new(spec).exists() => self.find_file(spec),
            Err(unknown) => Err(unknown),
        }
    }

    fn find_python(&self, spec: &str) -> Result<Player, InputError> {
        let Some(load) = &self.python else {
            return Err(InputError::new(
                "a Python bot needs the tetris-sim command of the Python package; install that with pip",
            ));
        };
        let Some((target, typed)) = spec::python_target(spec) else {
            return Err(InputError::new("write py:FILE:NAME, as in py:mine.py:bot"));
        };
        Player::build(spec, "py", typed, &self.features, |params| load(target, params))
    }

    /// The bot for `path` or `path:key=value,...`.
    fn find_file(&self, spec: &str) -> Result<Player, InputError> {
        enum Contents {
            Bot(Box<Player>),
            Weights(Box<Weights>),
        }
        let (path, typed) = match spec.rsplit_once(':') {
            Some((path, typed)) if typed.contains('=') && !Path::new(spec).exists() => (path, typed),
            _ => (spec, ""),
        };
        let mut warnings = Vec::new();
        let contents = load_file(Path::new(path), TYPED_FILE_LIMIT, &mut warnings, |text, warnings| {
            let Some((named, line)) = spec::from_toml(text, warnings)? else {
                return Ok(Contents::Weights(Box::new(Weights::parse_with_warnings(
                    text,
                    &self.features,
                    warnings,
                )?)));
            };
            if spec::runs_code(&named) {
                let cause = "it names an external bot or a Python file, but a file may not start a program; \
                             if you trust it, use the value of `bot` in place of the file's name";
                return Err(InputError::new(cause).at_line(line));
            }
            let player = self.find_registered(&spec::with_parameters(&named, typed));
            Ok(Contents::Bot(Box::new(player.map_err(|error| error.at_line(line))?)))
        })?;
        let mut player = match contents {
            Contents::Bot(player) => *player,
            Contents::Weights(weights) => {
                self.build_weighted(spec, &weights, typed).map_err(|error| in_spec(error, spec))?
            }
        };
        player.file_warnings.splice(0..0, warnings);
        Ok(player.labelled(spec))
    }

    /// A bot file may only name a registered bot, so it can neither run a command nor name itself.
    fn find_registered(&self, spec: &str) -> Result<Player, InputError> {
        let name = spec.split(':').next().unwrap_or_default().trim();
        name::choose("bot", name, self.entries.iter().map(|entry| (entry.name.as_str(), ())))?;
        self.find(spec)
    }

    /// The same bot as a weights file with these weights.
    pub(crate) fn with_weights(&self, weights: &Weights) -> Result<Player, InputError> {
        self.build_weighted("weights", weights, "")
    }

    fn build_weighted(&self, spec: &str, weights: &Weights, typed: &str) -> Result<Player, InputError> {
        Player::build(spec, "", typed, &self.features, |params| (self.from_weights)(weights, params))
    }

    /// Each bot's name, description, and parameters with their defaults.
    pub(crate) fn listing(&self) -> impl Iterator<Item = (&str, &str, String)> {
        self.entries.iter().map(|entry| {
            let mut params = Params::new(&self.features);
            // A bot that cannot be built from its defaults has still asked for its parameters.
            let _ = (entry.build)(&mut params);
            (entry.name.as_str(), entry.description.as_str(), params.summary())
        })
    }
}

/// Names the spec in an error that does not name a file.
fn in_spec(error: InputError, spec: &str) -> InputError {
    match error.file() {
        Some(_) => error,
        None => error.map_cause(|cause| format!("bot {}: {cause}", quoted(spec))),
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.iter().map(|entry| &entry.name)).finish()
    }
}

/// A bot that is ready to play in a run: its name in the results, its fingerprint and its factory.
#[derive(Clone, Debug)]
pub struct Player {
    name: String,
    identity: String,
    parameters: BTreeMap<String, String>,
    factory: Factory,
    /// The spec that it was built from. A label does not change this.
    spec: String,
    tunable: Tunable,
    file_warnings: Vec<InputWarning>,
}

impl Player {
    /// A player that needs no registry.
    pub fn new(name: &str, factory: Factory) -> Self {
        let identity = factory.identity.clone().unwrap_or_else(|| name.to_owned());
        let (name, spec) = (name.to_owned(), name.to_owned());
        Self {
            name,
            identity,
            parameters: BTreeMap::new(),
            factory,
            spec,
            tunable: Tunable::default(),
            file_warnings: Vec::new(),
        }
    }

    fn build(
        spec: &str,
        name: &str,
        typed: &str,
        features: &[CustomFeature],
        build: impl FnOnce(&mut Params) -> Result<Factory, InputError>,
    ) -> Result<Self, InputError> {
        let mut params = Params::parse(typed, features)?;
        let mut player = Player::new(name, build(&mut params)?).labelled(spec);
        player.identity.extend(params.feature_ids.iter().map(|id| format!("\nfeature {id}")));
        let tunable = std::mem::take(&mut params.tunable);
        let file_warnings = std::mem::take(&mut params.file_warnings);
        Ok(Self { parameters: params.finish()?, spec: spec.to_owned(), tunable, file_warnings, ..player })
    }

    /// The same bot with settings that are not in its spec, for the manifest and the fingerprint.
    pub(crate) fn with_parameters<const N: usize>(self, parameters: [(&str, String); N]) -> Self {
        Self { parameters: parameters.map(|(key, value)| (key.to_owned(), value)).into(), ..self }
    }

    /// The same bot under another name.
    #[must_use]
    pub fn labelled(self, label: &str) -> Self {
        Self { name: label.to_owned(), ..self }
    }

    /// The value of the `bot` column: the spec as typed, or the label.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value of the `bot_id` column: a fingerprint of the bot and its parameters. Labels do not affect it.
    pub fn id(&self) -> String {
        let parameters = self.parameters.iter().map(|(key, value)| format!("\n{key}: {value}"));
        Fingerprint::of(&(self.identity.clone() + &parameters.collect::<String>())).with_prefix('b')
    }

    /// The factory that makes a bot for each game.
    pub fn factory(&self) -> &Factory {
        &self.factory
    }

    pub(crate) fn parameters(&self) -> &BTreeMap<String, String> {
        &self.parameters
    }

    pub(crate) fn spec(&self) -> &str {
        &self.spec
    }

    /// Its real-valued parameters.
    pub(crate) fn numbers(&self) -> &[(String, f64)] {
        &self.tunable.numbers
    }

    /// The weights that its parameters can change.
    pub(crate) fn weights(&self) -> Option<&Weights> {
        self.tunable.weights.as_ref()
    }

    /// The warnings about the bot's file, followed by those that its [`Factory`] gave.
    pub fn warnings(&self) -> Vec<InputWarning> {
        let from_factory = self.factory.warnings.iter().map(|warning| {
            InputWarning::new(WarningKind::Bot, format!("bot {}: {warning}", quoted(&self.name)))
        });
        self.file_warnings.iter().cloned().chain(from_factory).collect()
    }
}
