//! What a thread keeps from batch to batch, and what all threads share.

use super::filing::BUCKETS;
use super::rows::LaneRows;
use super::weigh::Weigher;
use crate::Result;
use crate::base::{Budget, Context};
use crate::method::dense::gauge::Gauge;
use crate::method::dense::kernel::lanes::{MOST_NARROW_LANES, lanes};
use crate::method::dense::kernel::pairing::Orders;
use crate::method::dense::kernel::tiles::Tiler;
use crate::method::dense::stage::route::Route;
use crate::method::dense::stage::scratch::Scratch;
use crate::method::dense::state::mirror::Reversals;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::packed::{PackedBucket, PackedDraft, PackedWriter};
use crate::method::dense::store::pager::{Pager, Rank};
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
    /// If there is one, counts that outgrow a word of 4 bytes are taken modulo it.
    pub prime: Option<u64>,
}

#[derive(Default)]
pub(super) struct HalfWorker {
    pub scratch: Scratch,
    pub route: Route,
    pub tiler: Tiler,
    pub rows: LaneRows,
    pub orders: Orders,
    pub weigher: Weigher,
    pub drafts: [PackedDraft; MOST_NARROW_LANES],
    /// The bytes claimed for the drafts.
    drafts_claimed: usize,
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

    /// Charges the budget for what its drafts have grown by.
    pub fn claim_drafts(&mut self, pager: &Pager) -> Result<()> {
        let bytes = self.drafts.iter().map(PackedDraft::bytes).sum();
        pager.make_room(|budget| budget.raise(&mut self.drafts_claimed, bytes))
    }
}

impl<'a> Shared<'a> {
    pub fn budget(&self) -> &'a Budget {
        self.pager.budget()
    }

    /// The state before the first stage: there is one way to do nothing.
    pub fn start(&self, arch: Arch) -> Result<Vec<PackedBucket<'a>>> {
        let mut draft = PackedDraft::default();
        draft.begin();
        draft.push::<u16>(arch, &mut [1; _], 1);
        let mut writer = PackedWriter::new(self.pager, BUCKETS, Rank::Passing);
        writer.put(0, Pattern::default(), 0, &mut draft)?;
        Ok(PackedWriter::finish(vec![writer]))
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
