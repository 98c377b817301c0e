//! The completions in the middle: the pairing with the other half, without its products.

use crate::Result;
use crate::arith::weight::{Plain32, Weight};
use crate::method::dense::halves::couple::Couple;
use crate::method::dense::halves::filing::Filing;
use crate::method::dense::halves::worker::{HalfWorker, Shared};
use crate::method::dense::kernel::lanes::JobSet;
use crate::method::dense::kernel::narrow::Residue64;
use crate::method::dense::kernel::packing::RUN;
use crate::method::dense::kernel::pairing::{Pairing, length};
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::state::matching::size;
use crate::method::dense::store::packed::{Open, PackedWriter, Record, Runs};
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

impl<'a> MiddleCompleter<'a, '_> {
    /// Weighs and stores the completions of some couples, of which those that can run side by side
    /// lie together.
    pub fn complete(&mut self, couples: &[Couple]) -> Result<()> {
        let shared = self.shared;
        let residues = Residue64(self.prime);
        for alike in couples.chunk_by(|a, b| (a.order, a.word_bytes) == (b.order, b.word_bytes)) {
            let Couple { pairs, word_bytes, .. } = alike[0];
            let lanes = |couples| shared.lanes(couples, word_bytes.into(), words(pairs.into()));
            for couples in alike.chunks(lanes(alike.len())) {
                match (word_bytes, lanes(couples.len())) {
                    (4, 1) => self.in_lanes::<_, 1>(Plain32, couples),
                    (4, 2) => self.in_lanes::<_, 2>(Plain32, couples),
                    (4, 4) => self.in_lanes::<_, 4>(Plain32, couples),
                    (4, _) => self.in_lanes::<_, 8>(Plain32, couples),
                    (_, 1) => self.in_lanes::<_, 1>(residues, couples),
                    (_, 2) => self.in_lanes::<_, 2>(residues, couples),
                    _ => self.in_lanes::<_, 4>(residues, couples),
                }?;
                self.store(couples)?;
            }
        }
        self.worker.additions += couples.iter().map(Couple::additions).sum::<usize>() as u64;
        self.worker.claim_drafts(shared.pager)
    }

    fn record(&self, couple: &Couple, half: usize) -> &'a Record {
        &self.opened[half].records[couple.records[half].start as usize]
    }

    /// One half's block of each couple, in a lane.
    fn blocks<const L: usize>(&self, couples: &[Couple], half: usize) -> [Option<Runs<'a>>; L] {
        let runs = |couple| self.opened[half].runs(self.record(couple, half));
        std::array::from_fn(|lane| couples.get(lane).map(runs))
    }

    /// Leaves each couple's completions in the draft of its lane, and adds their tours to the sums.
    fn in_lanes<A: Weight, const L: usize>(&mut self, weight: A, couples: &[Couple]) -> Result<()> {
        let arch = self.arch;
        let pairs = usize::from(couples[0].pairs);
        let mut others = self.blocks::<L>(couples, 0);
        let counts = self.blocks::<L>(couples, 1);
        let is_reached = reached_runs(self.blocks::<L>(couples, 1), size(pairs));
        let is_needed = |start: usize, length: usize| {
            is_reached[start / RUN..(start + length).div_ceil(RUN)].contains(&true)
        };
        let HalfWorker { scratch, tiler, rows, orders, weigher, drafts, .. } = self.worker;
        let bytes = words(pairs) * size_of::<[A::Word; L]>();
        let weighed = self.shared.with_scratch(scratch, bytes, |scratch| {
            let scratch: &mut [[A::Word; L]] = bytemuck::cast_slice_mut(scratch).as_chunks_mut().0;
            let (scratch, completions) = scratch[..words(pairs)].split_at_mut(length(pairs));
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
            let key = self.record(couple, 1).key;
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
            let key = self.record(couple, 1).key;
            let draft = &mut self.worker.drafts[lane];
            if draft.widest > 0 {
                self.writer.put(self.filing.bucket(key), key, 0, draft)?;
            }
        }
        Ok(())
    }
}

/// The vectors of scratch for blocks of so many pairs: those of the pairing, and the completions.
fn words(pairs: usize) -> usize {
    length(pairs) + size(pairs)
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
