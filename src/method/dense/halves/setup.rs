//! The halves under the contract of a method: the choice of cut, checkpoints, shares and guards.

use super::agenda::{Agenda, name};
use super::arrangement::{Arrangement, Planner, SAMPLE, SEVERAL_SLICES, divide};
use super::cut::{Cut, cuts};
use super::forecast::{Side, middle_numbers, middle_numbers_in};
use super::slices::round_quantiles;
use super::stage::too_long;
use crate::base::Context;
use crate::method::dense::checkpoint::Folder;
use crate::method::dense::known::{Digest, Slice};
use crate::method::dense::schedule::order::Search;
use crate::method::dense::tuning::Tuning;
use crate::method::{Emit, Estimate, Report, Setup, Wish};
use crate::problem::{Adjacency, Problem, Structure};
use crate::{Error, Result};
use num_bigint::BigUint;
use std::borrow::Cow;
use std::ops::Range;

/// No problem with more cells has halves whose counts fit a word, unless it is trivial.
const MOST_CELLS: usize = 400;
/// The forecast bits of a half's largest count, beyond which a word may not hold the sum of a block.
const MOST_BITS: f32 = 54.0;
/// A second opinion cuts between other cells, if that costs at most this many times as much.
const OTHER_CUT_COST: f64 = 1.5;
/// Beyond this much memory a second cut is worth arranging.
const LARGE_BYTES: u64 = 3_000_000_000;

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
        match sum.trailing_zeros().is_none_or(|zeros| zeros >= shift.into()) {
            true => Ok(sum >> shift),
            false => Err(Error::CheckFailed(format!(
                "the slices do not add up to a multiple of 2^{shift}, so one of them is wrong; test the machine and count again"
            ))),
        }
    }
}

pub(crate) struct Halves<'p> {
    problem: &'p Problem,
    wish: Wish,
    cut: Cut,
    search: Search,
    sides: Vec<Side>,
    /// The numbers of the patterns that it is to count.
    numbers: Range<u64>,
    pub(super) arrangement: Arrangement,
}

fn unsupported(why: &str) -> Error {
    Error::Unsupported(format!("the halves method {why}; try `method=dense`"))
}

/// The cuts of a problem, cheapest first. There is at least one.
pub(super) fn candidates(problem: &Problem, other_order: bool) -> Result<Vec<Cut>> {
    if problem.structure != Structure::Tour
        || problem.readouts.len() > 1
        || problem.columns.len() < 3
    {
        return Err(unsupported(
            "counts only the tours of one board, with three columns or more and no symmetry asked",
        ));
    } else if problem.cells > MOST_CELLS {
        return Err(too_long());
    }
    let mut cuts = cuts(problem, other_order);
    let usual =
        cuts.first().ok_or_else(|| unsupported("finds no narrow cut through this board"))?.left();
    if other_order {
        let cost = |cut: &Cut| cut.cost * if cut.left() == usual { OTHER_CUT_COST } else { 1.0 };
        cuts.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    }
    Ok(cuts)
}

/// The cheapest cut that slices well, or else the cheapest.
fn for_slices(cuts: &[Cut]) -> &Cut {
    cuts.iter().find(|cut| cut.slices_well).unwrap_or(&cuts[0])
}

impl<'p> Halves<'p> {
    /// The best way to count all of a problem.
    pub(super) fn new(
        problem: &'p Problem,
        wish: Wish,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Self> {
        if context.team.is_some() {
            return Err(unsupported("needs no MPI, since `pass` deals its slices out"));
        }
        let cuts = candidates(problem, wish.other_order)?;
        let (saved, swept) = context.checkpoint.as_ref().map(Folder::peek).unwrap_or_default();
        if swept && saved.is_empty() && !wish.double_checked {
            return Err(unsupported("cannot go on from a checkpoint of the whole sweep"));
        }
        let with =
            |cut: &Cut| Self::with_cut(problem, wish.clone(), tuning, cut, 0..cut.end(), context);
        if let Some(begun) =
            cuts.iter().find(|cut| saved.iter().any(|slice| slice.cut == name(cut, tuning)))
        {
            return with(begun);
        }
        // A rough cost knows nothing of memory, so where that matters a few more cuts are arranged.
        let cheapest = with(&cuts[0])?;
        let Estimate { fits, slices, disk_bytes, memory_bytes, .. } = cheapest.arrangement.estimate;
        let tight = !fits || slices > 1 || disk_bytes > 0;
        let shifted = cuts
            .iter()
            .find(|cut| cut.left() != cuts[0].left())
            .filter(|_| fits && memory_bytes > LARGE_BYTES);
        let sliced =
            Some(for_slices(&cuts)).filter(|cut| tight && cut.slices_well && !cuts[0].slices_well);
        let others = shifted.filter(|_| !wish.other_order).into_iter().chain(sliced);
        Ok(others.filter_map(|cut| with(cut).ok()).fold(cheapest, Self::or))
    }

    /// The way to count share `index` of `shares`, from 1. Its portion depends on the problem alone.
    pub fn share(
        problem: &'p Problem,
        wish: Wish,
        index: usize,
        shares: usize,
        context: &Context,
    ) -> Result<Self> {
        let (cuts, tuning) = (candidates(problem, false)?, Tuning::new(&wish));
        let cut = for_slices(&cuts);
        let points =
            [vec![0], round_quantiles(&middle_numbers(cut), shares), vec![cut.end()]].concat();
        Self::with_cut(problem, wish, tuning, cut, points[index - 1]..points[index], context)
    }

    /// Tries the usual stages, and then shorter ones, which need less scratch.
    pub(super) fn with_cut(
        problem: &'p Problem,
        wish: Wish,
        tuning: Tuning,
        cut: &Cut,
        numbers: Range<u64>,
        context: &Context,
    ) -> Result<Self> {
        let with = |most_active: usize| -> Result<Self> {
            let search = Search::new(
                cut.mirror.is_some() && tuning.mirror_saving > 0.0,
                most_active as u32,
                &tuning,
            );
            let sides = sides(cut, search, tuning, context)?;
            let arrangement =
                Planner::new(cut, &sides, context).arrange(std::slice::from_ref(&numbers));
            Ok(Self {
                problem,
                wish: wish.clone(),
                cut: cut.clone(),
                search,
                sides,
                numbers: numbers.clone(),
                arrangement,
            })
        };
        let middle = cut.halves[0].extent.middle.len();
        let usual = if middle > 16 { 10 } else { (middle / 2).max(4) };
        match with(usual)? {
            first if first.is_easy() || usual < 7 => Ok(first),
            first => Ok(with(usual - 3).into_iter().fold(first, Self::or)),
        }
    }

    /// Whether it takes so little memory that no other way is worth arranging.
    fn is_easy(&self) -> bool {
        let Estimate { fits, slices, disk_bytes, memory_bytes, .. } = self.arrangement.estimate;
        fits && slices == 1 && disk_bytes == 0 && memory_bytes <= LARGE_BYTES
    }

    /// Whether it counts a slice twice.
    fn is_guarded(&self) -> bool {
        self.arrangement.guarded && !self.wish.double_checked
    }

    fn or(self, other: Self) -> Self {
        if other.arrangement.rank() < self.arrangement.rank() { other } else { self }
    }

    pub fn portion(&self, context: &Context) -> Result<(Portion, Report)> {
        let adjacency = Adjacency::new(Cow::Borrowed(self.problem));
        let open =
            |checkpoint| Folder::open(checkpoint, &adjacency, true, &self.wish.label, context);
        let mut folder = context.checkpoint.as_ref().map(open).transpose()?;
        let mut report = Report::default();
        report.notes.extend(folder.as_mut().and_then(|folder| folder.note.take()));
        let mut arrangement = self.arrangement.clone();
        let sample = self.is_guarded().then(|| self.sample());
        // A thin slice costs half as much as a usual one, so where there are several one of them serves.
        if let Some(Range { start, end }) =
            sample.clone().filter(|_| arrangement.slices.len() < SEVERAL_SLICES)
        {
            let parts = arrangement.slices.iter().flat_map(|slice| divide(slice, &[start, end]));
            arrangement.slices = parts.collect();
        }
        let planner = Planner::new(&self.cut, &self.sides, context);
        let agenda = Agenda::new(planner, self.numbers.clone(), folder.as_mut());
        report.slices = agenda.saved();
        if report.slices > 0 {
            report.notes.push(format!("the checkpoint held {} of the slices", report.slices));
        }
        let slices = agenda.finish((report.slices == 0).then_some(arrangement), &mut report)?;
        report.checks.push("every page of the state kept its checksum".into());
        if self.arrangement.audited {
            report.checks.push("the counts of every job added up".into());
        }
        if let Some(slice) = sample.and_then(|sample| to_confirm(&slices, sample.start)) {
            match self.confirm(slice, folder.as_mut(), context)? {
                true => report.checks.push("a slice counted again in another order agreed".into()),
                false => report.notes.push("no check by a second order was within reach".into()),
            }
        }
        let sum = slices.into_iter().map(|slice| slice.sum).sum();
        let Cut { shift, .. } = self.cut;
        Ok((
            Portion {
                cut: self.cut.digest(),
                numbers: self.numbers.clone(),
                end: self.cut.end(),
                shift,
                sum,
            },
            report,
        ))
    }

    /// Counts a slice again in the other order, and says whether there was room for that.
    fn confirm(
        &self,
        slice: &Slice,
        folder: Option<&mut Folder>,
        context: &Context,
    ) -> Result<bool> {
        let (tuning, other_order) = (self.sides[0].setup.tuning, !self.search.other_order);
        let search = Search { other_order, ..self.search };
        let sides = sides(&self.cut, search, Tuning { other_order, ..tuning }, context)?;
        let planner = Planner::new(&self.cut, &sides, context);
        let agenda = Agenda::new(planner, slice.numbers.clone(), folder);
        let arrangement = agenda.arrange();
        if arrangement.as_ref().is_some_and(|it| !it.estimate.fits) {
            return Ok(false);
        }
        let again = match agenda.finish(arrangement, &mut Report::default()) {
            Err(Error::OutOfMemory { .. }) => return Ok(false),
            again => again?,
        };
        match again.iter().map(|part| &part.sum).sum::<BigUint>() == slice.sum {
            true => Ok(true),
            false => Err(Error::CheckFailed("a slice counted twice gave two sums, so a bit has flipped; test the machine and count again, with a new checkpoint".into())),
        }
    }

    /// A few numbers from the thick of them, to be counted twice.
    fn sample(&self) -> Range<u64> {
        let numbers = middle_numbers_in(&self.cut, &self.numbers);
        let at = |place: usize| numbers.get(place).copied().unwrap_or(self.numbers.start);
        at(numbers.len() / 2)..at(numbers.len() / 2 + numbers.len() / SAMPLE) + 1
    }
}

impl Setup for Halves<'_> {
    fn estimate(&self) -> Estimate {
        let mut estimate = self.arrangement.estimate.clone();
        if self.is_guarded() {
            estimate.seconds += self.arrangement.guard_seconds;
        }
        estimate
    }

    fn run(&self, context: &Context, each: Emit) -> Result<Report> {
        let (Portion { sum, shift, .. }, report) = self.portion(context)?;
        each(0, self.wish.reduce(Portion::count(sum, shift)?)).map(|_| report)
    }
}

/// The slice to count twice: the one that holds the sample, unless it has no tours and another has.
pub(super) fn to_confirm(slices: &[Slice], sample: u64) -> Option<&Slice> {
    slices.iter().min_by_key(|it| (it.sum == BigUint::ZERO, !it.numbers.contains(&sample)))
}

fn sides(cut: &Cut, search: Search, tuning: Tuning, context: &Context) -> Result<Vec<Side>> {
    let sides = cut
        .halves
        .iter()
        .map(|half| Side::new(half, search, tuning, context))
        .collect::<Result<Vec<_>>>()?;
    match sides.iter().flat_map(|side| &side.setup.bits).all(|&bits| bits <= MOST_BITS) {
        true => Ok(sides),
        false => Err(too_long()),
    }
}
