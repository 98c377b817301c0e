//! What every store does, and the one that leaves its blocks where they are.

use super::blocks::Pool;
use super::jobs::Jobs;
use super::record;
use crate::Result;
use std::io::{self, Write};

pub(crate) trait Store {
    /// Starts to collect the blocks of a boundary. Those collected so far can now be taken.
    fn open(&mut self, boundary: usize, pool: &Pool) -> Result<()>;

    /// Brings some whole jobs into the pool, until there are no more.
    fn take(&mut self, pool: &Pool) -> Result<Option<Jobs>>;

    /// Collects blocks, which are grouped by the jobs of the open boundary.
    fn put(&mut self, jobs: Jobs, pool: &Pool) -> Result<()>;

    /// All the blocks of the open boundary, if they lie in this process's pool.
    fn in_pool(&self) -> Option<&Jobs> {
        None
    }

    /// Writes the blocks that this process has collected, as [records](record).
    fn export(&mut self, pool: &Pool, out: &mut dyn Write) -> io::Result<()>;
}

/// Leaves every block where it is.
#[derive(Default)]
pub(crate) struct Memory {
    ready: Option<Jobs>,
    collected: Jobs,
}

impl Store for Memory {
    fn open(&mut self, _: usize, _: &Pool) -> Result<()> {
        self.ready = Some(std::mem::take(&mut self.collected));
        Ok(())
    }

    fn take(&mut self, _: &Pool) -> Result<Option<Jobs>> {
        Ok(self.ready.take())
    }

    fn put(&mut self, jobs: Jobs, _: &Pool) -> Result<()> {
        self.collected.merge(jobs);
        Ok(())
    }

    fn in_pool(&self) -> Option<&Jobs> {
        Some(&self.collected)
    }

    fn export(&mut self, pool: &Pool, out: &mut dyn Write) -> io::Result<()> {
        for entry in self.collected.entries() {
            record::write(entry, pool, out)?;
        }
        Ok(())
    }
}
