//! What a thread keeps from batch to batch, and what all threads share.

use crate::Result;
use crate::arith::weight::Word;
use crate::base::{Budget, Context};
use crate::method::dense::gauge::Gauge;
use crate::method::dense::kernel::lanes::{MOST_NARROW_LANES, VECTOR_BYTES, lanes};
use crate::method::dense::kernel::loops::vectorised;
use crate::method::dense::kernel::packing::{PackingRow, RUN};
use crate::method::dense::kernel::pairing::Orders;
use crate::method::dense::kernel::tiles::Tiler;
use crate::method::dense::kernel::transpose::into_lanes;
use crate::method::dense::stage::route::Route;
use crate::method::dense::stage::scratch::Scratch;
use crate::method::dense::state::mirror::Reversals;
use crate::method::dense::store::packed::{PackedDraft, Runs};
use crate::method::dense::store::pager::Pager;
use pulp::Arch;
use std::sync::Mutex;

pub(super) struct Shared<'a> {
    pub context: &'a Context,
    pub pager: &'a Pager<'a>,
    pub gauge: &'a Gauge<'a>,
    pub most_lanes: usize,
    /// The bytes of each thread's scratch.
    pub scratch_bytes: usize,
    /// The scratch of the few jobs that need more, which take turns.
    pub scratch: Mutex<Scratch>,
    /// A job that needs more bytes than these is *huge*, and gives them back at once. Its passive
    /// cells are all ends.
    pub huge_bytes: usize,
    /// Whether each job checks its sums.
    pub audited: bool,
    /// Whether a key may have several blocks, with different scores.
    pub is_scored: bool,
    /// A block with a greater score is dropped.
    pub most_score: i64,
}

#[derive(Default)]
pub(super) struct HalfWorker {
    pub scratch: Scratch,
    pub route: Route,
    pub tiler: Tiler,
    pub rows: LaneRows,
    pub orders: Orders,
    pub drafts: [PackedDraft; MOST_NARROW_LANES],
    /// The bytes claimed for the drafts.
    pub drafts_claimed: usize,
    /// For each half, since each has tables of its own.
    pub reversals: [Reversals; 2],
    pub additions: u64,
    /// The most bytes of scratch that it has asked for.
    pub most_bytes: usize,
    /// The counts in the blocks that it has stored.
    pub counts: u64,
}

impl HalfWorker {
    pub fn new(context: &Context) -> Self {
        let mut worker = Self::default();
        worker.tiler.cancel = context.cancel.clone();
        worker
    }
}

impl<'a> Shared<'a> {
    pub fn budget(&self) -> &'a Budget {
        self.pager.budget()
    }

    /// The lanes for so many jobs or terms, each with so many words of scratch. An empty lane costs
    /// nothing but room in the cache, so a last few still run together.
    pub fn lanes(&self, waiting: usize, word_bytes: usize, words: usize) -> usize {
        lanes(waiting.next_power_of_two(), word_bytes, words, self.scratch_bytes)
            .min(self.most_lanes)
    }

    /// Lends `work` so many bytes of scratch: a thread's `own`, if that is enough.
    pub fn with_scratch<T>(
        &self,
        own: &mut Scratch,
        bytes: usize,
        work: impl FnOnce(&mut [u8]) -> Result<T>,
    ) -> Result<T> {
        let is_large = bytes > self.scratch_bytes;
        let mut shared = is_large.then(|| self.scratch.lock().expect("no thread panicked"));
        let scratch = shared.as_deref_mut().unwrap_or(own);
        if bytes > scratch.claimed() {
            self.pager.shed(bytes - scratch.claimed());
            self.pager.make_room(|budget| scratch.claim(bytes, budget))?;
        }
        let outcome = scratch.get(bytes, self.scratch_bytes, self.budget()).and_then(work);
        if bytes > self.huge_bytes {
            scratch.free(self.budget());
        }
        outcome
    }
}

/// One run for each lane, on its way between a packed block and scratch.
pub(super) struct LaneRows {
    /// A row of zeros, and then room for a vector of rows.
    words: Box<[PackingRow<u64>; VECTOR_BYTES / 8 + 1]>,
    spare: Vec<u16>,
}

impl Default for LaneRows {
    fn default() -> Self {
        Self { words: Box::new([[0; _]; _]), spare: Vec::new() }
    }
}

impl LaneRows {
    #[inline]
    pub fn of<W: Word, const L: usize>(&mut self) -> &mut [PackingRow<W>; L] {
        Self::cast(&mut self.words[1..])
    }

    #[inline]
    fn cast<W: Word, const L: usize>(words: &mut [PackingRow<u64>]) -> &mut [PackingRow<W>; L] {
        let words: &mut [W] = bytemuck::cast_slice_mut(words.as_flattened_mut());
        words.as_chunks_mut().0.first_chunk_mut().expect("there is a row for every lane")
    }

    /// Unpacks the next run of one block, which has so many counts, unless they are all 0.
    #[inline]
    pub fn next<W: Word>(&mut self, arch: Arch, runs: &mut Runs, counts: usize) -> Option<&[W]> {
        let [row] = Self::cast::<W, 1>(&mut self.words[1..]);
        runs.next(arch, row, counts, &mut self.spare).then_some(&row[..counts])
    }

    /// Unpacks the next runs of each lane's block into `vectors`, and says whether any is not zero.
    /// Lanes without a block become 0. If `vectors` are `blank` already, zeros are not written.
    #[inline]
    pub fn load<W: Word, const L: usize>(
        &mut self,
        arch: Arch,
        blocks: &mut [Option<Runs>; L],
        vectors: &mut [[W; L]],
        blank: bool,
    ) -> bool {
        let mut any = false;
        for run in vectors.chunks_mut(RUN) {
            any |= self.load_run(arch, blocks, run, blank);
        }
        any
    }

    #[inline]
    fn load_run<W: Word, const L: usize>(
        &mut self,
        arch: Arch,
        blocks: &mut [Option<Runs>; L],
        vectors: &mut [[W; L]],
        blank: bool,
    ) -> bool {
        let (zeros, rows) = self.words.split_at_mut(1);
        let mut parts = [bytemuck::cast_slice(&zeros[0]); L];
        let mut any = false;
        for ((part, row), runs) in parts.iter_mut().zip(Self::cast::<W, L>(rows)).zip(blocks) {
            if let Some(runs) = runs
                && runs.next(arch, row, vectors.len(), &mut self.spare)
            {
                *part = row;
                any = true;
            }
        }
        if any {
            vectorised(
                arch,
                #[inline(always)]
                |arch| into_lanes(arch, parts, vectors),
            );
        } else if !blank {
            vectors.as_flattened_mut().fill(W::zeroed());
        }
        any
    }
}
