//! The four files of a job. Each is replaced whole, so a kill at any moment leaves them readable.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Args, curve, log};
use crate::cli::error::CliError;
use crate::cli::options::files_named;
use crate::input::InputError;
use crate::input::file::{parse_file, unwritable};
use crate::output::is_same_file;
use crate::results::file::replace;
use crate::tune::{Assessment, State, Tuning};

const CHECKPOINT_LIMIT: u64 = 64 << 20;

pub(super) struct Files {
    pub bot: PathBuf,
    pub log: PathBuf,
    pub curve: PathBuf,
    pub checkpoint: PathBuf,
}

impl Files {
    /// The files, and the state to go on from. A path that cannot be written stops the job before it starts.
    pub fn open(args: &Args, tuning: &Tuning<'_>) -> Result<(Self, State), CliError> {
        let files = Self::beside(&args.out)?;
        let resumes = args.resume && files.checkpoint.exists();
        files.refuse_to_lose_any(args, args.force || resumes)?;
        let state = match resumes {
            true => parse_file(&files.checkpoint, CHECKPOINT_LIMIT, |text| tuning.resume(text))?,
            false => tuning.start(),
        };
        let folder = args.out.parent().map_or(Ok(()), fs::create_dir_all);
        folder
            .and_then(|()| replace(&files.checkpoint, &tuning.to_checkpoint(&state)))
            .map_err(|error| unwritable(&files.checkpoint, &error))?;
        Ok((files, state))
    }

    /// The checkpoint comes first, since the others can be made again from it.
    pub fn save(
        &self,
        tuning: &Tuning<'_>,
        state: &State,
        result: Option<&Assessment>,
    ) -> Result<(), CliError> {
        let contents = [
            (&self.checkpoint, tuning.to_checkpoint(state)),
            (&self.bot, tuning.space.file(&tuning.result(state))?),
            (&self.log, log::render(tuning, state)),
            (&self.curve, curve::render(tuning, state, result)),
        ];
        contents.iter().try_for_each(|(path, text)| {
            replace(path, text).map_err(|error| CliError::on_write(&path.display().to_string(), error))
        })
    }

    fn beside(out: &Path) -> Result<Self, InputError> {
        if out == Path::new("-") || out.file_name().is_none() || out.to_string_lossy().ends_with(['/', '\\'])
        {
            return Err(InputError::new("--out must name a file, such as tuned.toml"));
        }
        let is_toml = out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let stem = if is_toml { out.with_extension("") } else { out.to_owned() };
        let [log, curve, checkpoint] =
            [".log.csv", ".curve.svg", ".checkpoint.json"].map(|end| suffixed(&stem, end));
        Ok(Self { bot: out.to_owned(), log, curve, checkpoint })
    }

    fn refuse_to_lose_any(&self, args: &Args, may_replace: bool) -> Result<(), InputError> {
        let inputs = files_named(args.bot.as_slice(), &args.rules.rules);
        for path in [&self.bot, &self.log, &self.curve, &self.checkpoint] {
            let cause = match path.canonicalize() {
                Err(_) => continue,
                Ok(real) if !real.is_file() => "is not a plain file; choose another --out",
                Ok(_) if inputs.iter().any(|input| is_same_file(input, path)) => {
                    "the job reads this file; choose another --out"
                }
                Ok(_) if may_replace => continue,
                Ok(_) if self.checkpoint.exists() => {
                    "already exists; add --resume to go on, --force to start again, or choose another --out"
                }
                Ok(_) => {
                    "already exists, with no checkpoint; add --force to overwrite it, or choose another --out"
                }
            };
            return Err(InputError::new(cause).in_file(path));
        }
        Ok(())
    }
}

fn suffixed(path: &Path, end: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(end);
    name.into()
}
