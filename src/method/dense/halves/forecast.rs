//! How large the packed state of a half will be, and how long its stages will take. No count
//! depends on these figures. Their constants fit the knight's boards.

use super::cut::{Cut, Half};
use super::slices::{Filter, Numbering, views};
use crate::Result;
use crate::base::Context;
use crate::method::Wish;
use crate::method::dense::kernel::pairing;
use crate::method::dense::schedule::listing::{InnerEdge, Listing};
use crate::method::dense::schedule::order::Search;
use crate::method::dense::schedule::stages::Schedule;
use crate::method::dense::setup::Setup;
use crate::method::dense::state::frontier::{ByPairs, Census, Frontier, Slot, counts};
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::tuning::Tuning;
use crate::problem::Problem;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::ops::Range;
use std::sync::OnceLock;

/// What a record takes beyond its packed counts.
const RECORD_BYTES: f64 = 32.0;
/// A typical count has this many bits less than the largest for each doubling of the counts, in a
/// state or in a block, and then this many more.
const DILUTION: f64 = 0.62;
const SPREAD: f64 = 5.2;
/// Measured on one core: the seconds for a step on one short count, for one block in a stage, and
/// for one addition of the pairing.
const STEP_SECONDS: f64 = 6.5e-10;
const BLOCK_SECONDS: f64 = 2.5e-7;
const PAIRING_SECONDS: f64 = 2e-10;
/// Each step of a stage beyond two makes the states inside it this much larger than its ends.
const SWELL: f64 = 0.15;
/// Unpacking and packing a count, and an inner edge, in steps.
const PASS_STEPS: f64 = 0.5;
const EDGE_STEPS: f64 = 0.3;

/// The scratch of the largest job, over its counts.
const SCRATCH_PER_JOB: f64 = 1.2;
/// That job needs words of 4 bytes and of 8 once the largest count of all has so many bits.
const WIDER_WORDS: [f32; 2] = [16.0, 34.0];

/// The bytes that a half takes.
#[derive(Clone)]
pub(super) struct Sizes {
    /// The state at each boundary.
    pub state: Vec<f64>,
    /// The scratch of each stage's largest job, in one lane. The last allows for the pairing too.
    pub scratch: Vec<f64>,
}

/// A half made ready to run.
pub(super) struct Side {
    pub setup: Setup<'static>,
    /// The counts at each boundary.
    pub counts: Vec<f64>,
    pub sizes: Sizes,
    /// The share of the bytes at each boundary in which a given cell is an end.
    pub end_shares: Vec<f64>,
    /// The bytes of a block of each size, in proportion.
    block_bytes: Vec<ByPairs>,
    /// The seconds of each stage on one core.
    pub seconds: Vec<f64>,
    /// The seconds to pair every block of its last state.
    pub pairing_seconds: f64,
    samples: Vec<OnceLock<Vec<Pattern>>>,
}

impl Side {
    pub fn new(half: &Half, search: Search, tuning: Tuning, context: &Context) -> Result<Self> {
        let listing = Listing::half(&half.adjacency, &half.extent, search)?;
        let schedule = Schedule::assemble(half.adjacency.clone(), listing)?;
        let setup = Setup::of(schedule, true, Wish::default(), tuning, context)?;
        let (mut all_counts, mut bytes, mut seconds) = (vec![1.0], vec![0.0], Vec::new());
        let (mut end_shares, mut block_bytes) = (vec![1.0], vec![ByPairs::default()]);
        let (mut edge_bits, mut pairing_seconds, mut scratch, mut blocks_before) =
            (if half.adjacency.problem.apex { 0.0 } else { 1.5 }, 0.0, Vec::new(), 1.0);
        for (index, stage) in setup.schedule.stages.iter().enumerate() {
            let halved = setup.schedule.mirrored && index + 1 == setup.stages();
            let expected =
                setup.expected(index).map(|blocks| if halved { blocks / 2.0 } else { blocks });
            let (now, blocks) = (counts(&expected, true), expected.iter().sum::<f64>());
            edge_bits += stage
                .inner
                .iter()
                .map(|&inner| bits_of(&half.adjacency.problem, inner))
                .sum::<f64>();
            let excess = f64::from(setup.bits[index]) + edge_bits + SPREAD
                - DILUTION * counts(setup.admitted(index), true).max(1.0).log2();
            let bits = width(excess);
            let typical =
                mean(&expected, |pairs| size(pairs) as f64, |pairs| (size(pairs) as f64).log2());
            let sizes: ByPairs = std::array::from_fn(|pairs| {
                let counts = size(pairs) as f64;
                counts * width(excess - DILUTION * (counts.log2() - typical)) / 8.0 + RECORD_BYTES
            });
            let ends = mean(&expected, |pairs| sizes[pairs], |pairs| 2.0 * pairs as f64);
            end_shares.push((ends / setup.schedule.frontier_after(index).len() as f64).min(1.0));
            block_bytes.push(sizes);
            let cells = stage.cells.len() as f64;
            let steps = cells * (1.0 + SWELL * (cells - 2.0))
                + EDGE_STEPS * stage.inner.len() as f64
                + PASS_STEPS;
            // Longer counts need wider words.
            let step_seconds = STEP_SECONDS * (1.0 + bits / 16.0);
            let work = (all_counts[index] + now) * steps * step_seconds
                + (blocks_before + blocks) * BLOCK_SECONDS;
            seconds.push(work / 2.0 + 1e-8 * setup.schedule.shape(index).plan_bytes());
            let job = setup.schedule.shape(index).largest_job(true).min(now.max(all_counts[index]));
            let word_bytes = 2 << WIDER_WORDS.partition_point(|&bits| bits < setup.bits[index]);
            scratch.push(SCRATCH_PER_JOB * job * f64::from(word_bytes));
            let additions = expected
                .iter()
                .enumerate()
                .map(|(pairs, blocks)| blocks * (size(pairs) as f64 * (pairs * pairs) as f64));
            pairing_seconds =
                additions.sum::<f64>() * PAIRING_SECONDS * if bits < 14.0 { 1.0 } else { 2.0 }
                    + blocks * BLOCK_SECONDS;
            all_counts.push(now);
            bytes.push(now * bits / 8.0 + blocks * RECORD_BYTES);
            blocks_before = blocks;
        }
        let most_pairs = setup
            .admitted(setup.stages() - 1)
            .iter()
            .rposition(|&blocks| blocks > 0.0)
            .unwrap_or(0);
        let last = scratch.last_mut().expect("a half has a stage");
        *last = last.max(4.0 * pairing::length(most_pairs) as f64);
        let samples = bytes.iter().map(|_| OnceLock::new()).collect();
        Ok(Self {
            setup,
            counts: all_counts,
            sizes: Sizes { state: bytes, scratch },
            end_shares,
            block_bytes,
            seconds,
            pairing_seconds,
            samples,
        })
    }

    /// Patterns at a boundary after the first, each as likely as its block takes room.
    pub fn samples(&self, boundary: usize) -> &[Pattern] {
        self.samples[boundary].get_or_init(|| {
            let frontier = &self.setup.schedule.shape(boundary - 1).after;
            draw(frontier, self.counts[boundary], &|pairs| self.block_bytes[boundary][pairs])
        })
    }

    /// The share of the state at a boundary that a filter keeps.
    pub fn share(&self, boundary: usize, filter: &Filter) -> f64 {
        let samples = if boundary > 0 { self.samples(boundary) } else { &[] };
        (1 + samples.iter().filter(|&&pattern| filter.keeps(pattern)).count()) as f64
            / (1 + samples.len()) as f64
    }
}

/// What an inner edge adds to the bits of a count. The apex takes only two of its many.
fn bits_of(problem: &Problem, inner: InnerEdge) -> f64 {
    f64::from(u8::from(inner.shared))
        + if problem.edges[inner.edge].v < problem.cells { 0.3 } else { 0.05 }
}

/// The mean width of packed counts whose logarithm would be `excess`, if none were less than 1.
fn width(excess: f64) -> f64 {
    0.3 + 2.0 * (excess / 2.0).exp().ln_1p()
}

/// The mean `value` of some blocks, each with the `weight` of its pairs.
fn mean(blocks: &ByPairs, weight: impl Fn(usize) -> f64, value: impl Fn(usize) -> f64) -> f64 {
    let weights = blocks.iter().enumerate().map(|(pairs, blocks)| (pairs, blocks * weight(pairs)));
    let total: f64 = weights.clone().map(|(_, weight)| weight).sum();
    weights.map(|(pairs, weight)| weight * value(pairs)).sum::<f64>() / total.max(f64::MIN_POSITIVE)
}

fn draw(frontier: &Frontier, counts: f64, size: &dyn Fn(usize) -> f64) -> Vec<Pattern> {
    let samples = (counts.sqrt() / 10.0).clamp(300.0, 2e4) as usize;
    Census::new(frontier).draw_by(samples, size, &mut ChaCha8Rng::seed_from_u64(0))
}

/// The numbers of some middle patterns that a tour may have, ascending. They depend on the cut alone.
pub(super) fn middle_numbers(cut: &Cut) -> Vec<u64> {
    let half @ Half { adjacency, extent, counts, .. } = &cut.halves[0];
    let cells: Vec<usize> = adjacency
        .problem
        .apex
        .then_some(adjacency.problem.cells)
        .into_iter()
        .chain(extent.middle.clone())
        .collect();
    let frontier = Frontier {
        slots: cells.iter().map(|&cell| Slot { cap: 2, colour: adjacency.colour(cell) }).collect(),
        apex: adjacency.has_free_apex(),
        balance: -2
            * (0..extent.middle.start).map(|cell| i32::from(adjacency.colour(cell))).sum::<i32>(),
        tagged: false,
    };
    let numbering =
        Numbering::new(&cells, &cut.middle[..cut.digits], views(cut, 0, true).each_ref());
    let mut drawn = draw(&frontier, *counts, &|pairs| size(pairs) as f64);
    for (slot, &cell) in cells.iter().enumerate() {
        let degrees = half.degrees(cell);
        drawn.retain(|pattern| degrees.contains(&pattern.degree(slot).into()));
    }
    let mut numbers: Vec<u64> = drawn.into_iter().map(|pattern| numbering.least(pattern)).collect();
    numbers.sort_unstable();
    numbers
}

/// Those of them that lie in a range.
pub(super) fn middle_numbers_in(cut: &Cut, range: &Range<u64>) -> Vec<u64> {
    middle_numbers(cut).into_iter().filter(|number| range.contains(number)).collect()
}
