//! Finding a rule set that may be in a file, which the engine itself never reads.

use std::path::Path;

use crate::engine::{Rules, split_overrides};
use crate::input::file::{TYPED_FILE_LIMIT, is_path, load_file};
use crate::input::{InputError, InputWarning};

impl Rules {
    /// A preset by name, or else a rules file by path. Either may be followed by `:key=value,...`,
    /// so this also reads the `rules` column back.
    pub fn find(spec: &str) -> Result<Rules, InputError> {
        Rules::find_with_warnings(spec, &mut Vec::new())
    }

    /// Like [`find`](Self::find), and adds any warnings about the file to `warnings`.
    pub fn find_with_warnings(spec: &str, warnings: &mut Vec<InputWarning>) -> Result<Rules, InputError> {
        let (name, overrides) = Rules::split_spec(spec);
        let rules = Rules::preset(name).or_else(|unknown| {
            if !is_path(name) {
                return Err(unknown);
            }
            load_file(Path::new(name), TYPED_FILE_LIMIT, warnings, |text, _| Rules::parse(name, text))
        })?;
        rules.with_settings(overrides)
    }

    /// The name or path in what [`find`](Self::find) takes, and the overrides after it.
    pub(crate) fn split_spec(spec: &str) -> (&str, Option<&str>) {
        let split = split_overrides(spec).filter(|_| !Path::new(spec).is_file());
        split.map_or((spec, None), |(name, overrides)| (name, Some(overrides)))
    }
}
