//! The memory in which one thread adds up a batch.

use crate::Result;
use crate::base::Budget;
use crate::method::dense::store::blocks::reserve;
use memmap2::MmapMut;

/// Whole pages of memory also hold a whole number of words of any size.
const PAGE_BYTES: usize = 4096;

#[derive(Default)]
pub(crate) struct Scratch {
    map: Option<MmapMut>,
    claimed: usize,
}

impl Scratch {
    /// At least so many `bytes`, with any contents. Room for `ample` bytes is mapped at once, but
    /// only what is asked for is claimed.
    pub fn get(&mut self, bytes: usize, ample: usize, budget: &Budget) -> Result<&mut [u8]> {
        self.claim(bytes, budget)?;
        let map = match self.map.take().filter(|map| map.len() >= bytes) {
            Some(map) => map,
            None => reserve(bytes.max(ample).next_multiple_of(PAGE_BYTES), budget)?,
        };
        Ok(self.map.insert(map))
    }

    /// Sees to it that the budget allows so many bytes.
    pub fn claim(&mut self, bytes: usize, budget: &Budget) -> Result<()> {
        budget.raise(&mut self.claimed, bytes)
    }

    pub fn claimed(&self) -> usize {
        self.claimed
    }

    pub fn free(&mut self, budget: &Budget) {
        budget.release(std::mem::take(self).claimed);
    }
}
