//! Features that users define, as functions of the board after a move.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use super::{Evaluator, Feature, weights_file};
use crate::engine::{Board, Fingerprint};
use crate::error::{Error, panic_message};
use crate::input::printable::quoted;
use crate::input::{InputError, name};

const MAX_NAME_LENGTH: usize = 64;

type Measure = dyn Fn(Evaluator, &[Board], &mut [f64]) -> Result<(), FeatureFailure> + Send + Sync;

/// A feature of your own: a function of the board that a move leaves, after lines clear.
///
/// [Register](crate::Registry::register_feature) it, and its name works in weights files, bot specs and
/// tuning. The built-in features of the same bot are still computed with SIMD.
///
/// ```
/// use tetris_sim::{CustomFeature, Registry, Rules, Run};
///
/// let mut registry = Registry::builtin();
/// registry.register_feature(CustomFeature::new("left_height", |board| board.heights()[0].into()))?;
///
/// let (rules, player) = (Rules::default(), registry.find("dt20:left_height=-0.5")?);
/// let run = Run::new(&rules).player(player).games(2).max_pieces(Some(100));
/// run.play(|game| assert!(game.totals.lines > 30))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The function must give the same value whenever it gets the same board. If it panics, or gives a value that
/// is not finite, the bot crashes in that game. The reason names the feature.
#[derive(Clone)]
pub struct CustomFeature {
    name: Arc<str>,
    description: Arc<str>,
    /// The fingerprint of the text that stands for the function.
    id: Arc<str>,
    is_batched: bool,
    /// Its panics are caught, and we keep no state that one could leave broken.
    measure: Arc<AssertUnwindSafe<Box<Measure>>>,
}

impl CustomFeature {
    /// A feature that is computed for one board at a time.
    ///
    /// The name has up to 64 ASCII letters, digits and underscores, and starts with a letter. It must not be
    /// that of a built-in feature. This is checked when the feature is registered or given a weight.
    pub fn new(name: &str, measure: impl Fn(&Board) -> f64 + Send + Sync + 'static) -> Self {
        let measure_each = move |evaluator: Evaluator, boards: &[Board], values: &mut [f64]| {
            // The function is inlined here, so it can use the CPU's instructions for counting bits.
            evaluator.compiled_for(
                #[inline(always)]
                || {
                    for (board, value) in boards.iter().zip(values) {
                        *value = measure(board);
                    }
                },
            );
            Ok(())
        };
        Self::from_measure(name, false, Box::new(measure_each))
    }

    pub(crate) fn from_measure(name: &str, is_batched: bool, measure: Box<Measure>) -> Self {
        let measure = Arc::new(AssertUnwindSafe(measure));
        Self { name: name.into(), description: "".into(), id: "".into(), is_batched, measure }.identity(name)
    }

    /// Sets the definition that `tetris-sim bots` shows.
    #[must_use]
    pub fn describe(self, description: &str) -> Self {
        Self { description: description.into(), ..self }
    }

    /// Sets the text that stands for the function in a `bot_id` and in a checkpoint of tuning.
    ///
    /// The default is the name. Give something that changes whenever the function does, such as a version or
    /// `include_str!("features.rs")`. Results from before and after a change are then kept apart.
    #[must_use]
    pub fn identity(self, identity: &str) -> Self {
        Self { id: Fingerprint::of(identity).with_prefix('f').into(), ..self }
    }

    /// Its key in a weights file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its definition, or an empty string.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The name, and the fingerprint of the function.
    pub(crate) fn id(&self) -> String {
        format!("{}@{}", self.name, self.id)
    }

    pub(crate) fn is_batched(&self) -> bool {
        self.is_batched
    }

    /// Fails unless the name can be typed, without quotes, wherever a built-in feature's name can.
    pub(crate) fn check_name(&self) -> Result<(), InputError> {
        let is_word = self.name.starts_with(|c: char| c.is_ascii_alphabetic())
            && self.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && self.name.len() <= MAX_NAME_LENGTH;
        let mut keywords = weights_file::NOTES.iter().chain(&["weights", "about", "bot", "all"]);
        let problem = if !is_word {
            "use up to 64 ASCII letters, digits and underscores, and start with a letter"
        } else if self.name.parse::<Feature>().is_ok() {
            "a built-in feature has that name"
        } else if keywords.any(|keyword| name::same(keyword, &self.name)) {
            "that word has another meaning in a weights file or a list of features"
        } else {
            return Ok(());
        };
        Err(InputError::new(format!("a feature cannot be called {}: {problem}", quoted(&self.name))))
    }

    /// Writes a finite value for each board.
    pub(crate) fn measure(
        &self,
        evaluator: Evaluator,
        boards: &[Board],
        values: &mut [f64],
    ) -> Result<(), FeatureFailure> {
        if boards.is_empty() {
            return Ok(());
        }
        // A value that the function does not write must not pass for a measurement.
        values.fill(f64::NAN);
        match catch_unwind(AssertUnwindSafe(|| (self.measure.0)(evaluator, boards, values))) {
            Ok(Ok(())) => {}
            Ok(Err(FeatureFailure::Bot(reason))) => return Err(self.failure(&format!("failed: {reason}"))),
            Ok(Err(stop)) => return Err(stop),
            Err(panic) => return Err(self.failure(&panic_message(&*panic))),
        }
        match values.iter().find(|value| !value.is_finite()) {
            Some(value) => Err(self.failure(&format!("gave {value}, but must give a finite number"))),
            None => Ok(()),
        }
    }

    /// `what` is a clause whose subject is the feature.
    #[cold]
    pub(super) fn failure(&self, what: &str) -> FeatureFailure {
        FeatureFailure::Bot(format!("the feature {} {what}", self.name))
    }
}

/// Features are equal if they have the same name and the same [`identity`](Self::identity).
impl PartialEq for CustomFeature {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.id) == (&other.name, &other.id)
    }
}

impl fmt::Debug for CustomFeature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CustomFeature").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Why a custom feature has no usable value.
#[derive(Clone, Debug)]
pub(crate) enum FeatureFailure {
    /// The bot that uses it crashes, for this reason.
    Bot(String),
    /// The feature asks for the whole job to stop.
    Job(Error),
}

impl FeatureFailure {
    /// Panics, for a public method that cannot return an error. The payload is `self`, so that a job can tell
    /// this from a bug of the engine.
    #[cold]
    pub(crate) fn raise(self) -> ! {
        if let Self::Bot(reason) = &self {
            // The panic hook can only show a payload that is text, so it gets a panic of its own.
            let _ = catch_unwind(|| panic!("{reason}"));
        }
        resume_unwind(Box::new(self))
    }
}

impl From<FeatureFailure> for Error {
    fn from(failure: FeatureFailure) -> Self {
        match failure {
            FeatureFailure::Bot(reason) => Error::bot(&reason),
            FeatureFailure::Job(error) => error,
        }
    }
}
