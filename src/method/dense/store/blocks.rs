//! Where the counts live: one long array, cut into blocks that are reused by size.
//!
//! With several limbs there is one array, a *plane*, for each, and a block is the same range in
//! all of them. So a limb is added without moving anything.
//!
//! Invariant: the words of a plane that have been cut are covered by [`Block`]s that do not overlap.
//! A block cannot be copied, and is either in use or among the spares of a thread or of the pool.
//! So whoever holds one may read and write its words with no lock. The budget is charged for each
//! word when it is first cut, since the system supplies a page only when it is touched.

use crate::Result;
use crate::arith::weight::{Word, sum};
use crate::base::Budget;
use crate::method::dense::cost::LOT;
use crate::method::dense::state::matching::{MOST_PAIRS, size};
use memmap2::{MmapMut, MmapOptions, MmapRaw};
use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

/// A lot has no more blocks than this, however small they are.
const MOST_BLOCKS_IN_LOT: usize = 64;

/// Whether the system takes back the memory of spare blocks.
pub(crate) const CAN_SHED: bool = cfg!(any(target_os = "linux", target_vendor = "apple"));

/// The unit in which the system supplies memory and takes it back.
pub(crate) fn system_page_bytes() -> usize {
    #[cfg(unix)]
    return rustix::param::page_size();
    #[cfg(not(unix))]
    4096
}

/// The sole right to a range of the [`Pool`] that handed it out.
///
/// From the lowest bit up it holds a 1, so that an `Option<Block>` takes no more room, its pairs in
/// four bits, and its first word.
#[derive(Debug)]
pub(crate) struct Block(NonZeroU64);

impl Block {
    fn new(start: usize, pairs: usize) -> Self {
        Self(NonZeroU64::MIN | (start << 5 | pairs << 1) as u64)
    }

    #[inline]
    pub fn pairs(&self) -> usize {
        (self.0.get() >> 1 & 15) as usize
    }

    #[inline]
    fn start(&self) -> usize {
        (self.0.get() >> 5) as usize
    }
}

/// Blocks that hold nothing, by their pairs.
#[derive(Default)]
pub(crate) struct Spares([Vec<Block>; MOST_PAIRS + 1]);

impl Spares {
    #[inline]
    pub fn push(&mut self, block: Block) {
        self.0[block.pairs()].push(block);
    }
}

/// Zeroed memory that costs nothing until it is touched.
pub(crate) fn reserve(bytes: usize, budget: &Budget) -> Result<MmapMut> {
    let map = MmapOptions::new().len(bytes.max(1)).no_reserve_swap().map_anon();
    let map = map.map_err(|_| budget.exhausted())?;
    // A huge page of 2 MiB is supplied whole, so only an array of eight or more asks for them.
    // It is only advice: without them the sweep is slower, and just as right.
    #[cfg(target_os = "linux")]
    if bytes >= 16 << 20 {
        let _ = map.advise(memmap2::Advice::HugePage);
    }
    Ok(map)
}

pub(crate) struct Pool {
    planes: Vec<MmapRaw>,
    word_bytes: usize,
    /// The words in a plane.
    capacity: usize,
    stock: Mutex<Stock>,
    pub budget: Arc<Budget>,
}

/// What is left to hand out.
#[derive(Default)]
struct Stock {
    /// The words of a plane that have been cut into blocks.
    cut: usize,
    /// The words of a plane that the budget knows of: the most that were ever cut.
    claimed: usize,
    spares: Spares,
    /// Spares whose memory the system has back, and their bytes.
    shed: Spares,
    shed_bytes: usize,
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Ok(Stock { claimed, shed_bytes, .. }) = self.stock.get_mut() {
            self.budget.release(*claimed * self.word_bytes * self.planes.len() - *shed_bytes);
        }
    }
}

impl Pool {
    pub fn new(word_bytes: usize, capacity: usize, budget: Arc<Budget>) -> Result<Self> {
        let plane = reserve(capacity * word_bytes, &budget)?.into();
        Ok(Self { planes: vec![plane], word_bytes, capacity, stock: Mutex::default(), budget })
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.stock.lock().expect("no thread panicked")
    }

    /// Gives every block one more limb, of zeros.
    pub fn add_plane(&mut self) -> Result<()> {
        self.budget.claim(self.touched() * self.word_bytes)?;
        self.planes.push(reserve(self.capacity * self.word_bytes, &self.budget)?.into());
        Ok(())
    }

    pub fn planes(&self) -> usize {
        self.planes.len()
    }

    pub fn word_bytes(&self) -> usize {
        self.word_bytes
    }

    /// The words of a plane that have been touched.
    pub fn touched(&self) -> usize {
        self.stock().claimed
    }

    /// A block with arbitrary contents, from a thread's own spares if it has one.
    #[inline]
    pub fn take(&self, pairs: usize, own: &mut Spares) -> Result<Block> {
        if own.0[pairs].is_empty() {
            self.restock(pairs, &mut own.0[pairs])?;
        }
        Ok(own.0[pairs].pop().expect("it was restocked"))
    }

    /// Gives a thread a lot of spares if there are any, or else one that was shed, or cuts a lot.
    fn restock(&self, pairs: usize, own: &mut Vec<Block>) -> Result<()> {
        let Stock { cut, claimed, spares, shed, shed_bytes } = &mut *self.stock();
        // A word that is longer than a count stands for as many counts as it could hold.
        let counts = size(pairs) * self.word_bytes.div_ceil(size_of::<u64>());
        let lot = (LOT / counts).clamp(1, MOST_BLOCKS_IN_LOT);
        let spares = &mut spares.0[pairs];
        if !spares.is_empty() {
            own.extend(spares.drain(spares.len().saturating_sub(lot)..));
        } else if let Some(block) = shed.0[pairs].last() {
            let pages = self.whole_pages(block);
            self.budget.claim(pages.len())?;
            *shed_bytes -= pages.len();
            #[cfg(target_vendor = "apple")]
            self.advise(memmap2::UncheckedAdvice::FreeReuse, pages);
            own.extend(shed.0[pairs].pop());
        } else {
            let words = lot * size(pairs);
            let untouched = (*cut + words).saturating_sub(*claimed);
            let bytes = untouched.saturating_mul(self.word_bytes * self.planes());
            if words > self.capacity - *cut {
                return Err(self.budget.exhausted());
            }
            self.budget.claim(bytes)?;
            own.extend((0..lot).rev().map(|i| Block::new(*cut + i * size(pairs), pairs)));
            *cut += words;
            *claimed += untouched;
        }
        Ok(())
    }

    /// Takes back all of a thread's spares.
    pub fn give_back(&self, own: &mut Spares) {
        for (shared, own) in self.stock().spares.0.iter_mut().zip(&mut own.0) {
            shared.append(own);
        }
    }

    /// Returns about so many bytes of spares to the system, if there are any and it [can](CAN_SHED)
    /// take them, and says how many. It needs a pool that keeps to one plane and is never rewound.
    pub fn shed(&self, pairs: usize, bytes: usize) -> usize {
        let mut stock = self.stock();
        let mut freed = 0;
        while CAN_SHED
            && freed < bytes
            && let Some(block) = stock.spares.0[pairs].pop()
        {
            let pages = self.whole_pages(&block);
            freed += pages.len();
            #[cfg(target_os = "linux")]
            self.advise(memmap2::UncheckedAdvice::DontNeed, pages);
            #[cfg(target_vendor = "apple")]
            self.advise(memmap2::UncheckedAdvice::FreeReusable, pages);
            stock.shed.push(block);
        }
        stock.shed_bytes += freed;
        self.budget.release(freed);
        freed
    }

    /// Tells the system about the [whole pages](Self::whole_pages) of a spare block.
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    fn advise(&self, advice: memmap2::UncheckedAdvice, pages: Range<usize>) {
        if !pages.is_empty() {
            // SAFETY: the pages lie within a block that nobody holds, so nobody sees them cleared.
            let _ =
                unsafe { self.planes[0].unchecked_advise_range(advice, pages.start, pages.len()) };
        }
    }

    /// The bytes of a block that the system can take back.
    fn whole_pages(&self, block: &Block) -> Range<usize> {
        let page = system_page_bytes();
        let start = block.start() * self.word_bytes;
        let end = start + size(block.pairs()) * self.word_bytes;
        start.next_multiple_of(page)..end / page * page
    }

    /// If every block has come back, forgets how the planes were cut.
    pub fn rewind(&self) {
        let mut stock = self.stock();
        let words = |pairs: usize| stock.spares.0[pairs].len() * size(pairs);
        if (0..=MOST_PAIRS).map(words).sum::<usize>() == stock.cut {
            stock.cut = 0;
            stock.spares = Spares::default();
        }
    }

    /// A pool with the same words and planes, of which nothing is touched.
    pub fn empty_twin(&self) -> Result<Self> {
        let mut twin = Self::new(self.word_bytes, self.capacity, self.budget.clone())?;
        for _ in 1..self.planes() {
            twin.add_plane()?;
        }
        Ok(twin)
    }

    /// A copy of a block in a [twin](Self::empty_twin), taken from that one's `spares`.
    pub fn copy_to(&self, twin: &Self, block: &Block, spares: &mut Spares) -> Result<Block> {
        let mut copy = twin.take(block.pairs(), spares)?;
        for plane in 0..self.planes() {
            twin.write::<u8>(&mut copy, plane).copy_from_slice(self.read(block, plane));
        }
        Ok(copy)
    }

    /// Moves `blocks`, which must be all that are in use, to new planes and frees the old ones.
    pub fn compact(&mut self, blocks: Vec<&mut Block>) -> Result<()> {
        let fresh = self.empty_twin()?;
        let mut spares = Spares::default();
        let mut copies = Vec::new();
        for block in &blocks {
            copies.push(self.copy_to(&fresh, block, &mut spares)?);
        }
        // Nothing has changed until here, so a failure leaves the blocks where they were.
        for (block, copy) in blocks.into_iter().zip(copies) {
            *block = copy;
        }
        fresh.give_back(&mut spares);
        *self = fresh;
        Ok(())
    }

    #[inline]
    fn range<W>(&self, block: &Block, plane: usize) -> *mut [W] {
        let words = size(block.pairs());
        assert!(block.start() + words <= self.capacity && size_of::<W>() <= self.word_bytes);
        let first = self.planes[plane].as_mut_ptr().wrapping_add(block.start() * self.word_bytes);
        std::ptr::slice_from_raw_parts_mut(first.cast(), words * (self.word_bytes / size_of::<W>()))
    }

    /// One limb of each count in a block: as words, or as bytes.
    #[inline]
    pub fn read<'a, W: Word>(&'a self, block: &'a Block, plane: usize) -> &'a [W] {
        // SAFETY: the range is mapped and aligned, and any bits are a word. Blocks never overlap
        // and cannot be copied, so borrowing the block borrows its range.
        unsafe { &*self.range(block, plane) }
    }

    #[inline]
    pub fn write<'a, W: Word>(&'a self, block: &'a mut Block, plane: usize) -> &'a mut [W] {
        // SAFETY: as for `read`, and the block is borrowed exclusively.
        unsafe { &mut *self.range(block, plane) }
    }

    /// Several limbs at once.
    #[inline]
    pub fn write_all<'a, W: Word>(
        &'a self,
        block: &'a mut Block,
        planes: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = &'a mut [W]> {
        // SAFETY: as for `write`, and no two planes overlap.
        planes.map(|plane| unsafe { &mut *self.range(block, plane) })
    }

    /// The sum of the words in one limb of a block, modulo 2^64. If it has one count, that limb.
    pub fn limb_sum(&self, block: &Block, plane: usize) -> u64 {
        sum_of_words(self.read(block, plane), self.word_bytes)
    }

    /// The sum of all the words of a block.
    pub fn sum(&self, block: &Block) -> u64 {
        (0..self.planes()).map(|plane| self.limb_sum(block, plane)).fold(0, u64::wrapping_add)
    }
}

/// The sum of the words of 4 or 8 bytes that lie in these bytes, modulo 2^64.
pub(crate) fn sum_of_words(bytes: &[u8], word_bytes: usize) -> u64 {
    match word_bytes {
        4 => sum::<u32>(bytemuck::cast_slice(bytes)),
        _ => sum::<u64>(bytemuck::cast_slice(bytes)),
    }
}

#[cfg(all(test, any(target_os = "linux", target_vendor = "apple")))]
mod tests {
    use super::*;

    #[test]
    fn shedding_spares_frees_their_memory_and_spares_their_neighbours() {
        let budget = Arc::new(Budget::new(1 << 30, "", ""));
        let pool = Pool::new(4, 8 * size(7), budget.clone()).unwrap();
        let mut spares = Spares::default();
        let mut blocks = Vec::from_iter((0..8).map(|_| pool.take(7, &mut spares).unwrap()));
        for block in &mut blocks {
            pool.write::<u32>(block, 0).fill(1);
        }
        let full = budget.held();
        spares.0[7].extend(blocks.extract_if(.., |block| block.start() / size(7) % 2 == 1));
        pool.give_back(&mut spares);
        pool.shed(7, usize::MAX);
        assert!((full / 2..full * 2 / 3).contains(&budget.held()));
        assert!(blocks.iter().all(|block| pool.sum(block) == size(7) as u64));
        blocks.extend((0..4).map(|_| pool.take(7, &mut spares).unwrap()));
        assert_eq!(budget.held(), full);
        drop(pool);
        assert_eq!(budget.held(), 0);
    }
}
