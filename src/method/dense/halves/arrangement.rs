//! How to run a cut in the memory allowed: in how many slices, with which [legs](super::legs), and
//! how much of it on disk.

use super::cut::Cut;
use super::filing::BUCKETS;
use super::forecast::{Side, Sizes, middle_numbers};
use super::legs::{Legs, Needs, Sliced};
use super::placed::{Allowances, Placed, most};
use super::slices::round_quantiles;
use crate::base::{Context, free_space};
use crate::method::dense::checkpoint::USUAL_INTERVAL;
use crate::method::dense::cost::{BASE_BYTES, GUARDED_SECONDS, LEAN};
use crate::method::dense::state::matching::size;
use crate::method::dense::store::pages::WORD_BYTES;
use crate::method::{Estimate, Method};
use std::cell::OnceCell;
use std::ops::Range;

const MOST_SLICES: usize = 512;
/// For a checkpoint a count is cut into up to so many slices, if it then takes at most so much longer.
const MOST_SAVES: f64 = 8.0;
const SAVING_COST: f64 = 1.2;
/// Of two arrangements that fit, the one that saves a byte may take this much longer.
const BYTE_SECONDS: f64 = 6e-9;
/// What it costs to touch a byte for the first time.
const TOUCH_SECONDS: f64 = 3e-9;
/// The shares of the memory that scratch for more lanes and one group may take, and of the free disk.
const SCRATCH_SHARE: f64 = 0.1;
const GROUP_SHARE: f64 = 0.08;
const DISK_SHARE: f64 = 0.9;
/// The share of memory and disk that is planned for after a failure with a known cause, and without.
const CAUTIONS: [f64; 2] = [0.98, 0.93];
/// A run this long audits its jobs, and takes this much longer for it.
const AUDITED_SECONDS: f64 = 120.0;
const AUDIT_COST: f64 = 1.2;
/// A guarded run of at least so many slices counts one of them twice.
pub(super) const SEVERAL_SLICES: usize = 3;
/// One of fewer counts this share of its patterns twice.
pub(super) const SAMPLE: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Arrangement {
    pub slices: Vec<Range<u64>>,
    pub legs: Vec<Legs>,
    /// Where a giant job may come, which is before the base and in the largest groups, and elsewhere.
    pub allowances: [Allowances; 2],
    /// A page is as large as a block of this many pairs.
    pub page_pairs: usize,
    /// The bytes of scratch that a thread may keep, and those beyond which a job is a giant.
    pub scratch_bytes: usize,
    pub giant_bytes: usize,
    /// The bytes that are neither pages nor a giant's.
    pub overhead_bytes: f64,
    pub audited: bool,
    /// Whether it is long enough to count a slice twice, and what that would add to the estimate.
    pub guarded: bool,
    pub guard_seconds: f64,
    pub estimate: Estimate,
}

impl Arrangement {
    pub fn rank(&self) -> (bool, f64) {
        let Estimate { fits, seconds, memory_bytes, .. } = self.estimate;
        rank(fits, seconds, memory_bytes as f64)
    }
}

/// Less is better: of those that fit the quickest, with a price on memory, or else the smallest.
fn rank(fits: bool, seconds: f64, memory: f64) -> (bool, f64) {
    (!fits, if fits { seconds + memory * BYTE_SECONDS } else { memory })
}

pub(super) struct Planner<'a> {
    pub cut: &'a Cut,
    pub sides: &'a [Side],
    pub context: &'a Context,
    /// Each half's forecast, until a run has measured it.
    pub sizes: Vec<Sizes>,
    /// The bytes of memory and of disk to plan for.
    budget: f64,
    disk: f64,
    numbers: OnceCell<Vec<u64>>,
}

impl<'a> Planner<'a> {
    pub fn new(cut: &'a Cut, sides: &'a [Side], context: &'a Context) -> Self {
        let sizes = sides.iter().map(|side| side.sizes.clone()).collect();
        let disk = DISK_SHARE * context.spill.as_deref().and_then(free_space).unwrap_or(0) as f64;
        let budget = context.memory_budget() as f64;
        Self { cut, sides, context, sizes, budget, disk, numbers: OnceCell::new() }
    }

    /// Leaves a wider margin from now on, since this arrangement has run out of memory.
    pub fn beware(&mut self, failed: &Arrangement) {
        let now = self.with_slices(failed.slices.clone());
        // What has been measured since may explain it.
        let is_explained = !now.estimate.fits || now.legs != failed.legs;
        let (caution, budget) = match is_explained {
            true => (CAUTIONS[0], self.budget),
            false => (CAUTIONS[1], now.estimate.memory_bytes as f64),
        };
        (self.budget, self.disk) = (caution * budget, caution * self.disk);
    }

    /// The best way to count the patterns with these numbers; if none fits, the one that comes nearest.
    pub fn arrange(&self, wanted: &[Range<u64>]) -> Arrangement {
        let best = self.quickest(wanted);
        if self.context.checkpoint.is_none() || !best.estimate.fits {
            return best;
        }
        let interval = self.context.checkpoint_every.unwrap_or(USUAL_INTERVAL).as_secs_f64();
        let saves = (best.estimate.seconds / interval).min(MOST_SAVES).ceil() as usize;
        let most_seconds = SAVING_COST * best.estimate.seconds + 60.0;
        (best.slices.len() + 1..=saves)
            .rev()
            .map(|parts| self.in_parts(wanted, parts))
            .find(|more| more.estimate.fits && more.estimate.seconds <= most_seconds)
            .unwrap_or(best)
    }

    /// About so many slices of about equal size.
    fn in_parts(&self, wanted: &[Range<u64>], parts: usize) -> Arrangement {
        let numbers = self.numbers.get_or_init(|| middle_numbers(self.cut));
        let within = |range: &Range<u64>| {
            let place = |end: u64| numbers.partition_point(|&number| number < end);
            &numbers[place(range.start)..place(range.end)]
        };
        let all: usize = wanted.iter().map(|range| within(range).len()).sum();
        let slices = wanted.iter().flat_map(|range| {
            let parts = (parts * within(range).len()).div_ceil(all.max(1)).max(1);
            divide(range, &round_quantiles(within(range), parts))
        });
        self.with_slices(slices.collect())
    }

    fn quickest(&self, wanted: &[Range<u64>]) -> Arrangement {
        let (whole, least) =
            (self.with_slices(wanted.to_vec()), self.sides[0].setup.tuning.least_slices);
        let in_memory = |each: &Arrangement| each.estimate.fits && each.estimate.disk_bytes == 0;
        if least == 1 && in_memory(&whole) || whole.overhead_bytes > self.budget {
            return whole;
        }
        let in_parts = |parts: usize| self.in_parts(wanted, parts);
        let mut best = (least == 1).then_some(whole);
        if best.as_ref().is_some_and(|whole| !whole.estimate.fits) {
            let finest = in_parts(MOST_SLICES);
            if !finest.estimate.fits {
                return finest;
            }
            best = Some(finest);
        }
        let more =
            |&parts: &usize| Some(parts + parts.div_ceil(4)).filter(|&more| more < MOST_SLICES);
        for next in std::iter::successors(Some(least.max(2)), more).map(in_parts) {
            // More slices take longer, unless they spare the disk.
            let is_better = best.as_ref().is_none_or(|best| next.rank() < best.rank());
            let is_slow = |best: &Arrangement| next.estimate.seconds > 1.1 * best.estimate.seconds;
            let is_last = in_memory(&next)
                || next.estimate.fits && best.as_ref().is_some_and(is_slow) && !is_better;
            best = if is_better { Some(next) } else { best };
            if is_last {
                break;
            }
        }
        best.expect("some number of slices was tried")
    }

    fn with_slices(&self, slices: Vec<Range<u64>>) -> Arrangement {
        let (budget, disk, threads) = (self.budget, self.disk, self.context.thread_count() as f64);
        let largest = most(self.sizes.iter().flat_map(|sizes| &sizes.scratch).copied());
        // All jobs but the giants fit in each thread's scratch, or else in one more.
        let giant_bytes = (LEAN * largest).max(1e6);
        let scratch = giant_bytes.min(SCRATCH_SHARE * budget / threads);
        let oversize = if scratch < giant_bytes { giant_bytes } else { 0.0 };
        let giant = |bytes: f64| if bytes > giant_bytes { bytes - oversize } else { 0.0 };
        let tables: f64 = self.sides.iter().map(|side| side.setup.table_bytes()).sum();
        let overhead_bytes = BASE_BYTES + tables + 1.05 * (threads * scratch + oversize);

        let ample = self.sides[0].setup.tuning.group_bytes * slices.len() as f64;
        let ways = self.sides.iter().enumerate().map(|(half, side)| {
            Sliced::new(self.cut, half, side, &self.sizes[half], &slices, giant)
                .ways(ample.min(GROUP_SHARE * budget))
        });
        let ways: Vec<Vec<Needs>> = ways.collect();
        let rights =
            ways.get(1).map_or(vec![None], |ways| ways.iter().copied().map(Some).collect());
        let both = ways[0].iter().flat_map(|&left| rights.iter().map(move |&right| (left, right)));
        let placed = both.map(|(left, right)| {
            Placed::new(left, right, slices.len(), budget - overhead_bytes, disk, threads)
        });
        let rank = |placed: &Placed| {
            rank(placed.memory + overhead_bytes <= budget, placed.seconds, placed.memory)
        };
        let best = placed.min_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("costs are numbers"));
        let Placed { legs, allowances, memory, spilt, fetched, seconds } =
            best.expect("a half has a stage");

        let always = self.sides[0].setup.tuning.always_guard;
        let (audited, guarded) =
            (always || seconds >= AUDITED_SECONDS, always || seconds >= GUARDED_SECONDS);
        // Each stream has a page open.
        let groups: usize = legs.iter().flat_map(|legs| legs.groups).sum();
        let open_bytes =
            |pairs: usize| threads * (BUCKETS * (groups + 2) * size(pairs) * WORD_BYTES) as f64;
        let page_pairs =
            (2..=7).rev().find(|&pairs| open_bytes(pairs) <= memory / 12.0).unwrap_or(2);
        let memory = memory + overhead_bytes;
        let estimate = Estimate {
            method: Method::Halves,
            passes: 1,
            slices: slices.len(),
            states: self
                .sides
                .iter()
                .flat_map(|side| &side.counts)
                .fold(1.0, |most, &counts| counts.max(most)),
            memory_bytes: memory as u64,
            disk_bytes: spilt as u64,
            spilling_bytes: self
                .context
                .spill
                .is_none()
                .then_some((overhead_bytes + fetched / 0.95) as u64),
            seconds: seconds * if audited { AUDIT_COST } else { 1.0 }
                + memory * TOUCH_SECONDS / threads,
            fits: memory <= budget,
            ..Estimate::default()
        };
        let trunk = |(side, legs): (&Side, &Legs)| side.seconds[..legs.base].iter().sum::<f64>();
        let trunks = AUDIT_COST * self.sides.iter().zip(&legs).map(trunk).sum::<f64>() / threads;
        Arrangement {
            guard_seconds: trunks
                + (estimate.seconds - trunks) / slices.len().max(SEVERAL_SLICES) as f64,
            slices,
            legs,
            allowances,
            page_pairs,
            scratch_bytes: scratch as usize,
            giant_bytes: giant_bytes as usize,
            overhead_bytes,
            audited,
            guarded,
            estimate,
        }
    }
}

/// The parts into which some ascending points cut a range.
pub(super) fn divide(range: &Range<u64>, starts: &[u64]) -> Vec<Range<u64>> {
    let mut points = vec![range.start];
    points.extend(starts.iter().filter(|start| range.contains(start)).chain([&range.end]));
    points.dedup();
    points.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
