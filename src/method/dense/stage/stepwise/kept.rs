//! What the threads of a plain sweep share, and the states that it keeps.

use super::blocks::{BlockHandle, BlockList, BlockMap, StoredBlock, block_length};
use crate::base::{Budget, Context};
use crate::method::dense::state::mirror::{Reversal, Reversals, Tables};
use crate::method::dense::state::pattern::Pattern;
use crate::{Error, Result};
use hashbrown::HashMap;
use pulp::Arch;
use std::sync::atomic::AtomicU64;

/// No count or completion may have more bits than this.
pub(super) const COUNT_BITS: u32 = 55;
/// So many such counts, a few less than 2^(64 − 55), can be added in one word.
pub(crate) const MOST_SUMMANDS: usize = 500;

/// One pass of the plain sweep.
pub(crate) struct Stepwise<'a> {
    pub context: &'a Context,
    pub budget: &'a Budget,
    pub arch: Arch,
    /// The mirror's.
    pub tables: &'a Tables,
    pub additions: AtomicU64,
}

impl<'a> Stepwise<'a> {
    pub fn new(arch: Arch, tables: &'a Tables, budget: &'a Budget, context: &'a Context) -> Self {
        Self { context, budget, arch, tables, additions: 0.into() }
    }

    /// The state before the first stage: there is one way to do nothing.
    pub fn start(&self) -> Result<KeptState<'a>> {
        let mut blocks = BlockList::new(self.budget);
        blocks.push(Pattern::default(), &[1], 1)?;
        Ok(KeptState::of(blocks, None))
    }
}

/// Adds some counts to a list, unless they are all 0.
pub(super) fn keep(list: &mut BlockList, key: Pattern, counts: &[u64]) -> Result<()> {
    match bits_of(counts)? {
        0 => Ok(()),
        bits => list.push(key, counts, bits),
    }
}

/// The bits that are set in any of some counts, unless one is too long.
pub(super) fn bits_of(counts: &[u64]) -> Result<u64> {
    let bits = counts.iter().fold(0, |bits, count| bits | count);
    if bits >> COUNT_BITS == 0 { Ok(bits) } else { Err(too_long_to_draw()) }
}

pub(super) fn too_long_to_draw() -> Error {
    let why = "the counts in one half are too long for the halves method to draw from";
    Error::Overflow(format!("{why}; try `method=auto`"))
}

/// The blocks at a boundary between stages.
pub(crate) struct KeptState<'a> {
    /// The slots that told apart the jobs that made it, and the blocks of each.
    passive: Pattern,
    jobs: HashMap<Pattern, BlockMap<'a>>,
    /// If one of two mirror images stands for both: the image of each slot, and the mirror's runs.
    mirror: Option<(&'a [u8], Vec<usize>)>,
}

/// Where each count of a key lies in the block of its mirror image; none if the block is its own.
type Ranks<'r> = Option<&'r [u32]>;

impl<'a> KeptState<'a> {
    pub fn of(blocks: BlockList<'a>, images: Option<&'a [u8]>) -> Self {
        Self::of_jobs(Pattern::default(), vec![blocks.indexed(&|key| key)], images)
    }

    pub(super) fn of_jobs(
        passive: Pattern,
        jobs: Vec<BlockMap<'a>>,
        images: Option<&'a [u8]>,
    ) -> Self {
        let named = |job: BlockMap<'a>| {
            let key = job.keys().next()?;
            Some((key & passive, job))
        };
        let jobs = jobs.into_iter().filter_map(named).collect();
        Self { passive, jobs, mirror: images.map(|images| (images, Reversal::run_ends(images))) }
    }

    /// The mirror image of a key, or the key itself if the state is not mirrored.
    pub fn image(&self, key: Pattern) -> Pattern {
        self.mirror.as_ref().map_or(key, |(images, _)| key.spread(images))
    }

    pub fn held_keys(&self) -> impl Iterator<Item = Pattern> {
        self.jobs.values().flat_map(BlockMap::keys)
    }

    /// Its blocks, and those that they stand for in the mirror, as far as their keys are `wanted`.
    pub(super) fn handles(&self, wanted: impl Fn(Pattern) -> bool) -> Vec<BlockHandle<'_>> {
        let mut handles = Vec::new();
        for handle in self.jobs.values().flat_map(BlockMap::handles) {
            handles.extend(wanted(handle.key).then_some(handle));
            let image = self.image(handle.key);
            if image != handle.key && wanted(image) && self.held(image).is_none() {
                handles.push(handle.for_image(image));
            }
        }
        handles.shrink_to_fit();
        handles
    }

    /// The counts that it holds.
    pub fn counts(&self) -> usize {
        self.held_keys().map(block_length).sum()
    }

    pub fn held(&self, key: Pattern) -> Option<StoredBlock<'_>> {
        self.jobs.get(&(key & self.passive))?.get(key)
    }

    /// The block that is held for a key, or for its mirror image.
    pub fn find<'r>(
        &self,
        key: Pattern,
        sweep: &Stepwise,
        reversals: &'r mut Reversals,
    ) -> Result<Option<(StoredBlock<'_>, Ranks<'r>)>> {
        if let Some(block) = self.held(key) {
            return Ok(Some((block, None)));
        }
        let Some((images, _)) = &self.mirror else { return Ok(None) };
        let Some(block) = self.held(key.spread(images)) else { return Ok(None) };
        Ok(Some((block, Some(self.mirrored_ranks(key, sweep, reversals)?))))
    }

    /// Where each count of a key lies in the block of its mirror image.
    pub(super) fn mirrored_ranks<'r>(
        &self,
        key: Pattern,
        sweep: &Stepwise,
        reversals: &'r mut Reversals,
    ) -> Result<&'r [u32]> {
        let (_, run_ends) = self.mirror.as_ref().expect("only a mirrored state has images");
        let table = reversals.number(Reversal::of(key, run_ends), sweep.tables, sweep.budget)?;
        Ok(reversals.table(table))
    }

    /// Copies the block of a key, if there is one.
    pub fn unpack(
        &self,
        key: Pattern,
        sweep: &Stepwise,
        reversals: &mut Reversals,
        words: &mut [u64],
    ) -> Result<()> {
        if let Some((block, ranks)) = self.find(key, sweep, reversals)? {
            block.unpack(ranks, words);
        }
        Ok(())
    }
}
