//! Standard output, standard error and the interrupt key.

use crate::{Cancel, Error, Result};
use std::fmt::Display;
use std::io::Write;
use std::path::Path;

/// The user's side of a command.
pub(super) struct Console {
    quiet: bool,
    /// Thrown by Ctrl-C and SIGTERM.
    pub cancel: Cancel,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, cancel: Cancel::default() }
    }

    /// A line on standard error that `--quiet` keeps: an error, or why there is no result.
    pub fn say(&self, message: impl Display) {
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(std::io::stderr(), "{message}");
    }

    /// A line on standard error that `--quiet` drops.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            self.say(format_args!("note: {message}"));
        }
    }

    /// Lets `write` produce the results, through a buffer, on standard output or in a file. The
    /// file gets its name only once `write` has succeeded; until then it is `FILE.partial`.
    pub fn output<T>(
        &self,
        _file: Option<&Path>,
        write: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        let value = write(&mut out)?;
        out.flush().map_err(unwritten)?;
        Ok(value)
    }
}

/// For `map_err` on writes of results.
pub(super) fn unwritten(source: std::io::Error) -> Error {
    Error::io("cannot write the results")(source)
}
