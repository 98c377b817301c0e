//! One stage, forth or back. The threads share out its jobs.

use super::blocks::{BlockHandle, BlockList, BlockMap, Residues, block_length};
use super::kept::{KeptState, Stepwise};
use super::middle::{Completer, Middle};
use super::step::{JobStepper, Keyed};
use crate::Result;
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::stage::queue::share_out;
use crate::method::dense::state::pattern::Pattern;
use rayon::prelude::*;
use std::sync::atomic::Ordering::Relaxed;

/// Where the completions after a stage come from.
#[derive(Clone, Copy)]
pub(crate) enum AfterStage<'a> {
    /// It is the last stage of a half, and made these `counts`.
    Middle {
        counts: &'a KeptState<'a>,
        middle: &'a Middle<'a>,
    },
    Completions(&'a KeptState<'a>),
}

/// What a thread keeps from job to job.
struct StepwiseWorker<'a> {
    stepper: JobStepper<'a>,
    completer: Completer<'a>,
    results: Vec<BlockMap<'a>>,
    /// On the way back, the tours through each choice of each step.
    through: Vec<Vec<Residues>>,
}

/// The blocks of one passive pattern, under the keys that the stage's steps speak of.
struct JobBlocks<'k> {
    held: Vec<Keyed<'k>>,
    /// Those that had to be made from their mirror images.
    turned: BlockList<'k>,
    /// Whether it stands for its mirror image too.
    has_twin: bool,
}

impl JobBlocks<'_> {
    fn blocks(&self) -> Vec<Keyed<'_>> {
        [&self.held[..], &self.turned.blocks()].concat()
    }
}

type JobWork<'w, 'a> =
    &'w (dyn Fn(&mut StepwiseWorker<'a>, JobBlocks) -> Result<BlockMap<'a>> + Sync);

impl<'a> Stepwise<'a> {
    /// The counts after a stage.
    pub fn forth(&'a self, shape: &'a StageShape, before: &KeptState) -> Result<KeptState<'a>> {
        let workers = self.each_job(shape, before, &|worker, job| {
            let mut counts = worker.stepper.forth(&shape.steps[0], job.blocks())?;
            drop(job);
            for step in &shape.steps[1..] {
                counts = worker.stepper.forth(step, counts.blocks())?;
            }
            let slots = &shape.slots_after;
            Ok(counts.indexed(&|key| if is_identity(slots) { key } else { key.pick(slots) }))
        })?;
        let passive = shape.passive().spread(&shape.slots_before).pick(&shape.slots_after);
        let jobs = workers.into_iter().flat_map(|worker| worker.results).collect();
        Ok(KeptState::of_jobs(passive, jobs, shape.images_after()))
    }

    /// The completions before a stage that starts from these `counts`, and the tours that take each
    /// choice of each step. In a mirrored sweep, only the sums for an edge and its image are right.
    pub fn back(
        &'a self,
        shape: &'a StageShape,
        counts: &KeptState,
        after: AfterStage,
    ) -> Result<(KeptState<'a>, Vec<Vec<Residues>>)> {
        let workers =
            self.each_job(shape, counts, &|worker, job| self.job_back(shape, after, worker, job))?;
        let mut through = no_tours(shape);
        let mut jobs = Vec::new();
        for worker in workers {
            self.add_tours(&mut through, &worker.through);
            jobs.extend(worker.results);
        }
        let images = shape.mirror.as_ref().map(|[before, _]| &before[..]);
        Ok((KeptState::of_jobs(shape.passive(), jobs, images), through))
    }

    /// Goes forth to the last step, keeping the counts before each, and then back through them all.
    fn job_back(
        &'a self,
        shape: &StageShape,
        after: AfterStage,
        worker: &mut StepwiseWorker<'a>,
        job: JobBlocks,
    ) -> Result<BlockMap<'a>> {
        let StepwiseWorker { stepper, completer, .. } = worker;
        let mut levels: Vec<BlockList> = Vec::new();
        for step in &shape.steps[..shape.steps.len() - 1] {
            let counts = levels.last().map_or_else(|| job.blocks(), BlockList::blocks);
            levels.push(stepper.forth(step, counts)?);
        }
        let mut through = no_tours(shape);
        let mut later: Option<BlockMap> = None;
        for (index, step) in shape.steps.iter().enumerate().rev() {
            let mut completions = |key: Pattern, words: &mut [u64]| {
                let Some(later) = &later else {
                    return self.unpack_after(
                        after,
                        key.pick(&shape.slots_after),
                        completer,
                        words,
                    );
                };
                let Some(block) = later.get(key) else { return Ok(None) };
                block.unpack(None, words);
                Ok(Some(block.tours()))
            };
            let level = levels.pop();
            let counts = level.as_ref().map_or_else(|| job.blocks(), BlockList::blocks);
            let earlier = stepper.back(step, counts, &mut completions, &mut through[index])?;
            let renamed =
                |key: Pattern| if index > 0 { key } else { key.pick(&shape.slots_before) };
            later = Some(earlier.indexed(&renamed));
        }
        for _ in 0..1 + usize::from(job.has_twin) {
            self.add_tours(&mut worker.through, &through);
        }
        Ok(later.expect("a stage has a step"))
    }

    /// Writes the completions of a key after a stage, and returns the residues of its tours.
    fn unpack_after(
        &self,
        after: AfterStage,
        key: Pattern,
        completer: &mut Completer,
        words: &mut [u64],
    ) -> Result<Option<Residues>> {
        match after {
            AfterStage::Completions(state) => {
                state.unpack(key, self, &mut completer.reversals, words)
            }
            AfterStage::Middle { counts, middle } => {
                // The same job made the block on the way forth, so it is not a mirror image.
                let Some(counts) = counts.held(key) else { return Ok(None) };
                let has_partner = completer.complete(middle, key, Some(counts), words)?;
                Ok(has_partner.then(|| self.arithmetic.tours(counts, words)))
            }
        }
    }

    fn add_tours(&self, sums: &mut [Vec<Residues>], more: &[Vec<Residues>]) {
        for (sum, tours) in sums.iter_mut().flatten().zip(more.iter().flatten()) {
            self.arithmetic.add_residues(sum, tours);
        }
    }

    /// Hands `work` each job of a stage, or if the stage is mirrored one of each two images.
    fn each_job(
        &'a self,
        shape: &StageShape,
        before: &KeptState,
        work: JobWork<'_, 'a>,
    ) -> Result<Vec<StepwiseWorker<'a>>> {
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
            completer: Completer::new(self),
            results: Vec::new(),
            through: no_tours(shape),
        };
        let threads = self.context.thread_count().min(jobs.len()).max(1);
        let mut workers: Vec<_> = (0..threads).map(worker).collect();
        let run = |worker: &mut StepwiseWorker<'a>, handles: &[BlockHandle]| {
            // A step sorts a copy of the list of its blocks.
            let mut account = self.budget.account();
            account.add(2 * handles.len() * size_of::<Keyed>())?;
            let has_twin = image(job_of(&handles[0])) != job_of(&handles[0]);
            let mut job = JobBlocks { held: Vec::new(), turned: self.list(), has_twin };
            for handle in handles {
                let slots = &shape.slots_before;
                let key = if is_identity(slots) { handle.key } else { handle.key.spread(slots) };
                if handle.is_image {
                    let ranks =
                        before.mirrored_ranks(handle.key, self, &mut worker.completer.reversals)?;
                    let words =
                        worker.stepper.words.get(self.arithmetic.lanes() * block_length(key))?;
                    handle.block().unpack(Some(ranks), words);
                    self.keep(&mut job.turned, key, words)?;
                } else {
                    job.held.push((key, handle.block()));
                }
            }
            let result = work(worker, job)?;
            worker.results.push(result);
            worker.stepper.words.shrink();
            worker.completer.words.shrink();
            Ok(())
        };
        share_out(self.context, &mut workers, jobs, &|job| Ok(vec![job]), &run)?;
        self.additions.fetch_add(workers.iter().map(|it| it.stepper.additions).sum(), Relaxed);
        Ok(workers)
    }
}

/// Whether some ascending slots are all in their own places, as in a stage that only decides edges.
fn is_identity(slots: &[u8]) -> bool {
    slots.last().is_none_or(|&last| usize::from(last) + 1 == slots.len())
}

/// A zero for each choice of each step.
fn no_tours(shape: &StageShape) -> Vec<Vec<Residues>> {
    shape.steps.iter().map(|step| vec![Residues::default(); step.choices.len()]).collect()
}
