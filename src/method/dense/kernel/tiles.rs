//! Cuts the sum that makes a block into tile terms that fit the cache and need only small tables.

use crate::method::dense::state::matching::size;
use crate::method::dense::state::operation::{BlockTerm, Operation, restrict};
use crate::{Cancel, Error, Result};
use std::sync::OnceLock;

/// The most pairs in a tile. Larger blocks are made one tile at a time, from all their terms.
pub(crate) const TILE_PAIRS: usize = 5;

/// The counts in a tile of that many pairs.
pub(crate) const TILE: usize = size(TILE_PAIRS);

/// The kernel is called once this many tile terms are queued.
const QUEUED: usize = 64;

/// The whole tiles of scratch that are known to hold only zeros. By default none is tracked.
#[derive(Default)]
pub(crate) struct Zeros(Vec<bool>);

impl Zeros {
    /// Tracks a scratch of so many vectors, of which nothing is known yet.
    pub fn track(&mut self, length: usize) {
        self.0.clear();
        self.0.resize(length.div_ceil(TILE), false);
    }

    #[inline]
    pub fn cover(&self, start: usize, length: usize) -> bool {
        let tiles = self.0.get(start / TILE..=(start + length - 1) / TILE);
        tiles.is_some_and(|tiles| tiles.iter().all(|&zero| zero))
    }

    /// Records whether the tile at `start` is zero.
    #[inline]
    pub fn set(&mut self, start: usize, zero: bool) {
        if let Some(tile) = self.0.get_mut(start / TILE) {
            *tile = zero;
        }
    }
}

/// The loop that a [`TileTerm`] asks of the kernel, over a tile `d` and a source `s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TileLoop {
    /// `d[x] = 0`
    Clear,
    /// `d[x] += s[x]`
    Copy,
    /// `d[x] += s[t[x]]`
    Pull,
    /// `d[t[x]] += s[x]`
    Push,
    /// `d[x] += s[t[2kx]] + … + s[t[2kx + 2k − 1]]`
    Sum,
    /// `d[t[2kx + i]] += s[x]` for each i below 2k, where the source has k pairs
    Spread,
}

/// One term of one tile. Its table indexes blocks of at most one pair more than the tile's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileTerm {
    form: TileLoop,
    /// The tile holds nothing yet: `=` in place of `+=`.
    pub first: bool,
    pairs: u8,
    pub tile: usize,
    pub source: usize,
    /// The length of the source; like the tile's, it bounds the table's entries.
    reach: u16,
    table: &'static [u16],
}

impl TileTerm {
    #[inline(always)]
    fn new(term: BlockTerm, pairs: usize, tile: usize, first: bool) -> Self {
        let source_pairs = term.operation.source_pairs(pairs);
        let (form, kind, i, j) = match term.operation {
            Operation::Copy => (TileLoop::Copy, 0, 0, 0),
            Operation::Move(i, j) => (TileLoop::Pull, 0, i, j),
            Operation::Insert(i, j) => (TileLoop::Push, 1, i, j),
            Operation::Delete(i, j) => (TileLoop::Pull, 2, i, j),
            Operation::Join(i, j) => (TileLoop::Sum, 3, i, j),
            Operation::Split(i, j) => (TileLoop::Spread, 4, i, j),
        };
        // Each table is made once for the whole process: by its kind, its pairs and its two positions.
        const ENDS: usize = 2 * TILE_PAIRS + 2;
        const KINDS: usize = 5;
        const PLACES: usize = KINDS * (TILE_PAIRS + 1) * ENDS * ENDS;
        static TABLES: [OnceLock<Box<[u16]>>; PLACES] = [const { OnceLock::new() }; PLACES];
        let place =
            ((kind * (TILE_PAIRS + 1) + pairs) * ENDS + usize::from(i)) * ENDS + usize::from(j);
        assert!(pairs <= TILE_PAIRS && usize::from(i.max(j)) < ENDS, "no two tables share a place");
        let table = TABLES[place].get_or_init(|| {
            let table = term.operation.table(pairs);
            let bound = size(pairs.max(source_pairs));
            assert!(table.iter().all(|&entry| entry < bound), "the kernel trusts its tables");
            table.into_iter().map(|entry| entry as u16).collect()
        });
        let reach = size(source_pairs) as u16;
        Self { form, first, pairs: pairs as u8, tile, source: term.source, reach, table }
    }

    #[inline(always)]
    pub fn form(&self) -> TileLoop {
        self.form
    }

    #[inline(always)]
    pub fn pairs(&self) -> usize {
        self.pairs.into()
    }

    #[inline(always)]
    pub fn reach(&self) -> usize {
        self.reach.into()
    }

    #[inline(always)]
    pub fn table(&self) -> &'static [u16] {
        self.table
    }
}

/// A queue of tile terms on their way to the kernel.
#[derive(Default)]
pub(crate) struct Tiler {
    /// The terms of the next block.
    pub terms: Vec<BlockTerm>,
    pub zeros: Zeros,
    /// One block of ten rows takes seconds, so once this is thrown a sum is left half made. Whoever
    /// sets it must [ask](Self::proceed) before a sum is used.
    pub cancel: Cancel,
    tile_terms: Vec<TileTerm>,
}

impl Tiler {
    /// Fails if a sum may have been left half made.
    #[inline]
    pub fn proceed(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Queues the work of adding `self.terms` to the block at `start`, or if it is `empty` of
    /// setting it to their sum. Hands the queue to `kernel` whenever it grows long.
    #[inline]
    pub fn add(
        &mut self,
        pairs: usize,
        start: usize,
        empty: bool,
        kernel: &mut dyn FnMut(&[TileTerm]),
    ) {
        self.cut(0, pairs, start, empty, kernel);
        self.terms.clear();
    }

    /// Hands what is queued to `kernel`.
    #[inline]
    pub fn flush(&mut self, kernel: &mut dyn FnMut(&[TileTerm])) {
        if !self.tile_terms.is_empty() {
            kernel(&self.tile_terms);
            self.tile_terms.clear();
        }
    }

    /// Queues the terms `from` some place on. A block larger than a tile is 2k − 1 smaller ones, and
    /// the terms of each of those are stacked after its own.
    fn cut(
        &mut self,
        from: usize,
        pairs: usize,
        start: usize,
        empty: bool,
        kernel: &mut dyn FnMut(&[TileTerm]),
    ) {
        // Only a term of so many pairs can have whole tiles as its source.
        let tracked = pairs + 1 >= TILE_PAIRS && !self.zeros.0.is_empty();
        if tracked {
            let is_zero = |term: &mut BlockTerm| {
                self.zeros.cover(term.source, size(term.operation.source_pairs(pairs)))
            };
            self.terms.extract_if(from.., is_zero).for_each(drop);
        }
        let to = self.terms.len();
        if from == to && (!empty || tracked && self.zeros.cover(start, size(pairs))) {
            return;
        }
        if pairs == TILE_PAIRS {
            self.zeros.set(start, from == to);
        }
        if pairs > TILE_PAIRS {
            if self.cancel.is_cancelled() {
                return;
            }
            for partner in 0..2 * pairs - 1 {
                for term in from..to {
                    restrict(self.terms[term], pairs, partner as u8, &mut self.terms);
                }
                self.cut(to, pairs - 1, start + partner * size(pairs - 1), empty, kernel);
                self.terms.truncate(to);
            }
            return;
        }
        let terms = &mut self.terms[from..];
        let mut first = empty;
        if empty {
            // A term that leaves some of the tile untouched cannot come first.
            match terms.iter().position(|term| !term.operation.adds_a_pair()) {
                Some(whole) => terms.swap(0, whole),
                None => {
                    let nothing = BlockTerm { operation: Operation::Copy, source: start };
                    let copy = TileTerm::new(nothing, pairs, start, true);
                    self.tile_terms.push(TileTerm { form: TileLoop::Clear, ..copy });
                    first = false;
                }
            }
        }
        for &term in &*terms {
            self.tile_terms.push(TileTerm::new(term, pairs, start, std::mem::take(&mut first)));
        }
        if self.tile_terms.len() >= QUEUED {
            self.flush(kernel);
        }
    }
}
