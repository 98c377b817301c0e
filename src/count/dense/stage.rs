//! One stage: its jobs are sorted into batches, and the threads take the batches, largest first.

use super::blocks::Pool;
use super::course::Course;
use super::jobs::{Bucket, Job, Jobs};
use super::pattern::Pattern;
use super::plan::{Ends, Plan};
use super::ring::Ring;
use super::schedule::Shape;
use super::worker::{Tally, Worker};
use crate::{Options, Result};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Mutex;

/// The most jobs in a batch, and the most lanes in a vector.
pub(super) const MOST_LANES: usize = 8;
/// The longest vector. A longer one would push more of a job out of the cache than it saves.
pub(super) const VECTOR_BYTES: usize = 32;

/// What the threads share during a stage.
pub(super) struct Task<'a> {
    pub course: &'a Course<'a>,
    pub stage: usize,
    pub ring: Ring,
    pub pool: &'a Pool,
    /// The bytes of scratch that a thread may fill with more than one lane.
    pub scratch_bytes: usize,
}

/// Jobs of one class do the same operations on blocks of the same sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Class {
    /// The passive ends, most first.
    pub ends: Reverse<usize>,
    /// Their stage slots, once each has slid down as far as it can without passing an active cell.
    pub places: Pattern,
    pub weight: i32,
}

impl Class {
    pub fn of(shape: &Shape, job: Pattern) -> Self {
        let (mut places, mut vacant) = (Pattern::default(), 0);
        for (_, &slot) in shape.slots_before.iter().enumerate().filter(|&(i, _)| job.degree(i) == 1)
        {
            let after_active = (shape.active.0 & ((1 << (2 * slot)) - 1))
                .checked_ilog2()
                .map_or(0, |bit| bit as usize / 2 + 1);
            vacant = after_active.max(vacant);
            places = places.with(vacant, 1);
            vacant += 1;
        }
        Self { ends: Reverse(job.ends()), places, weight: shape.before.weigh(job) }
    }
}

/// Jobs of one class that run side by side. Each limb of each job has a lane, in as many rounds
/// as that takes.
pub(super) struct Batch<'a> {
    pub class: Class,
    pub plan: &'a Plan,
    /// Where the blocks with each number of active ends begin in scratch, and last its length.
    pub layout: Vec<usize>,
    pub lanes: usize,
    pub jobs: Vec<Job<'a>>,
}

impl<'a> Task<'a> {
    pub fn shape(&self) -> &'a Shape {
        self.course.schedule.shape(self.stage)
    }

    /// Runs the jobs, and returns their results grouped for the next stage.
    pub fn run(
        &self,
        mut jobs: Jobs,
        workers: &mut [Worker],
        options: &Options,
        interruptible: bool,
    ) -> Result<(Jobs, Tally)> {
        let alone = workers.len() == 1 || jobs.blocks() < 1000;
        let (shape, passive) = (self.shape(), self.shape().passive());
        let classify =
            |bucket| Bucket::jobs(bucket, passive).map(|job| (Class::of(shape, job.0), job));
        let order = |(class, job): &(Class, Job)| Reverse((*class, job.0));
        let sorted = match alone {
            true => {
                let mut jobs: Vec<_> = jobs.buckets.iter_mut().flat_map(classify).collect();
                jobs.sort_unstable_by_key(order);
                jobs
            }
            false => options.pool()?.install(|| {
                let mut jobs: Vec<_> =
                    jobs.buckets.par_iter_mut().flat_map_iter(classify).collect();
                jobs.par_sort_unstable_by_key(order);
                jobs
            }),
        };
        let queue = Mutex::new(sorted);
        // The largest batch always goes to the same worker, so only one needs scratch for it.
        let largest = Mutex::new(self.next_batch(&queue));
        let work = |(i, worker): (usize, &mut Worker)| -> Result<()> {
            let mut first =
                if i == 0 { largest.lock().expect("no thread panicked").take() } else { None };
            while let Some(batch) = first.take().or_else(|| self.next_batch(&queue)) {
                let done = if interruptible { options.proceed() } else { Ok(()) }
                    .and_then(|()| worker.run(self, batch));
                done.inspect_err(|_| queue.lock().expect("no thread panicked").clear())?;
            }
            Ok(())
        };
        match alone {
            true => work((0, &mut workers[0]))?,
            false => options.pool()?.install(|| {
                workers.par_iter_mut().enumerate().with_max_len(1).try_for_each(work)
            })?,
        }
        drop((largest, queue));
        jobs.buckets.clear();
        let (mut results, mut tally) = (Jobs::default(), Tally::default());
        for worker in workers {
            let (jobs, own) = worker.finish();
            results.merge(jobs);
            tally.add(own);
        }
        Ok((results, tally))
    }

    fn next_batch<'b>(&'b self, queue: &Mutex<Vec<(Class, Job<'b>)>>) -> Option<Batch<'b>> {
        loop {
            let class = queue.lock().expect("no thread panicked").last()?.0;
            // Making a plan takes a while, so it is not done under the lock.
            let Reverse(ends) = class.ends;
            let plan = self.course.plan(
                self.course.schedule.stages[self.stage].shape,
                class.weight,
                Ends::of(ends),
            );
            let layout = plan.layout(|active| self.course.pairs(ends + active));
            let mut queue = queue.lock().expect("no thread panicked");
            let alike =
                queue.iter().rev().take(MOST_LANES).take_while(|job| job.0 == class).count();
            if alike > 0 {
                let planes = self.pool.planes();
                let lanes = self.lanes(alike * planes, layout[layout.len() - 1]);
                let rest = queue.len() - alike.min(lanes / num_integer::gcd(lanes, planes));
                let jobs = queue.drain(rest..).map(|(_, job)| job).collect();
                return Some(Batch { class, plan, layout, lanes, jobs });
            }
        }
    }

    /// How many lanes to use when `wanted` could be filled and each takes this many words.
    fn lanes(&self, wanted: usize, words: usize) -> usize {
        let lane_bytes = words.saturating_mul(self.pool.word_bytes()).max(1);
        let widest = self.course.tuning.most_lanes.min(VECTOR_BYTES / self.pool.word_bytes());
        let most = (self.scratch_bytes / lane_bytes).clamp(1, widest);
        (1 << most.ilog2()).min(1 << (wanted + wanted / 3).ilog2())
    }
}
