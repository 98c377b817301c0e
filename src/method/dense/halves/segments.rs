//! The ways to run one half, and what each would take.
//!
//! A half is swept once up to its *base*. For each slice it goes on from there to the state that is
//! *held*, and the left half from there to the pairing. Both those *segments* leave some cells alone.
//! So they take their input a *group* at a time, by the degrees of those cells, and the states inside
//! them are never whole.
//!
//! The groups are meant to be equal. But that in which all those cells are ends cannot be divided,
//! and is the largest. It also has the [huge](super::worker::Shared::huge_bytes) jobs.

use super::cut::{Cut, MOST_DIGITS};
use super::filter::SliceFilter;
use super::forecast::{HalfBytes, HalfSetup};
use std::ops::Range;

/// Each group has its own buckets, with a page open in each.
const MOST_GROUPS: usize = 32;
/// The second largest group that cannot be divided, over the largest.
const RUNNER_UP: f64 = 0.3;
/// Groups that are meant to be equal differ by this much.
const UNEVEN: f64 = 1.4;
/// During a stage, a state takes this much more than before or after it.
const SWELL: f64 = 1.15;
/// A huge job goes first, and ends when its stage has written this share of its results.
const EARLY: f64 = 0.3;
/// The share of the right half's held state that is left for the last of several groups.
const LAST_RIGHT: f64 = 0.5;
/// Groups leave lanes empty, and so take this much longer.
const GROUP_COST: f64 = 1.15;
/// What it costs each slice to look through a byte of the base.
const SIFTING_SECONDS: f64 = 3e-10;
/// So many slices stand for all.
const TRIED: usize = 12;
/// The segments have at most this many stages between them, which bounds the search.
pub(super) const MOST_STAGES: usize = 8;

/// The boundaries of one half's base and of the state that it holds, and the groups in each segment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Segments {
    pub base: usize,
    pub held: usize,
    pub groups: [usize; 2],
}

/// A figure for the largest group of a segment, and one for any other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ByGroup<T> {
    pub largest: T,
    pub others: T,
}

#[derive(Clone, Copy, Default)]
pub(super) struct SegmentNeeds {
    pub groups: usize,
    /// The peak bytes of the state inside it. If it has only one group, the others have 0.
    pub bytes: ByGroup<f64>,
    /// What a huge job adds to the scratch, and the peak of the largest group with that.
    pub huge_bytes: f64,
    bytes_with_huge: f64,
    seconds: f64,
}

/// What one way to run a half takes.
#[derive(Clone, Copy, Default)]
pub(super) struct HalfNeeds {
    pub segments: Segments,
    /// The way to the base, which has one group, from there to the held state, and on to the pairing.
    pub to_base: SegmentNeeds,
    pub to_held: SegmentNeeds,
    pub to_pairing: SegmentNeeds,
    pub base_bytes: f64,
    pub held_bytes: f64,
    pub seconds: f64,
}

/// The cells of the whole problem by which a segment's input can be grouped. If it `pairs`, they are
/// closed under the swap, so that partners stay together.
pub(super) fn group_digits(
    cut: &Cut,
    half: usize,
    setup: &HalfSetup,
    stages: Range<usize>,
    pairs: bool,
) -> Vec<usize> {
    let passive = setup.setup.schedule.passive_through(stages).into_iter();
    let passive: Vec<usize> = passive.map(|cell| cut.halves[half].names[cell]).collect();
    let mut digits = Vec::new();
    for &cell in cut.middle.iter().chain(&passive) {
        let image = cut.mirror.as_ref().map(|map| map[cell]).filter(|&image| image != cell);
        let orbit = if pairs { cut.orbit(cell) } else { [cell].into_iter().chain(image).collect() };
        if !digits.contains(&cell)
            && digits.len() + orbit.len() <= MOST_DIGITS
            && orbit.iter().all(|cell| passive.contains(cell))
        {
            digits.extend(orbit);
        }
    }
    digits
}

pub(super) fn most(bytes: impl IntoIterator<Item = f64>) -> f64 {
    bytes.into_iter().fold(0.0, f64::max)
}

/// One half in some slices.
pub(super) struct SlicedHalf<'a> {
    cut: &'a Cut,
    half: usize,
    setup: &'a HalfSetup,
    slices: usize,
    /// At each boundary, the bytes of the whole state, the most that one slice keeps of it, and
    /// how many times over all the slices keep it.
    whole_bytes: &'a [f64],
    slice_bytes: Vec<f64>,
    repeats: Vec<f64>,
    /// What each stage's huge job adds to the scratch, if it has one.
    huge_bytes: Vec<f64>,
}

impl<'a> SlicedHalf<'a> {
    /// `added` tells what a job with so many bytes of scratch adds to the usual.
    pub fn new(
        cut: &'a Cut,
        half: usize,
        setup: &'a HalfSetup,
        bytes: &'a HalfBytes,
        slices: &[Range<u64>],
        added: impl Fn(f64) -> f64,
    ) -> Self {
        let first = setup.setup.stages().saturating_sub(MOST_STAGES);
        let shares = |slice| -> Vec<f64> {
            let filters = SliceFilter::all(cut, half, &setup.setup.schedule, slice, first);
            (0..).zip(&filters).map(|(at, filter)| setup.share(at, filter.as_ref())).collect()
        };
        let stride = slices.len().div_ceil(TRIED).max(1);
        let tried: Vec<_> = slices.iter().step_by(stride).map(shares).collect();
        // The slice in which every digit is an end is often the largest.
        let heavy = slices.iter().find(|slice| slice.contains(&cut.all_ends())).map(shares);
        let most_share = |at: usize| most(tried.iter().chain(&heavy).map(|shares| shares[at]));
        let slices_each = slices.len() as f64 / tried.len().max(1) as f64;
        let repeats = |at: usize| slices_each * tried.iter().map(|shares| shares[at]).sum::<f64>();
        let boundaries = 0..bytes.state.len();
        Self {
            cut,
            half,
            setup,
            slices: slices.len(),
            whole_bytes: &bytes.state,
            slice_bytes: boundaries.clone().map(|at| bytes.state[at] * most_share(at)).collect(),
            repeats: boundaries.map(repeats).collect(),
            huge_bytes: bytes.scratch.iter().copied().map(added).collect(),
        }
    }

    /// The needs for each choice of the segments, with groups of about so many bytes.
    pub fn ways(&self, group_bytes: f64) -> Vec<HalfNeeds> {
        let last = self.setup.setup.stages();
        let first = last.saturating_sub(MOST_STAGES);
        // The left half goes on to the pairing, and the right half holds its last state for that.
        let pairs = self.half == 0;
        // One sweep that serves for both halves has each term twice.
        let terms =
            if pairs { self.repeats[last] * self.cut.halves.len() as f64 / 2.0 } else { 0.0 };
        let mut ways = Vec::new();
        for held in (first + 1..=last).filter(|&held| pairs || held == last) {
            let to_pairing = self.segment(held..last, pairs, group_bytes);
            for base in first..held {
                let to_base = self.way_to_base(base);
                let to_held = self.segment(base..held, false, group_bytes);
                let sifting = self.slices as f64 * self.whole_bytes[base] * SIFTING_SECONDS;
                let sweeping = to_base.seconds + sifting + to_held.seconds + to_pairing.seconds;
                ways.push(HalfNeeds {
                    segments: Segments { base, held, groups: [to_held.groups, to_pairing.groups] },
                    to_base,
                    to_held,
                    to_pairing,
                    base_bytes: self.whole_bytes[base],
                    held_bytes: self.slice_bytes[held],
                    seconds: sweeping + terms * self.setup.pairing_seconds,
                });
            }
        }
        ways
    }

    fn way_to_base(&self, base: usize) -> SegmentNeeds {
        let largest = SWELL * most(self.whole_bytes[..=base].iter().copied());
        SegmentNeeds {
            groups: 1,
            bytes: ByGroup { largest, others: 0.0 },
            huge_bytes: most(self.huge_bytes[..base].iter().copied()),
            bytes_with_huge: self.peak_with_huge(0..base, self.whole_bytes, largest),
            seconds: self.setup.seconds[..base].iter().sum(),
        }
    }

    /// The peak, with the huge jobs, of a state that has so many `bytes` at each boundary and by
    /// itself reaches the `largest`.
    fn peak_with_huge(&self, stages: Range<usize>, bytes: &[f64], largest: f64) -> f64 {
        let state = |stage: usize| (bytes[stage] + EARLY * bytes[stage + 1]).min(largest);
        most(stages.map(|stage| state(stage) + self.huge_bytes[stage])).max(largest)
    }

    /// What it takes to go through some stages in groups, and on to the middle if it `pairs`.
    pub fn segment(&self, stages: Range<usize>, pairs: bool, group_bytes: f64) -> SegmentNeeds {
        let digits = group_digits(self.cut, self.half, self.setup, stages.clone(), pairs).len();
        // The state that is paired is in the groups too, but the held state is not.
        let inside = stages.start + 1..stages.end + usize::from(pairs);
        let all_groups = most(inside.clone().map(|at| self.slice_bytes[at]));
        let all_ends = most(inside.map(|at| {
            // The digits of the last segment are those of the slices, so a slice may be one group.
            let among = if pairs { self.whole_bytes[at] } else { self.slice_bytes[at] };
            (among * self.setup.states[at].end_share.powi(digits as i32)).min(self.slice_bytes[at])
        }));
        let runner_up = RUNNER_UP * all_ends;
        let wanted_groups = all_groups / group_bytes.max(runner_up).max(f64::MIN_POSITIVE);
        let most_groups = if digits == 0 { 1 } else { MOST_GROUPS };
        let groups = (wanted_groups.ceil() as usize).clamp(1, most_groups);
        let is_grouped = groups > 1;
        let others = (UNEVEN * all_groups / groups as f64).max(runner_up).min(all_groups);
        let largest = SWELL * all_ends.max(others);
        // A single group fills the held state while its last huge job runs.
        let filled = if is_grouped || pairs { 0.0 } else { self.slice_bytes[stages.end] };
        let seconds = stages.clone().map(|stage| {
            self.setup.seconds[stage] * (self.repeats[stage] + self.repeats[stage + 1]) / 2.0
        });
        SegmentNeeds {
            groups,
            bytes: ByGroup { largest, others: if is_grouped { SWELL * others } else { 0.0 } },
            huge_bytes: most(self.huge_bytes[stages.clone()].iter().copied()),
            bytes_with_huge: self.peak_with_huge(stages, &self.slice_bytes, largest.max(filled)),
            seconds: seconds.sum::<f64>() * if is_grouped { GROUP_COST } else { 1.0 },
        }
    }
}

impl HalfNeeds {
    /// The same, with the scratch of the huge jobs counted as a part of their groups.
    pub fn with_huge_jobs(mut self) -> Self {
        for segment in [&mut self.to_base, &mut self.to_held, &mut self.to_pairing] {
            segment.bytes.largest = segment.bytes_with_huge;
        }
        self
    }

    /// The peak bytes on the way to the held state. The largest group goes first, while nothing is
    /// held. A base that is not `kept` for a further slice is used up as the held state grows.
    pub fn filling(&self, kept: bool) -> ByGroup<f64> {
        let SegmentNeeds { groups, bytes, .. } = self.to_held;
        let base_at_first = if kept || groups > 1 { self.base_bytes } else { 0.0 };
        let base_at_last = if kept { self.base_bytes } else { 0.0 };
        let state = if kept { self.held_bytes } else { self.held_bytes.max(self.base_bytes) };
        let passing = bytes.others.max((SWELL - 1.0) * state);
        ByGroup { largest: base_at_first + bytes.largest, others: base_at_last + (state + passing) }
    }

    /// The same on the way to the pairing, if the right half holds so much. The largest group goes
    /// last, when the others have been used up.
    pub fn emptying(&self, right_bytes: f64) -> ByGroup<f64> {
        let SegmentNeeds { groups, bytes, .. } = self.to_pairing;
        let right_at_last = if groups > 1 { LAST_RIGHT * right_bytes } else { right_bytes };
        ByGroup {
            largest: bytes.largest + right_at_last,
            others: self.held_bytes + right_bytes + bytes.others,
        }
    }
}
