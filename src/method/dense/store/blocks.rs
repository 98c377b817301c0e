//! Where the counts live: one long array, cut into blocks that are reused by size.
//!
//! With several limbs there is one array, a *plane*, for each, and a block is the same range in
//! all of them. So a limb is added without moving anything.

use crate::Result;
use crate::arith::weight::{Word, sum};
use crate::base::Budget;
use crate::method::dense::cost::LOT;
use crate::method::dense::state::matching::{MOST_PAIRS, size};
use memmap2::{MmapMut, MmapOptions, MmapRaw};
use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::{Arc, Mutex};

/// The sole right to a range of the [`Pool`] that handed it out.
#[derive(Debug)]
pub(crate) struct Block(NonZeroU64);

impl Block {
    fn new(start: usize, pairs: usize) -> Self {
        // The lowest bit is set, so that an `Option<Block>` takes no more room.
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

/// Zeroed memory that costs nothing until it is touched, in huge pages if there is enough of it.
pub(crate) fn reserve(bytes: usize, budget: &Budget) -> Result<MmapMut> {
    let map = MmapOptions::new().len(bytes.max(1)).no_reserve_swap().map_anon();
    let map = map.map_err(|_| budget.exhausted(bytes))?;
    #[cfg(target_os = "linux")]
    if bytes >= 16 << 20 {
        // Only advice: without huge pages the sweep is slower, and just as right.
        let _ = map.advise(memmap2::Advice::HugePage);
    }
    Ok(map)
}

pub(crate) struct Pool {
    planes: Vec<MmapRaw>,
    word_bytes: usize,
    /// The words in a plane.
    capacity: usize,
    shared: Mutex<Stock>,
    pub budget: Arc<Budget>,
}

#[derive(Default)]
struct Stock {
    /// The words of a plane that have been cut into blocks.
    top: usize,
    /// The words of a plane that the budget knows of: the highest that `top` has been.
    claimed: usize,
    spares: Spares,
    /// Spares whose memory the system has back, and their bytes.
    shed: Spares,
    shed_bytes: usize,
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Ok(Stock { claimed, shed_bytes, .. }) = self.shared.get_mut() {
            self.budget.release(*claimed * self.word_bytes * self.planes.len() - *shed_bytes);
        }
    }
}

impl Pool {
    pub fn new(word_bytes: usize, capacity: usize, budget: Arc<Budget>) -> Result<Self> {
        let mut pool =
            Self { planes: Vec::new(), word_bytes, capacity, shared: Mutex::default(), budget };
        pool.add_plane()?;
        Ok(pool)
    }

    /// Gives every block one more limb, of zeros.
    pub fn add_plane(&mut self) -> Result<()> {
        self.budget
            .claim(self.shared.get_mut().expect("no thread panicked").claimed * self.word_bytes)?;
        self.planes.push(reserve(self.capacity * self.word_bytes, &self.budget)?.into());
        Ok(())
    }

    pub fn planes(&self) -> usize {
        self.planes.len()
    }

    pub fn word_bytes(&self) -> usize {
        self.word_bytes
    }

    /// A block with arbitrary contents, from a thread's own spares if it has one.
    #[inline]
    pub fn take(&self, pairs: usize, own: &mut Spares) -> Result<Block> {
        if own.0[pairs].is_empty() {
            self.restock(pairs, &mut own.0[pairs])?;
        }
        Ok(own.0[pairs].pop().expect("it was restocked"))
    }

    fn restock(&self, pairs: usize, own: &mut Vec<Block>) -> Result<()> {
        let Stock { top, claimed, spares, shed, shed_bytes } =
            &mut *self.shared.lock().expect("no thread panicked");
        let lot = (LOT / size(pairs)).clamp(1, 64);
        let spares = &mut spares.0[pairs];
        own.extend(spares.drain(spares.len().saturating_sub(lot)..));
        if let ([], Some(block)) = (&own[..], shed.0[pairs].last()) {
            let bytes = self.whole_pages(block).len();
            self.budget.claim(bytes)?;
            *shed_bytes -= bytes;
            own.extend(shed.0[pairs].pop());
        } else if own.is_empty() {
            let words = lot * size(pairs);
            let bytes = (*top + words)
                .saturating_sub(*claimed)
                .saturating_mul(self.word_bytes * self.planes());
            if words > self.capacity - *top {
                return Err(self.budget.exhausted(bytes));
            }
            self.budget.claim(bytes)?;
            own.extend((0..lot).rev().map(|i| Block::new(*top + i * size(pairs), pairs)));
            *top += words;
            *claimed = (*claimed).max(*top);
        }
        Ok(())
    }

    /// Takes back all of a thread's spares.
    pub fn give_back(&self, own: &mut Spares) {
        let spares = &mut self.shared.lock().expect("no thread panicked").spares;
        spares.0.iter_mut().zip(&mut own.0).for_each(|(shared, own)| shared.append(own));
    }

    /// Returns about so many bytes of spares to the system, if there are any. It needs a pool that
    /// keeps to one plane and is never rewound.
    pub fn shed(&self, pairs: usize, bytes: usize) {
        let Stock { spares, shed, shed_bytes, .. } =
            &mut *self.shared.lock().expect("no thread panicked");
        let before = *shed_bytes;
        while *shed_bytes - before < bytes
            && let Some(block) = spares.0[pairs].pop()
        {
            let pages = self.whole_pages(&block);
            #[cfg(target_os = "linux")]
            if !pages.is_empty() {
                let (advice, plane) = (memmap2::UncheckedAdvice::DontNeed, &self.planes[0]);
                // SAFETY: the pages lie within a block that nobody holds, so nobody sees them cleared.
                let _ = unsafe { plane.unchecked_advise_range(advice, pages.start, pages.len()) };
            }
            *shed_bytes += pages.len();
            shed.push(block);
        }
        self.budget.release(*shed_bytes - before);
    }

    /// The bytes of a block that the system can take back.
    fn whole_pages(&self, block: &Block) -> Range<usize> {
        #[cfg(target_os = "linux")]
        let page = rustix::param::page_size();
        #[cfg(not(target_os = "linux"))]
        let page = 1 << (usize::BITS - 1);
        let [start, end] =
            [0, size(block.pairs())].map(|at| (block.start() + at) * self.word_bytes);
        start.next_multiple_of(page)..end / page * page
    }

    /// If every block has come back, forgets how the planes were cut.
    pub fn rewind(&self) {
        let stock = &mut *self.shared.lock().expect("no thread panicked");
        if stock
            .spares
            .0
            .iter()
            .enumerate()
            .map(|(pairs, blocks)| blocks.len() * size(pairs))
            .sum::<usize>()
            == stock.top
        {
            (stock.top, stock.spares) = Default::default();
        }
    }

    /// Gives its memory back. No block may be in use.
    pub fn clear(&mut self) -> Result<()> {
        *self = Self::new(self.word_bytes, self.capacity, self.budget.clone())?;
        Ok(())
    }

    /// The words of a plane that have been touched.
    pub fn touched(&self) -> usize {
        self.shared.lock().expect("no thread panicked").claimed
    }

    /// Moves `blocks`, which must be all that are in use, to new planes and frees the old ones.
    pub fn compact(&mut self, blocks: Vec<&mut Block>) -> Result<()> {
        let (mut fresh, mut spares) =
            (Self::new(self.word_bytes, self.capacity, self.budget.clone())?, Spares::default());
        (1..self.planes()).try_for_each(|_| fresh.add_plane())?;
        let mut copies = Vec::new();
        for block in &blocks {
            let mut copy = fresh.take(block.pairs(), &mut spares)?;
            (0..self.planes()).for_each(|plane| {
                fresh.write::<u8>(&mut copy, plane).copy_from_slice(self.read(block, plane))
            });
            copies.push(copy);
        }
        blocks.into_iter().zip(copies).for_each(|(block, copy)| *block = copy);
        fresh.give_back(&mut spares);
        *self = fresh;
        Ok(())
    }

    #[inline]
    fn range<W>(&self, block: &Block, plane: usize) -> *mut [W] {
        let (start, words) = (block.start(), size(block.pairs()));
        assert!(start + words <= self.capacity && size_of::<W>() <= self.word_bytes);
        let first = self.planes[plane].as_mut_ptr().wrapping_add(start * self.word_bytes);
        std::ptr::slice_from_raw_parts_mut(first.cast(), words * (self.word_bytes / size_of::<W>()))
    }

    /// One limb of each count in a block: as words, or as bytes.
    #[inline]
    pub fn read<'a, W: Word>(&'a self, block: &'a Block, plane: usize) -> &'a [W] {
        // SAFETY: the range is mapped and aligned, and any bits are a word. Blocks never overlap
        // and cannot be copied, so borrowing the block borrows its range. This lets the threads
        // share one array with no lock on the counts.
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

    /// One limb of one count.
    pub fn word(&self, block: &Block, plane: usize, rank: usize) -> u64 {
        match self.word_bytes {
            4 => self.read::<u32>(block, plane)[rank].into(),
            _ => self.read::<u64>(block, plane)[rank],
        }
    }

    /// The sum of all the words of a block.
    pub fn sum(&self, block: &Block) -> u64 {
        let plane = |plane| match self.word_bytes {
            4 => sum::<u32>(self.read(block, plane)),
            _ => sum::<u64>(self.read(block, plane)),
        };
        (0..self.planes()).map(plane).fold(0, u64::wrapping_add)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn shedding_spares_frees_their_memory_and_spares_their_neighbours() {
        let (budget, mut spares) = (Arc::new(Budget::new(1 << 30, "", "")), Spares::default());
        let pool = Pool::new(4, 8 * size(7), budget.clone()).unwrap();
        let mut blocks = Vec::from_iter((0..8).map(|_| pool.take(7, &mut spares).unwrap()));
        blocks.iter_mut().for_each(|block| pool.write::<u32>(block, 0).fill(1));
        let full = budget.held();
        blocks
            .extract_if(.., |block| block.start() / size(7) % 2 == 1)
            .for_each(|it| spares.push(it));
        pool.give_back(&mut spares);
        pool.shed(7, usize::MAX);
        assert!((full / 2..full * 2 / 3).contains(&budget.held()));
        assert!(blocks.iter().all(|block| pool.sum(block) == size(7) as u64));
        (0..4).for_each(|_| blocks.push(pool.take(7, &mut spares).unwrap()));
        assert_eq!(budget.held(), full);
        drop(pool);
        assert_eq!(budget.held(), 0);
    }
}
