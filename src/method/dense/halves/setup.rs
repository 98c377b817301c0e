//! The halves under the contract of a method: the choice of cut, checkpoints, shares and guards.

use super::cut::boundaries::{divide, middle_numbers, share_numbers, within};
use super::cut::search::{candidates, for_slices};
use super::cut::{Cut, Dealing};
use super::forecast::HalfSetup;
use super::limits::{decline_unless_promising, decline_unless_short, too_long, unsupported};
use super::saving::Saving;
use super::slicing::{SEVERAL_SLICES, SlicePlanner, Slicing};
use super::sums::{SliceSums, missing, name, serving};
use super::tally::coefficients;
use crate::base::Context;
use crate::method::dense::checkpoint::{Folder, say_saved, say_unsaved};
use crate::method::dense::cost::GUARDED_SECONDS;
use crate::method::dense::facts::{Digest, Slice};
use crate::method::dense::tuning::Tuning;
use crate::method::{BoxedSetup, By, Emit, Estimate, Histogram, Method, Mode, Report, Setup};
use crate::problem::Problem;
use crate::{Error, Result};
use num_bigint::BigUint;
use std::collections::HashSet;
use std::ops::Range;

/// The forecast bits of a half's largest count, beyond which a word may not hold the sum of a block.
const MOST_BITS: f32 = 54.0;
/// Beyond this much memory, another cut and shorter stages are worth a plan too.
const LARGE_BYTES: u64 = 3_000_000_000;
/// A long count in slices plans so many of the cuts that slice well. On 10 × 10 their rough costs are
/// alike, but one may need a third as many slices as another, and a third of the time.
const SLICED_CUTS: usize = 4;
/// A stage may touch half the cells of the middle, and at least so many. Beyond the middle of eight
/// rows it may touch the most.
const LEAST_ACTIVE: usize = 4;
const MOST_ACTIVE: usize = 10;
const WIDE_MIDDLE: usize = 16;
/// Shorter stages touch so many cells less.
const FEWER_ACTIVE: usize = 3;
/// A guarded run of few slices counts one in so many of its patterns twice.
const SAMPLE_PARTS: usize = 32;

/// The sum over some of the patterns in the middle. Those of one `cut` whose `numbers` make up
/// `0..end` add up to the count times 2^`shift`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Portion {
    pub cut: Digest,
    pub numbers: Range<u64>,
    pub end: u64,
    pub shift: u32,
    pub sum: BigUint,
}

impl Portion {
    /// The count, from the sum over all the patterns.
    pub fn count(sum: BigUint, shift: u32) -> Result<BigUint> {
        if sum.trailing_zeros().is_some_and(|zeros| zeros < shift.into()) {
            return Err(Error::CheckFailed(format!(
                "the slices do not add up to a multiple of 2^{shift}, so one of them is wrong; \
                 test the machine and count again"
            )));
        }
        Ok(sum >> shift)
    }
}

pub(crate) struct Halves<'p> {
    problem: &'p Problem,
    mode: Mode,
    cut: Cut,
    /// The most cells that a stage touches.
    most_active: usize,
    halves: Vec<HalfSetup>,
    /// The numbers of the patterns that it is to count.
    numbers: Range<u64>,
    /// Its ledger, if it is to have one, and the numbers that were missing there.
    saving: Option<Saving>,
    missing: Vec<Range<u64>>,
    /// The forecast seconds of the slices that it held.
    saved_seconds: f64,
    pub(super) slicing: Slicing,
}

pub(crate) fn prepare<'p>(
    problem: &'p Problem,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p>> {
    decline_unless_promising(problem, &mode)?;
    let tuning = Tuning::new(&mode);
    Ok(Box::new(Halves::new(problem, mode, tuning, context)?))
}

pub(crate) fn prepare_tally<'p>(
    problem: &'p Problem,
    by: By,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, Histogram>> {
    if by == By::Cycles {
        return Err(unsupported("counts no covers"));
    }
    decline_unless_promising(problem, &mode)?;
    let tuning = Tuning::new(&mode);
    Ok(Box::new(HalvesTally(Halves::new(problem, mode, tuning, context)?)))
}

impl<'p> Halves<'p> {
    /// The best way to count all of a problem.
    pub(super) fn new(
        problem: &'p Problem,
        mode: Mode,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Self> {
        if context.team.is_some() {
            return Err(unsupported("needs no MPI, since `pass` deals its slices out"));
        }
        decline_unless_short(problem)?;
        let cuts = candidates(problem, mode.other_order)?;
        let Saving { slices: saved, swept, .. } = Saving::find(problem, None, context);
        if swept && saved.is_empty() && !mode.double_checked {
            return Err(unsupported("cannot go on from a checkpoint of the whole sweep"));
        }
        let with =
            |cut: &Cut| Self::with_cut(problem, mode.clone(), tuning, cut, 0..cut.end(), context);
        let is_begun = |cut: &&Cut| saved.iter().any(|slice| slice.cut == name(cut, tuning));
        if let Some(begun) = cuts.iter().find(is_begun) {
            return with(begun);
        }
        // A rough cost knows nothing of memory, so where that matters a few more cuts are planned.
        let cheapest = with(&cuts[0])?;
        let Estimate { fits, memory_bytes, seconds, .. } = cheapest.slicing.estimate;
        let mut others = Vec::new();
        if fits && memory_bytes > LARGE_BYTES && !mode.other_order {
            others.extend(cuts.iter().position(|cut| cut.left() != cuts[0].left()));
        }
        if cheapest.is_tight() {
            let tried = if seconds >= GUARDED_SECONDS { SLICED_CUTS } else { 1 };
            others.extend((0..cuts.len()).filter(|&index| cuts[index].slices_well).take(tried));
        }
        // A second opinion that is nearly the first fits in nearly the same room.
        if cheapest.is_tight() && cuts[0].dealing == Dealing::Opposite {
            others.extend(cuts.iter().position(|cut| cut.dealing != Dealing::Opposite));
        }
        // A cut may be wanted for several reasons, and is planned once.
        let mut planned = HashSet::from([0]);
        others.retain(|&index| planned.insert(index));
        let plans = others.into_iter().filter_map(|index| with(&cuts[index]).ok());
        Ok(plans.fold(cheapest, Self::better))
    }

    /// The way to count share `index` of `shares`, from 1. Its portion depends on the problem alone.
    pub fn share(
        problem: &'p Problem,
        mode: Mode,
        index: usize,
        shares: usize,
        context: &Context,
    ) -> Result<Self> {
        decline_unless_short(problem)?;
        let cuts = candidates(problem, false)?;
        let cut = for_slices(&cuts);
        let tuning = Tuning::new(&mode);
        Self::with_cut(problem, mode, tuning, cut, share_numbers(cut, index, shares), context)
    }

    /// Tries the usual stages, and where memory matters shorter ones, which need less scratch.
    pub(super) fn with_cut(
        problem: &'p Problem,
        mode: Mode,
        tuning: Tuning,
        cut: &Cut,
        numbers: Range<u64>,
        context: &Context,
    ) -> Result<Self> {
        let saving = Saving::find(problem, Some((cut, &numbers)), context);
        let saved = serving(&saving.slices, name(cut, tuning), &numbers);
        let missing = missing(&numbers, &saved);
        let with = |most_active: usize| -> Result<Self> {
            let halves = short_halves(cut, most_active, tuning, context)?;
            let planner = SlicePlanner::new(cut, &halves, context).after(&saved);
            let slicing = planner.offer(&missing);
            let is_saved = !saved.is_empty() || planner.is_saved(slicing.estimate.seconds);
            Ok(Self {
                slicing,
                saving: is_saved.then(|| saving.clone()),
                missing: missing.clone(),
                saved_seconds: planner.saved_seconds,
                problem,
                mode: mode.clone(),
                cut: cut.clone(),
                most_active,
                halves,
                numbers: numbers.clone(),
            })
        };
        let middle = cut.halves[0].extent.middle.len();
        let most_active =
            if middle > WIDE_MIDDLE { MOST_ACTIVE } else { (middle / 2).max(LEAST_ACTIVE) };
        let usual = with(most_active)?;
        let memory_matters = usual.is_tight() || usual.slicing.estimate.memory_bytes > LARGE_BYTES;
        if !memory_matters || most_active < LEAST_ACTIVE + FEWER_ACTIVE {
            return Ok(usual);
        }
        Ok(with(most_active - FEWER_ACTIVE).into_iter().fold(usual, Self::better))
    }

    /// Whether it does not fit in memory in one slice.
    fn is_tight(&self) -> bool {
        !self.slicing.is_in_memory() || self.slicing.slices.len() > 1
    }

    /// Whether it counts a slice twice.
    fn is_guarded(&self) -> bool {
        self.slicing.guarded && !self.mode.double_checked
    }

    fn better(self, other: Self) -> Self {
        if other.slicing.rank() < self.slicing.rank() { other } else { self }
    }

    /// Opens the ledger, if there is to be one. A long count says what a crash would cost.
    fn open_ledger(&self, context: &Context) -> Result<Option<Folder>> {
        let open = |saving: &Saving| saving.open(self.problem, &self.mode.label, context);
        let folder = self.saving.as_ref().map(open).transpose()?.flatten();
        let seconds = self.estimate().seconds;
        if seconds >= self.halves[0].setup.tuning.long_seconds {
            match self.saving.as_ref().and_then(|it| it.place.as_ref()).filter(|_| folder.is_some())
            {
                Some(place) => say_saved(place, self.slicing.seconds_at_risk, context),
                None if context.spill.is_some() => {
                    say_unsaved(seconds, "`checkpoint=DIR`", context)
                }
                None => say_unsaved(seconds, "`spill=DIR` or `checkpoint=DIR`", context),
            }
        }
        Ok(folder)
    }

    pub fn portion(&self, context: &Context) -> Result<(Portion, Report)> {
        let mut folder = self.open_ledger(context)?;
        let guard_seconds = if self.is_guarded() { self.slicing.guard_seconds } else { 0.0 };
        let parts = context.divided(&[self.slicing.estimate.seconds, guard_seconds]);
        let planner = SlicePlanner::new(&self.cut, &self.halves, &parts[0]);
        let sums = SliceSums::new(planner, self.numbers.clone(), folder.as_mut());
        // Another run may have added to the ledger since this one looked.
        let is_as_planned = sums.missing() == self.missing;
        let mut slicing = if is_as_planned { self.slicing.clone() } else { sums.offer() };
        let saved = sums.done.len();
        let sample = self.is_guarded().then(|| self.sample());
        // A thin slice costs half as much as a usual one, so of several slices one serves whole.
        if let Some(Range { start, end }) = sample
            && saved + slicing.slices.len() < SEVERAL_SLICES
        {
            slicing.slices =
                slicing.slices.iter().flat_map(|it| divide(it, &[start, end])).collect();
        }
        let mut report =
            Report { method: Method::Halves, passes: 1, slices: saved, ..Report::default() };
        if saved > 0 {
            report.notes.push(format!("the checkpoint held {saved} of the slices"));
        }
        let slices = sums.finish(slicing, &mut report)?;
        if slices.len() > saved {
            report.checks.push("every page of the state kept its checksum".into());
            if self.slicing.audited {
                report.checks.push("the counts of every job added up".into());
            }
        }
        if let Some(slice) = sample.and_then(|sample| to_confirm(&slices, sample.start)) {
            if self.confirm(slice, folder.as_mut(), &parts[1].aside())? {
                report.checks.push("a slice counted again in another order agreed".into());
            } else {
                report.warnings.push("no check by a second order was within reach".into());
            }
        }
        let portion = Portion {
            cut: self.cut.digest(),
            numbers: self.numbers.clone(),
            end: self.cut.end(),
            shift: self.cut.shift,
            sum: slices.into_iter().map(|slice| slice.sum).sum(),
        };
        Ok((portion, report))
    }

    /// The exact count of each score.
    pub(super) fn tally(&self, context: &Context) -> Result<(Histogram, Report)> {
        let (Portion { sum, shift, .. }, report) = self.portion(context)?;
        let count = |(score, sum)| Ok((score, Portion::count(sum, shift)?));
        let tally = coefficients(&self.cut.scoring, sum).into_iter().map(count);
        Ok((tally.collect::<Result<_>>()?, report))
    }

    /// Counts a slice again in the other order, and says whether that could be done. Whatever
    /// stops it, such as a full disk, must not cost the count.
    fn confirm(
        &self,
        slice: &Slice,
        folder: Option<&mut Folder>,
        context: &Context,
    ) -> Result<bool> {
        let mut tuning = self.halves[0].setup.tuning;
        tuning.other_order = !tuning.other_order;
        let count_again = || {
            let halves = short_halves(&self.cut, self.most_active, tuning, context)?;
            let planner = SlicePlanner::new(&self.cut, &halves, context);
            let sums = SliceSums::new(planner, slice.numbers.clone(), folder);
            let slicing = sums.offer();
            let is_within_reach = slicing.estimate.fits || slicing.slices.is_empty();
            is_within_reach.then(|| sums.finish(slicing, &mut Report::default())).transpose()
        };
        let again = match count_again() {
            Ok(Some(again)) => again,
            Err(error @ Error::CheckFailed(_)) => return Err(error),
            Ok(None) | Err(_) => return context.proceed().map(|()| false),
        };
        if again.iter().map(|part| &part.sum).sum::<BigUint>() != slice.sum {
            let why = "a slice counted twice gave two sums, so a bit has flipped";
            let advice = "test the machine and count again, with a new checkpoint or spill folder";
            return Err(Error::CheckFailed(format!("{why}; {advice}")));
        }
        Ok(true)
    }

    /// A few numbers from the thick of them, to be counted twice.
    fn sample(&self) -> Range<u64> {
        let numbers = middle_numbers(&self.cut);
        let numbers = within(&numbers, &self.numbers);
        let at = |place: usize| numbers.get(place).copied().unwrap_or(self.numbers.start);
        let median = numbers.len() / 2;
        at(median)..at(median + numbers.len() / SAMPLE_PARTS) + 1
    }
}

impl Setup for Halves<'_> {
    fn estimate(&self) -> Estimate {
        let saved_seconds = self.saved_seconds;
        let mut estimate = Estimate { saved_seconds, ..self.slicing.estimate.clone() };
        if self.is_guarded() {
            estimate.seconds += self.slicing.guard_seconds;
        }
        estimate
    }

    fn run(&self, context: &Context, each: Emit) -> Result<Report> {
        let (tally, report) = self.tally(context)?;
        each(0, self.mode.reduce(tally.total())).map(|_| report)
    }

    /// Slices repeat work, so with several the whole sweep may be quicker.
    fn is_unbeatable(&self) -> bool {
        self.mode.all_reachable && self.slicing.slices.len() <= 1
    }
}

/// The halves, made ready for a distribution.
struct HalvesTally<'p>(Halves<'p>);

impl Setup<Histogram> for HalvesTally<'_> {
    fn estimate(&self) -> Estimate {
        self.0.estimate()
    }

    fn run(&self, context: &Context, each: Emit<Histogram>) -> Result<Report> {
        let (tally, report) = self.0.tally(context)?;
        each(0, tally.reduced(self.0.mode.modulus)).map(|_| report)
    }
}

/// The slice to count twice: the one that holds the sample, unless it has no tours and another has.
pub(super) fn to_confirm(slices: &[Slice], sample: u64) -> Option<&Slice> {
    slices.iter().min_by_key(|it| (it.sum == BigUint::ZERO, !it.numbers.contains(&sample)))
}

/// The halves of a cut, unless their counts are forecast to be too long.
fn short_halves(
    cut: &Cut,
    most_active: usize,
    tuning: Tuning,
    context: &Context,
) -> Result<Vec<HalfSetup>> {
    let halves = HalfSetup::all(cut, most_active, tuning, context)?;
    let is_short = halves.iter().flat_map(|half| &half.setup.bits).all(|&bits| bits <= MOST_BITS);
    if is_short { Ok(halves) } else { Err(too_long()) }
}
