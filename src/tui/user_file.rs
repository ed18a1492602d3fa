//! The scores and options files: finding them, reading them, and updating them without losing data.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use crate::error::Error;
use crate::input::file::{self, describe, load_file, unwritable};
use crate::input::{ErrorKind, InputError, InputWarning};
use crate::output::{Overwrite, write_atomically, write_text};

/// A process holds the lock for one read and one write. If it takes longer than this, it is suspended.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// The contents of a file in the user's data directory.
pub(crate) trait UserFile: Default {
    const NAME: &str;
    const SIZE_LIMIT: u64;

    fn parse(text: &str, warnings: &mut Vec<InputWarning>) -> Result<Self, InputError>;
    fn to_text(&self) -> String;
}

pub(crate) fn path<F: UserFile>() -> Result<PathBuf, InputError> {
    let from_variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let system_default = || match env::consts::OS {
        "windows" => from_variable("APPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Application Support")),
        _ => Some(env::home_dir()?.join(".local/share")),
    };
    let Some(directory) = from_variable("XDG_DATA_HOME").or_else(system_default) else {
        return Err(InputError::new("cannot find your data directory; set XDG_DATA_HOME"));
    };
    Ok(directory.join("tetris-sim").join(F::NAME))
}

/// Reads the file, which need not exist. A damaged file is renamed, with a warning.
pub(crate) fn load<F: UserFile>(warnings: &mut Vec<String>) -> Result<F, InputError> {
    let path = path::<F>()?;
    // The file is replaced atomically, so reading it needs no lock. Renaming it does.
    let (contents, input_warnings) = match read(&path) {
        Err(error) if is_damage(&error) => {
            let _lock = lock(&path)?;
            read_or_set_aside(&path, warnings)?
        }
        result => result?,
    };
    warnings.extend(input_warnings.iter().map(ToString::to_string));
    Ok(contents)
}

/// Reads, changes and replaces the file, under a lock that makes other processes wait.
pub(crate) fn update<F: UserFile>(
    warnings: &mut Vec<String>,
    change: impl FnOnce(&mut F),
) -> Result<(), Error> {
    let path = path::<F>()?;
    let _lock = lock(&path)?;
    let (mut contents, input_warnings): (F, _) = read_or_set_aside(&path, warnings)?;
    if let Some(warning) = input_warnings.first() {
        // Reading has replaced invalid bytes or ignored a line, so rewriting the file would lose them.
        let name = unused_name::<F>(&path, "original");
        copy(&path, &path.with_file_name(&name))?;
        warnings.push(format!("{warning}. The file has been rewritten, and the original is kept as {name}"));
    }
    change(&mut contents);
    write_text(&path, Overwrite::Allow, &contents.to_text())
}

/// The contents, and any warnings, such as one for bytes that are not valid text.
fn read<F: UserFile>(path: &Path) -> Result<(F, Vec<InputWarning>), InputError> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok((F::default(), Vec::new())),
        Ok(metadata) if !metadata.is_file() => {
            return Err(InputError::new("not a regular file").with_kind(ErrorKind::Io).in_file(path));
        }
        _ => {}
    }
    let mut warnings = Vec::new();
    let contents = load_file(path, F::SIZE_LIMIT, &mut warnings, F::parse)?;
    Ok((contents, warnings))
}

/// A file that is unreadable, too large or from a later release is not damaged, and is left alone.
fn is_damage(error: &InputError) -> bool {
    error.kind() == ErrorKind::InvalidInput
}

fn read_or_set_aside<F: UserFile>(
    path: &Path,
    warnings: &mut Vec<String>,
) -> Result<(F, Vec<InputWarning>), InputError> {
    let damage = match read(path) {
        Err(error) if is_damage(&error) => error,
        result => return result,
    };
    let name = unused_name::<F>(path, "damaged");
    if let Err(error) = fs::rename(path, path.with_file_name(&name)) {
        let cause =
            format!("it is damaged ({}), and cannot be renamed: {}", damage.cause(), describe(&error));
        return Err(InputError::new(cause).with_kind(ErrorKind::Io).with_source(error).in_file(path));
    }
    warnings.push(format!("{damage}. The damaged file has been renamed to {name}"));
    Ok((F::default(), Vec::new()))
}

/// A name such as `scores.json.damaged-1` that no file beside `path` has.
fn unused_name<F: UserFile>(path: &Path, suffix: &str) -> String {
    let mut names = (1..).map(|number: u64| format!("{}.{suffix}-{number}", F::NAME));
    names.find(|name| path.with_file_name(name).symlink_metadata().is_err()).unwrap_or_default()
}

fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    let mut source = file::open(from).map_err(|error| error.in_file(from))?;
    write_atomically(to, Overwrite::Refuse, |target| {
        io::copy(&mut source, target).map(drop).map_err(|error| Error::write(to.display(), error))
    })
}

/// Takes the lock, until the result is dropped. It is a separate file, because `path` gets replaced.
fn lock(path: &Path) -> Result<File, InputError> {
    let file = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| File::options().append(true).create(true).open(path.with_extension("lock")))
        .map_err(|error| unwritable(path, &error))?;
    let started = Instant::now();
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if started.elapsed() > LOCK_TIMEOUT {
            return Err(InputError::new("another process has locked it")
                .with_kind(ErrorKind::InUse)
                .in_file(path));
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(file)
}
