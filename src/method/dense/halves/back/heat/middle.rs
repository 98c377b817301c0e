//! The completions in the middle: the pairing with the other half, without its products.

use crate::Result;
use crate::arith::weight::{Plain32, Weight};
use crate::method::dense::halves::couple::{Couple, completing_length, in_lanes, lane_blocks};
use crate::method::dense::halves::filing::Filing;
use crate::method::dense::halves::worker::{HalfWorker, Shared};
use crate::method::dense::kernel::lanes::JobSet;
use crate::method::dense::kernel::narrow::Residue64;
use crate::method::dense::kernel::packing::RUN;
use crate::method::dense::kernel::pairing::{Pairing, length};
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::state::matching::size;
use crate::method::dense::store::packed::{Open, PackedWriter, Runs};
use pulp::Arch;

/// One thread at work on the couples of some open buckets.
pub(super) struct MiddleCompleter<'a, 'p> {
    pub shared: &'a Shared<'p>,
    pub arch: Arch,
    pub prime: u64,
    /// The last stage of the half that is to go back.
    pub last: &'a StageShape,
    /// The buckets of the other half, and of that one.
    pub opened: [&'a Open<'p>; 2],
    pub filing: &'a Filing,
    pub worker: &'a mut HalfWorker,
    pub writer: &'a mut PackedWriter<'p>,
}

impl MiddleCompleter<'_, '_> {
    /// Weighs and stores the completions of some couples, of which those that can run side by side
    /// lie together.
    pub fn complete(&mut self, couples: &[Couple]) -> Result<()> {
        let shared = self.shared;
        let residues = Residue64(self.prime);
        for alike in couples.chunk_by(|a, b| (a.order, a.word_bytes) == (b.order, b.word_bytes)) {
            let Couple { pairs, word_bytes, .. } = alike[0];
            let lanes =
                |couples| shared.lanes(couples, word_bytes.into(), completing_length(pairs.into()));
            for couples in alike.chunks(lanes(alike.len())) {
                in_lanes!(self.draft(couples), word_bytes, residues, lanes(couples.len()))?;
                self.store(couples)?;
            }
        }
        self.worker.additions += couples.iter().map(Couple::additions).sum::<usize>() as u64;
        self.worker.claim_drafts(shared.pager)
    }

    /// Leaves each couple's completions in the draft of its lane, and adds their tours to the sums.
    fn draft<A: Weight, const L: usize>(&mut self, weight: A, couples: &[Couple]) -> Result<()> {
        let arch = self.arch;
        let pairs = usize::from(couples[0].pairs);
        let mut others = lane_blocks::<L>(couples, self.opened, 0);
        let counts = lane_blocks::<L>(couples, self.opened, 1);
        let is_reached = reached_runs(lane_blocks::<L>(couples, self.opened, 1), size(pairs));
        let is_needed = |start: usize, length: usize| {
            is_reached[start / RUN..(start + length).div_ceil(RUN)].contains(&true)
        };
        let HalfWorker { scratch, tiler, rows, orders, weigher, drafts, .. } = self.worker;
        let bytes = completing_length(pairs) * size_of::<[A::Word; L]>();
        let weighed = self.shared.with_scratch(scratch, bytes, |scratch| {
            let scratch: &mut [[A::Word; L]] = bytemuck::cast_slice_mut(scratch).as_chunks_mut().0;
            let (scratch, completions) =
                scratch[..completing_length(pairs)].split_at_mut(length(pairs));
            rows.load(arch, &mut others, &mut scratch[..size(pairs)], false);
            tiler.zeros.track(0);
            let mut pairing = Pairing { arch, weight, tiler, orders, scratch, sums: [0; L] };
            pairing.completions(pairs, &couples[0].order.ends(pairs), &is_needed, completions);
            tiler.proceed()?;
            let weighed = weigher.weigh(arch, rows, counts, completions, self.prime);
            let drafts = &mut drafts[..couples.len()];
            let lanes: JobSet = (1 << couples.len()) - 1;
            for draft in drafts.iter_mut() {
                draft.begin();
            }
            for run in completions.chunks(RUN) {
                rows.pack(arch, run.len(), |x| run[x], lanes, drafts);
            }
            Ok(weighed)
        })?;
        let passive = self.last.passive_after();
        for (couple, weighed) in couples.iter().zip(weighed) {
            let key = couple.records_in(self.opened, 1)[0].key;
            let image = self.last.image(key);
            self.worker.weigher.sums.add(key, weighed.tours);
            // A job that is its own mirror image has made the image too.
            if key & passive != image & passive {
                self.worker.weigher.sums.add(image, weighed.tours);
            }
        }
        Ok(())
    }

    fn store(&mut self, couples: &[Couple]) -> Result<()> {
        for (lane, couple) in couples.iter().enumerate() {
            let key = couple.records_in(self.opened, 1)[0].key;
            let draft = &mut self.worker.drafts[lane];
            if draft.widest > 0 {
                self.writer.put(self.filing.bucket(key), key, 0, draft)?;
            }
        }
        Ok(())
    }
}

/// For each run of some blocks of this length, whether any has a count there.
fn reached_runs<const L: usize>(blocks: [Option<Runs>; L], length: usize) -> Vec<bool> {
    let mut is_reached = vec![false; length.div_ceil(RUN)];
    let mut spare = Vec::new();
    for mut runs in blocks.into_iter().flatten() {
        for is_reached in &mut is_reached {
            *is_reached |= runs.skip(length.min(RUN), &mut spare);
        }
    }
    is_reached
}
