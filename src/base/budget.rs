//! The memory budget. An operating system may promise memory that it lacks, so everything large
//! is claimed here before it is touched.

use super::context::Interruption;
use crate::{Error, Result};
use std::cmp::Ordering;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The bytes claimed in one pass.
pub(crate) struct Budget {
    limit: u64,
    /// Who claims them, and the way out if they run out.
    what: &'static str,
    advice: &'static str,
    claimed: AtomicU64,
    /// The most that was claimed before anything was released.
    earlier_peak: AtomicU64,
}

impl Budget {
    pub fn new(limit: u64, what: &'static str, advice: &'static str) -> Self {
        Self { limit, what, advice, claimed: AtomicU64::new(0), earlier_peak: AtomicU64::new(0) }
    }

    pub fn claim(&self, bytes: usize) -> Result<()> {
        self.try_claim(bytes as u64).map_err(|_| self.exhausted())
    }

    fn try_claim(&self, bytes: u64) -> Result<(), Halt> {
        let add = |claimed: u64| claimed.checked_add(bytes).filter(|&sum| sum <= self.limit);
        match self.claimed.fetch_update(Relaxed, Relaxed, add) {
            Ok(_) => Ok(()),
            Err(claimed) => Err(Halt::Full(claimed.saturating_add(bytes))),
        }
    }

    /// A claim that grows and shrinks with some arrays on the heap. It starts at nothing.
    pub fn account(&self) -> Account<'_> {
        Account { budget: self, claimed: 0, spare: 0 }
    }

    /// Raises a claim that stands at `held` to `wanted`, if that is more.
    pub fn raise(&self, held: &mut usize, wanted: usize) -> Result<()> {
        if wanted > *held {
            self.claim(wanted - *held)?;
            *held = wanted;
        }
        Ok(())
    }

    pub fn release(&self, bytes: usize) {
        let before = self.claimed.fetch_sub(bytes as u64, Relaxed);
        // Reading first spares the threads a second write to the same line of cache.
        if before > self.earlier_peak.load(Relaxed) {
            self.earlier_peak.fetch_max(before, Relaxed);
        }
    }

    pub fn held(&self) -> u64 {
        self.claimed.load(Relaxed)
    }

    pub fn peak(&self) -> u64 {
        self.held().max(self.earlier_peak.load(Relaxed))
    }

    /// The error for a claim that is refused. Nobody knows what the rest of the work would claim.
    pub fn exhausted(&self) -> Error {
        self.refusal(self.what.into(), self.limit.saturating_add(1))
    }

    /// The error for one who can say more than the budget's own label does.
    pub fn refusal(&self, what: String, needed: u64) -> Error {
        Error::OutOfMemory { what, needed, available: self.limit, advice: self.advice.into() }
    }
}

/// Why an inner loop stopped early. Its caller knows enough to make an [`Error`] of it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Halt {
    /// A claim was refused, with which all would have held this many bytes.
    Full(u64),
    Interrupted(Interruption),
}

/// One holder's part of a [`Budget`], given back when it is dropped.
pub(crate) struct Account<'b> {
    pub budget: &'b Budget,
    claimed: u64,
    /// What [`add`](Self::add) has claimed ahead.
    spare: usize,
}

impl Account<'_> {
    /// Asks to hold `bytes` from now on, in place of what was held before.
    pub fn hold(&mut self, bytes: u64) -> Result<(), Halt> {
        /// More than any machine has, and little enough to be multiplied.
        const ENDLESS: u64 = 1 << 56;
        // Arrays that grow leave holes, and the allocator keeps up to two fifths as much again.
        let bytes = bytes.min(ENDLESS) * 7 / 5;
        match bytes.cmp(&self.claimed) {
            Ordering::Greater => self.budget.try_claim(bytes - self.claimed)?,
            Ordering::Less => self.budget.release((self.claimed - bytes) as usize),
            Ordering::Equal => {}
        }
        self.claimed = bytes;
        self.spare = 0;
        Ok(())
    }

    /// Asks for so many more bytes, for something that will not be resized.
    pub fn add(&mut self, bytes: usize) -> Result<()> {
        /// It claims in lots of this size, so that threads seldom meet at the budget.
        const LOT: usize = 1 << 14;
        if bytes > self.spare {
            let more = (bytes - self.spare).next_multiple_of(LOT);
            self.budget.claim(more)?;
            self.claimed += more as u64;
            self.spare += more;
        }
        self.spare -= bytes;
        Ok(())
    }

    /// Gives back what [`add`](Self::add) has claimed ahead.
    pub fn trim(&mut self) {
        self.budget.release(self.spare);
        self.claimed -= std::mem::take(&mut self.spare) as u64;
    }

    /// Makes room for `capacity` items in all, which the budget has already allowed.
    pub fn reserve<T>(&self, items: &mut Vec<T>, capacity: usize) -> Result<(), Halt> {
        let more = capacity.saturating_sub(items.len());
        items.try_reserve_exact(more).map_err(|_| Halt::Full(self.budget.held()))
    }
}

impl Drop for Account<'_> {
    fn drop(&mut self) {
        self.budget.release(self.claimed as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_claims_in_lots_and_gives_all_back() {
        let budget = Budget::new(40_000, "", "");
        let mut account = budget.account();
        for (bytes, held) in [(1, 16_384), (16_383, 16_384), (1, 32_768)] {
            account.add(bytes).unwrap();
            assert_eq!(budget.held(), held);
        }
        assert!(matches!(account.add(16_384), Err(Error::OutOfMemory { .. })));
        account.trim();
        assert_eq!(budget.held(), 16_385);
        drop(account);
        assert_eq!((budget.held(), budget.peak()), (0, 32_768));
    }
}
