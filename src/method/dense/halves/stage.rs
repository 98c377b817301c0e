//! One stage of a half, from packed buckets to packed buckets, in the narrowest words that serve.

use super::filing::Filing;
use super::filter::SliceFilter;
use super::limits::too_long;
use super::round::{HalfRound, RoundInput, Weighing};
use super::weigh::KeptCounts;
use super::worker::{HalfWorker, Shared};
use crate::Result;
use crate::method::dense::gauge::apportion;
use crate::method::dense::kernel::lanes::JobSet;
use crate::method::dense::kernel::narrow;
use crate::method::dense::kernel::tiles::TILE;
use crate::method::dense::schedule::class::Class;
use crate::method::dense::schedule::plan::{NodeRole, Plan};
use crate::method::dense::schedule::potential::Potential;
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::stage::batch::Batch;
use crate::method::dense::stage::program::Program;
use crate::method::dense::stage::queue::share_out;
use crate::method::dense::stage::route::Route;
use crate::method::dense::state::matching::size;
use crate::method::dense::state::mirror::Reversal;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::packed::{Open, PackedBucket, PackedWriter, Record};
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

/// For the progress, a block is as much work as so many counts, beyond its own.
const BLOCK_COUNTS: usize = 64;

pub(super) struct HalfStage<'a, 'p> {
    pub shared: &'a Shared<'p>,
    pub setup: &'a SweepSetup<'a>,
    pub potential: &'a Potential,
    /// Which half it belongs to, and its place in that schedule.
    pub half: usize,
    pub index: usize,
    /// The slice's filters.
    pub before: Option<&'a SliceFilter>,
    pub after: Option<&'a SliceFilter>,
    pub filing: &'a Filing,
    /// On the way back, the counts of the states whose completions it is to find.
    pub counts: Option<&'a KeptCounts<'p>>,
}

/// A job in an open bucket.
#[derive(Default)]
struct PackedJob {
    passive: Pattern,
    /// The [base](Potential::base) of its blocks.
    base: i32,
    /// Its places among the bucket's records.
    records: Range<usize>,
    /// The bits of its largest count.
    widest: u8,
}

/// A batch keeps its bucket open.
type PackedBatch<'a, 'p> = (Arc<Open<'p>>, Batch<'a, PackedJob>);

impl<'a, 'p> HalfStage<'a, 'p> {
    /// Runs the jobs in `buckets`. Each worker puts its results in its own writer, and tells the gauge
    /// how many of the buckets' digits it has got through.
    pub fn run(
        &self,
        mut buckets: Vec<PackedBucket<'p>>,
        workers: &mut [HalfWorker],
        writers: &mut [PackedWriter<'p>],
    ) -> Result<()> {
        buckets.retain(|bucket| !bucket.streams.is_empty());
        buckets.sort_by_key(|bucket| bucket.ends);
        let mut pairs: Vec<_> = workers.iter_mut().zip(writers).collect();
        let open = |bucket: PackedBucket<'p>| {
            Ok(apportion(bucket.length() as f64, self.batches(bucket)?, work))
        };
        let Shared { context, pager, gauge, .. } = self.shared;
        share_out(context, &mut pairs, buckets, &open, &|(worker, writer), (digits, batch)| {
            context.proceed()?;
            self.run_batch(batch, worker, writer)?;
            gauge.did(digits);
            worker.claim_drafts(pager)
        })
    }

    /// The length of a class's scratch, and where it has room for an audit.
    fn scratch(&self, class: Class, plan: &Plan, layout: &[usize]) -> (usize, Option<usize>) {
        let end = layout[layout.len() - 1];
        if !self.shared.audited {
            return (end, None);
        }
        let active_ends = plan.places.iter().rposition(|&places| places > 0).unwrap_or(0);
        // A join makes a block with one pair less than its source.
        let joined_pairs = ((class.ends.0 + active_ends) / 2).saturating_sub(1);
        let audit_at = end.next_multiple_of(TILE);
        (audit_at + size(joined_pairs), Some(audit_at))
    }

    /// The word to try first for a batch that begins with this job.
    fn word_bytes(&self, job: &PackedJob) -> usize {
        narrow::word_bytes(u32::from(job.widest + self.setup.tuning.spare_bits))
    }

    fn batches(&self, bucket: PackedBucket<'p>) -> Result<Vec<PackedBatch<'a, 'p>>> {
        let shape = self.setup.schedule.shape(self.index);
        let passive = shape.passive();
        let is_wanted = |key| self.before.is_none_or(|filter| filter.keeps(key));
        let mut open = bucket.open(self.shared.pager, is_wanted)?;
        let base = |record: &Record| self.potential.base(record.key, record.score);
        open.records.sort_unstable_by_key(|record| record.key & passive);
        if self.shared.is_scored {
            for records in open.records.chunk_by_mut(|a, b| a.key & passive == b.key & passive) {
                records.sort_by_cached_key(base);
            }
        }
        let job = |record: &Record| (record.key & passive, base(record));
        let mut jobs = Vec::new();
        let mut start = 0;
        for records in open.records.chunk_by(|a, b| job(a) == job(b)) {
            let (passive, base) = job(&records[0]);
            let job = PackedJob {
                passive,
                base,
                records: start..start + records.len(),
                widest: records.iter().map(|record| record.widest).max().unwrap_or(0),
            };
            start = job.records.end;
            jobs.push((Class::of(shape, job.passive), job));
        }
        // Jobs that need the same word lie together, the widest first.
        jobs.sort_unstable_by_key(|(class, job)| (*class, Reverse(job.widest), job.passive));
        let open = Arc::new(open);
        let mut batches = Vec::new();
        for alike in jobs.chunk_by_mut(|a, b| a.0 == b.0).rev() {
            let cut = Batch::cut(self.setup, self.index, alike, |waiting, plan, layout| {
                let (class, first) = &waiting[0];
                let (length, _) = self.scratch(*class, plan, layout);
                let lanes = self.shared.lanes(waiting.len(), self.word_bytes(first), length);
                (lanes, lanes)
            });
            batches.extend(cut.into_iter().map(|batch| (open.clone(), batch)));
        }
        Ok(batches)
    }

    /// Finds the nodes that a batch needs. Returns the blocks that it reads, in the order of theirs.
    fn route(&self, open: &Open, batch: &Batch<PackedJob>, route: &mut Route) -> Vec<RoundInput> {
        let shape = self.setup.schedule.shape(self.index);
        route.begin(shape, batch.plan, batch.jobs.iter().map(|job| job.passive));
        let mut inputs = Vec::new();
        for (job, PackedJob { passive, records, .. }) in batch.jobs.iter().enumerate() {
            for &record in &open.records[records.clone()] {
                let node = route.enter(batch.plan, job, record.key.except(*passive));
                inputs.extend(node.map(|node| RoundInput { node, job: job as u8, record }));
            }
        }
        inputs.sort_unstable_by_key(|input| input.node);
        let is_wanted = |key| {
            self.after.is_none_or(|filter| filter.keeps(key))
                && self.counts.is_none_or(|counts| counts.find(key).is_some())
        };
        let is_choosy = self.after.is_some() || self.counts.is_some();
        route.mark(self.setup, self.index, batch.plan, is_choosy.then_some(is_wanted));
        inputs
    }

    /// Runs a batch in its first word, and then in each wider one for the results that overflowed.
    fn run_batch(
        &self,
        (open, batch): PackedBatch<'a, 'p>,
        worker: &mut HalfWorker,
        writer: &mut PackedWriter<'p>,
    ) -> Result<()> {
        let Self { shared, setup, filing, .. } = *self;
        let Batch { class, plan, ref layout, .. } = batch;
        let HalfWorker { route, tiler, rows, drafts, reversals, counts, weigher, .. } = worker;
        let inputs = self.route(&open, &batch, route);
        let images = setup.schedule.shape(self.index).images_after();
        let run_ends = images.map(Reversal::run_ends).unwrap_or_default();
        let (length, audit_at) = self.scratch(class, plan, layout);
        let bases = Vec::from_iter(batch.jobs.iter().map(|job| job.base));
        let next = setup.passive_after(self.index).unwrap_or_default();
        let first_word_bytes = self.word_bytes(&batch.jobs[0]);
        let mut word_bytes = first_word_bytes;
        while let mut waiting @ 1.. = unfinished(plan, route) {
            if word_bytes > size_of::<u64>() {
                return Err(too_long());
            }
            if word_bytes > first_word_bytes {
                route.narrow(plan);
            }
            // A wider word has fewer lanes, so the jobs may take several rounds.
            while waiting != 0 {
                let first = waiting.trailing_zeros() as usize;
                let span = (waiting >> first).ilog2() as usize + 1;
                let lanes = shared.lanes(span, word_bytes, length);
                let jobs = waiting & (((1u32 << lanes) - 1) << first) as JobSet;
                waiting ^= jobs;
                let live = &route.live;
                let is_read = |it: &&RoundInput| (live[it.node as usize] & jobs) >> it.job & 1 == 1;
                let round = HalfRound {
                    program: &Program { setup, plan, class, layout, live, jobs, audit_at },
                    first,
                    open: &open,
                    inputs: &inputs.iter().filter(is_read).copied().collect::<Vec<_>>(),
                    passive: &route.passive,
                    potential: self.potential,
                    bases: &bases,
                    most_score: shared.most_score,
                    kept: &mut route.kept,
                    run_ends: &run_ends,
                    reversals: &mut reversals[self.half],
                    rows,
                    drafts,
                    filing,
                    writer,
                    pager: shared.pager,
                    counts,
                    prime: shared.prime,
                    weighing: self.counts.map(|counts| Weighing { counts, weigher, next }),
                };
                let bytes = length.saturating_mul(lanes * word_bytes);
                worker.most_bytes = worker.most_bytes.max(bytes);
                worker.additions += shared.with_scratch(&mut worker.scratch, bytes, |scratch| {
                    tiler.zeros.track(if setup.tuning.skip_zeros { length } else { 0 });
                    round.run(word_bytes, lanes, tiler, scratch)
                })?;
            }
            word_bytes *= 2;
        }
        Ok(())
    }
}

/// What a batch has to do, in counts.
fn work((open, batch): &PackedBatch) -> usize {
    let records = batch.jobs.iter().flat_map(|job| &open.records[job.records.clone()]);
    records.map(|record| size(record.key.ends() / 2) + BLOCK_COUNTS).sum()
}

/// The jobs that have a result which is wanted and has not been stored.
fn unfinished(plan: &Plan, route: &Route) -> JobSet {
    let nodes = plan.nodes.iter().zip(&route.kept);
    let outputs = nodes.filter(|(node, _)| matches!(node.role, NodeRole::Output(..)));
    outputs.fold(0, |jobs, (_, [own, turned])| jobs | own | turned)
}
