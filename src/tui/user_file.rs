//! The files that `play` keeps for the user: where they are, and changing them without loss.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::cli::terminal;
use crate::input::InputError;
use crate::input::encoding::decode;
use crate::input::file::{describe, read_bytes};
use crate::input::format::is_newer;
use crate::results::file::replace;

/// Another program holds the lock for one read and one write. Past this, it has been stopped.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// What one of the files holds.
pub(crate) trait UserFile: Default {
    const NAME: &str;
    const SIZE_LIMIT: u64;

    fn parse(text: &str) -> Result<Self, InputError>;
    fn text(&self) -> String;
}

pub(crate) fn path<F: UserFile>() -> Result<PathBuf, InputError> {
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let usual = || match env::consts::OS {
        "windows" => named("APPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Application Support")),
        _ => Some(env::home_dir()?.join(".local/share")),
    };
    let unknown = || InputError::new("cannot find your data directory; set XDG_DATA_HOME");
    Ok(named("XDG_DATA_HOME").or_else(usual).ok_or_else(unknown)?.join("tetris-sim").join(F::NAME))
}

/// Reads the file, which need not exist. A damaged one adds to `warnings`.
pub(crate) fn load<F: UserFile>(warnings: &mut Vec<String>) -> Result<F, InputError> {
    let path = path::<F>()?;
    // The file is only ever replaced whole, so only moving it takes the lock.
    read(&path)?.or_else(|_| lock(&path).and_then(|_lock| read_or_set_aside(&path, warnings)))
}

/// Reads, changes and replaces the file, while other programs wait.
pub(crate) fn update<F: UserFile>(
    warnings: &mut Vec<String>,
    change: impl FnOnce(&mut F),
) -> Result<F, InputError> {
    let path = path::<F>()?;
    let _lock = lock(&path)?;
    let mut contents: F = read_or_set_aside(&path, warnings)?;
    change(&mut contents);
    // A link to the file stays a link.
    let target = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
    replace(&target, &contents.text()).map_err(|error| failure(&path, "write it", &error))?;
    Ok(contents)
}

pub(crate) fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| terminal::warn(warning));
}

/// The inner error is damage, for which the file is set aside. One from a later release is left alone.
fn read<F: UserFile>(path: &Path) -> Result<Result<F, InputError>, InputError> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Ok(F::default())),
        Ok(found) if !found.is_file() => return Err(InputError::new("not a plain file").in_file(path)),
        _ => {}
    }
    let bytes = read_bytes(path, F::SIZE_LIMIT).map_err(|error| error.in_file(path))?;
    // Names are in any script, so a guess at a code page would spoil them.
    let is_unicode = str::from_utf8(&bytes).is_ok() || bytes.contains(&0);
    let text = if is_unicode { decode(&bytes) } else { Err(InputError::new("not UTF-8 text")) };
    match text.and_then(|text| F::parse(&text)).map_err(|error| error.in_file(path)) {
        Err(error) if is_newer(&error) => Err(error),
        read => Ok(read),
    }
}

fn read_or_set_aside<F: UserFile>(path: &Path, warnings: &mut Vec<String>) -> Result<F, InputError> {
    read(path)?.or_else(|damage| {
        let mut names = (1..).map(|number: u64| format!("{}.damaged-{number}", F::NAME));
        let name =
            names.find(|name| path.with_file_name(name).symlink_metadata().is_err()).unwrap_or_default();
        fs::rename(path, path.with_file_name(&name))
            .map_err(|error| failure(path, &format!("set it aside ({})", damage.cause()), &error))?;
        warnings.push(format!("{damage}. The damaged file has been set aside as {name}"));
        Ok(F::default())
    })
}

/// The lock is on a file of its own, since the other is replaced. It ends when the result is dropped.
fn lock(path: &Path) -> Result<File, InputError> {
    let opened = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| File::options().append(true).create(true).open(path.with_extension("lock")));
    let (file, started) = (opened.map_err(|error| failure(path, "write it", &error))?, Instant::now());
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if started.elapsed() > LONGEST_WAIT {
            return Err(InputError::new("another program keeps it locked").in_file(path));
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(file)
}

fn failure(path: &Path, action: &str, error: &io::Error) -> InputError {
    InputError::new(format!("cannot {action}: {}", describe(error))).in_file(path)
}
