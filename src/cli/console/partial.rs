//! A file that gets its name only when it is complete.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Gathers output in `FILE.partial`. What an earlier run left there stays until the first write.
pub(super) struct PartialFile {
    file: File,
    target: PathBuf,
    /// None for a device or a pipe, which is written directly.
    partial: Option<PathBuf>,
    begun: bool,
}

fn unwritable(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    Error::io(format!("cannot write {}", path.display()))
}

impl PartialFile {
    /// Fails now, not after a long count, if the file cannot be written.
    pub fn open(path: &Path) -> Result<Self> {
        let special = path.metadata().is_ok_and(|found| !found.is_file());
        // A link keeps pointing at the result.
        let target = if path.is_symlink() && !special { path.canonicalize().ok() } else { None };
        let target = target.unwrap_or_else(|| path.to_owned());
        let partial = (!special).then(|| target.with_added_extension("partial"));
        let opened =
            File::options().create(true).append(true).open(partial.as_ref().unwrap_or(&target));
        Ok(Self { file: opened.map_err(unwritable(path))?, target, partial, begun: false })
    }

    fn begin(&mut self) -> std::io::Result<()> {
        match !std::mem::replace(&mut self.begun, true) && self.partial.is_some() {
            true => self.file.set_len(0),
            false => Ok(()),
        }
    }

    /// Gives the file its name.
    pub fn finish(mut self) -> Result<()> {
        let rename = |this: &mut Self| {
            this.begin()?;
            let Some(partial) = &this.partial else { return Ok(()) };
            this.file.sync_all()?;
            fs::rename(partial, &this.target)
        };
        rename(&mut self).map_err(unwritable(&self.target))
    }

    /// Leaves no empty file behind, and says where this run's output is, if it had any.
    pub fn abandon(self) -> Option<PathBuf> {
        let partial = self.partial?;
        if self.file.metadata().is_ok_and(|written| written.len() == 0) {
            // The caller has a better error to report.
            let _ = fs::remove_file(partial);
            return None;
        }
        self.begun.then_some(partial)
    }
}

impl Write for PartialFile {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.begin()?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.file.flush()
    }
}
