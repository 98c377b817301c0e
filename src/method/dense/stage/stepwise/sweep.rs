//! One stage. The threads share out its jobs.

use super::blocks::{BlockHandle, BlockList, BlockMap, block_length};
use super::kept::{KeptState, Stepwise, keep};
use super::step::{JobStepper, Keyed};
use crate::Result;
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::stage::queue::share_out;
use crate::method::dense::state::mirror::Reversals;
use crate::method::dense::state::pattern::Pattern;
use rayon::prelude::*;
use std::sync::atomic::Ordering::Relaxed;

/// What a thread keeps from job to job.
struct StepwiseWorker<'a> {
    stepper: JobStepper<'a>,
    reversals: Reversals,
    results: Vec<BlockMap<'a>>,
}

impl<'a> Stepwise<'a> {
    /// The counts after a stage. If it is mirrored, only one job of each two images is run.
    pub fn forth(&'a self, shape: &'a StageShape, before: &KeptState) -> Result<KeptState<'a>> {
        let passive = shape.passive();
        let image = |job: Pattern| shape.mirror.as_ref().map_or(job, |[map, _]| job.spread(map));
        let mut handles = before.handles(|key| key & passive <= image(key & passive));
        let mut account = self.budget.account();
        account.add(size_of_val(&*handles))?;
        let job_of = |handle: &BlockHandle| handle.key & passive;
        self.context.pool()?.install(|| handles.par_sort_unstable_by_key(job_of));
        let mut jobs: Vec<_> = handles.chunk_by(|a, b| job_of(a) == job_of(b)).collect();
        // The more passive ends a job has, the larger it is.
        jobs.sort_by_cached_key(|job| job_of(&job[0]).ends());

        let worker = |_| StepwiseWorker {
            stepper: JobStepper::new(self),
            reversals: Reversals::default(),
            results: Vec::new(),
        };
        let threads = self.context.thread_count().min(jobs.len()).max(1);
        let mut workers: Vec<_> = (0..threads).map(worker).collect();
        let run = |worker: &mut StepwiseWorker<'a>, job| self.job(shape, before, worker, job);
        share_out(self.context, &mut workers, jobs, &|job| Ok(vec![job]), &run)?;
        self.additions.fetch_add(workers.iter().map(|it| it.stepper.additions).sum(), Relaxed);
        let passive = passive.spread(&shape.slots_before).pick(&shape.slots_after);
        let jobs = workers.into_iter().flat_map(|worker| worker.results).collect();
        Ok(KeptState::of_jobs(passive, jobs, shape.images_after()))
    }

    /// Takes the blocks of one job through every step.
    fn job(
        &'a self,
        shape: &StageShape,
        before: &KeptState,
        StepwiseWorker { stepper, reversals, results }: &mut StepwiseWorker<'a>,
        handles: &[BlockHandle],
    ) -> Result<()> {
        // A step sorts a copy of the list of its blocks.
        let mut account = self.budget.account();
        account.add(2 * handles.len() * size_of::<Keyed>())?;
        let mut held = Vec::new();
        // Some blocks have to be made from their mirror images.
        let mut turned = BlockList::new(self.budget);
        for handle in handles {
            let slots = &shape.slots_before;
            let key = if is_identity(slots) { handle.key } else { handle.key.spread(slots) };
            if handle.is_image {
                let ranks = before.mirrored_ranks(handle.key, self, reversals)?;
                let words = stepper.words.get(block_length(key))?;
                handle.block().unpack(Some(ranks), words);
                keep(&mut turned, key, words)?;
            } else {
                held.push((key, handle.block()));
            }
        }
        held.extend(turned.blocks());
        let mut counts = stepper.forth(&shape.steps[0], held)?;
        drop(turned);
        for step in &shape.steps[1..] {
            counts = stepper.forth(step, counts.blocks())?;
        }
        let slots = &shape.slots_after;
        results.push(counts.indexed(&|key| if is_identity(slots) { key } else { key.pick(slots) }));
        stepper.words.shrink();
        Ok(())
    }
}

/// Whether some ascending slots are all in their own places, as in a stage that only decides edges.
fn is_identity(slots: &[u8]) -> bool {
    slots.last().is_none_or(|&last| usize::from(last) + 1 == slots.len())
}
