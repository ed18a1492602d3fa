//! Writing a file whole or not at all. Every output that is not an appended log goes through here.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::input::file::unwritable;
use crate::input::{ErrorKind, InputError};

/// What to do if the file exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overwrite {
    Allow,
    Refuse,
}

impl Overwrite {
    pub(crate) fn allow_if(allowed: bool) -> Self {
        if allowed { Self::Allow } else { Self::Refuse }
    }
}

/// Has `fill` write a temporary file beside `path`, and then renames that over `path`.
///
/// If anything fails, or the process is killed, `path` is as it was. A file that a running job has locked
/// is never replaced. A symbolic link stays a link, and a device or a pipe is written directly.
/// `fill` reports its own write errors with [`Error::write`].
pub(crate) fn write_atomically<T>(
    path: &Path,
    overwrite: Overwrite,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    if is_stream(path) {
        let stream = File::options().write(true).open(path).map_err(|error| unwritable(path, &error))?;
        return fill_buffered(path, &stream, fill);
    }
    check_overwrite(path, overwrite)?;
    let (draft, result) = Draft::write(path, fill)?;
    draft.commit(overwrite)?;
    Ok(result)
}

/// A complete temporary file, which is deleted unless it is committed. These are the two steps of
/// [`write_atomically`], for a job that has something to do between them.
pub(crate) struct Draft {
    path: PathBuf,
    file: tempfile::NamedTempFile,
}

impl Draft {
    /// Has `fill` write a temporary file beside `path`. It does not touch `path` itself.
    pub(crate) fn write<T>(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
    ) -> Result<(Self, T), Error> {
        let file = create_temporary(&follow_links(path)).map_err(|error| unwritable(path, &error))?;
        let result = fill_buffered(path, file.as_file(), fill)?;
        file.as_file().sync_data().map_err(|error| Error::write(path.display(), error))?;
        Ok((Self { path: path.to_owned(), file }, result))
    }

    /// Renames it to its path.
    pub(crate) fn commit(self, overwrite: Overwrite) -> Result<(), Error> {
        // A job may have started on the file while the draft was being written.
        check_overwrite(&self.path, overwrite)?;
        let renamed = self.file.persist(follow_links(&self.path));
        renamed.map(drop).map_err(|error| Error::write(self.path.display(), error.error))
    }
}

fn fill_buffered<T>(
    path: &Path,
    file: &File,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    let result = fill(&mut writer)?;
    writer.flush().map_err(|error| Error::write(path.display(), error))?;
    Ok(result)
}

/// [`write_atomically`] for text that is already in memory.
pub(crate) fn write_text(path: &Path, overwrite: Overwrite, text: &str) -> Result<(), Error> {
    write_atomically(path, overwrite, |file| {
        file.write_all(text.as_bytes()).map_err(|error| Error::write(path.display(), error))
    })
}

/// Fails if [`write_atomically`] would refuse to replace `path`, so that a long job can find out first.
pub(crate) fn check_overwrite(path: &Path, overwrite: Overwrite) -> Result<(), InputError> {
    if !path.is_file() {
        return Ok(());
    }
    if is_being_written(path) {
        return Err(in_use(path));
    }
    match overwrite {
        Overwrite::Refuse => Err(already_exists(path)),
        // A rename would succeed on a read-only file, which the user has protected.
        Overwrite::Allow => {
            File::options().write(true).open(path).map(drop).map_err(|error| unwritable(path, &error))
        }
    }
}

/// The temporary file has the permissions of the file that it replaces, or those of any new file.
fn create_temporary(target: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = match target.parent() {
        Some(folder) if folder != "" => folder,
        _ => Path::new("."),
    };
    if !folder.exists() {
        fs::create_dir_all(folder)?;
    }
    let draft = tempfile::Builder::new()
        .prefix(".tetris-sim-")
        .suffix(".partial")
        .make_in(folder, |path| File::create_new(path))?;
    if let Ok(existing) = fs::metadata(target) {
        // Some file systems have no permissions.
        let _ = draft.as_file().set_permissions(existing.permissions());
    }
    Ok(draft)
}

/// The file that `path` leads to, which need not exist.
fn follow_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// Whether a running job holds the lock on the file.
///
/// An empty file is not tested: it may have just been created, and the test could take the lock before
/// its creator does.
pub(crate) fn is_being_written(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.len() > 0)
        && File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Whether the path exists but is not a regular file: a device or a pipe, for example.
pub(crate) fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// Whether both paths lead to the same existing file.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

pub(crate) fn in_use(path: &Path) -> InputError {
    InputError::new("another run is writing this file; stop it, or wait until it ends")
        .with_kind(ErrorKind::InUse)
        .in_file(path)
}

pub(crate) fn already_exists(path: &Path) -> InputError {
    InputError::new("already exists").with_kind(ErrorKind::AlreadyExists).in_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with_old_file() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "old").unwrap();
        (folder, path)
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let (folder, path) = folder_with_old_file();
        let written = write_atomically(&path, Overwrite::Allow, |file| {
            file.write_all(&[b'x'; 1 << 17]).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), "old");
            Err::<(), _>(Error::cancelled())
        });
        assert_eq!(written.unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_existing_file_is_replaced_only_if_allowed_and_not_locked() {
        let (_folder, path) = folder_with_old_file();
        assert_eq!(write_text(&path, Overwrite::Refuse, "new").unwrap_err().kind(), ErrorKind::AlreadyExists);
        let job = File::open(&path).unwrap();
        job.lock().unwrap();
        assert_eq!(write_text(&path, Overwrite::Allow, "new").unwrap_err().kind(), ErrorKind::InUse);
        job.unlock().unwrap();
        drop(job);
        write_text(&path, Overwrite::Allow, "new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let (folder, path) = folder_with_old_file();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        let link = folder.path().join("link");
        symlink("out", &link).unwrap();
        write_text(&link, Overwrite::Allow, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
