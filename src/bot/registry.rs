use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::params::Tunable;
use super::{Factory, Params, spec};
use crate::engine::Fingerprint;
use crate::eval::Weights;
use crate::input::file::{TYPED_FILE_LIMIT, is_path, load_file};
use crate::input::printable::quoted;
use crate::input::{InputError, InputWarning, WarningKind, name};

type Build = dyn Fn(&mut Params) -> Result<Factory, InputError> + Send + Sync;
type BuildFromWeights = fn(&Weights, &mut Params) -> Result<Factory, InputError>;

/// The bots that can be asked for by name. [`Registry::builtin`] has ours; add your own to it.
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
    from_weights: BuildFromWeights,
}

struct Entry {
    name: String,
    description: String,
    build: Box<Build>,
}

impl Registry {
    /// A registry with no names yet, in which `from_weights` plays weights files.
    pub(crate) fn new(from_weights: BuildFromWeights) -> Self {
        Self { entries: Vec::new(), from_weights }
    }

    /// Adds a bot, in place of any other with that name. `build` reads its parameters, once a run.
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

    /// The bot that a spec means: `name`, `name:key=value,...`, or the path of a weights file or a bot file.
    pub fn find(&self, spec: &str) -> Result<Player, InputError> {
        spec::check_length(spec)?;
        if spec::outside_command(spec).is_some() {
            return Err(InputError::new(format!(
                "bot {}: an outside bot only plays whole games, as in `run`. It may keep state and go by the \
                 clock, and has no weights or parameters to show, so it cannot be estimated, tuned or served",
                quoted(spec)
            )));
        }
        let (name, typed) = spec.split_once(':').unwrap_or((spec, ""));
        let in_spec = |error: InputError| match error.file() {
            Some(_) => error,
            None => error.map_cause(|cause| format!("bot {}: {cause}", quoted(spec))),
        };
        match name::choose("bot", name.trim(), self.entries.iter().map(|entry| (entry.name.as_str(), entry)))
        {
            Ok(entry) => Player::build(spec, &entry.name, typed, &entry.build).map_err(in_spec),
            Err(_) if is_path(name) || Path::new(spec).exists() => {
                let (path, typed) = match spec.rsplit_once(':') {
                    Some((path, typed)) if typed.contains('=') && !Path::new(spec).exists() => (path, typed),
                    _ => (spec, ""),
                };
                let mut file_warnings = Vec::new();
                let player = load_file(Path::new(path), TYPED_FILE_LIMIT, &mut file_warnings, |text, _| {
                    Ok(match spec::from_toml(text)? {
                        Some((named, line)) => Ok(self
                            .find_registered(&spec::with_parameters(&named, typed))
                            .map_err(|error| error.at_line(line))?),
                        None => self.build_weighted(spec, &Weights::parse(text)?, typed),
                    })
                })?;
                Ok(Player { file_warnings, ..player.map_err(in_spec)?.labelled(spec) })
            }
            Err(unknown) => Err(unknown),
        }
    }

    /// A bot file may only name a registered bot, so it can neither run a command nor name itself.
    fn find_registered(&self, spec: &str) -> Result<Player, InputError> {
        let name = spec.split(':').next().unwrap_or_default().trim();
        name::choose("bot", name, self.entries.iter().map(|entry| (entry.name.as_str(), ())))?;
        self.find(spec)
    }

    /// The bot that a file with these weights would be.
    pub(crate) fn with_weights(&self, weights: &Weights) -> Result<Player, InputError> {
        self.build_weighted("weights", weights, "")
    }

    fn build_weighted(&self, spec: &str, weights: &Weights, typed: &str) -> Result<Player, InputError> {
        Player::build(spec, "", typed, |params| (self.from_weights)(weights, params))
    }

    /// Each bot's name, description, and parameters with their defaults.
    pub(crate) fn listing(&self) -> impl Iterator<Item = (&str, &str, String)> {
        self.entries.iter().map(|entry| {
            let mut params = Params::default();
            // A bot that cannot be built from its defaults has still asked for its parameters.
            let _ = (entry.build)(&mut params);
            (entry.name.as_str(), entry.description.as_str(), params.summary())
        })
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.iter().map(|entry| &entry.name)).finish()
    }
}

/// A bot as a run knows it: a name for the results, a fingerprint, and its factory.
#[derive(Clone, Debug)]
pub struct Player {
    name: String,
    identity: String,
    parameters: BTreeMap<String, String>,
    factory: Factory,
    /// What found it, whatever its label.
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
        build: impl FnOnce(&mut Params) -> Result<Factory, InputError>,
    ) -> Result<Self, InputError> {
        let mut params = Params::parse(typed)?;
        let player = Player::new(name, build(&mut params)?).labelled(spec);
        let tunable = std::mem::take(&mut params.tunable);
        Ok(Self { parameters: params.finish()?, spec: spec.to_owned(), tunable, ..player })
    }

    /// The same bot with settings that its spec does not hold, for the manifest and the fingerprint.
    pub(crate) fn with_parameters<const N: usize>(self, parameters: [(&str, String); N]) -> Self {
        Self { parameters: parameters.map(|(key, value)| (key.to_owned(), value)).into(), ..self }
    }

    /// The same bot under another name.
    #[must_use]
    pub fn labelled(self, label: &str) -> Self {
        Self { name: label.to_owned(), ..self }
    }

    /// What the `bot` column holds: the spec as typed, or the label.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the `bot_id` column holds: a fingerprint of the bot and its parameters, whatever its name.
    pub fn id(&self) -> String {
        let parameters = self.parameters.iter().map(|(key, value)| format!("\n{key}: {value}"));
        Fingerprint::of(&(self.identity.clone() + &parameters.collect::<String>())).with_prefix('b')
    }

    /// What makes its bots.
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
