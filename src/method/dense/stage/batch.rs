//! The units of work: a stage, a batch of its jobs, and one round of a batch.

use super::scratch::Scratch;
use crate::Result;
use crate::arith::weight::WeightKind;
use crate::method::dense::gauge::Gauge;
use crate::method::dense::kernel::lanes::{JobSet, MOST_LANES};
use crate::method::dense::schedule::class::Class;
use crate::method::dense::schedule::plan::Plan;
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::store::blocks::Pool;
use crate::method::dense::store::jobs::Job;
use std::ops::Range;
use std::sync::Arc;

/// What the threads share during a stage.
pub(crate) struct Stage<'a> {
    pub setup: &'a SweepSetup<'a>,
    /// Its place in the schedule.
    pub index: usize,
    pub weight_kind: WeightKind,
    pub pool: &'a Pool,
    /// The bytes of scratch that a thread may fill with more than one lane.
    pub scratch_bytes: usize,
    /// Whether it may be abandoned half done.
    pub interruptible: bool,
    /// It is told the counts that each batch makes.
    pub gauge: Option<&'a Gauge<'a>>,
    /// Whether each batch leaves a track.
    pub recorded: bool,
}

impl<'a> Stage<'a> {
    pub fn shape(&self) -> &'a StageShape {
        self.setup.schedule.shape(self.index)
    }

    /// A thread's scratch, with room for so many vectors of so many lanes.
    pub fn room<'s>(
        &self,
        scratch: &'s mut Scratch,
        vectors: usize,
        lanes: usize,
    ) -> Result<&'s mut [u8]> {
        let bytes = vectors.saturating_mul(lanes * self.pool.word_bytes());
        scratch.get(bytes, self.scratch_bytes, &self.pool.budget)
    }
}

/// Jobs of one class that run side by side, in as many rounds as that takes. `J` is a job as its
/// store has it.
pub(crate) struct Batch<'a, J = Job<'a>> {
    pub class: Class,
    pub plan: &'a Plan,
    /// Where the blocks with each number of active ends begin in scratch, and last its length.
    pub layout: Arc<[usize]>,
    pub lanes: usize,
    pub jobs: Vec<J>,
}

impl<'a, J: Default> Batch<'a, J> {
    /// Takes out some jobs of one class, in batches, of which the first comes last. `size` sees the
    /// jobs that are left, the plan and its layout. It gives the next batch's lanes and its most jobs.
    pub fn cut(
        setup: &'a SweepSetup,
        stage: usize,
        mut alike: &mut [(Class, J)],
        size: impl Fn(&[(Class, J)], &Plan, &[usize]) -> (usize, usize),
    ) -> Vec<Self> {
        let class = alike[0].0;
        let (plan, layout) = setup.plan_for(stage, class);
        let layout = Arc::from(layout);
        let mut batches = Vec::new();
        while !alike.is_empty() {
            let (lanes, most_jobs) = size(alike, plan, &layout);
            let (taken, rest) = alike.split_at_mut(most_jobs.min(alike.len()));
            let jobs = taken.iter_mut().map(|(_, job)| std::mem::take(job)).collect();
            batches.push(Self { class, plan, layout: layout.clone(), lanes, jobs });
            alike = rest;
        }
        batches.reverse();
        batches
    }
}

/// One run of a batch's plan, on some of its limbs.
pub(crate) struct Round<'a> {
    pub stage: &'a Stage<'a>,
    /// The lanes of each job.
    pub lanes: [Range<usize>; MOST_LANES],
    /// The limb in each lane.
    pub planes: [usize; MOST_LANES],
    /// The jobs that have a lane.
    pub jobs: JobSet,
}

impl<'a> Round<'a> {
    /// The round with these (job, limb) in its lanes.
    pub fn new(stage: &'a Stage, lanes: &[(usize, usize)]) -> Self {
        let of = |job: usize| {
            lanes.partition_point(|lane| lane.0 < job)..lanes.partition_point(|lane| lane.0 <= job)
        };
        Self {
            stage,
            lanes: std::array::from_fn(of),
            planes: std::array::from_fn(|lane| lanes.get(lane).map_or(0, |lane| lane.1)),
            jobs: lanes.iter().fold(0, |jobs, lane| jobs | 1 << lane.0),
        }
    }
}

/// What a stage did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StageTotals {
    /// The sum of the keys and words that were read, modulo 2^64.
    pub read: u64,
    /// The same for those written. The next stage must read as much, or a bit has flipped.
    pub written: u64,
    /// The bits set in any top limb.
    pub top_bits: u64,
    pub blocks: u64,
    pub counts: u64,
    pub additions: u64,
}

impl StageTotals {
    pub fn add(&mut self, other: Self) {
        self.read = self.read.wrapping_add(other.read);
        self.written = self.written.wrapping_add(other.written);
        self.top_bits |= other.top_bits;
        self.blocks += other.blocks;
        self.counts += other.counts;
        self.additions += other.additions;
    }
}
