//! How to run a cut in the memory allowed: in how many slices, with which
//! [segments](super::segments), and how much of it on disk.
//!
//! A forecast is no bound, so a count that runs out of memory is planned anew. Its last resort is the
//! *leanest* way: one thread, and the smallest slices and groups. That way does not depend on the
//! budget. A count is accepted only if it fits with a margin, and a refusal names that memory.

use super::cut::Cut;
use super::cut::boundaries::{divide, middle_numbers, round_quantiles, within};
use super::filing::BUCKETS;
use super::forecast::{HalfBytes, HalfSetup};
use super::memory::{MemoryPlan, Resources, ScratchPlan, page_bytes};
use super::segments::{Segments, SlicedHalf, most};
use crate::base::Context;
use crate::method::dense::checkpoint::USUAL_INTERVAL;
use crate::method::dense::cost::{BASE_BYTES, GUARDED_SECONDS};
use crate::method::dense::facts::Slice;
use crate::method::dense::store::blocks::system_page_bytes;
use crate::method::dense::tuning::Tuning;
use crate::method::{Estimate, Method};
use std::cell::OnceCell;
use std::ops::Range;

/// The size of a slice is forecast from the sample of patterns, so it needs at least so many of them.
const MOST_SLICES: usize = 512;
const LEAST_SAMPLED: usize = 12;
/// The search for more slices ends when they take this much longer than the best.
const SLOWER: f64 = 1.1;
/// For a checkpoint a count is cut into up to so many slices, if it then takes at most so many times
/// as long, and so many seconds more.
const MOST_SAVES: f64 = 8.0;
const SAVING_COST: f64 = 1.2;
const SAVING_SECONDS: f64 = 60.0;
/// Of two ways that fit, the one that saves a byte may take this much longer.
const BYTE_SECONDS: f64 = 6e-9;
/// What it costs to touch a byte for the first time.
const TOUCH_SECONDS: f64 = 3e-9;
/// The share of the memory that one group may take, and that of the free disk that may be used.
const GROUP_SHARE: f64 = 0.08;
const DISK_SHARE: f64 = 0.9;
/// The share of memory and disk that is planned for after a failure with a known cause, and without.
const EXPLAINED_CAUTION: f64 = 0.98;
const UNEXPLAINED_CAUTION: f64 = 0.93;
/// What a way holds may be so many times its forecast: its overhead, the rest, and the rest with a
/// disk. On boards of 5 to 8 rows, the most that was measured in memory is 1.05 and 1.36.
const OVERHEAD_MARGIN: f64 = 1.1;
const MARGIN: f64 = 1.5;
const SPILLING_MARGIN: f64 = 1.25;
/// A group is at least so many times as large as the pages that are open for it.
const LEAST_GROUP_PAGES: usize = 8;
/// A run this long audits its jobs, and takes this much longer for it.
const AUDITED_SECONDS: f64 = 120.0;
const AUDIT_COST: f64 = 1.2;
/// A guarded run of at least so many slices counts one of them twice.
pub(super) const SEVERAL_SLICES: usize = 3;

/// One way to count some slices.
#[derive(Clone, Debug)]
pub(super) struct Slicing {
    pub slices: Vec<Range<u64>>,
    /// Those of each half.
    pub segments: Vec<Segments>,
    pub threads: usize,
    pub page_bytes: usize,
    /// The bytes of scratch that a thread may keep, and those beyond which a job is huge.
    pub scratch_bytes: usize,
    pub huge_bytes: usize,
    /// The bytes that are neither pages nor a huge job's.
    pub overhead_bytes: f64,
    pub audited: bool,
    /// Whether it is long enough to count a slice twice, and what that would add to the estimate.
    pub guarded: bool,
    pub guard_seconds: f64,
    /// What a crash can lose if each slice is saved: the bases and one slice.
    pub seconds_at_risk: f64,
    pub estimate: Estimate,
}

impl Slicing {
    pub fn rank(&self) -> (bool, f64) {
        let Estimate { fits, seconds, memory_bytes, .. } = self.estimate;
        rank(fits, seconds, memory_bytes as f64)
    }

    /// The memory in which it can be trusted to finish.
    fn safe_bytes(&self) -> u64 {
        let margin = if self.estimate.disk_bytes > 0 { SPILLING_MARGIN } else { MARGIN };
        self.with_margin(self.estimate.memory_bytes, margin)
    }

    fn with_margin(&self, bytes: u64, margin: f64) -> u64 {
        let overhead_bytes = BASE_BYTES + OVERHEAD_MARGIN * (self.overhead_bytes - BASE_BYTES);
        (overhead_bytes + margin * (bytes as f64 - self.overhead_bytes)) as u64
    }

    pub fn is_in_memory(&self) -> bool {
        self.estimate.fits && self.estimate.disk_bytes == 0
    }
}

/// Less is better: of those that fit the quickest, with a price on memory, or else the smallest.
fn rank(fits: bool, seconds: f64, memory: f64) -> (bool, f64) {
    (!fits, if fits { seconds + memory * BYTE_SECONDS } else { memory })
}

#[derive(Clone)]
pub(super) struct SlicePlanner<'a> {
    pub cut: &'a Cut,
    pub halves: &'a [HalfSetup],
    pub tuning: Tuning,
    pub context: &'a Context,
    /// Each half's forecast, until a run has measured it.
    pub bytes: Vec<HalfBytes>,
    /// The forecast seconds of the slices that a ledger holds. A count is no shorter for its guards.
    pub saved_seconds: f64,
    threads: usize,
    /// The bytes of memory and of disk to plan for.
    budget: f64,
    disk: f64,
    numbers: OnceCell<Vec<u64>>,
}

impl<'a> SlicePlanner<'a> {
    pub fn new(cut: &'a Cut, halves: &'a [HalfSetup], context: &'a Context) -> Self {
        Self {
            cut,
            halves,
            tuning: halves[0].setup.tuning,
            context,
            bytes: halves.iter().map(|half| half.bytes.clone()).collect(),
            saved_seconds: 0.0,
            threads: context.thread_count(),
            budget: context.memory_budget() as f64,
            disk: DISK_SHARE * context.disk_budget() as f64,
            numbers: OnceCell::new(),
        }
    }

    fn speedup(&self) -> f64 {
        Context::speedup_of(self.threads as f64)
    }

    /// How many of the sample of middle patterns lie in a range.
    pub fn sampled(&self, range: &Range<u64>) -> usize {
        within(self.numbers(), range).len()
    }

    pub fn numbers(&self) -> &[u64] {
        self.numbers.get_or_init(|| middle_numbers(self.cut))
    }

    /// Allows for some slices that have been counted already.
    pub fn after(mut self, saved: &[Slice]) -> Self {
        if !saved.is_empty() {
            let stages = self.halves.iter().flat_map(|half| &half.seconds);
            let whole_seconds = stages.sum::<f64>() + self.halves[0].pairing_seconds;
            let sampled: usize = saved.iter().map(|slice| self.sampled(&slice.numbers)).sum();
            let share = sampled as f64 / self.numbers().len().max(1) as f64;
            self.saved_seconds = share * whole_seconds / self.speedup();
        }
        self
    }

    /// Plans for no more disk than this from now on.
    pub fn limit_disk(&mut self, bytes: u64) {
        self.disk = self.disk.min(bytes as f64);
    }

    /// Leaves a wider margin from now on, since this way has run out of memory.
    pub fn beware(&mut self, failed: &Slicing) {
        let again = self.with_slices(failed.slices.clone());
        // What has been measured since may explain it.
        let is_explained = !again.estimate.fits || again.segments != failed.segments;
        if !is_explained {
            self.budget = again.estimate.memory_bytes as f64;
        }
        let caution = if is_explained { EXPLAINED_CAUTION } else { UNEXPLAINED_CAUTION };
        self.budget *= caution;
        self.disk *= caution;
    }

    /// The way to begin counting the patterns with these numbers. If it cannot be trusted to finish,
    /// its estimate does not fit, and has the least memory in which it can.
    pub fn offer(&self, wanted: &[Range<u64>]) -> Slicing {
        if wanted.is_empty() {
            return self.nothing();
        }
        let budget = self.context.memory_budget();
        let best = self.plan(wanted);
        if best.safe_bytes() <= budget {
            return best;
        }
        let [mut leanest, _] = self.last_resorts(wanted);
        let least_bytes = leanest.safe_bytes();
        if least_bytes <= budget && best.estimate.fits {
            return best;
        }
        let spilling_bytes =
            leanest.estimate.spilling_bytes.map(|it| leanest.with_margin(it, SPILLING_MARGIN));
        leanest.estimate = Estimate {
            memory_bytes: least_bytes,
            spilling_bytes,
            fits: least_bytes <= budget,
            ..leanest.estimate
        };
        leanest
    }

    /// The way to count no slice at all.
    fn nothing(&self) -> Slicing {
        let memory_bytes = BASE_BYTES as u64;
        let budget = self.context.memory_budget();
        let states = HalfSetup::most_counts(self.halves);
        let estimate = Estimate::of_one_pass(Method::Halves, states, memory_bytes, 0.0, budget);
        Slicing { estimate, guard_seconds: 0.0, ..self.with_slices(Vec::new()) }
    }

    /// The two ways that may take the least memory, whatever the budget: the finest slices, and one
    /// slice, which keeps no base. The leaner comes first, and the estimate of neither fits.
    pub fn last_resorts(&self, wanted: &[Range<u64>]) -> [Slicing; 2] {
        let planner = Self { threads: 1, budget: 0.0, ..self.clone() };
        let finest = planner.in_parts(wanted, self.most_slices(wanted));
        let mut ways = [planner.with_slices(wanted.to_vec()), finest];
        ways.sort_by_key(Slicing::safe_bytes);
        ways
    }

    fn most_slices(&self, wanted: &[Range<u64>]) -> usize {
        let sampled: usize = wanted.iter().map(|range| self.sampled(range)).sum();
        (sampled / LEAST_SAMPLED).clamp(2, MOST_SLICES)
    }

    /// Whether a count that is forecast to take so long has a ledger.
    pub fn is_saved(&self, seconds: f64) -> bool {
        let is_long = self.saved_seconds > 0.0 || seconds >= self.tuning.long_seconds;
        self.context.checkpoint.is_some() || self.context.may_spill() && is_long
    }

    /// The best way to count the patterns with these numbers; if none fits, the one that comes nearest.
    pub fn plan(&self, wanted: &[Range<u64>]) -> Slicing {
        let best = self.quickest(wanted);
        if !self.is_saved(best.estimate.seconds) || !best.estimate.fits {
            return best;
        }
        let interval = self.context.checkpoint_every.unwrap_or(USUAL_INTERVAL).as_secs_f64();
        let saves = (best.estimate.seconds / interval).min(MOST_SAVES).ceil() as usize;
        let most_seconds = SAVING_COST * best.estimate.seconds + SAVING_SECONDS;
        (best.slices.len() + 1..=saves)
            .rev()
            .map(|parts| self.in_parts(wanted, parts))
            .find(|more| more.estimate.fits && more.estimate.seconds <= most_seconds)
            .unwrap_or(best)
    }

    fn quickest(&self, wanted: &[Range<u64>]) -> Slicing {
        let whole = self.with_slices(wanted.to_vec());
        let may_be_whole = self.tuning.least_slices == 1;
        if may_be_whole && whole.is_in_memory() || whole.overhead_bytes > self.budget {
            return whole;
        }
        let most_slices = self.most_slices(wanted);
        let mut best = may_be_whole.then_some(whole);
        if best.as_ref().is_some_and(|whole| !whole.estimate.fits) {
            let finest = self.in_parts(wanted, most_slices);
            if !finest.estimate.fits {
                return finest;
            }
            best = Some(finest);
        }
        // A quarter more slices each time. They take longer, unless they spare the disk.
        let mut parts = self.tuning.least_slices.max(2);
        loop {
            let next = self.in_parts(wanted, parts);
            parts += parts.div_ceil(4);
            let mut is_last = next.is_in_memory() || parts >= most_slices;
            match &best {
                Some(best) if next.rank() >= best.rank() => {
                    let is_slow = next.estimate.seconds > SLOWER * best.estimate.seconds;
                    is_last |= next.estimate.fits && is_slow;
                }
                _ => best = Some(next),
            }
            if is_last {
                return best.expect("some number of slices was tried");
            }
        }
    }

    /// About so many slices of about equal size.
    fn in_parts(&self, wanted: &[Range<u64>], parts: usize) -> Slicing {
        let numbers = self.numbers();
        let all: usize = wanted.iter().map(|range| within(numbers, range).len()).sum();
        let slices = wanted.iter().flat_map(|range| {
            let numbers = within(numbers, range);
            let parts = (parts * numbers.len()).div_ceil(all.max(1)).max(1);
            divide(range, &round_quantiles(numbers, parts))
        });
        self.with_slices(slices.collect())
    }

    fn with_slices(&self, slices: Vec<Range<u64>>) -> Slicing {
        let speedup = self.speedup();
        let largest_job = most(self.bytes.iter().flat_map(|half| &half.scratch).copied());
        let scratch = ScratchPlan::new(largest_job, self.threads, self.budget);
        let table_bytes: f64 = self.halves.iter().map(|half| half.setup.table_bytes()).sum();
        let overhead_bytes = BASE_BYTES + table_bytes + scratch.held_bytes;
        let plan = self.memory_plan(&slices, overhead_bytes, &|bytes| scratch.added(bytes));
        let groups = plan.segments.iter().flat_map(|segments| segments.groups).sum();

        let whole_seconds = self.saved_seconds + plan.seconds;
        let audited = self.tuning.always_guard || whole_seconds >= AUDITED_SECONDS;
        let memory_bytes = plan.memory_bytes + overhead_bytes;
        let touch_seconds = memory_bytes * TOUCH_SECONDS / speedup;
        let seconds = plan.seconds * if audited { AUDIT_COST } else { 1.0 } + touch_seconds;
        let spilling_bytes = (overhead_bytes + plan.least_room) as u64;
        let estimate = Estimate {
            method: Method::Halves,
            passes: 1,
            slices: slices.len(),
            states: HalfSetup::most_counts(self.halves),
            memory_bytes: memory_bytes as u64,
            disk_bytes: plan.disk_bytes as u64,
            spilling_bytes: Some(spilling_bytes).filter(|&bytes| bytes < memory_bytes as u64),
            seconds,
            fits: memory_bytes <= self.budget,
            ..Estimate::default()
        };
        // The second count of a slice makes the bases again.
        let to_base =
            |(half, it): (&HalfSetup, &Segments)| half.seconds[..it.base].iter().sum::<f64>();
        let to_bases: f64 = self.halves.iter().zip(&plan.segments).map(to_base).sum();
        let base_seconds = AUDIT_COST * to_bases / speedup;
        let one_in = |slices: usize| base_seconds + (seconds - base_seconds) / slices as f64;
        Slicing {
            guard_seconds: one_in(slices.len().max(SEVERAL_SLICES)),
            seconds_at_risk: one_in(slices.len().max(1)),
            slices,
            threads: self.threads,
            page_bytes: page_bytes(plan.memory_bytes, groups, self.threads),
            segments: plan.segments,
            scratch_bytes: scratch.own_bytes as usize,
            huge_bytes: scratch.huge_bytes as usize,
            overhead_bytes,
            audited,
            guarded: self.tuning.always_guard || whole_seconds >= GUARDED_SECONDS,
            estimate,
        }
    }

    /// The best plan, of those for each way to run the left half with each way to run the right.
    fn memory_plan(
        &self,
        slices: &[Range<u64>],
        overhead_bytes: f64,
        added: &dyn Fn(f64) -> f64,
    ) -> MemoryPlan {
        let ample_group = self.tuning.group_bytes * slices.len() as f64;
        let least_group = LEAST_GROUP_PAGES * self.threads * BUCKETS * system_page_bytes();
        let group_bytes = ample_group.min((GROUP_SHARE * self.budget).max(least_group as f64));
        let ways = |half: usize| {
            SlicedHalf::new(self.cut, half, &self.halves[half], &self.bytes[half], slices, added)
                .ways(group_bytes)
        };
        let rights: Vec<_> = if self.halves.len() == 2 {
            ways(1).into_iter().map(Some).collect()
        } else {
            vec![None]
        };
        let room = self.budget - overhead_bytes;
        let has = Resources { room, disk: self.disk, speedup: self.speedup() };
        let plans = ways(0).into_iter().flat_map(|left| {
            rights
                .iter()
                .map(move |right| MemoryPlan::new(&left, right.as_ref(), slices.len(), has))
        });
        let rank = |plan: &MemoryPlan| {
            rank(plan.memory_bytes + overhead_bytes <= self.budget, plan.seconds, plan.memory_bytes)
        };
        let best = plans.min_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("costs are numbers"));
        best.expect("a half has a stage")
    }
}
