//! A checkpoint's place on disk, which one search at a time may hold and replace.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind::NotFound, Write};
use std::path::{Path, PathBuf};

use fs4::{FileExt, TryLockError};

use crate::CheckpointFault;

pub struct Place {
    /// Absolute, and through any symbolic links.
    pub path: PathBuf,
    /// A file of its own, as each save replaces the checkpoint's.
    lock: File,
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    OsString::from_iter([path.as_os_str(), suffix.as_ref()]).into()
}

impl Place {
    pub fn take(path: &Path) -> Result<Self, CheckpointFault> {
        let path = match fs::canonicalize(path) {
            Err(error) if error.kind() == NotFound && path.is_symlink() => {
                return Err(
                    io::Error::new(NotFound, "it is a link to a file that is not there").into()
                );
            }
            Err(error) if error.kind() == NotFound => std::path::absolute(path)?,
            resolved => resolved?,
        };
        let lock_path = with_suffix(&path, ".lock");
        let lock = File::options().append(true).create(true).open(&lock_path)?;
        // Some clusters' file systems have no locks, and a search must still run there.
        if matches!(FileExt::try_lock(&lock), Err(TryLockError::WouldBlock))
            || !is_at(&lock, &lock_path)
        {
            return Err(CheckpointFault::InUse);
        }
        Ok(Self { path, lock })
    }

    /// Replaces the file by these `parts` in one step, so that a crash leaves the old file or the new.
    pub fn replace(&self, parts: [&[u8]; 2]) -> io::Result<()> {
        let draft = with_suffix(&self.path, ".tmp");
        let (folder, name) = draft.parent().zip(draft.file_name()).ok_or(NotFound)?;
        // A crash may have left one.
        _ = fs::remove_file(&draft);
        let mut builder = tempfile::Builder::new();
        let mut draft =
            builder.prefix(name).rand_bytes(0).make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&self.path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        parts.iter().try_for_each(|part| draft.write_all(part))?;
        draft.as_file().sync_all()?;
        draft.persist(&self.path)?;
        // The new name lasts through a power cut only once its folder is synced, where that can be done.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        if cfg!(unix) {
            _ = fs::remove_file(with_suffix(&self.path, ".lock"));
        }
        // Closing is not enough while a child process, between fork and exec, shares the handle.
        _ = FileExt::unlock(&self.lock);
    }
}

/// Whether `file` is still the one at `path`: its last holder may have removed it since it was opened.
#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let [opened, named] =
        [file.metadata(), fs::metadata(path)].map(|about| about.ok().map(|about| about.ino()));
    opened == named
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> bool {
    true
}
