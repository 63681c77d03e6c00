//! A checkpoint's place on disk, which one search at a time may hold and replace.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::ErrorKind::{InvalidInput, NotFound, PermissionDenied, Unsupported};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use fs4::{FileExt, TryLockError};

use super::file::HEADER_LENGTH;
use crate::CheckpointFault;
use crate::panics::lock;

/// The system's error codes for a file system without locks, beside those that std calls `Unsupported`.
const NO_LOCKS: &[i32] = if cfg!(windows) {
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    &[1, 50]
} else if cfg!(any(target_os = "linux", target_os = "android")) {
    // ENOLCK, EOPNOTSUPP and the kernel's ENOTSUPP.
    &[37, 95, 524]
} else {
    // ENOTSUP and ENOLCK, on macOS and the BSDs.
    &[45, 77]
};

pub struct Place {
    /// Absolute, and through any symbolic links.
    pub path: PathBuf,
    /// A file of its own, as each save replaces the checkpoint's.
    lock: File,
    /// On a file system without locks, the header that the file had when this search last saw it.
    /// Another header shows that another search has saved there since.
    last_header: Option<Mutex<Vec<u8>>>,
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
        // Windows cannot lock a file that is open only for appending.
        let lock =
            File::options().read(true).write(true).create(true).truncate(false).open(&lock_path)?;
        let is_locked = is_locked(FileExt::try_lock(&lock))?;
        if !is_at(&lock, &lock_path)? {
            return Err(CheckpointFault::InUse);
        }
        let last_header = if is_locked { None } else { Some(Mutex::new(header_at(&path)?)) };
        Ok(Self { path, lock, last_header })
    }

    /// Replaces the file in one step, so that a crash leaves the old file or the new.
    pub fn replace(&self, header: &[u8], body: &[u8]) -> Result<(), CheckpointFault> {
        if let Some(last) = &self.last_header
            && let found = header_at(&self.path)?
            && !found.is_empty()
            && found != *lock(last)
        {
            return Err(CheckpointFault::InUse);
        }
        Ok(self.write(header, body)?)
    }

    fn write(&self, header: &[u8], body: &[u8]) -> io::Result<()> {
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
        draft.write_all(header)?;
        draft.write_all(body)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.path)?;
        if let Some(last) = &self.last_header {
            *lock(last) = header.to_vec();
        }
        sync_folder(folder)
    }
}

/// The start of the file at `path`, which holds its checksum; empty if there is no plain file.
fn header_at(path: &Path) -> io::Result<Vec<u8>> {
    let mut header = Vec::new();
    if path.is_file() {
        File::open(path)?.take(HEADER_LENGTH as u64).read_to_end(&mut header)?;
    }
    Ok(header)
}

/// Whether this `attempt` locked the file. It is false only on a file system without locks.
fn is_locked(attempt: Result<(), TryLockError>) -> Result<bool, CheckpointFault> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Err(CheckpointFault::InUse),
        // Some clusters' file systems have no locks, and a search must still run there.
        Err(TryLockError::Error(error)) if means_no_locks(&error) => Ok(false),
        Err(TryLockError::Error(error)) => {
            Err(io::Error::new(error.kind(), format!("it cannot be locked: {error}")).into())
        }
    }
}

fn means_no_locks(error: &io::Error) -> bool {
    error.kind() == Unsupported || error.raw_os_error().is_some_and(|code| NO_LOCKS.contains(&code))
}

/// Makes a new name in `folder` last through a power cut.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Some file systems cannot sync a folder, and some folders may be written but not read.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        result => result,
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
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    match fs::metadata(path) {
        Ok(named) => Ok(named.ino() == file.metadata()?.ino()),
        Err(error) if error.kind() == NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_system_without_locks_is_used_unlocked() {
        let check = |error| is_locked(Err(TryLockError::Error(error)));
        assert!(!check(Unsupported.into()).unwrap());
        for &code in NO_LOCKS {
            assert!(!check(io::Error::from_raw_os_error(code)).unwrap());
        }
        let fault = check(PermissionDenied.into()).unwrap_err();
        assert!(fault.to_string().contains("cannot be locked: permission denied"), "{fault}");
        assert!(matches!(is_locked(Err(TryLockError::WouldBlock)), Err(CheckpointFault::InUse)));
    }

    #[test]
    fn without_locks_a_search_does_not_write_over_the_save_of_another() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("job");
        let unlocked = || Place {
            path: path.clone(),
            lock: tempfile::tempfile().unwrap(),
            last_header: Some(Mutex::default()),
        };
        let (first, second) = (unlocked(), unlocked());
        first.replace(&[1; HEADER_LENGTH], b"one").unwrap();
        let refusal = second.replace(&[2; HEADER_LENGTH], b"two");
        assert!(matches!(refusal, Err(CheckpointFault::InUse)));
        first.replace(&[3; HEADER_LENGTH], b"three").unwrap();
        assert!(fs::read(&path).unwrap().ends_with(b"three"));
    }

    #[test]
    fn the_lock_file_is_open_for_reading_and_keeps_others_out_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("job");
        let mut place = Place::take(&path).unwrap();
        assert_eq!(place.lock.read(&mut [0]).unwrap(), 0);
        assert!(matches!(Place::take(&path), Err(CheckpointFault::InUse)));
        drop(place);
        assert!(Place::take(&path).is_ok());
    }
}
