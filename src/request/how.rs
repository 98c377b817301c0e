//! The way of counting.

use super::values::invalid;
use crate::base::refuse_folder_in_memory;
use crate::{Method, Modulus, Options, Result};
use std::path::PathBuf;
use std::time::Duration;

/// How to count. Each field is for the method of [`Options`] that has its name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct How {
    /// The method, unless it is to be chosen.
    pub method: Option<Method>,
    /// The modulus, unless the count is exact.
    pub modulus: Option<Modulus>,
    /// The number of threads.
    pub threads: Option<usize>,
    /// The most bytes.
    pub memory: Option<u64>,
    /// Whether to count twice.
    pub double_check: bool,
    /// The folder for saving progress.
    pub checkpoint: Option<PathBuf>,
    /// How often to save, as far as the method can.
    pub checkpoint_every: Option<Duration>,
    /// The folder for what does not fit in memory.
    pub spill: Option<PathBuf>,
    /// The bytes of disk that an estimate is for.
    pub disk: Option<u64>,
    /// The MPI ranks that an estimate is for.
    pub ranks: Option<usize>,
}

impl How {
    /// The most `ranks` that an estimate is made for.
    pub const MOST_RANKS: usize = 4096;

    /// Sets what is given on top of some options.
    ///
    /// # Errors
    /// If two fields clash, a number is out of its range, or `spill` names a folder in memory.
    pub fn apply(&self, mut options: Options) -> Result<Options> {
        if let Some(method) = self.method {
            options = options.method(method);
        }
        if let Some(modulus) = self.modulus {
            options = options.modulus(modulus);
        }
        if let Some(threads) = self.threads {
            options = options.threads(up_to(Options::MOST_THREADS, "`threads`", threads)?);
        }
        if let Some(bytes) = self.memory {
            options = options.memory(bytes);
        }
        if self.double_check {
            options = options.double_check();
        }
        if let Some(folder) = &self.checkpoint {
            options = options.checkpoint(folder);
        }
        if let Some(interval) = self.checkpoint_every {
            if self.checkpoint.is_none() {
                return invalid("`checkpoint_every` needs `checkpoint`");
            }
            options = options.checkpoint_every(interval);
        }
        if let Some(folder) = &self.spill {
            refuse_folder_in_memory(folder)?;
            options = options.spill(folder);
        }
        if let Some(bytes) = self.disk {
            options = options.disk(bytes);
        }
        if let Some(ranks) = self.ranks {
            if self.spill.is_some() || self.disk.is_some() {
                return invalid("`ranks` does not go with `spill` or `disk`; drop one of them");
            }
            options = options.ranks(up_to(Self::MOST_RANKS, "`ranks`", ranks)?);
        }
        Ok(options)
    }
}

fn up_to(most: usize, setting: &str, number: usize) -> Result<usize> {
    if (1..=most).contains(&number) {
        Ok(number)
    } else {
        invalid(format!("{setting} takes a number from 1 to {most}, not {number}"))
    }
}
