//! Running the slices of an [arrangement](super::arrangement).

use super::arrangement::{Arrangement, Planner, divide};
use super::cut::Cut;
use super::filing::{BUCKETS, Filing, Groups, Together};
use super::forecast::{Side, Sizes, middle_numbers_in};
use super::legs::{Legs, group_digits};
use super::meeting::Meeting;
use super::placed::Allowances;
use super::slices::{Filter, Numbering, quantiles, round_quantiles, views};
use super::stage::Stage;
use super::worker::{Shared, Worker};
use crate::base::Budget;
use crate::method::dense::cost::BASE_BYTES;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::disk::check_space;
use crate::method::dense::store::packed::{Bucket, Draft, Writer};
use crate::method::dense::store::pages::Pages;
use crate::method::{Method, Report};
use crate::{Error, Progress, Result};
use num_bigint::BigUint;
use std::ops::Range;
use std::sync::{Arc, Mutex};

const ADVICE: &str = "raise `memory`, or keep a part of the state on disk with `spill=DIR`";

/// A slice that runs out of memory is halved, up to so many times, before a new base is tried.
const MOST_HALVINGS: usize = 2;

/// Takes each slice with its sum.
pub(super) type EachSlice<'a> = &'a mut dyn FnMut(Range<u64>, BigUint) -> Result<()>;

/// The digits that tell a leg's groups apart, and the number at which each but the first begins.
#[derive(Default)]
struct Grouping {
    digits: Vec<usize>,
    starts: Vec<u64>,
    /// Whether the leg ends with the pairing.
    pairs: bool,
}

struct Run<'a> {
    shared: &'a Shared<'a>,
    cut: &'a Cut,
    sides: &'a [Side],
    sizes: &'a mut [Sizes],
    arrangement: &'a Arrangement,
    /// Those that hold for the group under way.
    allowances: Allowances,
    workers: Vec<Worker>,
    /// Each half's base, once it is made and until it is used up.
    bases: [Option<Vec<Bucket<'a>>>; 2],
    /// The bytes claimed for the plans.
    plan_bytes: usize,
    most_counts: u64,
    progress: Progress,
    /// The forecast seconds that have been done, and their total.
    seconds: [f64; 2],
}

pub(super) fn note_overrun(report: &mut Report) {
    let note = "the state outgrew its forecast, so the count went on in less memory".into();
    if !report.notes.contains(&note) {
        report.notes.push(note);
    }
}

/// Counts the slices in order. Whether or not all goes well, `report` takes the cost and `planner`
/// the sizes that were measured.
pub(super) fn run(
    planner: &mut Planner,
    arrangement: &Arrangement,
    report: &mut Report,
    each: EachSlice,
) -> Result<()> {
    let Planner { cut, sides, context, ref mut sizes, .. } = *planner;
    let budget = Arc::new(Budget::new(context.memory_budget(), "counting by halves", ADVICE));
    budget.claim(
        BASE_BYTES as usize
            + sides.iter().map(|side| side.setup.mirror_tables.bytes()).sum::<usize>(),
    )?;
    let spill = context.spill.as_deref().filter(|_| arrangement.estimate.disk_bytes > 0);
    spill
        .map(|folder| check_space(folder, "`spill`", arrangement.estimate.disk_bytes))
        .transpose()?;
    // Only what is touched is claimed, but a limit on the address space counts all that is mapped.
    let most_bytes = (context.memory_budget() as f64 - arrangement.overhead_bytes / 2.0)
        .min(1e8 + 8.0 * arrangement.estimate.memory_bytes as f64);
    let pages = &Pages::new(arrangement.page_pairs, most_bytes as usize, spill, budget.clone())?;
    let Arrangement { scratch_bytes, giant_bytes, audited, ref slices, .. } = *arrangement;
    let oversize = Mutex::default();
    let shared = &Shared { context, pages, scratch_bytes, oversize, giant_bytes, audited };
    let threads = if sides[0].counts.iter().any(|&counts| counts > sides[0].setup.tuning.worthwhile)
    {
        context.thread_count()
    } else {
        1
    };
    let workers = (0..threads).map(|_| Worker::default()).collect();
    let progress = Progress {
        passes: slices.len(),
        sliced: true,
        columns: sides.iter().map(|side| side.setup.columns()).sum(),
        ..Progress::default()
    };
    let seconds = [0.0, arrangement.estimate.seconds * context.thread_count() as f64];
    let mut run = Run {
        shared,
        cut,
        sides,
        sizes,
        arrangement,
        allowances: arrangement.allowances[0],
        workers,
        bases: [None, None],
        plan_bytes: 0,
        most_counts: 0,
        progress,
        seconds,
    };
    let outcome = slices.iter().try_for_each(|slice| run.count(slice.clone(), 0, report, each));
    (report.method, report.passes, report.states) =
        (Method::Halves, 1, report.states.max(run.most_counts));
    report.additions += run.workers.iter().map(|worker| worker.additions).sum::<u64>();
    report.memory_bytes = report.memory_bytes.max(budget.peak());
    outcome
}

impl<'a> Run<'a> {
    /// Counts a slice that comes of so many `halvings`: whole, or if memory runs out, in two parts.
    fn count(
        &mut self,
        slice: Range<u64>,
        halvings: usize,
        report: &mut Report,
        each: EachSlice,
    ) -> Result<()> {
        self.progress.pass += 1;
        let (done, outcome) = (self.seconds[0], self.slice(&slice));
        let has_bases = self.bases[..self.sides.len()].iter().all(Option::is_some);
        if matches!(outcome, Err(Error::OutOfMemory { .. }))
            && has_bases
            && halvings < MOST_HALVINGS
        {
            let numbers = middle_numbers_in(self.cut, &slice);
            if let parts @ [_, _] = &divide(&slice, &round_quantiles(&numbers, 2))[..] {
                note_overrun(report);
                (self.progress.pass, self.progress.passes) =
                    (self.progress.pass - 1, self.progress.passes + 1);
                self.seconds[1] += self.seconds[0] - done;
                let mut parts = parts.iter().cloned();
                return parts.try_for_each(|part| self.count(part, halvings + 1, report, each));
            }
        }
        each(slice, outcome?).inspect(|()| report.slices += 1)
    }

    /// Sets the allowances for a group that is the largest of its leg, or for another.
    fn allow(&mut self, largest: bool) {
        self.allowances = self.arrangement.allowances[usize::from(!largest)];
    }

    fn slice(&mut self, slice: &Range<u64>) -> Result<BigUint> {
        let (cut, sides, legs) = (self.cut, self.sides, &self.arrangement.legs);
        let filters: Vec<_> = (0..sides.len())
            .map(|half| Filter::all(cut, half, &sides[half].setup.schedule, slice, legs[half].base))
            .collect();
        let last_leg = legs[0].held..sides[0].setup.stages();
        let grouping =
            self.grouping(0, last_leg.clone(), true, filters[0][last_leg.start].as_ref());
        // The giants of the last leg are the jobs in which every digit is an end.
        let has_giant = slice.contains(&(cut.end() / 2));
        let allowance = self.arrangement.allowances[usize::from(!has_giant)].held;
        let right = filters.get(1).map(|filters| self.held(1, filters, &grouping, allowance));
        let (right, left) = (right.transpose()?, self.held(0, &filters[0], &grouping, allowance)?);

        let meeting =
            Meeting::new(self.shared, cut, &Vec::from_iter(sides.iter().map(|side| &side.setup)));
        let (mut sum, share) = (BigUint::ZERO, 1.0 / (grouping.starts.len() + 1) as f64);
        let mut rights = in_groups(right.unwrap_or_default());
        let mut groups: Vec<_> = in_groups(left).map(|left| (left, rights.next())).collect();
        // The largest group goes last, when the others have made room.
        groups.sort_by_key(|(left, _)| digits_in(left));
        for (later, (mut group, right)) in (0..groups.len()).rev().zip(groups) {
            self.allow(later == 0 && has_giant);
            if !last_leg.is_empty() {
                let filing = self.filing(0, last_leg.end, &Grouping::default());
                group = self.collect(&filing, self.allowances.passing, |run, writers| {
                    run.leg(0, last_leg.clone(), group, &filters[0], share, &filing, writers)
                })?;
            }
            let mut right = right.into_iter().flatten();
            let buckets =
                group.into_iter().map(|bucket| [bucket].into_iter().chain(right.next()).collect());
            sum += meeting.run(buckets.collect(), &mut self.workers)?;
            self.advance(
                sides[0].pairing_seconds * share * sides.len() as f64
                    / 2.0
                    / self.arrangement.slices.len() as f64,
            );
        }
        Ok(sum)
    }

    /// The state that a half holds for a slice, filed for the last leg.
    fn held(
        &mut self,
        half: usize,
        filters: &[Option<Filter>],
        grouping: &Grouping,
        allowance: f64,
    ) -> Result<Vec<Bucket<'a>>> {
        let Legs { base, held, .. } = self.arrangement.legs[half];
        let buckets = match self.bases[half].take() {
            Some(buckets) => buckets,
            None => self.base(half)?,
        };
        self.bases[half] = (self.progress.pass < self.progress.passes).then(|| buckets.clone());
        let (filing, share) =
            (self.filing(half, held, grouping), BUCKETS as f64 / buckets.len() as f64);
        // The largest group goes first, while little is held.
        let mut groups: Vec<_> = in_groups(buckets).collect();
        groups.sort_by_key(|group| std::cmp::Reverse(digits_in(group)));
        self.collect(&filing, allowance, |run, writers| {
            groups.into_iter().enumerate().try_for_each(|(earlier, group)| {
                run.allow(earlier == 0);
                let allowance = allowance.min(run.allowances.held);
                writers.iter_mut().for_each(|writer| writer.allow(allowance as usize));
                run.leg(half, base..held, group, filters, share, &filing, writers)
            })
        })
    }

    fn base(&mut self, half: usize) -> Result<Vec<Bucket<'a>>> {
        self.allow(true);
        let (Legs { base, held, .. }, allowances) = (self.arrangement.legs[half], self.allowances);
        // There is one way to do nothing.
        let start = self.collect(
            &self.filing(half, 0, &Grouping::default()),
            allowances.passing,
            |run, writers| {
                let mut draft = Draft::default();
                draft.begin();
                draft.push::<u16>(run.sides[half].setup.tuning.arch, &mut [1; _], 1);
                writers[0].put(0, Pattern::default(), &mut draft)
            },
        )?;
        if base == 0 {
            return Ok(start);
        }
        let filing = self.filing(half, base, &self.grouping(half, base..held, false, None));
        let everything = Vec::from_iter((0..=base).map(|_| None));
        let allowance = if self.progress.passes > 1 { allowances.base } else { allowances.held };
        self.collect(&filing, allowance, |run, writers| {
            run.leg(half, 0..base, start, &everything, 1.0, &filing, writers)
        })
    }

    /// The buckets that `write` fills.
    fn collect(
        &mut self,
        filing: &Filing,
        allowance: f64,
        write: impl FnOnce(&mut Self, &mut [Writer<'a>]) -> Result<()>,
    ) -> Result<Vec<Bucket<'a>>> {
        let mut writers: Vec<_> = self
            .workers
            .iter()
            .map(|_| Writer::new(self.shared.pages, filing.buckets(), allowance as usize))
            .collect();
        write(self, &mut writers)?;
        #[cfg_attr(not(test), expect(unused_mut))]
        let mut buckets = Writer::finish(writers)?;
        #[cfg(test)]
        if self.sides[0].setup.tuning.fault == Some(crate::method::dense::tuning::Fault::Page) {
            buckets
                .iter_mut()
                .flat_map(|bucket| &mut bucket.streams)
                .filter_map(Arc::get_mut)
                .for_each(|stream| stream.flip_a_bit());
        }
        Ok(buckets)
    }

    /// Takes some buckets, which are a `share` of their slice, through some stages and into `writers`.
    #[expect(clippy::too_many_arguments, reason = "where from, where to, and what")]
    fn leg(
        &mut self,
        half: usize,
        stages: Range<usize>,
        buckets: Vec<Bucket<'a>>,
        filters: &[Option<Filter>],
        share: f64,
        filing: &Filing,
        writers: &mut [Writer<'a>],
    ) -> Result<()> {
        let (index, mut buckets) = (stages.end - 1, buckets);
        if stages.start < index {
            let earlier = self.filing(half, index, &Grouping::default());
            buckets = self.collect(&earlier, self.allowances.passing, |run, writers| {
                run.leg(half, stages.start..index, buckets, filters, share, &earlier, writers)
            })?;
        }
        let (shared, side) = (self.shared, &self.sides[half]);
        let sides = [filters[index].as_ref(), filters[index + 1].as_ref()];
        let stage = Stage { shared, setup: &side.setup, half, index, filters: sides, filing };
        let (outcome, sizes) =
            (stage.run(buckets, &mut self.workers, writers), &mut self.sizes[half]);
        let asked = self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.most_bytes));
        let giant = asked.filter(|&bytes| bytes > shared.giant_bytes).max();
        sizes.scratch[index] = sizes.scratch[index].max(giant.unwrap_or(0) as f64);
        outcome?;
        if index < self.arrangement.legs[half].base {
            sizes.state[index + 1] = writers.iter().map(Writer::bytes).sum::<usize>() as f64;
        }
        let counts = self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.counts)).sum();
        self.most_counts = self.most_counts.max(counts);
        shared
            .pages
            .pool
            .budget
            .raise(&mut self.plan_bytes, self.sides.iter().map(|side| side.setup.bytes()).sum())?;
        let kept = |boundary: usize| {
            filters[boundary].as_ref().map_or(1.0, |filter| side.share(boundary, filter))
        };
        self.progress.column = side.setup.schedule.stages[index].columns
            + self.sides[half + 1..].iter().map(|side| side.setup.columns()).sum::<usize>();
        self.advance(side.seconds[index] * share * (kept(index) + kept(index + 1)) / 2.0);
        Ok(())
    }

    fn advance(&mut self, seconds: f64) {
        self.seconds[0] += seconds;
        self.progress.fraction = (self.seconds[0] / self.seconds[1]).min(0.99);
        self.progress.memory_bytes = self.shared.pages.pool.budget.peak();
        self.shared.context.report(&self.progress);
    }

    /// Groups of about equal size, for the input of a leg.
    fn grouping(
        &self,
        half: usize,
        leg: Range<usize>,
        pairs: bool,
        filter: Option<&Filter>,
    ) -> Grouping {
        let (side, boundary) = (&self.sides[half], leg.start);
        let groups = self.arrangement.legs[half].groups[usize::from(pairs)];
        let mut grouping = Grouping { pairs, ..Grouping::default() };
        if groups > 1 {
            grouping.digits = group_digits(self.cut, half, side, leg, pairs);
        }
        if let Some(Groups { numbering, .. }) = self.filing(half, boundary, &grouping).groups {
            let samples = side
                .samples(boundary)
                .iter()
                .filter(|&&pattern| filter.is_none_or(|filter| filter.keeps(pattern)));
            let mut numbers: Vec<u64> = samples.map(|&pattern| numbering.least(pattern)).collect();
            numbers.sort_unstable();
            grouping.starts = quantiles(&numbers, groups);
            grouping.starts.dedup();
        }
        grouping
    }

    fn filing(&self, half: usize, boundary: usize, grouping: &Grouping) -> Filing {
        let schedule = &self.sides[half].setup.schedule;
        let (frontier, views) =
            (schedule.frontier(boundary), views(self.cut, half, schedule.mirrored));
        let together = match boundary < schedule.stages.len() {
            true => Together::jobs(schedule.shape(boundary)),
            false => Together::Partners {
                numbering: Numbering::new(&frontier, &self.cut.middle, views.each_ref()),
                spread: if self.arrangement.estimate.disk_bytes > 0 { 4 } else { 1 },
            },
        };
        let seen =
            if grouping.pairs { views.each_ref() } else { [0, 1, 0, 1].map(|view| &views[view]) };
        let groups = || Groups {
            numbering: Numbering::new(&frontier, &grouping.digits, seen),
            starts: grouping.starts.clone(),
        };
        Filing { together, groups: (!grouping.digits.is_empty()).then(groups) }
    }
}

fn in_groups(buckets: Vec<Bucket<'_>>) -> impl Iterator<Item = Vec<Bucket<'_>>> {
    let mut buckets = buckets.into_iter();
    std::iter::from_fn(move || {
        Some(Vec::from_iter(buckets.by_ref().take(BUCKETS))).filter(|group| !group.is_empty())
    })
}

fn digits_in(buckets: &[Bucket]) -> usize {
    buckets.iter().flat_map(|bucket| &bucket.streams).map(|stream| stream.length).sum()
}
