//! Which bucket a block goes to.
//!
//! A bucket is opened by itself, so it must hold whole jobs, or each block with its partner. Beyond
//! that two aims pull apart. What could run side by side should lie together, to fill the lanes. And
//! the buckets should be of about one size, since each is in memory whole while it is open.

use super::cut::Cut;
use super::cut::boundaries::quantiles;
use super::cut::numbers::{PatternNumbers, views};
use super::filter::SliceFilter;
use super::forecast::HalfSetup;
use super::segments::group_digits;
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::schedule::stages::Schedule;
use crate::method::dense::state::pattern::Pattern;
use std::ops::Range;

/// The buckets of one group.
pub(super) const BUCKETS: usize = 16;
/// The jobs of a class are many once more than this many of its passive cells are not ends.
const FEW_OTHERS: usize = 3;
/// Many jobs of one class are spread over so many buckets, and on disk so are large blocks of one size.
const SPREAD: usize = 4;
/// How far the bucket moves on with each passive end, and with each step of the weight. Both are
/// prime to the number of buckets and to each other, so that classes which are near lie apart.
const END_STRIDE: isize = 5;
const WEIGHT_STRIDE: isize = 3;
/// Blocks of this many pairs or more are few.
const FEW_PAIRS: usize = 6;

/// What has to lie in one bucket.
enum Together {
    /// The blocks of one job. These are the masks of the passive slots and of the black ones.
    Jobs { passive: Pattern, black: Pattern },
    /// A block and its partner, which have the same number. The few blocks of each large size go to
    /// `spread` buckets.
    Partners { numbering: PatternNumbers, spread: usize },
}

/// The digits that tell a segment's groups apart, and the number at which each but the first begins.
#[derive(Default)]
pub(super) struct Grouping {
    digits: Vec<usize>,
    starts: Vec<u64>,
    /// Whether the segment ends with the pairing.
    pairs: bool,
}

impl Grouping {
    /// About so many groups of about equal size, for as much of a segment's input as a filter keeps.
    pub fn new(
        cut: &Cut,
        half: usize,
        setup: &HalfSetup,
        stages: Range<usize>,
        pairs: bool,
        groups: usize,
        filter: Option<&SliceFilter>,
    ) -> Self {
        let boundary = stages.start;
        let digits =
            if groups > 1 { group_digits(cut, half, setup, stages, pairs) } else { vec![] };
        let mut grouping = Self { digits, starts: Vec::new(), pairs };
        if let Some(numbering) = grouping.numbering(cut, half, &setup.setup.schedule, boundary) {
            let is_kept = |&&pattern: &&Pattern| filter.is_none_or(|filter| filter.keeps(pattern));
            let samples = setup.samples(boundary).iter().filter(is_kept);
            let mut numbers: Vec<u64> = samples.map(|&pattern| numbering.least(pattern)).collect();
            numbers.sort_unstable();
            grouping.starts = quantiles(&numbers, groups);
            grouping.starts.dedup();
        }
        grouping
    }

    /// Mirror images have one number, and on the way to the pairing so have partners.
    fn numbering(
        &self,
        cut: &Cut,
        half: usize,
        schedule: &Schedule,
        boundary: usize,
    ) -> Option<PatternNumbers> {
        if self.digits.is_empty() {
            return None;
        }
        let views = views(cut, half, schedule.mirrored);
        let [own, turned, ..] = &views;
        let seen = if self.pairs { views.each_ref() } else { [own, turned, own, turned] };
        Some(PatternNumbers::new(&schedule.frontier(boundary), &self.digits, seen))
    }
}

/// The way to file the state at one boundary.
pub(super) struct Filing {
    together: Together,
    /// The numbers that decide a block's group, and where each group but the first begins.
    group_numbers: Option<PatternNumbers>,
    group_starts: Vec<u64>,
}

/// A number below `range` that depends on every bit of a word: the top of its product with an odd
/// constant.
fn mix(word: u64, range: usize) -> usize {
    (((word.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) * range as u64) >> 32) as usize
}

impl Filing {
    /// In one group, for a stage of this shape.
    pub fn for_jobs(shape: &StageShape) -> Self {
        let slots = &shape.before.slots;
        let black = Pattern::mask((0..slots.len()).filter(|&slot| slots[slot].colour > 0));
        let together = Together::Jobs { passive: shape.passive(), black };
        Self { together, group_numbers: None, group_starts: Vec::new() }
    }

    pub fn new(
        cut: &Cut,
        half: usize,
        schedule: &Schedule,
        boundary: usize,
        grouping: &Grouping,
        spills: bool,
    ) -> Self {
        let together = if boundary < schedule.stages.len() {
            Self::for_jobs(schedule.shape(boundary)).together
        } else {
            let views = views(cut, half, schedule.mirrored);
            let numbering =
                PatternNumbers::new(&schedule.frontier(boundary), &cut.middle, views.each_ref());
            Together::Partners { numbering, spread: if spills { SPREAD } else { 1 } }
        };
        let group_numbers = grouping.numbering(cut, half, schedule, boundary);
        Self { together, group_numbers, group_starts: grouping.starts.clone() }
    }

    pub fn buckets(&self) -> usize {
        BUCKETS * (self.group_starts.len() + 1)
    }

    #[inline]
    pub fn bucket(&self, key: Pattern) -> usize {
        let within = match &self.together {
            &Together::Jobs { passive, black } => job_bucket(key & passive, passive, black),
            Together::Partners { numbering, spread } if key.ends() >= 2 * FEW_PAIRS => {
                key.ends() / 2 + BUCKETS / SPREAD * mix(numbering.least(key), *spread)
            }
            Together::Partners { numbering, .. } => mix(numbering.least(key), BUCKETS),
        };
        let group = self.group_numbers.as_ref().map_or(0, |numbering| {
            let number = numbering.least(key);
            self.group_starts.partition_point(|&start| start <= number)
        });
        group * BUCKETS + within % BUCKETS
    }
}

/// Jobs of one class have as many ends and the same weight, so those two decide the bucket.
#[inline]
fn job_bucket(job: Pattern, passive: Pattern, black: Pattern) -> usize {
    let weight = (job & black).degrees() as isize - job.except(black).degrees() as isize;
    // With so many ends, the weight goes in steps of 2.
    let class = END_STRIDE * job.ends() as isize + WEIGHT_STRIDE * weight.div_euclid(2);
    let others = passive.slots() - job.ends();
    let spread = if others > FEW_OTHERS { mix(job.0, SPREAD) } else { 0 };
    class.rem_euclid(BUCKETS as isize) as usize + spread
}
