//! The state of a job as JSON, together with the settings that it belongs to.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::objective::Objective;
use super::optimizer::Method;
use super::tuning::{SearchState, Tuning};
use crate::bot::Player;
use crate::engine::Fingerprint;
use crate::error::Error;
use crate::input::{InputError, format};

const FORMAT: u32 = 1;
const KIND: &str = "a checkpoint of tune, or a damaged one";

/// The parts stay untyped until the checksum has been verified.
#[derive(Deserialize, Serialize)]
struct Checkpoint {
    format: u32,
    settings: Value,
    state: Value,
    checksum: String,
}

/// Everything that the course of the search depends on. The keys are part of the format.
#[derive(Serialize)]
struct SavedSettings<'a> {
    rules: String,
    #[serde(rename = "numbers")]
    parameters: Vec<&'a str>,
    start: Vec<f64>,
    bot: &'a str,
    units: Vec<f64>,
    method: Method,
    objective: Objective,
    #[serde(rename = "max-pieces")]
    max_pieces: Option<u64>,
    garbage: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opponent: Option<String>,
    generations: usize,
    population: usize,
    budget: u64,
    spread: f64,
    noise: f64,
    seed: u64,
}

impl Tuning<'_> {
    /// The state of the job as JSON, from which [`resume`](Self::resume) can continue it.
    pub fn checkpoint(&self) -> String {
        let (settings, state) = (self.saved_settings(), to_value(&self.state));
        let checksum = checksum(&settings, &state);
        format!("{}\n", to_value(&Checkpoint { format: FORMAT, settings, state, checksum }))
    }

    /// Replaces the state of the job with that of a [`checkpoint`](Self::checkpoint). This fails, and changes
    /// nothing, if the checkpoint is damaged or was made with other settings.
    pub fn resume(&mut self, checkpoint: &str) -> Result<(), Error> {
        Ok(self.restore(checkpoint)?)
    }

    pub(crate) fn restore(&mut self, checkpoint: &str) -> Result<(), InputError> {
        let damaged = |why: &str| InputError::new(format!("not {KIND}: {why}"));
        let saved: Checkpoint = format::parse_json(checkpoint, KIND, FORMAT)?;
        if saved.checksum != checksum(&saved.settings, &saved.state) {
            return Err(damaged("its checksum does not match"));
        }
        let current = self.saved_settings();
        // A key that is left out when it has its default may be on either side only.
        for (key, _) in [&current, &saved.settings].into_iter().filter_map(Value::as_object).flatten() {
            let (then, now) = (&saved.settings[key], &current[key]);
            if then != now {
                return Err(InputError::new(format!(
                    "it was made with {key} {then}, not {now}, and can only be resumed with the same settings"
                )));
            }
        }
        let state: SearchState =
            serde_json::from_value(saved.state).map_err(|error| damaged(&error.to_string()))?;
        let n = self.parameters().len();
        let fits = state.optimizer.has_dimensions(n)
            && state.generations.len() <= self.settings.generations
            && state.generations.iter().all(|generation| generation.values.len() == n);
        if !fits {
            return Err(damaged("its state does not fit its settings"));
        }
        self.state = state;
        Ok(())
    }

    fn saved_settings(&self) -> Value {
        let (settings, parameters) = (&self.settings, self.parameters());
        to_value(&SavedSettings {
            rules: self.rules().id(),
            parameters: parameters.iter().map(|parameter| parameter.name.as_str()).collect(),
            start: self.space.start(),
            bot: &self.start_id,
            units: parameters.iter().map(|parameter| parameter.unit).collect(),
            method: settings.method,
            opponent: self.opponent.as_ref().map(Player::id),
            objective: settings.objective,
            max_pieces: settings.max_pieces,
            garbage: (!settings.garbage_rate.is_zero()).then(|| settings.garbage_rate.get()),
            board: settings.board_id(),
            generations: settings.generations,
            population: settings.population,
            budget: settings.budget,
            spread: settings.spread,
            noise: settings.noise,
            seed: settings.seed,
        })
    }
}

/// It depends on the values and not on their text, so a checkpoint may be reformatted.
pub(crate) fn checksum(settings: &Value, state: &Value) -> String {
    let mut both = Value::Array(vec![settings.clone(), state.clone()]);
    both.sort_all_objects();
    Fingerprint::of(&both.to_string()).with_prefix('c')
}

fn to_value(part: &impl Serialize) -> Value {
    serde_json::to_value(part).expect("every key of a checkpoint is a string")
}
