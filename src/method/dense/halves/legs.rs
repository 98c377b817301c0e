//! The ways to run one half, and what each would take.
//!
//! A half is swept once up to its *base*. For each slice it goes on from there to the state that is
//! *held*, and the left half from there to the pairing. Both those *legs* take their input a group
//! at a time, so the states inside them are never whole.

use super::cut::{Cut, MOST_DIGITS};
use super::forecast::{Side, Sizes};
use super::slices::Filter;
use std::ops::Range;

const MOST_GROUPS: usize = 32;
/// The group in which every digit is an end is the largest. The next has this share of its size.
const RUNNER_UP: f64 = 0.3;
/// Groups that are meant to be equal differ by this much.
const UNEVEN: f64 = 1.4;
/// During a stage, a state takes this much more than before or after it.
const SWELL: f64 = 1.15;
/// A giant job ends when its stage has come so far.
const EARLY: f64 = 0.3;
/// Groups leave lanes empty, and so take this much longer.
const GROUP_COST: f64 = 1.15;
/// What it costs each slice to look through a byte of the base.
const SIFTING_SECONDS: f64 = 3e-10;
/// So many slices stand for all.
const TRIED: usize = 12;
/// The legs have at most this many stages between them.
const MOST_STAGES: usize = 8;

/// The boundaries of one half's base and of the state that it holds, and the groups in each leg.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Legs {
    pub base: usize,
    pub held: usize,
    pub groups: [usize; 2],
}

/// The peak bytes inside a leg, for its largest group and for any other, and its seconds in all.
#[derive(Clone, Copy, Default)]
pub(super) struct Leg {
    groups: usize,
    pub largest: f64,
    pub others: f64,
    /// What a giant job adds to the scratch, and the peak of the largest group with that.
    pub giant: f64,
    with_giant: f64,
    seconds: f64,
}

/// What one way to run a half takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub legs: Legs,
    /// The way to the base, as a leg of one group.
    pub trunk: Leg,
    /// The bytes in the base and in the held state.
    pub base: f64,
    pub held: f64,
    pub inside: [Leg; 2],
    pub seconds: f64,
}

/// The cells of the whole problem by which a leg's input can be grouped. Those of the last leg are
/// closed under the swap, so that partners stay together.
pub(super) fn group_digits(
    cut: &Cut,
    half: usize,
    side: &Side,
    leg: Range<usize>,
    pairs: bool,
) -> Vec<usize> {
    let passive = side.setup.schedule.passive_through(leg).into_iter();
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

/// One half in some slices.
pub(super) struct Sliced<'a> {
    cut: &'a Cut,
    half: usize,
    side: &'a Side,
    slices: usize,
    /// At each boundary, the bytes of the whole state, the most that one slice keeps of it, and
    /// how many times over all the slices keep it.
    bytes: &'a [f64],
    most: Vec<f64>,
    times: Vec<f64>,
    /// What each stage's giant job adds to the scratch, if it has one.
    giants: Vec<f64>,
}

impl<'a> Sliced<'a> {
    /// `giant` tells what a job with so many bytes of scratch adds to the usual.
    pub fn new(
        cut: &'a Cut,
        half: usize,
        side: &'a Side,
        sizes: &'a Sizes,
        slices: &[Range<u64>],
        giant: impl Fn(f64) -> f64,
    ) -> Self {
        let first = side.setup.stages().saturating_sub(MOST_STAGES);
        let shares = |slice| -> Vec<f64> {
            let filters = Filter::all(cut, half, &side.setup.schedule, slice, first);
            let share = |(boundary, filter): (usize, Option<Filter>)| {
                filter.map_or(1.0, |filter| side.share(boundary, &filter))
            };
            filters.into_iter().enumerate().map(share).collect()
        };
        let tried = slices.iter().step_by(slices.len().div_ceil(TRIED).max(1));
        let tried: Vec<_> = tried.map(shares).collect();
        // The slice in which every digit is an end is often the largest.
        let heavy = slices.iter().find(|slice| slice.contains(&(cut.end() / 2))).map(shares);
        let bytes = &sizes.state;
        let most = |at: usize| tried.iter().chain(&heavy).map(|it| it[at]).fold(0.0, f64::max);
        let each = slices.len() as f64 / tried.len().max(1) as f64;
        let times = |at: usize| each * tried.iter().map(|shares| shares[at]).sum::<f64>();
        Self {
            cut,
            half,
            side,
            slices: slices.len(),
            most: (0..bytes.len()).map(|at| bytes[at] * most(at)).collect(),
            times: (0..bytes.len()).map(times).collect(),
            bytes,
            giants: sizes.scratch.iter().copied().map(giant).collect(),
        }
    }

    /// The needs for each choice of the legs, with groups of about so many bytes.
    pub fn ways(&self, group_bytes: f64) -> Vec<Needs> {
        let (side, last) = (self.side, self.side.setup.stages());
        let (first, pairs) = (last.saturating_sub(MOST_STAGES), self.half == 0);
        // One sweep that serves for both halves has each term twice.
        let terms = if pairs { self.times[last] * self.cut.halves.len() as f64 / 2.0 } else { 0.0 };
        let mut ways = Vec::new();
        for held in (first + 1..=last).filter(|&held| pairs || held == last) {
            let second = self.leg(held..last, pairs, group_bytes);
            for base in first..held {
                let inside = [self.leg(base..held, false, group_bytes), second];
                ways.push(Needs {
                    legs: Legs { base, held, groups: inside.map(|leg| leg.groups) },
                    trunk: self.trunk(base),
                    base: self.bytes[base],
                    held: self.most[held],
                    inside,
                    seconds: side.seconds[..base].iter().sum::<f64>()
                        + self.slices as f64 * self.bytes[base] * SIFTING_SECONDS
                        + inside[0].seconds
                        + inside[1].seconds
                        + terms * side.pairing_seconds,
                });
            }
        }
        ways
    }

    fn trunk(&self, base: usize) -> Leg {
        let largest = SWELL * self.bytes[..=base].iter().copied().fold(0.0, f64::max);
        let [giant, with_giant] = self.giant(0..base, self.bytes, largest);
        Leg { groups: 1, largest, giant, with_giant, ..Leg::default() }
    }

    /// The most that a giant job of some stages adds, and the peak with it of a state that has so
    /// many `bytes` at each boundary and is never above the `largest`.
    fn giant(&self, stages: Range<usize>, bytes: &[f64], largest: f64) -> [f64; 2] {
        stages.fold([0.0, largest], |[giant, peak], stage| {
            let state = (bytes[stage] + EARLY * bytes[stage + 1]).min(largest);
            [self.giants[stage].max(giant), peak.max(state + self.giants[stage])]
        })
    }

    fn leg(&self, stages: Range<usize>, pairs: bool, group_bytes: f64) -> Leg {
        let digits = group_digits(self.cut, self.half, self.side, stages.clone(), pairs).len();
        let inside = stages.start + 1..stages.end + usize::from(pairs);
        let (whole, heaviest) = inside.fold((0.0_f64, 0.0_f64), |(whole, heaviest), at| {
            // The digits of the last leg are those of the slices, so a slice may be a single group.
            let among = if pairs { self.bytes[at] } else { self.most[at] };
            let all_ends = among * self.side.end_shares[at].powi(digits as i32);
            (whole.max(self.most[at]), heaviest.max(all_ends.min(self.most[at])))
        });
        let each = group_bytes.max(RUNNER_UP * heaviest).max(f64::MIN_POSITIVE);
        let groups = ((whole / each).ceil() as usize).clamp(1, MOST_GROUPS);
        let groups = if digits == 0 { 1 } else { groups };
        let others = (UNEVEN * whole / groups as f64).max(RUNNER_UP * heaviest).min(whole);
        let largest = SWELL * heaviest.max(others);
        // The last stage of the first leg writes to the held state, which is not in any group.
        let bound =
            if groups == 1 && !pairs { largest.max(self.most[stages.end]) } else { largest };
        let [giant, with_giant] = self.giant(stages.clone(), &self.most, bound);
        let seconds = stages.map(|stage| {
            self.side.seconds[stage] * (self.times[stage] + self.times[stage + 1]) / 2.0
        });
        Leg {
            groups,
            largest,
            giant,
            with_giant,
            others: if groups > 1 { SWELL * others } else { 0.0 },
            seconds: seconds.sum::<f64>() * if groups > 1 { GROUP_COST } else { 1.0 },
        }
    }
}

impl Needs {
    /// The same, with the scratch of the giant jobs counted as a part of their groups.
    pub fn with_giants(self) -> Self {
        let with = |leg: Leg| Leg { largest: leg.with_giant, ..leg };
        Self { trunk: with(self.trunk), inside: self.inside.map(with), ..self }
    }

    /// The peak bytes of the first leg, in its largest group, which goes first, and in the others.
    /// A base that is not `kept` is used up as the held state grows.
    pub fn filling(&self, kept: bool) -> [f64; 2] {
        let Leg { groups, largest, others, .. } = self.inside[0];
        let late = |bytes: f64| bytes + others.max((SWELL - 1.0) * bytes);
        match (kept, groups) {
            (true, _) => [self.base + largest, self.base + late(self.held)],
            (false, 1) => [largest, late(self.held.max(self.base))],
            (false, _) => [self.base + largest, late(self.held.max(self.base))],
        }
    }

    /// The same for the last leg, whose largest group goes last, if the right half holds so much.
    pub fn emptying(&self, right: f64) -> [f64; 2] {
        let Leg { groups, largest, others, .. } = self.inside[1];
        [largest + right * if groups > 1 { 0.5 } else { 1.0 }, self.held + right + others]
    }
}
