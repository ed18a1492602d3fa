//! A job's state as JSON, with the settings that it belongs to.

use serde_json::{Value, json};

use super::{State, Tuning};
use crate::engine::Fingerprint;
use crate::input::{InputError, format};

const FORMAT: u32 = 1;
const KIND: &str = "a checkpoint of tune, or a damaged one";

impl Tuning<'_> {
    pub fn to_checkpoint(&self, state: &State) -> String {
        let (settings, state) = (self.settings(), json!(state));
        let checksum = checksum(&settings, &state);
        format!(
            "{}\n",
            json!({ "format": FORMAT, "settings": settings, "state": state, "checksum": checksum })
        )
    }

    /// The state in a checkpoint, if it is whole and of this very job.
    pub fn resume(&self, checkpoint: &str) -> Result<State, InputError> {
        let damaged = |why: &str| InputError::new(format!("not {KIND}: {why}"));
        let saved: Value = format::parse_json(checkpoint, KIND, FORMAT)?;
        if saved["checksum"] != checksum(&saved["settings"], &saved["state"]) {
            return Err(damaged("its checksum does not match"));
        }
        for (key, now) in self.settings().as_object().into_iter().flatten() {
            let then = &saved["settings"][key];
            if then != now {
                return Err(InputError::new(format!(
                    "it was made with {key} {then}, not {now}; resume with the same options, or choose another --out"
                )));
            }
        }
        let state: State =
            serde_json::from_value(saved["state"].clone()).map_err(|error| damaged(&error.to_string()))?;
        let n = self.space.dimensions().len();
        let fits = state.search.has_dimensions(n)
            && state.generations.len() <= self.plan.generations
            && state.generations.iter().all(|generation| generation.values.len() == n);
        if fits { Ok(state) } else { Err(damaged("its state does not fit its settings")) }
    }

    /// All that the course of the search depends on.
    fn settings(&self) -> Value {
        let (plan, numbers) = (&self.plan, self.space.dimensions());
        json!({
            "rules": self.rules.id(),
            "numbers": numbers.iter().map(|number| &number.name).collect::<Vec<_>>(),
            "start": self.space.start(),
            "bot": self.space.player(&self.space.start()).map(|player| player.id()).ok(),
            "units": numbers.iter().map(|number| number.unit).collect::<Vec<_>>(),
            "method": plan.method.name(),
            "objective": plan.objective.name(),
            "max-pieces": plan.objective.max_pieces(),
            "garbage": (plan.garbage > 0.0).then_some(plan.garbage),
            "generations": plan.generations,
            "population": plan.population,
            "budget": plan.budget,
            "spread": plan.spread,
            "noise": plan.noise,
            "seed": plan.seed,
        })
    }
}

/// Of the values and not of their text, so that a checkpoint may be reformatted.
pub(crate) fn checksum(settings: &Value, state: &Value) -> String {
    let mut both = json!([settings, state]);
    both.sort_all_objects();
    Fingerprint::of(&both.to_string()).with_prefix('c')
}
