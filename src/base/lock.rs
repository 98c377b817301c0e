//! Keeping a second run out of a file or a folder.
//!
//! The system's own lock ends with the process, however that ends. Some network file systems have
//! none. There a run creates a *marker* that names its host and its process, and removes it at the
//! end. A marker whose process has died is passed over, and the next name is tried. So two runs
//! that find the same dead marker cannot both go on.

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// It is held until it is dropped.
pub(crate) struct Lock {
    _file: File,
    /// Those of the runs that died, and last its own.
    markers: Vec<PathBuf>,
}

/// Who has a lock. It prints with the way out.
#[derive(Debug)]
pub(crate) enum Holder {
    /// A run that is alive.
    Alive,
    /// The run that made this marker, which may have died all the same.
    Unknown(PathBuf),
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Alive => f.write_str("another run; wait for it"),
            Self::Unknown(marker) => {
                write!(f, "another run; remove {} if that has ended", marker.display())
            }
        }
    }
}

impl Lock {
    /// Locks a file, which it creates if need be, unless another run has.
    pub fn take(path: &Path) -> io::Result<Result<Self, Holder>> {
        Self::take_by(path, File::try_lock)
    }

    fn take_by(
        path: &Path,
        try_lock: fn(&File) -> Result<(), TryLockError>,
    ) -> io::Result<Result<Self, Holder>> {
        // Windows locks no file that is open only for appending.
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let markers = match try_lock(&file) {
            Ok(()) => Ok(Vec::new()),
            Err(TryLockError::WouldBlock) => Err(Holder::Alive),
            Err(TryLockError::Error(_)) => mark(path)?,
        };
        Ok(markers.map(|markers| Self { _file: file, markers }))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        for marker in self.markers.iter().rev() {
            // One that stays behind is passed over once this process has ended.
            let _ = fs::remove_file(marker);
        }
    }
}

/// Creates the first marker that is free, unless one before it is held.
fn mark(path: &Path) -> io::Result<Result<Vec<PathBuf>, Holder>> {
    let host = System::host_name().unwrap_or_default();
    let mut markers = Vec::new();
    loop {
        let marker = path.with_added_extension((markers.len() + 1).to_string());
        match File::create_new(&marker) {
            Ok(mut file) => {
                let written = writeln!(file, "{host} {}", std::process::id());
                written.inspect_err(|_| drop(fs::remove_file(&marker)))?;
                markers.push(marker);
                return Ok(Ok(markers));
            }
            Err(why) if why.kind() == ErrorKind::AlreadyExists => {}
            Err(why) => return Err(why),
        }
        let text = fs::read_to_string(&marker).unwrap_or_default();
        let process = text.strip_prefix(&format!("{host} ")).and_then(|it| it.trim().parse().ok());
        // A number that is in use may have gone to another program since.
        if process.is_none_or(is_in_use) {
            return Ok(Err(Holder::Unknown(marker)));
        }
        markers.push(marker);
    }
}

fn is_in_use(process: Pid) -> bool {
    let only = ProcessesToUpdate::Some(&[process]);
    System::new().ok().is_none_or(|mut system| {
        system.refresh_processes_specifics(only, true, ProcessRefreshKind::nothing());
        system.process(process).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn no_locks(_: &File) -> Result<(), TryLockError> {
        Err(TryLockError::Error(ErrorKind::Unsupported.into()))
    }

    #[test]
    fn a_second_run_is_kept_out_with_the_systems_locks_or_without() {
        for try_lock in [File::try_lock, no_locks] {
            let folder = tempfile::tempdir().unwrap();
            let take = || Lock::take_by(&folder.path().join("lock"), try_lock).unwrap();
            let held = take();
            assert!(held.is_ok() && take().is_err());
            drop(held);
            assert!(take().is_ok());
            assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        }
    }

    #[test]
    fn the_marker_of_a_dead_run_gives_way_unless_it_is_of_another_host() {
        let folder = tempfile::tempdir().unwrap();
        let take = || Lock::take_by(&folder.path().join("lock"), no_locks).unwrap();
        let marker = folder.path().join("lock.1");
        // No system gives a process so high a number.
        let dead = i32::MAX - 1;
        fs::write(&marker, format!("another-host {dead}\n")).unwrap();
        assert!(matches!(take(), Err(Holder::Unknown(named)) if named == marker));
        let host = System::host_name().unwrap_or_default();
        fs::write(&marker, format!("{host} {dead}\n")).unwrap();
        let held = take();
        assert!(held.is_ok() && take().is_err());
        drop(held);
        assert!(!marker.exists());
    }
}
