//! A file that gets its name only when it is complete, and that only one run writes.

use super::lines::WholeLines;
use same_file::Handle;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tourcount::{Error, Result};

/// How often the file is opened anew before we do without its lock.
const ATTEMPTS: usize = 10;

/// Gathers output in `FILE.partial`. The first write empties what was there.
pub(super) struct PartialFile {
    lines: WholeLines,
    target: PathBuf,
    pub path: PathBuf,
    /// If not, the file system has no locks, and the path is one that no other run will take.
    pub is_locked: bool,
    begun: bool,
}

pub(super) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    Error::io(format!("cannot write {}", path.display()))
}

impl PartialFile {
    /// Fails now, not after a long count, if the file cannot be written or another run has it.
    pub fn open(target: PathBuf) -> Result<Self> {
        Self::open_with(target, File::try_lock)
    }

    fn open_with(
        target: PathBuf,
        lock: impl Fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Self> {
        let path = target.with_added_extension("partial");
        let new = |file, path, is_locked| {
            let lines = WholeLines::new(file);
            Self { lines, target: target.clone(), path, is_locked, begun: false }
        };
        for _ in 0..ATTEMPTS {
            let file = options(&target).create(true).open(&path).map_err(unwritable(&target))?;
            match lock(&file) {
                // The run that held the lock may just have renamed or removed the file.
                Ok(()) if !is_at(&file, &path).map_err(unwritable(&target))? => {}
                Ok(()) => return Ok(new(file, path, true)),
                Err(TryLockError::WouldBlock) => {
                    return Err(Error::Invalid(format!(
                        "{} is being written by another run, or twice by this one; wait for it to end, or choose another name",
                        target.display()
                    )));
                }
                Err(TryLockError::Error(_)) => {
                    remove_if_empty(&file, &path);
                    break;
                }
            }
        }
        let (file, path) = create_unique(&target).map_err(unwritable(&target))?;
        Ok(new(file, path, false))
    }

    /// A file for the same target that may later be [moved](Self::move_to) to this one's place.
    pub fn successor(&self) -> Result<Self> {
        let path = self.path.with_added_extension("new");
        let file = options(&self.target).create(true).open(&path).map_err(unwritable(&path))?;
        file.try_lock().map_err(io::Error::from).map_err(unwritable(&path))?;
        let lines = WholeLines::new(file);
        Ok(Self { lines, target: self.target.clone(), path, is_locked: true, begun: false })
    }

    pub fn file(&self) -> &File {
        &self.lines.file
    }

    fn begin(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.begun, true) {
            inherit(&self.lines.file, &self.target, OWNER_MAY_GO_ON);
            self.lines.file.set_len(0)?;
        }
        Ok(())
    }

    /// Gives the file its name. The lock is held until that is done.
    pub fn finish(&mut self) -> Result<()> {
        self.begin().map_err(unwritable(&self.target))?;
        inherit(&self.lines.file, &self.target, 0);
        self.move_to(self.target.clone()).map_err(unwritable(&self.target))?;
        // Not every system syncs a folder. After a power cut the results then have the old name.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Replaces another file, but only once this one is safe on the disk.
    pub fn move_to(&mut self, path: PathBuf) -> io::Result<()> {
        match self.lines.file.sync_all() {
            Err(why) if matches!(why.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => {}
            synced => synced?,
        }
        fs::rename(&self.path, &path)?;
        self.path = path;
        Ok(())
    }

    /// Leaves no broken line and no empty file, and says where this run's output is, if it had any.
    pub fn abandon(mut self) -> Option<PathBuf> {
        // The caller has a better error to report.
        let _ = self.lines.cut();
        (!remove_if_empty(&self.lines.file, &self.path) && self.begun).then_some(self.path)
    }
}

impl Write for PartialFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.begin()?;
        self.lines.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.lines.flush()
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|&folder| folder != "").unwrap_or(".".as_ref())
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    match Handle::from_path(path) {
        Err(why) if why.kind() == ErrorKind::NotFound => Ok(false),
        named => Ok(named? == Handle::from_file(file.try_clone()?)?),
    }
}

fn remove_if_empty(file: &File, path: &Path) -> bool {
    file.metadata().is_ok_and(|found| found.len() == 0) && fs::remove_file(path).is_ok()
}

/// Creates `FILE.XXXXXX.partial`.
fn create_unique(target: &Path) -> io::Result<(File, PathBuf)> {
    let mut prefix = target.file_name().unwrap_or_default().to_owned();
    prefix.push(".");
    let create = |path: &Path| options(target).create_new(true).open(path);
    let mut names = tempfile::Builder::new();
    Ok(names.prefix(&prefix).suffix(".partial").make_in(folder_of(target), create)?.keep()?)
}

/// A later run must be able to open what this one leaves, even if the target is read-only.
const OWNER_MAY_GO_ON: u32 = 0o600;

/// Not for appending, since Windows neither locks nor shortens a file through such a handle.
fn options(#[cfg_attr(windows, expect(unused_variables))] target: &Path) -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true);
    #[cfg(unix)]
    if let Ok(old) = target.metadata() {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(old.mode() & 0o777 | OWNER_MAY_GO_ON);
    }
    options
}

/// Gives a file the owner, group and mode of the one that it will replace, as far as the file system
/// keeps them and lets us, and `more` permissions.
#[cfg(unix)]
fn inherit(file: &File, target: &Path, more: u32) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let Ok(old) = target.metadata() else { return };
    let _ = fchown(file, None, Some(old.gid()));
    let _ = file.set_permissions(fs::Permissions::from_mode(old.mode() & 0o777 | more));
    let _ = fchown(file, Some(old.uid()), None);
}

/// A new file has the permissions of its folder.
#[cfg(windows)]
fn inherit(_: &File, _: &Path, _: u32) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_locks_two_runs_do_not_mix() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("b.txt");
        let no_lock = |_: &File| Err(TryLockError::Error(ErrorKind::Unsupported.into()));
        let [mut one, mut two] =
            [(); 2].map(|()| PartialFile::open_with(target.clone(), no_lock).unwrap());
        one.write_all(b"1 1\n2 1\n").unwrap();
        two.write_all(b"1 2\n").unwrap();
        for (file, text) in [(&mut one, "1 1\n2 1\n"), (&mut two, "1 2\n")] {
            assert!(!file.is_locked);
            file.finish().unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), text);
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_result_that_is_finished_meanwhile_is_not_written_into() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("b.txt");
        let mut first = PartialFile::open(target.clone()).unwrap();
        first.write_all(b"1 1\n").unwrap();
        let first = std::cell::Cell::new(Some(first));
        let late_lock = |file: &File| {
            if let Some(mut first) = first.take() {
                first.finish().unwrap();
            }
            file.try_lock()
        };
        let mut second = PartialFile::open_with(target.clone(), late_lock).unwrap();
        second.write_all(b"1 2\n2 3").unwrap();
        assert_eq!(fs::read_to_string(second.abandon().unwrap()).unwrap(), "1 2\n");
        assert_eq!(fs::read_to_string(&target).unwrap(), "1 1\n");
    }
}
