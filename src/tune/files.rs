//! The four files of a job. Each is written atomically, so they stay readable if the process is killed.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::tuning::Tuning;
use crate::error::Error;
use crate::input::file::load_file;
use crate::input::{InputError, InputWarning};
use crate::output::{Overwrite, check_overwrite, is_stream, write_text};
use crate::run::Existing;

const MAX_CHECKPOINT_BYTES: u64 = 64 << 20;

/// The paths of the files that a job writes.
///
/// ```
/// use tetris_sim::run::Existing;
/// use tetris_sim::tune::{Files, Objective, Tuner};
/// use tetris_sim::{Cancel, Rules};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("tuned.toml");
/// let rules = Rules::preset("research")?.with_size(10, 4)?;
/// let tuner = Tuner::new(&rules, "lee").objective(Objective::Lines).budget(10_000).generations(2);
/// let (mut tuning, files) = (tuner.final_games(10).build()?, Files::new(path)?);
/// tuning.run_and_save(&files, Existing::Resume, &Cancel::new(), &mut |_, _| {})?;
/// assert!(files.curve.ends_with("tuned.curve.svg") && files.curve.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Files {
    /// The weights file or bot file with the result.
    #[serde(serialize_with = "as_text")]
    pub bot: PathBuf,
    /// The CSV log.
    #[serde(serialize_with = "as_text")]
    pub log: PathBuf,
    /// The learning curve, as SVG.
    #[serde(serialize_with = "as_text")]
    pub curve: PathBuf,
    /// The checkpoint.
    #[serde(serialize_with = "as_text")]
    pub checkpoint: PathBuf,
}

impl Files {
    /// The files for a result at `bot`. For `tuned.toml`, the others are `tuned.log.csv`, `tuned.curve.svg`
    /// and `tuned.checkpoint.json`. Nothing is read or written yet.
    pub fn new(bot: impl Into<PathBuf>) -> Result<Self, Error> {
        let bot = bot.into();
        if bot == Path::new("-") || bot.file_name().is_none() || bot.to_string_lossy().ends_with(['/', '\\'])
        {
            return Err(InputError::new("the output must name a file, such as tuned.toml").into());
        }
        let is_toml = bot.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let stem = if is_toml { bot.with_extension("") } else { bot.clone() };
        let [log, curve, checkpoint] =
            ["log.csv", "curve.svg", "checkpoint.json"].map(|extension| with_suffix(&stem, extension));
        Ok(Self { bot, log, curve, checkpoint })
    }

    /// Checks that the files may be written, and restores `tuning` from the checkpoint if it is to resume.
    pub(crate) fn open(
        &self,
        tuning: &mut Tuning<'_>,
        existing: Existing,
    ) -> Result<Vec<InputWarning>, InputError> {
        let resumes =
            matches!(existing, Existing::Resume | Existing::ResumeOrOverwrite) && self.checkpoint.exists();
        let overwrites = resumes || matches!(existing, Existing::Overwrite | Existing::ResumeOrOverwrite);
        for path in self.paths() {
            if is_stream(path) {
                return Err(InputError::new("this is not a regular file").in_file(path));
            }
            check_overwrite(path, Overwrite::allow_if(overwrites))?;
        }
        let mut warnings = Vec::new();
        if resumes {
            load_file(&self.checkpoint, MAX_CHECKPOINT_BYTES, &mut warnings, |text, _| tuning.restore(text))?;
        }
        Ok(warnings)
    }

    /// The checkpoint is written first, because the other files can be recreated from it.
    pub(crate) fn write(&self, tuning: &Tuning<'_>, curve: &str) -> Result<(), Error> {
        write_text(&self.checkpoint, Overwrite::Allow, &tuning.checkpoint())?;
        write_text(&self.bot, Overwrite::Allow, &tuning.bot_file()?)?;
        write_text(&self.log, Overwrite::Allow, &tuning.log_csv())?;
        write_text(&self.curve, Overwrite::Allow, curve)
    }

    pub(crate) fn paths(&self) -> [&Path; 4] {
        [&self.bot, &self.log, &self.curve, &self.checkpoint]
    }
}

fn with_suffix(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(".");
    name.push(extension);
    name.into()
}

/// Unlike the default, this does not fail on a path that is not UTF-8.
fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
