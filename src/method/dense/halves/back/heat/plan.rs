//! Which states a pass keeps, and what it costs.
//!
//! The last states of a half are much the largest. So from one that is *held*, the half goes to the
//! middle and back a [group](crate::method::dense::halves::segments) at a time. The states up to
//! that one are kept, or as far as memory is short are swept again.

use crate::Result;
use crate::base::{Budget, Context, Rewind};
use crate::method::dense::cost::BASE_BYTES;
use crate::method::dense::halves::back::setup::CutProblem;
use crate::method::dense::halves::forecast::{
    HalfBytes, HalfSetup, SCRATCH_PER_JOB, StateForecast,
};
use crate::method::dense::halves::memory::{ScratchPlan, page_bytes};
use crate::method::dense::halves::run::mapped_bytes;
use crate::method::dense::halves::segments::{MOST_STAGES, SlicedHalf, most};
use crate::method::dense::halves::weigh::PRIME_BITS;
use crate::method::dense::store::pager::Pager;
use std::sync::Arc;

/// Going back through a stage takes this many times as long as going forth, and so do the completions
/// in the middle beside the pairing of a count.
pub(super) const BACK_COST: f64 = 2.0;
/// The bits that a completion has beyond a count in the middle.
const MIDDLE_BITS: f64 = 7.0;
/// Only the states that can be reached have completions. They lie in this share of the runs where the
/// counts are shortest, and in all of them once those have so many bits.
const LEAST_FILLED: f64 = 0.55;
const FILLING_BITS: f64 = 6.0;
/// A group has about so many times the bytes of a count's, and no more than this share of the room.
const GROUP_TIMES: f64 = 3.0;
const GROUP_SHARE: f64 = 0.1;
/// The bits of the covers that one prime is forecast to serve. The tours are fewer than the covers.
const COVER_BITS_PER_PRIME: f64 = 64.0;
/// Passes run side by side if together they hold no more than this. Larger ones have jobs enough
/// for all the threads.
const SIDE_BY_SIDE_BYTES: f64 = 6e8;
/// The bytes of a word of scratch on the way back.
const BACK_WORD_BYTES: f64 = 8.0;

pub(in super::super) struct HeatPlan {
    pub halves: Vec<HalfPlan>,
    /// The forecast passes, how many run at once, and the threads of each.
    pub passes: usize,
    pub at_once: usize,
    pub threads: usize,
    pub scratch: ScratchPlan,
    /// The most bytes that they hold.
    pub bytes: f64,
    /// Those of one pass on one core.
    pub seconds: f64,
}

#[derive(Clone, Copy)]
pub(in super::super) struct HalfPlan {
    /// The boundary from which it goes on in groups, and how many they are.
    pub held: usize,
    pub groups: usize,
    /// The way through the states up to that boundary.
    pub rewind: Rewind,
    bytes: f64,
}

/// The bytes of the counts at each boundary of a half.
fn count_bytes(half: &HalfSetup) -> Vec<f64> {
    half.states.iter().map(|state| state.bytes(state.width.min(PRIME_BITS.into()))).collect()
}

/// The same for their completions. The states times their counts times their completions are the
/// tours, so the completions gain the bits that the other two lose.
fn completion_bytes(half: &HalfSetup) -> Vec<f64> {
    let last = &half.states[half.setup.stages()];
    let total_bits = |state: &StateForecast| state.counts.max(1.0).log2() + state.width;
    let bytes = |state: &StateForecast| {
        let bits = last.width + MIDDLE_BITS + (total_bits(last) - total_bits(state)).max(0.0);
        let filled = LEAST_FILLED + (1.0 - LEAST_FILLED) * (state.width / FILLING_BITS).min(1.0);
        state.bytes(filled * bits.min(PRIME_BITS.into()))
    };
    half.states.iter().map(bytes).collect()
}

impl HeatPlan {
    /// The quickest that fits in a `budget`, or else the one that holds the least.
    pub fn new(problem: &CutProblem, threads: usize, budget: f64) -> Self {
        let alone = Self::one_at_a_time(problem, 1, budget);
        let at_once = threads.min(alone.passes);
        let bytes = at_once as f64 * alone.bytes;
        if at_once > 1 && bytes <= SIDE_BY_SIDE_BYTES.min(budget - BASE_BYTES) {
            return Self { at_once, bytes, ..alone };
        }
        let is_large = HalfSetup::most_counts(&problem.halves) > problem.tuning.worthwhile;
        if is_large { Self::one_at_a_time(problem, threads, budget) } else { alone }
    }

    fn one_at_a_time(problem: &CutProblem, threads: usize, budget: f64) -> Self {
        let shapes = problem.halves.iter().flat_map(|half| &half.setup.schedule.shapes);
        let most_counts = HalfSetup::most_counts(&problem.halves);
        let job_counts = most(shapes.map(|shape| shape.largest_job(true))).min(most_counts);
        let largest_job = SCRATCH_PER_JOB * BACK_WORD_BYTES * job_counts;
        let scratch = ScratchPlan::new(largest_job, threads, budget);
        let table_bytes: f64 = problem.halves.iter().map(|half| half.setup.table_bytes()).sum();
        let overhead_bytes = 2.0 * table_bytes + scratch.held_bytes + scratch.added(largest_job);
        let room = budget - BASE_BYTES - overhead_bytes;
        let halves = Vec::from_iter(
            (0..problem.halves.len()).map(|half| HalfPlan::new(problem, half, room)),
        );
        let mut seconds = 0.0;
        for (plan, half) in halves.iter().zip(&problem.halves) {
            let (kept, grouped) = half.seconds.split_at(plan.held);
            let forth = half.seconds.iter().sum::<f64>();
            seconds += f64::from(plan.rewind.sweeps) * kept.iter().sum::<f64>()
                + grouped.iter().sum::<f64>();
            // One of two halves is swept once more, to complete the other.
            seconds +=
                (halves.len() - 1) as f64 * forth + BACK_COST * (forth + half.pairing_seconds);
        }
        let bytes = overhead_bytes + most(halves.iter().map(|half| half.bytes));
        let passes = (problem.halves[0].setup.cover_bits() / COVER_BITS_PER_PRIME).ceil().max(1.0);
        Self { halves, passes: passes as usize, at_once: 1, threads, scratch, bytes, seconds }
    }

    pub fn pager<'a>(&self, budget: &Arc<Budget>, context: &'a Context) -> Result<Pager<'a>> {
        // Each state that is kept ends in pages that are not full, as each group does.
        let groups = self.halves.iter().map(|half| half.groups + half.held).sum();
        let page_bytes = page_bytes(self.bytes, groups, self.at_once * self.threads);
        let mapped_bytes = mapped_bytes(context.memory_budget() as f64, self.bytes);
        Pager::new(page_bytes, mapped_bytes, budget.clone(), context)
    }
}

impl HalfPlan {
    /// The one that holds the least, with as few sweeps as this much `room` allows.
    fn new(problem: &CutProblem, half: usize, room: f64) -> Self {
        let setup = &problem.halves[half];
        let last = setup.setup.stages();
        let counts = count_bytes(setup);
        let completions = completion_bytes(setup);
        let other_bytes =
            problem.halves.get(1 - half).map_or(0.0, |other| most(count_bytes(other)));
        let group_bytes =
            (GROUP_TIMES * problem.tuning.group_bytes).min(GROUP_SHARE * room.max(0.0));
        let numbers = 0..problem.cut.end();
        let whole = std::slice::from_ref(&numbers);
        let with_held = |held: usize| {
            // On its way a group leaves its counts behind, and on its way back it uses them up.
            let mut state = completions.clone();
            for (at, bytes) in state.iter_mut().enumerate().skip(held) {
                *bytes += counts[held + 1..=at].iter().sum::<f64>();
            }
            let bytes = HalfBytes { state, scratch: setup.bytes.scratch.clone() };
            let sliced = SlicedHalf::new(&problem.cut, half, setup, &bytes, whole, |_| 0.0);
            let segment = sliced.segment(held..last, true, group_bytes);
            let passing =
                other_bytes + most(completions[..=held].iter().copied()) + segment.bytes.largest;
            let rewind = Rewind::new(held + 1, counts[..=held].iter().sum(), room - passing);
            Self { held, groups: segment.groups, rewind, bytes: passing + rewind.bytes }
        };
        let plans = (last.saturating_sub(MOST_STAGES)..last).map(with_held);
        plans.min_by(|a, b| a.bytes.total_cmp(&b.bytes)).expect("a half has a stage")
    }
}
