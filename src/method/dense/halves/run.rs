//! Counting the slices of a [`Slicing`].
//!
//! For each slice, the right half and then the left go from their base to the state that they hold.
//! Then the left half's groups go on, one at a time, and each is paired with the right half's.

use super::cut::Cut;
use super::cut::boundaries::{divide, round_quantiles, within};
use super::filing::{BUCKETS, Filing, Grouping};
use super::filter::SliceFilter;
use super::forecast::HalfSetup;
use super::meeting::{MiddleSum, Terms};
use super::segments::Segments;
use super::slicing::{SlicePlanner, Slicing};
use super::stage::HalfStage;
use super::worker::{HalfWorker, Shared};
use crate::base::Budget;
use crate::method::Report;
use crate::method::dense::cost::BASE_BYTES;
use crate::method::dense::gauge::{Gauge, apportion};
use crate::method::dense::store::blocks::CAN_SHED;
use crate::method::dense::store::disk::check_space;
use crate::method::dense::store::packed::{PackedBucket, PackedWriter};
use crate::method::dense::store::pager::{FullDisk, Pager, Rank};
use crate::{Error, Result};
use num_bigint::BigUint;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex};

const ADVICE: &str = "raise `memory`, or keep a part of the state on disk with `spill=DIR`";
const WENT_ON: &str = ", so the count went on in what was left";

/// A slice that runs out of memory is halved, up to so many times, before a new base is tried.
const MOST_HALVINGS: usize = 2;
/// Only pages that are touched are claimed, but a limit on the address space counts all that are
/// mapped. So no more are mapped than so many times the forecast, and so many bytes besides.
const MAPPED_TIMES: f64 = 8.0;
const MAPPED_BYTES: f64 = 1e8;

/// Takes each slice with its sum.
pub(super) type EachSlice<'a> = &'a mut dyn FnMut(Range<u64>, BigUint);

/// A packed state, or one group of it.
pub(super) type Buckets<'a> = Vec<PackedBucket<'a>>;

/// What is on its way through some stages.
#[derive(Clone, Copy)]
struct Passage<'f> {
    half: usize,
    /// The slice's filter at each boundary. On the way to the base there are none.
    filters: &'f [Option<SliceFilter>],
    /// The share of all the work that stands for each second which a stage is forecast to take.
    pace: f64,
}

/// A slice that is yet to be counted, and the halvings that it comes of.
struct Waiting {
    numbers: Range<u64>,
    halvings: usize,
}

struct SliceRun<'a, 'p> {
    shared: &'a Shared<'a>,
    cut: &'a Cut,
    halves: &'a [HalfSetup],
    /// It takes the sizes that are measured.
    planner: &'a mut SlicePlanner<'p>,
    slicing: &'a Slicing,
    workers: Vec<HalfWorker>,
    /// The slices after the one under way, and how many have been counted.
    waiting: VecDeque<Waiting>,
    counted: usize,
    /// Each half's base, once it is made and until it is used up.
    bases: [Option<Buckets<'a>>; 2],
    /// The bytes claimed for the plans.
    plan_bytes: usize,
    most_counts: u64,
}

/// The bytes to map for pages that have this much `room`, in a run with this `forecast` of memory.
pub(super) fn mapped_bytes(room: f64, forecast: f64) -> usize {
    room.min(MAPPED_BYTES + MAPPED_TIMES * forecast) as usize
}

pub(super) fn note_overrun(report: &mut Report) {
    let note = "the state outgrew its forecast, so the count went on in less memory".into();
    if !report.notes.contains(&note) {
        report.notes.push(note);
    }
}

/// Counts the slices in order, and fills what is left of the gauge. Whether or not all goes well,
/// `report` takes the cost, and `planner` the sizes that were measured and the disk that there was.
pub(super) fn run(
    planner: &mut SlicePlanner,
    slicing: &Slicing,
    gauge: &Gauge,
    report: &mut Report,
    each: EachSlice,
) -> Result<()> {
    let SlicePlanner { cut, halves, tuning, context, .. } = *planner;
    let Slicing { scratch_bytes, huge_bytes, audited, ref estimate, .. } = *slicing;
    let budget = Arc::new(Budget::new(context.memory_budget(), "counting by halves", ADVICE));
    let table_bytes: usize = halves.iter().map(|half| half.setup.mirror_tables.bytes()).sum();
    budget.claim(BASE_BYTES as usize + table_bytes)?;
    if let Some(folder) = context.spill.as_deref().filter(|_| estimate.disk_bytes > 0) {
        check_space(folder, "`spill`", estimate.disk_bytes)?;
    }
    // Pages that can make way for the overhead may take its room until then.
    let set_aside = if CAN_SHED { BASE_BYTES } else { slicing.overhead_bytes };
    let room = context.memory_budget() as f64 - set_aside;
    let mapped_bytes = mapped_bytes(room, estimate.memory_bytes as f64);
    let pager = Pager::new(slicing.page_bytes, mapped_bytes, budget.clone(), context)?;
    let is_large = HalfSetup::most_counts(&halves[..1]) > tuning.worthwhile;
    let threads = if is_large { slicing.threads } else { 1 };
    let shared = Shared {
        context,
        pager: &pager,
        gauge,
        most_lanes: tuning.most_lanes,
        scratch_bytes,
        scratch: Mutex::default(),
        huge_bytes,
        audited,
        is_scored: cut.is_scored(),
        most_score: cut.scoring.most(),
        prime: None,
    };
    let waiting = |numbers: &Range<u64>| Waiting { numbers: numbers.clone(), halvings: 0 };
    let mut run = SliceRun {
        shared: &shared,
        cut,
        halves,
        planner,
        slicing,
        workers: (0..threads).map(|_| HalfWorker::new(context)).collect(),
        waiting: slicing.slices.iter().map(waiting).collect(),
        counted: 0,
        bases: [None, None],
        plan_bytes: 0,
        most_counts: 0,
    };
    let outcome = run.count(report, each);
    report.states = report.states.max(run.most_counts);
    report.additions += run.workers.iter().map(|worker| worker.additions).sum::<u64>();
    report.memory_bytes = report.memory_bytes.max(budget.peak());
    let Some(FullDisk { bytes, news }) = pager.full_disk() else { return outcome };
    run.planner.limit_disk(bytes);
    if !report.warnings.iter().any(|warning| warning.ends_with(WENT_ON)) {
        report.warnings.push(format!("the spill folder {news}{WENT_ON}"));
    }
    outcome.map_err(|mut error| {
        if let Error::OutOfMemory { advice, .. } = &mut error {
            *advice = format!("the spill folder {news}, so make room there or raise `memory`");
        }
        error
    })
}

impl<'a> SliceRun<'a, '_> {
    /// Counts the slices: each whole, or if memory runs out, in two.
    fn count(&mut self, report: &mut Report, each: EachSlice) -> Result<()> {
        while let Some(Waiting { numbers, halvings }) = self.waiting.pop_front() {
            let outcome = self.slice(&numbers);
            let has_bases = self.bases[..self.halves.len()].iter().all(Option::is_some);
            let may_halve = has_bases && halvings < MOST_HALVINGS;
            if may_halve && matches!(outcome, Err(Error::OutOfMemory { .. })) {
                let sampled = within(self.planner.numbers(), &numbers);
                let parts = divide(&numbers, &round_quantiles(sampled, 2));
                if parts.len() == 2 {
                    note_overrun(report);
                    for numbers in parts.into_iter().rev() {
                        self.waiting.push_front(Waiting { numbers, halvings: halvings + 1 });
                    }
                    continue;
                }
            }
            each(numbers, outcome?);
            self.counted += 1;
            report.slices += 1;
        }
        Ok(())
    }

    /// The [pace](Passage::pace) at which the bases, this slice and those that wait fill the gauge.
    fn pace(&self, slice: &Range<u64>, filters: &[Vec<Option<SliceFilter>>]) -> f64 {
        let mut base_seconds = 0.0;
        let mut slice_seconds = self.pairing_seconds(&filters[0]);
        for (half, setup) in self.halves.iter().enumerate() {
            let base = self.slicing.segments[half].base;
            if self.bases[half].is_none() {
                base_seconds += setup.seconds[..base].iter().sum::<f64>();
            }
            let seconds = |stage| self.stage_seconds(half, stage, &filters[half]);
            slice_seconds += (base..setup.setup.stages()).map(seconds).sum::<f64>();
        }
        // A thin slice costs half as much as a usual one.
        let mut slices = 1.0;
        if !self.waiting.is_empty() {
            let sampled = |numbers| self.planner.sampled(numbers) as f64;
            let later: f64 = self.waiting.iter().map(|it| sampled(&it.numbers)).sum();
            let usual = (1.0 + sampled(slice) + later) / (1 + self.waiting.len()) as f64;
            slices += (usual * self.waiting.len() as f64 + later) / (usual + sampled(slice));
        }
        self.shared.gauge.left() / (base_seconds + slices * slice_seconds)
    }

    /// The forecast for as much of a stage as some filters keep.
    fn stage_seconds(&self, half: usize, stage: usize, filters: &[Option<SliceFilter>]) -> f64 {
        let setup = &self.halves[half];
        let kept = |at: usize| setup.share(at, filters.get(at).and_then(Option::as_ref));
        setup.seconds[stage] * (kept(stage) + kept(stage + 1)) / 2.0
    }

    /// The same for the pairing. One sweep that serves for both halves has each term twice.
    fn pairing_seconds(&self, filters: &[Option<SliceFilter>]) -> f64 {
        let left = &self.halves[0];
        let last = left.setup.stages();
        let terms = left.share(last, filters[last].as_ref()) * self.halves.len() as f64 / 2.0;
        terms * left.pairing_seconds
    }

    fn slice(&mut self, slice: &Range<u64>) -> Result<BigUint> {
        let Self { cut, halves, slicing, .. } = *self;
        let filters = |(half, segments): (usize, &Segments)| {
            SliceFilter::all(cut, half, &halves[half].setup.schedule, slice, segments.base)
        };
        let filters: Vec<_> = slicing.segments.iter().enumerate().map(filters).collect();
        let pace = self.pace(slice, &filters);
        let whole = |half: usize| Passage { half, filters: &filters[half], pace };
        let Segments { held, groups: [_, groups], .. } = slicing.segments[0];
        let stages = held..halves[0].setup.stages();
        let filter = filters[0][held].as_ref();
        let grouping = Grouping::new(cut, 0, &halves[0], stages.clone(), true, groups, filter);
        let right = (halves.len() == 2).then(|| self.held(whole(1), &grouping));
        let mut rights = in_groups(right.transpose()?.unwrap_or_default());
        let lefts = in_groups(self.held(whole(0), &grouping)?);

        // The largest group goes last, when the others have made room.
        let mut groups: Vec<_> = lefts.map(|left| (left, rights.next())).collect();
        groups.sort_by_key(|(left, _)| packed_length(left));
        let pairing_seconds = self.pairing_seconds(&filters[0]);
        let middle = MiddleSum::new(self.shared, cut, halves, Terms::Distinct);
        let mut sum = BigUint::ZERO;
        for (pace, (left, right)) in apportion(pace, groups, |(left, _)| packed_length(left)) {
            let left = self.pass_through(Passage { pace, ..whole(0) }, stages.clone(), left)?;
            self.shared.gauge.begin(pace * pairing_seconds, packed_length(&left) as f64);
            let mut right = right.into_iter().flatten();
            let both =
                left.into_iter().map(|left| [left].into_iter().chain(right.next()).collect());
            sum += middle.run(both.collect(), &mut self.workers)?;
            self.end_step();
        }
        Ok(sum)
    }

    /// The state that a half holds for a slice, filed for the way to the pairing.
    fn held(&mut self, whole: Passage, grouping: &Grouping) -> Result<Buckets<'a>> {
        let half = whole.half;
        let Segments { base, held, .. } = self.slicing.segments[half];
        let buckets = match self.bases[half].take() {
            Some(buckets) => buckets,
            None => self.base(Passage { filters: &[], ..whole })?,
        };
        // The last slice uses the base up.
        self.bases[half] = (!self.waiting.is_empty()).then(|| buckets.clone());
        // The largest group goes first, while little is held.
        let mut groups: Vec<_> = in_groups(buckets).collect();
        groups.sort_by_key(|group| Reverse(packed_length(group)));
        let filing = self.filing(half, held, grouping);
        let mut writers = self.writers(&filing, Rank::Held);
        for (pace, group) in apportion(whole.pace, groups, |group| packed_length(group)) {
            let passage = Passage { pace, ..whole };
            let group = self.pass_through(passage, base..held - 1, group)?;
            self.stage(passage, held - 1, group, &filing, &mut writers)?;
        }
        Ok(self.finish(writers))
    }

    /// A half's base, filed for the way to the held state.
    fn base(&mut self, passage: Passage) -> Result<Buckets<'a>> {
        let half = passage.half;
        let setup = &self.halves[half];
        let Segments { base, held, groups: [groups, _] } = self.slicing.segments[half];
        let start = self.shared.start(setup.setup.tuning.arch)?;
        let Some(last_stage) = base.checked_sub(1) else { return Ok(start) };

        let buckets = self.pass_through(passage, 0..last_stage, start)?;
        let grouping = Grouping::new(self.cut, half, setup, base..held, false, groups, None);
        let filing = self.filing(half, base, &grouping);
        let rank = if self.waiting.is_empty() { Rank::Held } else { Rank::Base };
        let mut writers = self.writers(&filing, rank);
        self.stage(passage, last_stage, buckets, &filing, &mut writers)?;
        Ok(self.finish(writers))
    }

    /// Takes one group through some stages.
    fn pass_through(
        &mut self,
        passage: Passage,
        stages: Range<usize>,
        mut buckets: Buckets<'a>,
    ) -> Result<Buckets<'a>> {
        for stage in stages {
            let filing = self.filing(passage.half, stage + 1, &Grouping::default());
            let mut writers = self.writers(&filing, Rank::Passing);
            self.stage(passage, stage, buckets, &filing, &mut writers)?;
            buckets = self.finish(writers);
        }
        Ok(buckets)
    }

    /// Takes one group through one stage and into `writers`, and notes what that took.
    fn stage(
        &mut self,
        Passage { half, filters, pace }: Passage,
        index: usize,
        buckets: Buckets<'a>,
        filing: &Filing,
        writers: &mut [PackedWriter<'a>],
    ) -> Result<()> {
        let Self { shared, halves, .. } = *self;
        let setup = &halves[half].setup;
        let [before, after] = [index, index + 1].map(|at| filters.get(at).and_then(Option::as_ref));
        let potential = &halves[half].potentials[index];
        let stage = HalfStage {
            shared,
            setup,
            potential,
            half,
            index,
            before,
            after,
            filing,
            counts: None,
        };
        let seconds = self.stage_seconds(half, index, filters);
        shared.gauge.begin(pace * seconds, packed_length(&buckets) as f64);
        let outcome = stage.run(buckets, &mut self.workers, writers);
        // If memory has run out, the next plan has to know of a huge job that was too large.
        let measured = &mut self.planner.bytes[half];
        let mut counts = 0;
        for worker in &mut self.workers {
            counts += std::mem::take(&mut worker.counts);
            let asked = std::mem::take(&mut worker.most_bytes);
            if asked > shared.huge_bytes {
                measured.scratch[index] = measured.scratch[index].max(asked as f64);
            }
        }
        outcome?;
        if index < self.slicing.segments[half].base {
            measured.state[index + 1] =
                writers.iter().map(PackedWriter::bytes).sum::<usize>() as f64;
        }
        self.most_counts = self.most_counts.max(counts);
        let plan_bytes = halves.iter().map(|half| half.setup.bytes()).sum();
        shared.pager.make_room(|budget| budget.raise(&mut self.plan_bytes, plan_bytes))?;
        self.end_step();
        Ok(())
    }

    fn filing(&self, half: usize, boundary: usize, grouping: &Grouping) -> Filing {
        let spills = self.slicing.estimate.disk_bytes > 0;
        Filing::new(self.cut, half, &self.halves[half].setup.schedule, boundary, grouping, spills)
    }

    /// One for each worker.
    fn writers(&self, filing: &Filing, rank: Rank) -> Vec<PackedWriter<'a>> {
        let writer = |_| PackedWriter::new(self.shared.pager, filing.buckets(), rank);
        self.workers.iter().map(writer).collect()
    }

    fn finish(&self, writers: Vec<PackedWriter<'a>>) -> Buckets<'a> {
        let buckets = PackedWriter::finish(writers);
        #[cfg(test)]
        if self.halves[0].setup.tuning.fault == Some(crate::method::dense::tuning::FlippedBit::Page)
        {
            for stream in buckets.iter().flat_map(|bucket| &bucket.streams) {
                stream.flip_a_bit();
            }
        }
        buckets
    }

    fn end_step(&self) {
        self.shared.gauge.end(|progress| {
            progress.pass = self.counted + 1;
            progress.passes = progress.pass + self.waiting.len();
            progress.memory_bytes = self.shared.budget().peak();
        });
    }
}

pub(super) fn in_groups(buckets: Buckets<'_>) -> impl Iterator<Item = Buckets<'_>> {
    let groups = buckets.len() / BUCKETS;
    let mut buckets = buckets.into_iter();
    (0..groups).map(move |_| buckets.by_ref().take(BUCKETS).collect())
}

pub(super) fn packed_length(buckets: &[PackedBucket]) -> usize {
    buckets.iter().map(PackedBucket::length).sum()
}
